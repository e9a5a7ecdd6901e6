use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;
use wb_test_support::{Home, Run};

use crate::reliability::trial::is_unfinished;
use crate::reliability::{Scenario, cleanly, ordeals};

ordeals!(hook: ThreadHook);
ordeals!(brief: Brief);

const NEW: &str = "wb-thread new tides --goal 'Print tide tables'";

/// The hook's call for a prompt in a conversation about the thread `tides`.
pub fn call(home: &Home, conversation: &str, prompt: &str) -> String {
    let payload = json!({ "hook_event_name": "UserPromptSubmit", "session_id": conversation, "prompt": prompt });
    home.write(format!("tmp/{prompt}"), payload.to_string());
    format!("env WB_THREAD=tides wb-thread hook --harness claude < ~/tmp/{prompt}")
}

/// The log of the thread's one session, whose `seq` must rise by one.
#[track_caller]
fn log(home: &Home) -> Run {
    let log = cleanly(home, "wb-thread log tides");
    assert!(log.field("seq").iter().zip(1..).all(|(seq, expected)| *seq == expected.to_string()), "{log}");
    log
}

fn texts(log: &Run, kind: &str) -> Vec<String> {
    log.field("kind").iter().zip(log.field("text")).filter(|(found, _)| *found == kind).map(|(_, text)| text).collect()
}

/// A conversation's first prompt, which opens a session, binds to it, and is given the thread's context.
struct ThreadHook(String);

impl Scenario for ThreadHook {
    const LOOK: &str = "wb-thread show tides";
    const ABANDONS: Option<&str> = Some("threads/work/sessions");

    fn set_up(home: &mut Home) -> Self {
        cleanly(home, NEW);
        Self(call(home, "c1", "One"))
    }

    fn command(&self) -> String {
        self.0.clone()
    }

    fn is_acknowledged(_: &Home, run: &Run) -> bool {
        !run.stdout.is_empty()
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let page = cleanly(home, "wb-thread show tides").field("type");
        assert!(page == ["thread", "thread.session"] || (page == ["thread"] && !acknowledged), "{page:?}");
        if acknowledged {
            let log = log(home);
            assert_eq!(texts(&log, "user.message"), ["One"]);
            assert_eq!(texts(&log, "message.injected"), run.field("hookSpecificOutput/additionalContext"));
        } else if run.status == 0 && page.len() > 1 {
            assert!(texts(&log(home), "message.injected").is_empty(), "it logged what it did not send");
        }
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &call(home, "c1", "Two"));
        assert_eq!(cleanly(home, "wb-thread list --sessions").field("status"), ["active"]);
        let log = log(home);
        assert_eq!(texts(&log, "user.message").last().unwrap(), "Two");
        assert_eq!(texts(&log, "message.injected").len(), 1, "{log}");
    }
}

/// It holds the thread's files as they were.
struct Brief(BTreeMap<PathBuf, Vec<u8>>);

fn thread_files(home: &Home) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = home.files_under(home.state().join("threads/work/threads"));
    files.retain(|path, _| !is_unfinished(path));
    files
}

#[track_caller]
fn has_ended(home: &Home) -> bool {
    let status = cleanly(home, "wb-thread list --sessions").field("status");
    assert!(status == ["active"] || status == ["ended"], "{status:?}");
    status == ["ended"]
}

impl Scenario for Brief {
    const LOOK: &str = "wb-thread show tides";

    fn set_up(home: &mut Home) -> Self {
        cleanly(home, &format!("{NEW} && {}", call(home, "c1", "One")));
        Self(thread_files(home))
    }

    fn command(&self) -> String {
        "wb-thread brief tides".to_owned()
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        assert!(run.status != 2 || thread_files(home) == self.0, "a failure is undone at once");
        if has_ended(home) {
            assert_ne!(run.status, 2);
        } else {
            assert!(!acknowledged && thread_files(home) == self.0);
        }
    }

    fn carry_on(&self, home: &Home) {
        if !has_ended(home) {
            cleanly(home, &self.command());
        }
        let page = cleanly(home, "wb-thread show tides");
        assert_eq!(page.field("type"), ["thread", "thread.episode", "thread.session"]);
        assert_eq!(page.field("text")[0].matches("](episodes/").count(), 1);
        assert_eq!(cleanly(home, "wb-thread rebuild").stdout, "", "there is nothing to mend");
        assert_eq!(log(home).field("kind").iter().filter(|kind| *kind == "brief.completed").count(), 1);
    }
}
