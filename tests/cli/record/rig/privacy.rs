use serde_json::json;
use wb_test_support::eventually;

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
    desk.has_written("Other");
    assert_eq!(home.run("wb-record list").ok().field("status"), ["incomplete"]);

    let recorder = process_status(&browser, "PPid:").unwrap();
    assert_eq!(process_status(&recorder, "Name:").unwrap(), "wb");
    home.run(&format!("kill -KILL {recorder}")).ok();
    eventually("the browser to end with its recorder", || {
        process_status(&browser, "State:").is_none_or(|state| state.starts_with('Z')).then_some(())
    });
    desk.assert_no_file_has(&CANARIES);

    eventually("the History to be interrupted", || {
        (home.run("wb-record list").ok().field("status") == ["interrupted"]).then_some(())
    });
    let history = home.run("wb-record list | wb-record show -").ok();
    for kept in ["interrupted", "Tick {{note}}", "{{word}}"] {
        assert!(history.field("text")[0].contains(kept), "{kept}\n{history}");
    }
    home.run("wb-record list | wb-record workflow -").exits(1);
    desk.assert_no_file_has(&CANARIES);
}

#[test]
#[ignore = "rig"]
fn a_revealed_password_stays_a_password_and_a_stop_keeps_nothing_typed() {
    let (desk, site) = (Desk::new(), Site::showing(LEAKY));
    type_canaries(&desk, &site);
    let workflow = desk.stop().record();
    let fields: Vec<_> = workflow["variables"].as_array().unwrap().iter().map(|variable| &variable["field"]).collect();
    assert_eq!(fields, ["password", "text", "password", "password", "text"], "{workflow:#}");
    desk.assert_no_file_has(&CANARIES);

    let [note, hidden, shown, other, token] = CANARIES;
    let values = format!(
        "--var token={token} --var note={note} --var word={hidden} --var word_2={hidden}{shown} --var other={other}"
    );
    let replay = desk.replay(&format!("{values} --allow credentials --timeout 60s")).ok();
    desk.home.write("printed", replay.stdout + &replay.stderr);
    desk.assert_no_file_has(&CANARIES);
}

/// The fields say little or nothing of what they are for.
const CHECKOUT: &str = r#"
<input id=search type=search aria-label=Products> <label>Remark <input></label>
<label>Number <input autocomplete=one-time-code></label>
<div id=boxes></div>
<label>Reference <input id=card></label>
<button id=next>Next</button> <p id=echo></p>
<script>
boxes.innerHTML = [1, 2, 3, 4].map((place) => `<input maxlength=1 size=1 aria-label="Place ${place}">`).join("");
next.onclick = () => {
  const [, , code, ...rest] = [...document.querySelectorAll("input")].map((input) => input.value);
  document.title = `${code} and ${rest.slice(0, 4).join("")}`;
  echo.textContent = `Charged to ${card.value.replaceAll(" ", "-")}`;
  document.cookie = `last=${btoa(code)}`;
  did(`${search.value}-${code}`);
};
</script>"#;

#[test]
#[ignore = "rig"]
fn keep_search_keeps_searches_and_never_a_code_or_a_card() {
    let (desk, site) = (Desk::new(), Site::showing(CHECKOUT));
    let mut user = desk.start_with(&site.url, "--keep-search");
    user.click("#search");
    user.types("teapot\tzqxremarkjv\tK7Q2ZX\tW\tX\tJ\tQ\t4539 5787 6362 1486");
    user.gets_done(|user| user.click("#next"));
    let workflow = desk.stop().record();
    let variables = workflow["variables"].as_array().unwrap();
    assert_eq!(variables[0], json!({ "name": "products", "field": "search", "default": "teapot" }));
    let kinds: Vec<_> = variables[1..].iter().map(|variable| variable["field"].as_str().unwrap()).collect();
    assert_eq!(kinds, [&["text"][..], &["one-time-code"; 5], &["card"]].concat());
    desk.assert_no_file_has(&["zqxremarkjv", "K7Q2ZX", "SzdRMlpY", "WXJQ", "4539 5787", "4539-5787", "-1486"]);

    site.show(CHECKOUT);
    let places = "--var place_1=A --var place_2=B --var place_3=C --var place_4=D";
    let values = format!("--var remark=Gift --var number=R4T9MV {places} --var reference=4242424242424242");
    let run = desk.replay(&format!("{values} --allow credentials --timeout 60s")).exits(1);
    assert_eq!(run.field("found").last().unwrap(), "it needs --allow pay");
    desk.replay(&format!("{values} --allow credentials,pay --timeout 60s")).ok();
    assert_eq!(site.deeds(), ["teapot-R4T9MV"]);
    desk.assert_no_file_has(&["R4T9MV", "4242424242424242"]);
}

#[test]
#[ignore = "rig"]
fn nothing_is_kept_of_a_site_or_frame_that_is_blocked_or_not_allowed() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    let [app, blocked, unlisted] =
        ["app.localhost", "vault.app.localhost", "unlisted.localhost"].map(|host| site.url_at(host));
    site.show(&format!(
        "<button id=it onclick=did('app')>Carry on</button> <iframe id=inner src={blocked}hush></iframe>"
    ));
    site.add_page(
        "hush",
        r#"<button id=it onclick="confirm('Hush question') && did('hush')">Hush button</button>
        <script>document.title = "Hush title"</script>"#,
    );
    let mut user = desk.start_with(&app, "--allow-domain app.localhost --block-domain vault.app.localhost");
    let hush = |user: &mut super::User| {
        user.gets_done(|user| {
            user.click("#it");
            user.answers(true, "");
        });
    };
    user.in_frame("inner", hush);
    user.gets_done(|user| user.click("#it"));
    for elsewhere in [blocked, unlisted] {
        user.goes_to(&format!("{elsewhere}hush"));
        hush(&mut user);
    }
    let gates = desk.stop().record()["gates"].take();
    let kinds: Vec<_> = gates.as_array().unwrap().iter().map(|gate| &gate["action"]["kind"]).collect();
    assert_eq!(kinds, ["open", "gap", "click", "gap"], "{gates:#}");
    desk.assert_no_file_has(&["Hush", "vault.app", "unlisted.localhost"]);
    assert_eq!(desk.replay("--timeout 60s").exits(1).field("status"), ["passed", "not-recorded"]);
}
