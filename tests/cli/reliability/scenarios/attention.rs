use serde_json::json;
use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, assert_all_or_nothing, cleanly, ordeals};

ordeals!(hook: AttentionHook);

struct AttentionHook;

/// The hook's call for a session that asks for approval.
pub fn call(home: &Home, session: &str) -> String {
    let payload = json!({
        "hook_event_name": "PermissionRequest", "session_id": session, "cwd": home.project(),
        "tool_name": "Bash", "tool_input": { "command": "make" },
    });
    home.write(format!("tmp/{session}"), payload.to_string());
    format!("wb-attention hook --harness claude < ~/tmp/{session}")
}

#[track_caller]
fn waiting(home: &Home) -> Vec<String> {
    let mut sessions = cleanly(home, "wb-attention list").field("session");
    sessions.sort();
    sessions
}

impl Scenario for AttentionHook {
    const LOOK: &str = "wb-attention status";
    /// Now and then the hook saves its snapshot, and a short log gives later commands no cause to.
    const ABANDONS: Option<&str> = Some("cache/attention");

    fn set_up(home: &mut Home) -> Self {
        // So long a line that the next crosses into a new page, which a full disk can refuse.
        cleanly(home, &call(home, "a"));
        let log = home.state().join("activity/0000000001.jsonl");
        home.write(&log, format!("{:4000}\n", home.read(&log).trim_end()));
        call(home, "b");
        Self
    }

    fn command(&self) -> String {
        "wb-attention hook --harness claude < ~/tmp/b".to_owned()
    }

    /// It always exits 0. It tells of a failure in a log, or on stderr if that can't be written.
    fn is_acknowledged(home: &Home, run: &Run) -> bool {
        let has_failed = home.state().join("hook-failures.jsonl").metadata().is_ok_and(|log| log.len() > 0);
        run.status == 0 && run.stderr.is_empty() && !has_failed
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_all_or_nothing(&waiting(home), &["claude:a"], &["claude:a", "claude:b"], acknowledged);
    }

    fn carry_on(&self, home: &Home) {
        let before = waiting(home);
        cleanly(home, &call(home, "c"));
        assert_eq!(waiting(home), [before, vec!["claude:c".to_owned()]].concat());
    }
}
