//! A chore that is done again and again: edited, resumed, traced, and run for each row of a table.

use serde_json::json;
use wb_test_support::eventually;

use super::recorded::{NOTHING, Recorded};

const TIPS: &str = "<div id=tips><button id=close onclick=tips.remove()>Close the tips</button></div>";
const FORM: &str = r#"<h1>People</h1><label>Name <input id=who></label> <button id=go>Save</button> <p id=reply></p>
    <a id=next href=/letters>Letters</a><script>
    go.onclick = () => who.value == "Nobody" ? reply.textContent = "That name is taken" :
      did(who.value == "Cy" ? "refused" : who.value, "POST").then(() => reply.textContent = `Member no. ${who.value.length}0 is in`);
    </script>"#;

fn enrol() -> Recorded {
    Recorded::on(&format!("{TIPS}{FORM}"), |user| {
        user.click("#close");
        user.fills("#who", "Imogen");
        user.submits("#go");
        user.sees("reply.textContent");
    })
}

#[test]
#[ignore = "rig"]
fn an_edit_makes_a_step_optional_expects_a_text_and_reads_a_value() {
    let task = enrol();
    let found = task.stops_on(&FORM.replace("Save", "Close tips"), "--var name=Ada --trace", "not-found");
    assert!(found.contains("the nearest is the button “Close tips”"), "{found}");
    let edit = |flags: &str| {
        task.desk
            .home
            .run(&format!("wb-record edit workflow.json {flags} > new.json && mv new.json workflow.json"))
            .ok()
    };

    edit("--optional 2 --rename name=member --read 'Member no. {{number}} is in'");
    task.site.show(FORM);
    let run = task.desk.replay("--var member=zqxnamejv --allow save --timeout 30s --trace").ok();
    assert_eq!(run.field("status"), ["passed", "skipped", "passed", "passed"]);
    let last = run.records().pop().unwrap();
    assert_eq!(last["read"], json!({ "number": "90" }));
    let outline = fs_err::read_to_string(last["trace"].as_str().unwrap()).unwrap();
    assert!(outline.contains("textbox “Name”, filled") && outline.contains("Under “People”"), "{outline}");
    task.desk.assert_no_file_has(&["zqxnamejv"]);

    // The form is filled in again, since a new browser's is empty.
    task.site.show(FORM);
    assert_eq!(task.desk.replay("--var member=Ada --allow save --from 4 --timeout 30s").ok().field("gate"), ["3", "4"]);
    assert_eq!(task.site.deeds(), ["Ada"]);

    edit("--expect 'Welcome, {{member}}'");
    task.desk.replay("--var member=Ada --allow save --timeout 4s").exits(4);
}

#[test]
#[ignore = "rig"]
fn each_row_is_done_once_and_only_a_clean_failure_is_tried_again() {
    let task = enrol();
    let each = |table: &str, flags: &str| {
        task.site.show(&format!("{TIPS}{FORM}"));
        task.desk.home.write("project/people.csv", table);
        let run =
            task.desk.home.run(&format!("wb-record replay workflow.json --each people.csv --timeout 30s {flags}"));
        (run.status, run.field("status").join(" "), task.site.deeds())
    };
    let table = "\u{feff}Name;Note\r\nAda;first\r\nNobody;\r\n;\r\nCy;\r\nAda;again\r\n";
    assert_eq!(each(table, ""), (1, "failed failed failed failed".to_owned(), NOTHING.map(str::to_owned).to_vec()));
    let (status, rows, deeds) = each(table, "--allow save");
    assert_eq!(
        (status, rows.as_str(), deeds.join(" ").as_str()),
        (4, "passed failed unknown passed", "Ada refused Ada")
    );
    let (status, rows, deeds) = each("name\nCy\nBo\nAda\nAda\n", "--allow save");
    assert_eq!((status, rows.as_str(), deeds.join(" ").as_str()), (4, "unknown passed skipped skipped", "Bo"));
    assert_eq!(each("name\nAda\n", "--allow save --again").2, ["Ada"]);
}

#[test]
#[ignore = "rig"]
fn a_row_is_never_done_twice_after_a_kill_a_full_disk_or_a_second_run_at_once() {
    let task = enrol();
    let home = &task.desk.home;
    let line = "wb-record replay workflow.json --each people.csv --allow save --timeout 30s";
    home.write("project/people.csv", "name\nAda\nBo\n");
    // The save is sent, and never shown.
    task.site.show(&format!("{TIPS}{}", FORM.replace("reply.textContent = `Member", "`")));
    let mut first = home.command("wb-record").args(line.split(' ').skip(1)).spawn().unwrap();
    eventually("the first row's save", || (task.site.deeds() == ["Ada"]).then_some(()));
    assert_eq!(home.run(line).exits(1).error()["code"], "blocked");
    first.kill().and_then(|()| first.wait()).unwrap();

    task.site.show(&format!("{TIPS}{FORM}"));
    home.run(&format!("WB_FAULT=full:1 {line}")).exits(2);
    assert_eq!(task.site.deeds(), NOTHING);
    assert_eq!(home.run(line).exits(4).field("status"), ["unknown", "passed"]);
    assert_eq!(task.site.deeds(), ["Bo"]);
}

#[test]
#[ignore = "rig"]
fn a_workflow_that_the_first_release_recorded_still_replays() {
    let fixture = |name| wb_test_support::repo_path(&format!("fixtures/record/{name}"));
    let desk = super::Desk::new();
    let site = super::site::Site::showing(&fs_err::read_to_string(fixture("rota.html")).unwrap());
    fs_err::copy(fixture("rota-by-0.1.0.json"), desk.home.path("project/workflow.json")).unwrap();
    let last = desk
        .replay(&format!("--url {} --var name=Ada --allow save --timeout 30s --trace", site.url))
        .ok()
        .records()
        .pop();
    assert_eq!(site.deeds(), ["fri-Ada-Late-true"]);

    let outline = fs_err::read_to_string(last.unwrap()["trace"].as_str().unwrap()).unwrap();
    assert!(outline.contains("button “Save”") && !outline.contains("Monday"), "rows are data: {outline}");
}
