//! The commands that carry a session on: in another harness, or in its own with a note of what has changed.

use serde_json::json;
use wb_test_support::{Home, Run, stand_in};

use super::history::write_messages;
use crate::reliability::{Scenario, cleanly, injected, ordeals};

ordeals!(resume: Resume);

#[test]
fn a_kill_at_every_step_of_a_hand_off() {
    injected::kill_at_every_step::<Handoff>();
}

#[test]
fn a_full_disk_at_every_step_of_a_hand_off() {
    injected::full_disk_at_every_step::<Handoff>();
}

/// Has wb tell a resumed agent what has changed, and the stand-in only print its arguments when they hold that note.
pub fn prepare_for_resuming(home: &Home) {
    home.install_script(
        "claude",
        r#"case "$*" in *"files differ"*) exec echo "$@" ;; esac; exec bash ~/stand-in/script "$@""#,
    );
    home.write_config("[history]\ntell_changes = true\n");
}

/// Writes a session that wrote a file of its own name, which has changed since.
pub fn write_stale_session(home: &Home, name: &str) {
    let file = home.write(format!("project/{name}"), "now\n");
    let call =
        json!({ "type": "tool_use", "id": "c", "name": "Write", "input": { "file_path": file, "content": "then\n" } });
    let messages = [
        json!({ "role": "user", "content": "Write it" }),
        json!({ "role": "assistant", "content": [call] }),
        json!({ "role": "user", "content": [{ "type": "tool_result", "tool_use_id": "c", "content": "Done." }] }),
    ];
    write_messages(home, "stale", name, &messages);
}

struct Handoff;

impl Scenario for Handoff {
    const LOOK: &str = "wb-dispatch list";
    const ABANDONS: Option<&str> = Some("dispatch/runs");

    fn set_up(home: &mut Home) -> Self {
        stand_in::install(home, "accept; finish Fine.");
        write_stale_session(home, "s1");
        cleanly(home, "wb-history index");
        Self
    }

    fn command(&self) -> String {
        "wb handoff claude:s1 --to claude --key k --wait".to_owned()
    }

    fn is_acknowledged(_: &Home, run: &Run) -> bool {
        run.stdout.contains(r#""outcome":"completed""#)
    }

    /// Whatever was sent is a packet that is stored whole.
    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        let prompts = stand_in::prompts(home);
        assert!(prompts.len() == 1 || (prompts.is_empty() && !acknowledged), "{prompts:?}");
        if let Some(prompt) = prompts.first() {
            assert!(prompt.contains(cleanly(home, "wb-packet list | wb-packet render - --format text").stdout.trim()));
        }
    }

    fn carry_on(&self, home: &Home) {
        let repeat = home.run(&self.command());
        let sent = stand_in::prompts(home).len();
        assert!(sent == 1 || (sent == 0 && repeat.stdout.contains(r#""status":"UNKNOWN""#)), "{sent} sent\n{repeat}");
        assert_eq!(cleanly(home, "wb-packet list | wb-packet check -").field("validity"), ["CURRENT"]);
    }
}

struct Resume;

fn logged_notes(home: &Home) -> usize {
    let log = fs_err::read_to_string(home.state().join("resume-notes.jsonl")).unwrap_or_default();
    log.split_inclusive('\n').filter(|line| line.ends_with('\n') && line.contains("s1: changed")).count()
}

impl Scenario for Resume {
    const LOOK: &str = "wb-history resume claude:s1 --dry-run";

    fn set_up(home: &mut Home) -> Self {
        prepare_for_resuming(home);
        write_stale_session(home, "s1");
        cleanly(home, "wb-history index");
        Self
    }

    fn command(&self) -> String {
        "wb-history resume claude:s1".to_owned()
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let is_told = run.stdout.contains("s1: changed");
        assert!(is_told || !acknowledged);
        assert!(!is_told || logged_notes(home) == 1, "the agent got a note that is not logged");
    }

    fn carry_on(&self, home: &Home) {
        let before = logged_notes(home);
        home.run(&self.command()).ok();
        assert_eq!(logged_notes(home), before + 1);
    }
}
