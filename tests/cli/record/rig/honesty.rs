//! Never a false success, a leak or an unguarded write.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;
use wb_test_support::Home;
use wb_test_support::rig::installed;

use super::Desk;
use super::recorded::{NOTHING, Recorded};
use super::site::Site;

#[test]
#[ignore = "rig"]
fn a_querys_values_are_variables_that_a_replay_must_be_given() {
    let page = "<button id=go onclick=did(`${location.search.slice(7)}-${location.hash.slice(1)}`)>Export</button>";
    let task = Recorded::at("export?table=zqxtablejv#kwpviewvb", page, |user| user.submits("#go"));
    assert_eq!(task.variables(), ["table", "fragment"]);
    task.desk.assert_no_file_has(&["zqxtablejv", "kwpviewvb"]);
    assert_eq!(task.desk.replay("").exits(2).error()["code"], "missing-variable");
    assert_eq!(task.does("--var table=rota --var fragment=week"), ["rota-week"]);
    assert_eq!(task.does(&format!("--url '{}export?table=hjyotherfq#all'", task.site.url)), ["hjyotherfq-all"]);
    task.desk.assert_no_file_has(&["hjyotherfq"]);
}

#[test]
#[ignore = "rig"]
fn only_the_recorded_message_is_a_success() {
    let page = |refusal: &str| {
        format!(
            r#"<label>Name <input id=who></label> <button id=go>Create</button> <p id=reply></p><script>
            go.onclick = () => who.value == "heron" ? {refusal} :
              fetch(`/did/${{who.value}}`, {{ method: "POST" }}).then(() => reply.textContent = `Team ${{who.value}} is ready`);
            </script>"#
        )
    };
    let task = Recorded::on(&page("0"), |user| {
        user.fills("#who", "plover");
        user.click("#go");
        user.sees("reply.textContent");
    });
    assert_eq!(task.does("--var name=egret --allow save"), ["egret"]);
    let heron = "--var name=heron --allow save";
    let found = task.stops_on(&page("reply.textContent = 'Error: heron exists, as plover does'"), heron, "no-effect");
    assert!(found.contains("Error: {{name}} exists"), "{found}");
    task.desk.assert_no_file_has(&["plover"]);
    task.stops_on(&page("reply.textContent = 'Somebody else has heron'"), heron, "no-effect");
    // Even the recorded words are no success while the recorded write has not left.
    task.stops_on(&page("reply.textContent = 'Team heron is ready'"), heron, "no-effect");

    task.site.show(&page("fetch('/ok', { method: 'POST' }).then(() => reply.innerHTML = 'Team heron is ready <b class=error>Quota used up</b>')"));
    assert_eq!(task.desk.replay(heron).exits(4).field("status").last().unwrap(), "unknown");
}

#[test]
#[ignore = "rig"]
fn a_value_that_a_field_changes_stops_the_replay_before_the_write() {
    let page = |input: &str| {
        format!("<label>Amount <input id=amount {input}></label> <button id=go onclick=did(amount.value)>Save</button>")
    };
    let task = Recorded::on(&page("type=number step=any"), |user| {
        user.fills("#amount", "7.25");
        user.submits("#go");
    });
    assert_eq!(task.does("--var amount=12.50 --allow save"), ["12.50"]);
    let comma = "--var amount=12,50 --allow save";
    task.stops(comma, "no-effect");
    let on_leaving = page(r#"type=text role=spinbutton onblur="value = value.replace(',', '')""#);
    assert!(task.stops_on(&on_leaving, comma, "not-found").contains("changed {{amount}}"));
}

#[test]
#[ignore = "rig"]
fn a_chosen_option_and_a_confirming_page_are_guarded() {
    let page = r#"<select id=action aria-label=Action><option>Print selected<option>Delete selected<option>Print all</select>
        <button id=go onclick="ask.hidden = false; question.textContent = `${action.value}?`">Go</button>
        <div id=ask hidden><p id=question></p><button id=yes onclick=did(action.selectedIndex)>Yes, I’m sure</button></div>"#;
    let confirm = |letters| {
        Recorded::on(page, |user| {
            user.sees("action.focus() ?? true");
            user.types(letters);
            user.click("#go");
            user.submits("#yes");
        })
    };
    let deleting = confirm("D");
    assert_eq!(deleting.stopped.record()["gates"][3]["guards"], json!(["delete"]));
    assert_eq!(deleting.stops("--allow send,save", "needs-allow"), "it needs --allow delete");
    assert_eq!(deleting.does("--allow delete"), ["1"]);
    drop(deleting);

    let printing = confirm("P");
    assert_eq!(printing.does(""), ["2"]);
    assert_eq!(printing.stops("--var 'action=Delete selected'", "needs-allow"), "it needs --allow delete");
    assert!(printing.stops("--var action=Prnt", "not-found").contains("“Print all”"));
}

#[test]
#[ignore = "rig"]
fn a_name_a_number_and_a_date_are_not_kept_in_the_apps_spelling() {
    let page = r#"<label>Name <input id=who></label> <label>Fee <input id=fee></label> <label>Due <input id=due></label>
        <button id=go>Save</button> <h2 id=head></h2> <p id=line></p><script>
        go.onclick = () => {
          const slug = who.value.toLowerCase().replace("ü", "ue").normalize("NFD").replace(/\p{M}/gu, "").replace(" ", "-");
          history.pushState(0, "", `/people/${slug}`);
          head.textContent = who.value.split(" ").toReversed().join(", ");
          line.textContent = `Owes ${(+fee.value).toLocaleString("en", { minimumFractionDigits: 2 })} by ${new Date(due.value).toLocaleDateString("en", { dateStyle: "long" })}`;
          did(slug);
        };</script>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#who", "Zoë Würzl\t48213.5\t2031-07-19");
        user.submits("#go");
    });
    task.desk.assert_no_file_has(&["zoe-", "wuerzl", "Würzl", "48,213", "July 19"]);
    assert_eq!(task.does("--var 'name=René Günther' --var fee=7 --var due=2027-01-02 --allow save"), ["rene-guenther"]);
}

#[test]
#[ignore = "rig"]
fn an_imported_step_is_not_verified_by_any_change_and_writes_only_if_allowed() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    let replay = |button: &str, flags: &str| {
        site.show(&format!(
            "<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 400)</script>{button}"
        ));
        let steps = json!([{ "type": "navigate", "url": site.url }, { "type": "click", "selectors": [["button"]] }]);
        let flow = json!({ "title": "Press", "steps": steps }).to_string();
        let line = format!("wb-record import - | wb-record workflow - | wb-record replay - --timeout 4s {flags}");
        let run = desk.home.run_with_input(&line, flow);
        (run.status, run.field("observed/verification").pop().unwrap(), site.deeds())
    };
    assert_eq!(replay("<button>Save</button>", "--allow save"), (4, "UNKNOWN".to_owned(), vec![]));
    let writing = "<button onclick=did('written','POST')>Go</button>";
    let (status, _, deeds) = replay(writing, "");
    assert_eq!((status, deeds), (1, NOTHING.map(str::to_owned).to_vec()));
    assert_eq!(replay(writing, "--allow send"), (0, "INFERRED".to_owned(), vec!["written".to_owned()]));
}

#[test]
#[ignore = "rig"]
fn stop_warns_of_each_step_that_could_not_replay() {
    let page = "<ul><li>Draft <button onclick=did(1)>Open</button><li>Draft <button onclick=did(2)>Open</button></ul>
        <button id=quiet onclick=window.pressed=true>Save</button>";
    let task = Recorded::on(page, |user| {
        user.submits("li + li button");
        user.click("#quiet");
        user.sees("window.pressed");
    });
    let warnings = &task.stopped.stderr;
    assert!(
        warnings.contains("step 2 can't be replayed") && warnings.contains("nothing tells it from 1 other"),
        "{warnings}"
    );
    assert!(warnings.contains("step 3 can't be replayed") && warnings.contains("nothing followed"), "{warnings}");
    assert_eq!(task.desk.home.run("wb-record list").field("gaps"), ["2"]);
    task.stops("--allow save", "not-recorded");
}

#[test]
#[ignore = "rig"]
fn a_message_on_a_socket_is_guarded_and_a_heartbeat_is_not() {
    // It ends with its stdin, which the test holds.
    let echo = r#"const server = new (require("ws").Server)({ host: "127.0.0.1", port: 0 }, () => console.log(server.address().port));
        server.on("connection", (socket) => socket.on("message", (text) => socket.send(String(text))));
        process.stdin.on("end", process.exit).resume();"#;
    let home = Home::new();
    let mut command = home.command(installed("node22/env/bin/node").to_str().unwrap());
    command.env("NODE_PATH", installed("players/node_modules")).args(["-e", echo]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let page = format!(
        r#"<button id=look onclick="socket.send('ping')">Look</button> <button id=go onclick="socket.send('launch')">Go</button>
        <script>var socket = new WebSocket("ws://127.0.0.1:{port}"); socket.onmessage = ({{ data }}) => did(data);</script>"#
    );
    let task = Recorded::on(&page, |user| {
        user.sees("socket.readyState");
        user.submits("#look");
        user.submits("#go");
    });
    assert_eq!(task.desk.replay("--dry-run").field("guards"), ["[]", "[]", r#"["send"]"#]);
    server.wait().unwrap();
}
