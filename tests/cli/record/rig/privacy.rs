use wb_test_support::{Home, eventually};

use super::Desk;
use super::site::Site;

/// It echoes what is typed into the title, a row, a control's name, the address, storage and cookies.
const LEAKY: &str = r#"
<label>Note <input id=note></label> <button id=add>Add</button> <ul></ul>
<label>Word <input id=word type=password></label> <button id=reveal>Reveal</button> <p id=echo></p>
<label>Other <input id=other></label>
<script>
add.onclick = () => {
  document.title = document.cookie = localStorage.note = `note=${note.value}`;
  history.pushState(null, "", `/notes/${note.value}?q=${note.value}`);
  document.querySelector("ul").innerHTML = `<li>${note.value} <input type=checkbox aria-label="Tick ${note.value}">`;
};
reveal.onclick = () => { word.type = "text"; echo.textContent = `It is ${word.value}`; };
</script>"#;

const CANARIES: [&str; 5] = ["zqxnotejv", "kwpsecretvb", "hjyshownfq", "vvmunfinishedx", "gzqquerywk"];

fn type_canaries(desk: &Desk, site: &Site) -> super::User {
    let [note, hidden, shown, unfinished, query] = CANARIES;
    let mut user = desk.start(&format!("{}?token={query}", site.url));
    for (selector, text) in [
        ("#note", note),
        ("#add", ""),
        ("[type=checkbox]", ""),
        ("#word", hidden),
        ("#reveal", ""),
        ("#word", shown),
        ("#other", unfinished),
    ] {
        user.click(selector);
        user.types(text);
    }
    user.sees(&format!("word.type == 'text' && word.value.includes('{shown}') && other.value == '{unfinished}'"));
    user
}

#[track_caller]
fn assert_no_canary(home: &Home) {
    for (path, mut bytes) in home.files_under("") {
        // Chromium writes some text as UTF-16.
        bytes.retain(|byte| *byte != 0);
        let text = String::from_utf8_lossy(&bytes);
        for canary in CANARIES {
            assert!(!text.contains(canary), "{canary} is in {}", path.display());
        }
    }
}

/// A field of /proc/PID/status, while the process exists.
fn process_status(pid: &str, field: &str) -> Option<String> {
    let status = fs_err::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.trim().to_owned()))
}

#[test]
#[ignore = "rig"]
fn a_killed_recorder_leaves_an_interrupted_history_and_nothing_typed() {
    let (desk, site) = (Desk::new(), Site::showing(LEAKY));
    let browser = type_canaries(&desk, &site).browser().to_string();
    let home = &desk.home;
    eventually("the last click to be written", || {
        home.run("wb-record list | wb-record show - --events").stdout.contains("Other").then_some(())
    });
    assert_eq!(home.run("wb-record list").ok().field("status"), ["incomplete"]);

    let recorder = process_status(&browser, "PPid:").unwrap();
    assert_eq!(process_status(&recorder, "Name:").unwrap(), "wb-record");
    home.run(&format!("kill -KILL {recorder}")).ok();
    eventually("the browser to end with its recorder", || {
        process_status(&browser, "State:").is_none_or(|state| state.starts_with('Z')).then_some(())
    });
    assert_no_canary(home);

    eventually("the History to be interrupted", || {
        (home.run("wb-record list").ok().field("status") == ["interrupted"]).then_some(())
    });
    let history = home.run("wb-record list | wb-record show -").ok();
    for kept in ["interrupted", "Tick {{note}}", "{{word}}"] {
        assert!(history.field("text")[0].contains(kept), "{kept}\n{history}");
    }
    home.run("wb-record list | wb-record workflow -").exits(1);
    assert_no_canary(home);
}

#[test]
#[ignore = "rig"]
fn a_revealed_password_stays_a_password_and_a_stop_keeps_nothing_typed() {
    let (desk, site) = (Desk::new(), Site::showing(LEAKY));
    type_canaries(&desk, &site);
    let workflow = desk.stop().record();
    let fields: Vec<_> = workflow["variables"].as_array().unwrap().iter().map(|variable| &variable["field"]).collect();
    assert_eq!(fields, ["text", "password", "password", "text"], "{workflow:#}");
    assert_no_canary(&desk.home);

    let [note, hidden, shown, other, _] = CANARIES;
    let values = format!("--var note={note} --var word={hidden} --var word_2={hidden}{shown} --var other={other}");
    let replay = desk.replay(&format!("{values} --allow credentials --timeout 60s")).ok();
    desk.home.write("printed", replay.stdout + &replay.stderr);
    assert_no_canary(&desk.home);
}
