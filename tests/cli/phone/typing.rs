use wb_phone_sim::{Fault, Page};

use super::*;

fn at_a_field() -> (Bench, String) {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Settings;
    let task = bench.open();
    (bench, task)
}

fn type_in(bench: &Bench, task: &str, text: &str) -> Run {
    bench.phone().state().screen.text.clear();
    bench.home.run_with_input(&format!("wb-phone act {task} --seen {} --elements text -", bench.observe(task)), text)
}

pub fn install_scrcpy(bench: &Bench) {
    bench.home.install_script("scrcpy", "echo 'scrcpy 3.3.4 <https://github.com/Genymobile/scrcpy>'");
    bench.home.write("share/scrcpy/scrcpy-server", vec![7; 100_000]);
}

#[test]
fn text_stays_text_and_is_never_stored() {
    let (bench, task) = at_a_field();
    let text = r#"-hunter2 it's; $(echo x) `y` "z" # /bi? {a,b} ~ \ 5% a+b@c"#;
    let typed = type_in(&bench, &task, text).ok();
    assert_eq!(bench.phone().state().screen.text, text);
    assert_eq!([typed.field("changed"), typed.field("elements/1/label")], [["true"], [text]]);
    for (path, bytes) in bench.home.files_under(".local/state") {
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"), "{}", path.display());
    }
}

#[test]
fn other_text_is_pasted_by_scrcpy_or_refused_with_the_cure() {
    let (bench, task) = at_a_field();
    let texts = ["你好，世界 🌊", "100%sure", "two\nlines"];
    for text in texts {
        let refused = type_in(&bench, &task, text);
        assert_eq!(failure(&refused), "operation_failed not_executed replan");
        assert!(refused.field("hint")[0].contains("install scrcpy"));
    }
    install_scrcpy(&bench);
    for text in texts {
        type_in(&bench, &task, text).ok();
        assert_eq!(bench.phone().state().screen.text, text);
    }
    assert_eq!(bench.phone().state().files.values().collect::<Vec<_>>(), [&vec![7; 100_000]]);

    // Each attempt to reach the helper uses up a fault.
    (0..200).for_each(|_| bench.phone().stage("localabstract", Fault::CutAfter));
    assert_eq!(failure(&type_in(&bench, &task, "潮")), "connection_lost outcome_unknown observe");
    assert_eq!((bench.phone().calls("paste").len(), bench.phone().calls("input").len()), (4, 0));
}

#[test]
fn the_activity_log_cannot_confirm_a_guess_at_typed_text() {
    let bench = Bench::new();
    for (seen, text) in [("a", "1234"), ("a", "9999"), ("b", "1234")] {
        let input = json!({ "task": "t", "seen": seen, "action": "text", "text": text, "label": text, "link": text });
        let payload = json!({
            "hook_event_name": "PermissionRequest", "session_id": "s1", "tool_name": "mcp__wb__phone_act", "tool_input": input,
        });
        bench.home.run_with_input("wb-attention hook --harness claude", payload.to_string()).ok();
    }
    let calls = bench.home.run("cat ~/.local/state/wb/activity/*.jsonl").field("request");
    assert!(calls[0] == calls[1] && calls[0] != calls[2], "{calls:?}");
}
