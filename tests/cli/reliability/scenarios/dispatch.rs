use wb_test_support::{Home, Run, stand_in};

use crate::reliability::{Scenario, cleanly, injected, ordeals};

ordeals!(send: Send);

struct Send;

impl Scenario for Send {
    const LOOK: &str = "wb-dispatch list";
    const DELEGATES: bool = true;
    const ABANDONS: Option<&str> = Some("dispatch/runs");

    fn set_up(home: &mut Home) -> Self {
        stand_in::install(home, "accept; finish Fine.");
        cleanly(home, "wb-dispatch send --to claude --text Before --wait");
        Self
    }

    fn command(&self) -> String {
        "wb-dispatch send --to claude --text Go --key k --wait".to_owned()
    }

    /// The receipt is an acknowledgement too, and `check` holds the state to it.
    fn is_acknowledged(_: &Home, run: &Run) -> bool {
        run.stdout.contains(r#""outcome":"completed""#)
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let runs = cleanly(home, "wb-dispatch list").records();
        let (earlier, ours) = runs.split_last().unwrap();
        assert_eq!([&earlier["title"], &earlier["outcome"]], ["Before", "completed"]);
        assert!(runs.iter().all(|run| run["outcome"].is_string()), "a run seems to go on: {runs:?}");
        assert!(!acknowledged || ours[0]["outcome"] == "completed", "{runs:?}");

        let stored = ours.first().and_then(|run| run["status"].as_str());
        if let Some(receipt) = run.records().first() {
            assert_eq!(receipt["status"].as_str(), stored);
        }
        let sent = stand_in::prompts(home).len() - 1;
        assert!(matches!(
            (stored, sent),
            (Some("ACCEPTED"), 1) | (Some("UNKNOWN"), 0 | 1) | (Some("FAILED") | None, 0)
        ));
    }

    fn carry_on(&self, home: &Home) {
        let repeat = home.run(&self.command());
        let (status, prompts) = (repeat.field("status").remove(0), stand_in::prompts(home));
        assert!(prompts == ["Before", "Go"] || (prompts == ["Before"] && status == "UNKNOWN"), "{prompts:?}\n{repeat}");

        let (mut runs, log) = (cleanly(home, "wb-dispatch list").field("id"), cleanly(home, "wb-dispatch events"));
        let events = log.field("kind").into_iter().zip(log.field("run"));
        let mut ended: Vec<_> = events.filter(|(kind, _)| kind.starts_with("run-")).map(|(_, run)| run).collect();
        runs.sort();
        ended.sort();
        assert_eq!(ended, runs, "each run ends once");
    }
}

#[test]
fn a_kill_at_every_step_of_verifying() {
    injected::kill_at_every_step::<Verify>();
}

#[test]
fn a_full_disk_at_every_step_of_verifying() {
    injected::full_disk_at_every_step::<Verify>();
}

/// A run whose check fails once, so that the agent gets a second prompt.
struct Verify;

impl Scenario for Verify {
    const LOOK: &str = "wb-dispatch list";
    const ABANDONS: Option<&str> = Some("dispatch/runs");

    fn set_up(home: &mut Home) -> Self {
        stand_in::install(home, "accept; finish Done.; hear; touch fixed; finish Fixed.");
        Self
    }

    fn command(&self) -> String {
        "wb-dispatch send --to claude --text Go --key k --wait --attempts 2 --verify 'test -e fixed'".to_owned()
    }

    fn is_acknowledged(home: &Home, run: &Run) -> bool {
        Send::is_acknowledged(home, run)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        let runs = cleanly(home, Self::LOOK);
        let is_completed = runs.field("outcome") == ["completed"];
        assert!(is_completed || !acknowledged, "{runs}");
        assert!(!is_completed || home.path("project/fixed").exists(), "it is completed though its check never passed");
        for told in stand_in::heard(home) {
            let sent = cleanly(home, "wb-dispatch list | wb-dispatch show - --sent").stdout;
            assert!(sent.contains(told["message"]["content"].as_str().unwrap()), "a prompt is not logged");
        }
    }

    fn carry_on(&self, home: &Home) {
        let repeat = home.run(&self.command());
        assert!(stand_in::prompts(home).len() <= 1 && stand_in::heard(home).len() <= 1, "it was sent twice\n{repeat}");
        assert!(repeat.status != 0 || home.path("project/fixed").exists(), "{repeat}");
    }
}
