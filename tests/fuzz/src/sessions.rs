//! What is worked out from a session's tool calls: its digest, its check and the blame of a file.
//!
//! An input is parts with a form feed between them. The first is the file `a.rs` as it is now, and each of the others
//! a call: its tool on the first line, its arguments on the second, and then its result.

use serde_json::{Value, json};
use wb_core::Validity;
use wb_history::{FileLines, FileState, Freshness, History};

use crate::scratch::Scratch;
use crate::text_of;

pub fn check(bytes: &[u8]) {
    let text = text_of(bytes);
    let mut parts = text.split('\x0c');
    let content = parts.next().unwrap_or_default();
    let scratch = Scratch::new();
    let (file, project) = (scratch.write("project/a.rs", content), scratch.path("project"));
    let line = |role: &str, block: Value| {
        let message = json!({ "role": role, "content": [block] });
        format!(
            "{}\n",
            json!({ "type": role, "cwd": project, "timestamp": "2020-01-01T00:00:00Z", "message": message })
        )
    };
    let mut transcript = line("user", json!({ "type": "text", "text": "Fix it" }));
    for (id, call) in parts.enumerate() {
        let mut fields = call.splitn(3, '\n');
        let [tool, arguments, result] = [(); 3].map(|()| fields.next().unwrap_or_default());
        let input = serde_json::from_str(arguments).unwrap_or_else(|_| json!({ "command": arguments }));
        transcript +=
            &line("assistant", json!({ "type": "tool_use", "id": id.to_string(), "name": tool, "input": input }));
        transcript += &line("user", json!({ "type": "tool_result", "tool_use_id": id.to_string(), "content": result }));
    }
    scratch.write(".claude/projects/p/s.jsonl", transcript);

    let config = scratch.config();
    let mut history = History::open(&scratch.places, &config, Freshness::Waited).unwrap().in_dir(&project);
    let session = history.session_named("claude:s").unwrap();
    let digest = history.digests(std::slice::from_ref(&session)).remove(0).unwrap();
    assert!(json!(digest)["text"].as_str().unwrap().contains("Fix it"));

    let check = history.check(&session.id, None).unwrap();
    let is_vouched_for = check.files.is_empty() || check.files.iter().any(|file| file.state == FileState::Unchanged);
    assert!(check.to_record().validity != Validity::Current || is_vouched_for, "{check:?}");

    // Each line is in exactly one run.
    let Ok(blamed) = history.blame(&FileLines { path: file, lines: None }) else { return assert_eq!(content, "") };
    let mut next_line = 1;
    for run in &blamed.runs {
        assert!(run.start_line == next_line && run.end_line >= run.start_line, "{run:?}");
        next_line = run.end_line + 1;
    }
    assert_eq!(next_line, 1 + content.lines().count());
    assert_eq!(history.warnings, [""; 0]);
}

pub fn seeds() -> Vec<Vec<u8>> {
    const FILE: &str = "fn height_of_the_tide() {\n    measure_the_water(64);\n}\n";
    let call = |tool: &str, input: Value, result: &str| format!("\x0c{tool}\n{input}\n{result}");
    let shell = |command: &str, result: &str| call("Bash", json!({ "command": command }), result);
    let write = call("Write", json!({ "file_path": "a.rs", "content": FILE.replace("64", "32") }), "Done.");
    let patch = "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n@@ fn\n-    measure_the_water(32);\n\
        +    measure_the_water(64);\n*** Add File: c\n+c\n*** Delete File: d\n*** End Patch";
    let calls = [
        write.clone() + &call("Edit", json!({ "file_path": "a.rs", "old_string": "32", "new_string": "64" }), "Done."),
        call("Read", json!({ "file_path": "a.rs", "offset": 2, "limit": 1 }), "     2→    measure_the_water(8);\n"),
        write.clone() + &call("apply_patch", json!({ "input": patch }), "Success."),
        write + &shell(&format!("cd . && apply_patch <<'EOF'\n{patch}\nEOF"), ""),
        shell("sed -n '1,2p' a.rs | head; mv a.rs \"b c\" 2>&1 && cargo fmt", FILE),
        shell("cargo test || true; git commit -m \"$(cat <<E\nFix\nE\n)\"", "test result: FAILED\n[main 3f2a9c4] Fix"),
        call("TodoWrite", json!({ "todos": [{ "content": "Measure", "status": "in_progress" }] }), ""),
    ];
    calls.map(|calls| format!("{FILE}{calls}").into_bytes()).into()
}
