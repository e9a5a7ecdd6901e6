use insta::assert_snapshot;
use serde_json::json;
use wb_phone_sim::{Phone, server};
use wb_test_support::{eventually, stand_in};

use super::Sitting;

/// A small Git project.
fn in_project() -> Sitting {
    let sitting = Sitting::new();
    sitting
        .home
        .write("project/src/tide.rs", "const TERMS: usize = 8;\nconst DATUM: &str = \"chart\";\n\nfn height() {}\n");
    sitting.home.write("project/src/main.rs", "fn main() {}\n");
    sitting.home.write("project/README.md", "# Tides\n\nPrints tide tables.\n");
    sitting.home.git_init();
    sitting
}

/// What Claude Code tells a tool's hook.
fn hook(sitting: &Sitting, tool: &str, session: &str, mut event: serde_json::Value) {
    event["session_id"] = json!(session);
    event["cwd"] = json!(sitting.home.project());
    sitting.home.run_with_input(&format!("wb {tool} hook --harness claude"), event.to_string()).ok();
}

#[test]
fn observe() {
    let mut sitting = in_project();
    sitting.prepare("git remote add origin https://example.com/tides.git && wb observe files src --lists > ~/seen");
    sitting.prepare("sed -i s/8/12/ src/tide.rs && git mv README.md GUIDE.md && echo 'fn draw() {}' > src/chart.rs");
    sitting.home.copy_fixture("observe/overlay", "overlay");
    sitting.enter(&[
        "wb observe git",
        "wb observe git --diff --log 1",
        "wb observe git --diff nowhere",
        "wb observe files",
        "wb observe check ~/seen",
        "wb observe watch - --once < ~/seen",
        "GOV_OVERLAY=~/overlay wb observe overlay inbox memory",
        "wb observe collisions",
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn packet() {
    let mut sitting = in_project();
    sitting.enter(&[
        "wb packet add tides src/tide.rs:1-2 README.md --task 'Use twelve terms'",
        "wb packet drop tides 2",
        "wb packet draft tides",
        "wb packet freeze tides src/main.rs --text 'Heights are in metres.'",
        "wb packet render tides",
        "wb packet check tides",
    ]);
    sitting.prepare("echo '// Entry' >> src/main.rs");
    sitting.come_back_later();
    sitting.enter(&[
        "wb packet list",
        "wb packet show tides",
        "wb packet check tides",
        "wb packet diff tides",
        "wb packet refresh tides",
        "wb packet rm tides@1",
        "wb packet show boats",
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn dispatch() {
    let mut sitting = in_project();
    sitting.prepare("wb packet freeze tides src/tide.rs --task 'Use twelve terms'");
    stand_in::install(&sitting.home, "accept; fail 'The model is overloaded.'");
    sitting.enter(&["wb dispatch send --to claude --text 'Why is the tide late?' --wait"]);
    stand_in::install(&sitting.home, "accept; ask 'cargo test'; hear; finish 'It now uses twelve terms.'");
    sitting.enter(&["wb dispatch send tides --to claude"]);
    let run = sitting.field("wb dispatch list", "id");
    let is_asking = || sitting.field("wb dispatch list", "requests").contains("cargo test");
    eventually("the request", || is_asking().then_some(()));
    sitting.enter(&[
        &format!("wb dispatch show {run}"),
        &format!("wb dispatch answer {run} --allow"),
        &format!("wb dispatch wait {run}"),
    ]);
    sitting.come_back_later();
    sitting.enter(&[
        "wb dispatch list",
        &format!("wb dispatch show {run}"),
        &format!("wb dispatch events {run}"),
        "wb dispatch capabilities claude",
        "wb observe graph",
        &format!("wb dispatch rm {run}"),
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn worktrees() {
    let mut sitting = in_project();
    stand_in::install(&sitting.home, "accept; echo 'const DATUM: u8 = 0;' > src/datum.rs; finish 'I added the datum.'");
    sitting.enter(&[
        "wb dispatch send --to claude --text 'Add the datum' --worktree --verify 'test -e src/datum.rs' --wait",
    ]);
    let run = sitting.field("wb dispatch list", "id");
    sitting.enter(&[
        &format!("wb dispatch diff {run}"),
        &format!("wb dispatch rm {run}"),
        &format!("wb dispatch apply {run}"),
        "wb observe run -- cat src/datum.rs",
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn attention() {
    let mut sitting = in_project();
    sitting.enter(&["wb attention list"]);
    let prompt = |text: &str| json!({"hook_event_name": "UserPromptSubmit", "prompt": text});
    hook(&sitting, "attention", "harbour", prompt("Check North Quay"));
    hook(&sitting, "attention", "harbour", json!({"hook_event_name": "Stop", "last_assistant_message": "It holds."}));
    hook(&sitting, "attention", "tables", prompt("Print the tables"));
    let request =
        json!({"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "make"}});
    hook(&sitting, "attention", "tables", request);
    sitting.prepare("wb packet freeze tides src --keep && echo >> src/main.rs && ! wb packet check tides");
    sitting.come_back_later();
    sitting.enter(&["wb attention list", "wb attention status", "wb attention sessions", "wb attention dismiss --all"]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn memory() {
    let mut sitting = in_project();
    let message = json!({"role": "user", "content": "From now on always print times in UTC."});
    let line =
        json!({"type": "user", "uuid": "u", "sessionId": "s", "timestamp": "2026-03-09T08:00:00Z", "message": message});
    sitting.home.write(".claude/projects/p/s.jsonl", format!("{line}\n"));
    sitting.enter(&["wb memory note 'We use four terms' --tag maths"]);
    let old = sitting.field("wb memory search four", "id");
    sitting.enter(&[&format!(
        "wb observe files src/tide.rs:1 | wb memory note 'We use eight terms' - --supersedes {old}"
    )]);
    let fact = sitting.field("wb memory search eight", "id");
    sitting.prepare("sed -i s/8/12/ src/tide.rs");
    sitting.come_back_later();
    sitting.enter(&[
        "wb memory search terms --all",
        &format!("wb memory show {fact} --evidence"),
        &format!("wb memory gate {fact}"),
        "wb memory candidates",
        &format!("wb memory pin {fact}"),
        &format!("wb memory rm {fact}"),
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn thread() {
    let mut sitting = in_project();
    stand_in::install(&sitting.home, "accept; finish 'Eight terms are enough for a harbour.'");
    sitting.enter(&[
        "wb thread new tides --goal 'Print tide tables'",
        "wb thread start tides --title 'Choose the terms'",
        "wb thread context tides",
        "wb thread turn tides --to claude 'How many terms?'",
        "wb thread log tides",
        "wb thread brief tides",
    ]);
    // A thread is as old as its files, whose times come from the real clock.
    sitting.prepare("find ~/.local/state/wb/threads -exec touch -t 202603100900 {} +");
    sitting.come_back_later();
    sitting.enter(&["wb thread list", "wb thread list --sessions", "wb thread show tides"]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn phone() {
    let mut sitting = Sitting::new();
    let phones = [Phone::new("sim-1")];
    let port = server::listen(&phones);
    sitting.home.set_env("ANDROID_ADB_SERVER_PORT", port.to_string()).set_env("ADB", "no-adb");
    sitting.enter(&["wb phone devices", "wb phone open --objective 'Turn on dark mode' --no-mirror"]);
    let task = sitting.field("wb phone status", "id");
    sitting.enter(&[&format!("wb phone observe {task} --elements")]);
    let seen = sitting.field(&format!("wb phone observe {task}"), "id");
    sitting.enter(&[&format!("wb phone act {task} --seen {seen} tap 50 125")]);
    let seen = sitting.field(&format!("wb phone observe {task}"), "id");
    sitting.enter(&[&format!("wb phone close {task} --outcome completed --evidence {seen} --summary 'It is dark'")]);
    sitting.come_back_later();
    sitting.enter(&["wb phone status --all", &format!("wb phone status {task}")]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn record() {
    let mut sitting = Sitting::new();
    let steps = json!([
        {"type": "navigate", "url": "https://app.test/reports"},
        {"type": "change", "selectors": [["aria/Month"]], "value": "March"},
        {"type": "click", "selectors": [["aria/Save"]]},
    ]);
    sitting.home.write("project/flow.json", json!({"title": "Monthly report", "steps": steps}).to_string());
    sitting.enter(&["wb record import flow.json --keep-values"]);
    let recording = sitting.field("wb record list", "id");
    sitting.enter(&[&format!("wb record workflow {recording} --request 'Save the monthly report'")]);
    let workflow = sitting.field("wb record list --workflows", "id");
    sitting.come_back_later();
    sitting.enter(&[
        "wb record status",
        "wb record list",
        "wb record list --workflows",
        "wb record search report",
        &format!("wb record show {recording}"),
        &format!("wb record replay {workflow} --dry-run"),
        &format!("wb record replay {workflow} --step"),
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn suite() {
    let mut sitting = in_project();
    sitting.home.write(".claude/settings.json", "{}\n");
    stand_in::install(&sitting.home, "");
    sitting.prepare("wb memory note 'The gate opens with swordfish-1234' && wb packet add plan README.md");
    sitting.enter(&[
        "wb setup --harness claude",
        "wb doctor",
        "wb purge <<< swordfish-1234",
        "wb purge --apply <<< swordfish-1234",
        "wb profile export bundle.json",
        "WB_STATE_DIR=~/laptop wb profile import bundle.json",
        "wb validate bundle.json",
        "wb setup --remove",
    ]);
    assert_snapshot!(sitting.transcript());
}
