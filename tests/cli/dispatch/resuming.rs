//! `--resume` takes `last`, and tells what has changed since.

use serde_json::json;

use super::*;

const SESSION: &str = "5b1e0000-0000-4000-8000-000000000001";

/// A session that wrote `tide.rs`.
fn with_session() -> Home {
    let home = home_with("accept; finish Done.");
    let input = json!({ "file_path": home.project().join("tide.rs"), "content": "const CAP: u8 = 32;\n" });
    let messages = [
        ("user", json!("Cap the tide")),
        ("assistant", json!([{ "type": "tool_use", "id": "t", "name": "Write", "input": input }])),
        ("user", json!([{ "type": "tool_result", "tool_use_id": "t", "content": "Done." }])),
    ];
    let mut transcript = String::new();
    for (number, (role, content)) in messages.into_iter().enumerate() {
        let line = json!({
            "type": role, "uuid": format!("u{number}"), "sessionId": SESSION, "cwd": home.project(),
            "timestamp": "2026-03-10T09:00:00Z", "message": { "role": role, "content": content },
        });
        transcript += &format!("{line}\n");
    }
    home.write(format!(".claude/projects/p/{SESSION}.jsonl"), transcript);
    home.write("project/tide.rs", "const CAP: u8 = 32;\n");
    home
}

#[test]
fn the_user_hears_of_changed_files_and_the_agent_only_by_a_setting() {
    let home = with_session();
    let resume =
        |flags: &str| home.run(&format!("wb-dispatch send --resume last --text Go --wait {flags}")).ok().stderr;
    assert_eq!(resume(""), "");
    assert!(stand_in::arguments(&home).contains(&format!("--resume={SESSION}")));

    home.write("project/tide.rs", "const CAP: u8 = 64;\n");
    assert!(resume("").contains("1 file changed since the session saw it: tide.rs"));
    configure(&home, "[history]\ntell_changes = true");
    resume("--key once");
    assert_eq!(stand_in::prompts(&home), ["Go"; 3]);

    resume("");
    let told = stand_in::prompts(&home).pop().unwrap();
    assert!(told.starts_with("Go\n\nThese files differ") && told.contains("- tide.rs: "), "{told}");
    assert!(home.run("cat ~/.local/state/wb/dispatch/runs/*/prompt*").stdout.contains(&told));
}

#[test]
fn another_harness_is_offered_a_handoff() {
    let home = with_session();
    for session in ["last", "5b1e", "claude:5b1e"] {
        let error = home.run(&format!("wb-dispatch send --resume {session} --to codex --text Go")).exits(2).error();
        assert_mentions(&error["hint"], &format!("wb handoff claude:{SESSION} --to codex"));
    }
    assert_eq!(home.run("wb-dispatch send --resume last --text Go -C ~/tmp").exits(2).error()["code"], "not-found");
}
