//! Controls that are the same although something about them differs, and controls that look the same and are not.

use super::recorded::Recorded;

#[test]
#[ignore = "rig"]
fn a_count_may_differ_and_a_number_that_names_something_may_not() {
    let page = |badge: &str, total: &str, invoice: u8| {
        format!(
            r#"<nav><a id=tab href=/issues onclick="did('tab'); return false">Issues <span>{badge}</span></a></nav>
            <h1>Billing</h1><div><p>{total}</p><p>Invoice {invoice}</p><button id=go onclick=did('print')>Print</button></div>"#
        )
    };
    let task = Recorded::on(&page("1", "1 reminder", 17), |user| {
        user.submits("#tab");
        user.submits("#go");
    });
    assert_eq!(task.does_on(&page("2", "38 reminders", 17), ""), ["tab", "print"]);
    assert_eq!(task.does_on(&page("", "0 reminders", 17), ""), ["tab", "print"]);
    let found = task.stops_on(&page("1", "1 reminder", 18), "--from 3", "not-found");
    assert!(found.contains("the nearest is the button “Print” near “1 reminder · Invoice 18”"), "{found}");
}

#[test]
#[ignore = "rig"]
fn controls_without_names_are_told_apart_by_all_that_they_have() {
    let page = |rows: [&str; 2], selects: [&str; 2]| {
        let row = |key| {
            format!("<tr><td><div contenteditable>{key}</div><td>:<td><div contenteditable class=value>old</div>")
        };
        format!(
            r#"<style>#edit span {{ display: none }} #edit:hover span {{ display: inline }}</style>
            <a id=edit href=# title="Edit this page [e]" onclick="did('edit'); return false"><span>Edit this page</span><svg width=30 height=30></svg></a>
            <p>{}</p><table>{}</table>
            <button id=go onclick="did([...document.querySelectorAll('select')].map((list) => list.value).sort().join('') + '-' + [...document.querySelectorAll('tr')].map((row) => row.textContent).sort())">Go</button>"#,
            selects.concat(),
            rows.map(row).concat()
        )
    };
    let [column, order] =
        ["<select><option>id<option>city<option>town</select>", "<select><option>up<option>zigzag</select>"];
    let task = Recorded::on(&page(["service", "owner"], [column, order]), |user| {
        user.submits("#edit");
        user.sees("document.querySelector('select').focus() ?? true");
        user.types("c");
        user.presses("document.querySelector('tr + tr .value')", "left", 3);
        user.types("zqxownerjv");
        user.submits("#go");
    });
    assert_eq!(task.variables(), ["option", "owner"]);
    let deeds = task.does_on(&page(["owner", "service"], [order, column]), "--var option=town --var owner=Ines");
    assert_eq!(deeds, ["edit", "townup-owner:Ines,service:old"]);
}

#[test]
#[ignore = "rig"]
fn a_menu_that_opens_under_the_pointer_is_opened_again() {
    let page = r#"<style>li { position: relative; width: 120px } li ul { display: none; position: absolute; left: 100%; top: 0; padding: 0 }
        li:hover > ul { display: block }</style>
        <ul><li><a href=# id=reports>Reports</a><ul><li><a href=#>Stock</a><li><a href=# id=sales>Sales</a>
          <ul><li><a href=# id=weekly onclick="did('weekly'); return false">Weekly</a></ul></ul></ul>"#;
    let task = Recorded::on(page, |user| {
        user.points_at("reports");
        user.points_at("sales");
        user.submits("#weekly");
    });
    assert!(task.stopped.stdout.contains("after pointing at “Reports” and “Sales”"), "{}", task.stopped);
    assert_eq!(task.does(""), ["weekly"]);
}

#[test]
#[ignore = "rig"]
fn a_login_is_skipped_while_it_lasts_and_done_for_a_fresh_start_or_another_user() {
    let page = r#"<form id=door onsubmit="enter(); return false"><label>User <input id=who></label>
        <label>Password <input id=word type=password></label><button>Sign in</button></form>
        <button id=go onclick=did(document.cookie)>Report</button><script>
        const enter = () => { document.cookie = `sid=${who.value.length}`; location = "/"; };
        (document.cookie ? door : go).remove();</script>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#who", "imogen\tkwpsecretvb\r");
        user.submits("#go");
    });
    assert_eq!(
        task.desk.replay("--timeout 30s").ok().field("status"),
        ["passed", "skipped", "skipped", "skipped", "passed"]
    );
    assert_eq!(task.stops("--fresh --var user=imogen", "needs-allow"), "it needs --allow credentials");
    assert_eq!(task.does(""), ["sid=6"]);

    let login = |user: &str| format!("--var user={user} --var password=kwpsecretvb --allow credentials,login");
    assert_eq!(task.does(&login("bo")), ["sid=2"]);
    let statuses = |flags: String| task.desk.replay(&format!("{flags} --timeout 30s")).ok().field("status");
    assert_eq!(statuses(login("bo"))[1], "skipped");
    assert_eq!(statuses(login("bo") + " --fresh"), ["passed"; 5]);
}
