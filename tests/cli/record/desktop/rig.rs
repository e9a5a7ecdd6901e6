//! Real GTK and Qt apps under Xvfb. Each outcome is read from the app itself, not from our gates.

use wb_test_support::eventually;

use super::session::Session;
use crate::record::rig::site::Site;

const EIGHT_TIMES_NINE: [(u32, u32); 4] = [(100, 200), (230, 240), (165, 200), (295, 300)];
const FILE_MENU: (u32, u32) = (19, 12);
const FORM: &str = "zenity --forms --title Form --add-entry Name --add-entry Search --add-password Word > answer";
const FORM_NAME: (u32, u32) = (150, 54);
const FORM_OK: (u32, u32) = (205, 177);

#[track_caller]
fn assert_nowhere(session: &Session, canaries: &[&str]) {
    for (path, bytes) in
        session.home.files_under(".local/state").into_iter().chain(session.home.files_under(".cache/wb"))
    {
        let text = String::from_utf8_lossy(&bytes);
        assert!(canaries.iter().all(|canary| !text.contains(canary)), "{}: {text}", path.display());
    }
}

#[test]
#[ignore = "rig"]
fn galculator_replays_in_a_moved_window_and_stops_when_covered_or_absent() {
    let mut session = Session::new();
    let first = session.open("galculator", 20, 30);
    session.record("");
    assert!(session.home.run("wb-attention status").stdout.contains("rec"));
    EIGHT_TIMES_NINE.into_iter().for_each(|key| session.click(&first, key));
    // Moving the window by its title bar is no step.
    session.user("mousemove 180 38 mousedown 1 mousemove 220 90 mouseup 1");
    assert_eq!(session.stop(), ["8", "*", "9", "="].map(|key| format!("Click the button “{key}”")));

    session.close(&first);
    assert!(session.replay("--timeout 1s").exits(1).field("found")[0].contains("start it first"));

    let moved = session.open("galculator", 600, 300);
    session.user(&format!("windowsize {} 520 480", moved.id));
    let cover = session.open("xterm -geometry 120x50", 500, 200);
    session.home.run(&format!("wmctrl -i -r {} -b add,above", cover.id)).ok();
    assert_eq!(session.replay("--timeout 1s").exits(1).field("status"), ["covered"]);
    session.close(&cover);

    assert_eq!(session.replay("--timeout 60s").ok().field("status"), ["passed"; 4]);
    session.user("key ctrl+c");
    assert_eq!(session.home.run("xclip -o -selection clipboard").ok().stdout, "72");
}

#[test]
#[ignore = "rig"]
fn mousepad_takes_other_text_and_saves_only_with_leave_and_only_its_own_document() {
    let mut session = Session::new();
    session.home.run("echo Start > notes.txt; echo Other > other.txt").ok();
    let first = session.open("mousepad --disable-server notes.txt", 20, 30);
    session.record("");
    session.click(&first, (300, 300));
    session.user("type 'zqxfirstjv\rzqxsecondjv'");
    session.click(&first, FILE_MENU);
    // Passing over Open Recent opens it, which replays as a click.
    session.point(&first, (60, 138));
    session.click(&first, (45, 164));
    let steps = session.stop();
    assert!(steps[0].starts_with("Type {{text}} at the end of the unnamed field under"), "{steps:?}");
    assert_eq!(steps.last().unwrap(), "Click the menu item “Save”");
    assert_eq!(session.home.read("project/notes.txt"), "Start\nzqxfirstjv\nzqxsecondjv");
    session.close(&first);

    let other = session.open("mousepad --disable-server other.txt", 20, 30);
    assert_eq!(session.replay("--var text=x --allow save --timeout 1s").exits(1).field("status"), ["not-found"]);
    session.close(&other);

    session.home.run("echo Start > notes.txt").ok();
    session.open("mousepad --disable-server notes.txt", 500, 250);
    let refused = session.replay("--var text='第一行 zqxthirdjv' --timeout 60s").exits(1);
    assert_eq!(refused.field("status").last().unwrap(), "needs-allow");
    assert_eq!(session.home.read("project/notes.txt"), "Start\n");
    assert_eq!(
        session.replay("--var text=x --timeout 1s").exits(1).field("found"),
        ["it is covered by “an open menu”"]
    );
    session.user("key Escape");
    session.replay("--var text=' and more' --allow save --timeout 60s").ok();
    assert_eq!(session.home.read("project/notes.txt"), "Start\n第一行 zqxthirdjv and more");
    assert_nowhere(&session, &["zqx"]);
}

#[test]
#[ignore = "rig"]
fn a_form_keeps_only_the_search_and_its_password_needs_leave() {
    let mut session = Session::new();
    let first = session.open(FORM, 20, 30);
    session.record("--keep-search");
    session.click(&first, FORM_NAME);
    // At one go: the field that counts is the focused one, not the one that was clicked.
    session.user("type 'zqxnamejv\tteapots\tkwpsecretvb'");
    session.click(&first, FORM_OK);
    session.wait_until_gone(&first);
    session.stop();
    assert_eq!(session.home.read("project/answer"), "zqxnamejv|teapots|kwpsecretvb\n");
    let variables = &session.home.run("cat workflow.json").record()["variables"];
    let expected = serde_json::json!([
        {"name": "name", "field": "text"},
        {"name": "search", "field": "search", "default": "teapots"},
        {"name": "word", "field": "password"},
    ]);
    assert_eq!(*variables, expected);

    let moved = session.open(FORM, 700, 500);
    let replay = |allow| session.replay(&format!("--var name=Bo --var word=hjyotherfq --allow {allow} --timeout 60s"));
    assert_eq!(replay("credentials").exits(1).field("found").last().unwrap(), "it needs --allow login");
    replay("credentials,login").ok();
    session.wait_until_gone(&moved);
    eventually("the answer", || (session.home.read("project/answer") == "Bo|teapots|hjyotherfq\n").then_some(()));
    assert_nowhere(&session, &["zqxnamejv", "kwpsecretvb", "hjyotherfq"]);
}

#[test]
#[ignore = "rig"]
fn a_button_that_is_pressed_by_its_letter_needs_the_same_leave() {
    let question = "zenity --question --ok-label _Delete --cancel-label _Keep";
    let mut session = Session::new();
    let first = session.open(question, 20, 30);
    session.record("");
    session.user("key alt+d");
    session.wait_until_gone(&first);
    session.stop();

    let second = session.open(question, 500, 300);
    assert_eq!(session.replay("--timeout 60s").exits(1).field("found"), ["it needs --allow delete"]);
    session.replay("--allow delete --timeout 60s").ok();
    session.wait_until_gone(&second);
}

#[test]
#[ignore = "rig"]
fn a_row_is_found_again_in_a_list_that_was_reordered_and_has_to_be_scrolled() {
    let list = |height, numbers| {
        let rows = format!("$(seq -f 'FALSE Name%g' {numbers})");
        format!("zenity --list --checklist --height {height} --column '' --column Name {rows} > answer")
    };
    let mut session = Session::new();
    let first = session.open(&list(250, "30"), 20, 30);
    session.record("");
    session.point(&first, (27, 95));
    session.user("click --repeat 3 5");
    session.user("click 1");
    session.click(&first, (185, 226));
    session.wait_until_gone(&first);
    let steps = session.stop();
    let picked = session.home.read("project/answer");
    assert!(steps[0].contains(&format!("in the row “{}”", picked.trim())), "{steps:?} {picked}");

    // In the second list the row starts with one line of pixels in view, which is the list's border.
    for (height, numbers) in [(250, "30 -1 1"), (270, "-1 30")] {
        let other = session.open(&list(height, numbers), 600, 400);
        session.replay("--timeout 60s").ok();
        session.wait_until_gone(&other);
        eventually("the answer", || (session.home.read("project/answer") == picked).then_some(()));
    }
}

#[test]
#[ignore = "rig"]
fn a_qt_editor_replays_typing_and_a_shortcut() {
    let mut session = Session::new();
    let editor = "env QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 featherpad --standalone notes.txt";
    session.home.write("project/notes.txt", "");
    let first = session.open(editor, 20, 30);
    session.record("");
    session.click(&first, (300, 300));
    session.user("type zqxfirstjv");
    session.user("key ctrl+s");
    let steps = session.stop();
    assert!(steps.last().unwrap().starts_with("Press Control+s"), "{steps:?}");
    session.close(&first);

    session.home.write("project/notes.txt", "");
    session.open(editor, 500, 300);
    session.replay("--var text=另一个 --allow save --timeout 60s").ok();
    assert_eq!(session.home.read("project/notes.txt").trim(), "另一个");
    assert_nowhere(&session, &["zqx"]);
}

#[test]
#[ignore = "rig"]
fn a_browser_on_the_desktop_is_typed_into_by_keys_and_a_blocked_domain_is_left_out() {
    let page = "<input aria-label=Note oninput='document.title = value' style='width:90vw;height:90vh'>";
    let (mut session, site) = (Session::new(), Site::showing(page));
    let browser = "env ACCESSIBILITY_ENABLED=1 chromium --no-sandbox --test-type --no-first-run --disable-gpu";
    let window = session.open(&format!("{browser} --force-renderer-accessibility --app={}?zqxquery", site.url), 20, 30);
    let title = || session.home.run(&format!("xdotool getwindowname {}", window.id)).stdout.trim().to_owned();
    eventually("the page", || (title() == "Desk").then_some(()));
    let record = |flags| {
        session.record(flags);
        session.click(&window, (200, 200));
        session.user("type zqxnotejv");
        session.stop()
    };
    assert_eq!(
        record("--block-domain 127.0.0.1"),
        ["Not captured: activity in an app or site that is not to be recorded"]
    );
    assert!(record("")[0].starts_with("Type {{note}} into the field “Note”"));
    session.replay("--var note='Tea & 2 cakes!' --timeout 60s").ok();
    eventually("the new title", || (title() == "Tea & 2 cakes!").then_some(()));
    assert_nowhere(&session, &["zqxquery", "cakes"]);
}

#[test]
#[ignore = "rig"]
fn blocked_and_unreadable_apps_are_gaps_and_a_killed_recorder_keeps_nothing_typed() {
    let mut session = Session::new();
    let blocked = session.open("zenity --entry --title Zqxtitle", 700, 30);
    let terminal = session.open("xterm -e cat", 700, 500);
    let editor = session.open("mousepad --disable-server", 20, 30);
    session.record("--block-app Zenity");
    for (window, canary) in [(&blocked, "zqxblocked"), (&terminal, "zqxterminal"), (&editor, "zqxeditor")] {
        session.click(window, (60, 45));
        session.click(window, (60, 60));
        session.user(&format!("type {canary}"));
    }
    session.click(&editor, FILE_MENU);
    let history = || session.home.run("wb-record list | wb-record show -").ok().field("text").remove(0);
    eventually("the typing to be written", || history().contains("Type {{text}}").then_some(()));

    let lock = session.home.run("wb-record list").ok().field("id").remove(0);
    let recorder =
        format!("find /proc/[0-9]*/fd/0 -lname '{}/*/{lock}/lock' | cut -d/ -f3", session.home.state().display());
    session.home.run(&format!("kill -KILL $({recorder} 2>/dev/null)")).ok();
    eventually("the History to be interrupted", || history().contains("status: interrupted").then_some(()));
    for gap in ["not to be recorded", "accessibility tools can't read"] {
        assert!(history().contains(gap), "{}", history());
    }
    assert_nowhere(&session, &["zqx", "Zqx", "zenity"]);
}

#[test]
#[ignore = "rig"]
fn the_terminal_that_starts_and_stops_it_is_no_part_of_the_task() {
    let mut session = Session::new();
    let calculator = session.open("galculator", 20, 30);
    let terminal = session.open("xterm -e sh", 500, 30);
    session.user("type 'wb-record start --title Task --desktop; touch started\n'");
    eventually("the recording", || session.home.path("project/started").exists().then_some(()));
    session.click(&calculator, EIGHT_TIMES_NINE[0]);
    session.click(&terminal, (60, 60));
    session.user("type 'wb-record stop | wb-record workflow - > w; mv w workflow.json\n'");
    eventually("the Workflow", || session.home.path("project/workflow.json").exists().then_some(()));
    assert_eq!(session.replay("--dry-run").ok().field("text"), ["Click the button “8”"]);
}
