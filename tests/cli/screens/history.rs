use insta::assert_snapshot;
use serde_json::{Value, json};

use super::Sitting;

fn write_session(sitting: &Sitting, session: &str, day: u8, messages: &[(&str, Value)]) {
    let line = |(number, (role, content)): (usize, &(&str, Value))| {
        let usage = json!({ "input_tokens": 1200, "output_tokens": 300 });
        let message = json!({ "id": format!("{session}{number}"), "role": role, "content": content, "usage": usage });
        let record = json!({
            "type": role, "uuid": format!("{session}-{number}"), "sessionId": session, "cwd": sitting.home.project(),
            "gitBranch": "main", "timestamp": format!("2026-03-{day:02}T08:00:00Z"), "message": message,
        });
        format!("{record}\n")
    };
    sitting.home.write(
        format!(".claude/projects/p/{session}.jsonl"),
        messages.iter().enumerate().map(line).collect::<String>(),
    );
}

#[test]
fn history() {
    let mut sitting = Sitting::new();
    let edit = json!({ "file_path": sitting.home.project().join("tide.rs"), "old_string": "8", "new_string": "37" });
    write_session(
        &sitting,
        "tides",
        3,
        &[
            ("user", json!("Why are the spring tides wrong?")),
            ("assistant", json!([{ "type": "tool_use", "id": "c", "name": "Edit", "input": edit }])),
            ("user", json!([{ "type": "tool_result", "tool_use_id": "c", "content": "The file was updated." }])),
            ("assistant", json!("Eight harmonic terms were too few, so I raised the count to 37.")),
        ],
    );
    write_session(
        &sitting,
        "datum",
        9,
        &[
            ("user", json!("Use the chart datum")),
            ("assistant", json!("Heights of tides are now above the chart datum.")),
        ],
    );
    sitting.enter(&[
        "wb history ask why did we raise the harmonic terms for tides",
        "wb history search chart datum",
        "wb history search harmonic trems",
        "wb history list",
        "wb history show tides",
        "wb history touched tide.rs",
        "wb history usage --by session",
        "wb history resume --dry-run",
    ]);
    assert_snapshot!(sitting.transcript());
}

#[test]
fn digest() {
    let mut sitting = Sitting::new();
    let edit = json!({ "file_path": sitting.home.project().join("tide.rs"), "old_string": "8", "new_string": "37" });
    let call = |name: &str, input: Value| json!([{ "type": "tool_use", "id": name, "name": name, "input": input }]);
    let result = |name: &str, text: &str| json!([{ "type": "tool_result", "tool_use_id": name, "content": text }]);
    let messages = [
        ("user", json!("Why are the spring tides wrong?")),
        ("assistant", call("Edit", edit)),
        ("user", result("Edit", "The file was updated.")),
        ("assistant", call("Bash", json!({ "command": "cargo test && git commit -am 'Use 37 terms'" }))),
        ("user", result("Bash", "[main 1a2b3c4] Use 37 terms")),
        ("assistant", json!("Eight harmonic terms were too few. Next: check the neaps.")),
        ("user", json!("Go on")),
    ];
    write_session(&sitting, "tides", 3, &messages);
    sitting.enter(&["wb history digest last"]);
    assert_snapshot!(sitting.transcript());
}
