//! Testing an app: reading its screen, naming its controls, and reading its log.

use wb_phone_sim::{Fault, Page, Shop, Tree};

use super::*;

const NO_TARGET: &str = "invalid_arguments not_executed observe";
const FAILED_AFTERWARDS: &str = "operation_failed executed observe";

fn in_the_shop() -> (Bench, String) {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Shop;
    let task = bench.open();
    (bench, task)
}

fn shop(bench: &Bench) -> Shop {
    bench.phone().state().screen.shop.clone()
}

#[track_caller]
fn assert_fails(run: &Run, expected: &str, words: &str) {
    assert_eq!(failure(run), expected, "{run}");
    assert!(run.field("message")[0].contains(words), "{run}");
}

#[track_caller]
fn assert_never_stored(bench: &Bench, text: &str) {
    for (path, bytes) in bench.home.files_under(".local/state") {
        assert!(!String::from_utf8_lossy(&bytes).contains(text), "{}", path.display());
    }
}

#[test]
fn text_and_disabled_controls_follow_the_tappable_elements() {
    let (bench, task) = in_the_shop();
    bench.phone().state().screen.shop =
        Shop { values: ["", "7", "hunter2"].map(String::from), focus: Some(1), ..Shop::default() };
    let seen = bench.run(&format!("observe {task} --elements")).ok();
    let elements = seen.record()["elements"].as_array().unwrap().clone();
    let labels = |tappable: bool| {
        let group = elements.iter().filter(|element| element["tappable"] == tappable);
        group.map(|element| format!("{} {}", element["number"], element["label"].as_str().unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(labels(true), ["1 Your name", "2 7", "3 password", "4 Remove", "5 Remove"]);
    assert_eq!(labels(false), ["6 Pay", "7 Total: 42.00", "8 Pay", "9 Item 1", "10 Item 2"]);
    assert_eq!([&elements[1]["focused"], &elements[7]["enabled"]], [true, false]);
    assert_eq!(elements[7]["id"], "org.example.shop:id/pay");
    assert!(!seen.stdout.contains("hunter2"));
    assert_fails(&bench.act(&task, &id(&seen), "tap --element 8"), "invalid_arguments not_executed replan", "disabled");
    assert_fails(&bench.step(&task, "tap --text hunter2"), NO_TARGET, "no element");
    assert_fails(&bench.step(&task, "wait 100 --text hunter2"), "operation_failed not_executed observe", "not on");
}

#[test]
fn a_tap_by_name_needs_exactly_one_enabled_match() {
    let (bench, task) = in_the_shop();
    for (target, why) in [
        ("--text Pay", "disabled"),
        ("--id pay", "disabled"),
        ("--text Remove", "2 enabled"),
        ("--text Rem", "no element"),
    ] {
        assert_fails(&bench.step(&task, &format!("tap {target}")), NO_TARGET, why);
    }
    let seen = bench.observe(&task);
    bench.phone().state().screen.shop.list_page = 1;
    assert_eq!(failure(&bench.act(&task, &seen, "tap --id name")), "screen_changed not_executed observe");
    assert!(bench.phone().calls("input").is_empty());

    bench.phone().state().screen.shop.values[0] = "Ada".into();
    bench.step(&task, "tap --text Pay").ok();
    assert!(shop(&bench).paid);
    // However it is named, it is the same tap.
    for target in ["--id pay", "--text Pay", "--id org.example.shop:id/pay"] {
        assert_eq!(bench.step(&task, &format!("tap {target}")).ok().field("changed"), ["false"]);
    }
    assert_eq!(failure(&bench.step(&task, "tap --text Pay")), "no_progress not_executed replan");
}

#[test]
fn a_row_neither_stands_in_for_its_disabled_button_nor_hides_long_text() {
    let (bench, task) = in_the_shop();
    let nodes = format!(
        r#"<node clickable="true" bounds="[0,0][250,100]"><node text="{}" bounds="[0,0][99,50]"/>
        <node text="Total: 9" bounds="[0,50][99,99]"/><node clickable="true" enabled="false" text="Buy" bounds="[99,0][200,99]"/>
        </node><node class="a.EditText" clickable="true" bounds="[0,100][250,200]"/>
        <node clickable="true" text="Next" bounds="[0,200][250,300]"/>"#,
        "word ".repeat(30)
    );
    bench.phone().state().tree = Tree::Canned(format!("<hierarchy>{nodes}</hierarchy>"));
    let seen = bench.run(&format!("observe {task} --elements"));
    let labels = [1, 2, 4, 5].map(|at| seen.field(&format!("elements/{at}/label")).remove(0));
    assert_eq!(labels, ["Next", "EditText", "Total: 9", "Buy"]);
    assert_fails(&bench.act(&task, &id(&seen), "tap --text Buy"), NO_TARGET, "disabled");
}

#[test]
fn fill_replaces_a_text_and_reads_it_back() {
    let (bench, task) = in_the_shop();
    bench.phone().state().screen.shop.values = ["Old name", "", "1234"].map(String::from);
    let text = r#"-hunter2 it's; $(echo x) `y` "z" <&> \"#;
    let line = format!("wb-phone act {task} --seen {} fill --label 'Your name' -", bench.observe(&task));
    assert_eq!(bench.home.run_with_input(&line, text).ok().field("readBack"), ["matches"]);
    assert_eq!(bench.step(&task, "fill --id pin hunter2").ok().field("readBack"), ["unknown"]);
    let seen = id(&bench.run(&format!("observe {task} --elements")));
    assert_fails(&bench.act(&task, &seen, "fill --element 2 12,50"), FAILED_AFTERWARDS, "reads `1250`");
    assert_eq!(shop(&bench).values, [text, "1250", "hunter2"]);
    assert_eq!(bench.step(&task, "fill ''").ok().field("readBack"), ["matches"]);
    assert_eq!(shop(&bench).values[1], "");
    assert_never_stored(&bench, "hunter2");
}

#[test]
fn fill_types_into_no_other_field_and_says_how_far_it_got() {
    let (bench, task) = in_the_shop();
    assert_fails(&bench.step(&task, "fill x"), NO_TARGET, "focus");
    assert_fails(&bench.step(&task, "fill --id pay x"), NO_TARGET, "no text field");
    let before =
        Shop { values: ["Ada", "7", ""].map(String::from), focus: Some(1), ignores_taps: true, ..Shop::default() };
    bench.phone().state().screen.shop = before.clone();
    assert_fails(&bench.step(&task, "fill 潮"), "operation_failed not_executed replan", "can't type");
    assert_fails(&bench.step(&task, "fill --id name 9"), FAILED_AFTERWARDS, "focus");
    assert_eq!(shop(&bench), before);

    bench.phone().stage("input keyevent", Fault::CutAfter);
    assert_eq!(failure(&bench.step(&task, "fill 9")), "connection_lost outcome_unknown observe");
    assert_eq!(shop(&bench).values[1], "", "nothing is typed after a step whose outcome is unknown");
}

#[test]
fn the_editing_keys_work_but_never_blind() {
    let (bench, task) = in_the_shop();
    bench.phone().state().screen.shop.values[0] = "Adam".into();
    let keys = ["tab", "delete", "up", "down", "left", "right"];
    keys.iter().fold(bench.observe(&task), |seen, key| id(&bench.act(&task, &seen, &format!("key {key}"))));
    assert_eq!(shop(&bench).values[0], "Ada");
    let arrows = ["UP", "DOWN", "LEFT", "RIGHT"].map(|arrow| format!("keyevent KEYCODE_DPAD_{arrow}"));
    assert_eq!(bench.phone().calls("input")[2..], arrows);

    bench.phone().state().screen.secure = true;
    for action in ["key delete", "fill x", "tap --id pay", "scroll-to x"] {
        assert_eq!(failure(&bench.step(&task, action)), "observation_required not_executed observe");
    }
}

#[test]
fn waiting_ends_with_the_text_or_says_why_not() {
    let (bench, task) = in_the_shop();
    let missing = "operation_failed not_executed observe";
    for part in ["Total: 4", "Total: 42", "00", "otal"] {
        assert_fails(&bench.step(&task, &format!("wait 100 --text '{part}'")), missing, "not on the screen");
    }
    bench.phone().state().tree = Tree::Canned("ERROR: could not get idle state.".into());
    assert_fails(&bench.step(&task, "wait 100 --text Total"), missing, "can't be read");

    let dumps = || bench.phone().calls("uiautomator").len();
    let before = dumps();
    let waiting = bench.spawn(&format!("act {task} --seen {} wait --text placed", bench.observe(&task)));
    wb_test_support::eventually("more dumps than a plain wait has time for", || (dumps() > before + 6).then_some(()));
    bench.phone().state().screen.shop.paid = true;
    bench.phone().state().tree = Tree::OfTheScreen;
    assert_eq!(record_of(waiting)["type"], "phone.observation");
}

#[test]
fn scrolling_stops_at_the_text_the_bound_the_end_or_a_stop() {
    let (bench, task) = in_the_shop();
    let swipes = || bench.phone().calls("input").len();
    bench.step(&task, "scroll-to 'Item 2'").ok();
    assert_eq!(swipes(), 0);
    assert_fails(&bench.step(&task, "scroll-to 'Item 7' --swipes 1"), FAILED_AFTERWARDS, "after 1 swipe");
    bench.step(&task, "scroll-to 'Item 7'").ok();
    assert_fails(&bench.step(&task, "scroll-to 'Item 9'"), FAILED_AFTERWARDS, "no further down");
    assert_eq!(swipes(), 4);

    bench.phone().stage("input swipe", Fault::Freeze);
    let scrolling =
        bench.spawn(&format!("act {task} --seen {} scroll-to 'Item 1' --direction up", bench.observe(&task)));
    wb_test_support::eventually("the first swipe", || bench.phone().state().frozen.then_some(()));
    bench.run("stop").ok();
    bench.phone().thaw();
    let stopped = record_of(scrolling);
    assert_eq!([&stopped["code"], &stopped["execution"]], ["cancelled", "executed"]);
    assert_eq!((swipes(), shop(&bench).list_page), (5, 2));
}

#[test]
fn a_link_stays_text_and_an_app_can_be_stopped() {
    let bench = Bench::new();
    let task = bench.open();
    let link = "shop://cart?code=hunter2&a=$(id);`id`#INJECT_EVENTS";
    let opened = bench.step(&task, &format!("launch org.example.shop --link '{link}'")).ok();
    assert_eq!(opened.field("foreground"), ["org.example.shop"]);
    assert_eq!(
        bench.phone().calls("am"),
        [format!("start -a android.intent.action.VIEW -d {link} -p org.example.shop")]
    );
    assert_never_stored(&bench, "hunter2");
    assert_fails(&bench.step(&task, "launch --link other://x"), "operation_failed not_executed replan", "no app opens");
    for action in ["launch --link cart", "launch --link 'shop://a b'", "stop-app 'a.b;id'", "stop-app org.example.shoe"]
    {
        assert_eq!(failure(&bench.step(&task, action)), "invalid_arguments not_executed replan");
    }
    assert_eq!(bench.step(&task, "stop-app org.example.shop").ok().field("foreground"), ["com.android.launcher3"]);
}

#[test]
fn apps_are_listed_but_not_on_a_phone_that_another_holds() {
    let bench = Bench::with(&["a", "b"]);
    assert_eq!(failure(&bench.run("apps")), "invalid_arguments not_executed replan");
    bench.run("open --device a --objective x").ok();
    let apps = bench.run("apps --device a").ok();
    assert_eq!(apps.field("id"), ["com.android.launcher3", "com.android.settings", "org.example.shop"]);
    assert_eq!(apps.field("system"), ["true", "true", "false"]);
    assert_eq!(
        failure(&bench.home.run("CODEX_SESSION_ID=s1 wb-phone apps --device a")),
        "device_busy not_executed wait"
    );
}

#[test]
fn logs_are_the_apps_own_masked_bounded_and_fit_for_a_packet() {
    let (bench, task) = in_the_shop();
    let line = |process: u32, text: &str| format!("01-02 03:04:05.678  {process}  {process} E Shop    : {text}\n");
    let token = format!("ghp_{}", "aB3".repeat(12));
    let long = line(4242, &"x ".repeat(100)).repeat(200);
    bench.phone().state().log = long + &line(4242, &format!("sent {token}")) + &line(77, "another app");
    let seen = bench.observe(&task);
    let log = bench.run(&format!("logs {task}")).ok().record();
    let text = log["text"].as_str().unwrap();
    assert!(
        text.ends_with("sent [REDACTED GitHub token]\n") && text.len() <= 10_000 && log["truncated"] == true,
        "{log}"
    );
    bench.act(&task, &seen, "wait 100").ok();

    let crash = |process, package: &str| {
        [
            "FATAL EXCEPTION: main",
            &format!("Process: {package}, PID: {process}"),
            &format!("Error: no cart for {token}"),
        ]
        .map(|text| line(process, text))
        .concat()
    };
    bench.phone().state().crash_log = crash(4242, "org.example.shop") + &crash(9, "org.example.bank");
    bench.phone().state().screen.page = Page::Launcher;
    let after = bench.run(&format!("logs {task}")).ok();
    assert_eq!(after.field("title"), ["Crash of org.example.shop", "Log of com.android.launcher3"]);
    assert!(bench.run(&format!("logs {task} --package org.example.shop")).field("title")[1].contains("not running"));
    let packet = bench
        .home
        .run(&format!("mkdir -p p && cd p && wb-phone logs {task} | wb-packet freeze crash - | wb-packet render -"))
        .ok();
    assert!(packet.stdout.contains("no cart for [REDACTED") && !packet.stdout.contains("unchecked"), "{packet}");

    assert_eq!(
        failure(&bench.home.run(&format!("CODEX_SESSION_ID=s1 wb-phone logs {task}"))),
        "foreign_task not_executed stop"
    );
    bench.run("stop").ok();
    assert_eq!(failure(&bench.run(&format!("logs {task}"))), "cancelled not_executed stop");
}
