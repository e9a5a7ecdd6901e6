//! The real harnesses, against the scripted model.

/// Makes a test of a scenario for each harness.
macro_rules! for_each {
    ($scenario:ident: $($name:ident = $harness:ident),+) => {
        mod $scenario {
            $(#[test]
            #[ignore = "rig"]
            fn $name() {
                super::$scenario(&crate::dispatch::rig::Rig::new(wb_test_support::Harness::$harness));
            })+
        }
    };
    ($scenario:ident) => {
        for_each!($scenario: claude = Claude, codex = Codex);
    };
}

mod endings;
mod failures;
mod handoff;
mod interactive;
mod permissions;
mod pipeline;
mod requests;
mod turns;
mod worktrees;

use wb_test_support::{Harness, Home, Model, Run};

struct Rig {
    harness: Harness,
    home: Home,
    model: Model,
}

impl Rig {
    fn new(harness: Harness) -> Self {
        let (mut home, model) = (Home::new(), Model::start());
        home.write("project/src/auth.rs", "fn refresh() {}\n");
        home.git_init();
        harness.install(&mut home, &model);
        Self { harness, home, model }
    }

    #[track_caller]
    fn start(&self, flags: &str) -> String {
        super::start(&self.home, &format!("--to {} {flags}", self.harness.name()))
    }

    /// Sends and waits.
    #[track_caller]
    fn send(&self, flags: &str) -> Run {
        self.home.run(&format!("wb-dispatch send --to {} --wait {flags}", self.harness.name()))
    }

    fn has(&self, file: &str) -> bool {
        self.home.project().join(file).exists()
    }

    fn last_request(&self) -> wb_test_support::model::Request {
        self.model.requests().pop().expect("the model was asked")
    }

    fn edit_codex_config(&self, edit: impl FnOnce(String) -> String) {
        self.home.write(".codex/config.toml", edit(self.home.read(".codex/config.toml")));
    }
}

impl Drop for Rig {
    /// A failed test must leave no harness running.
    fn drop(&mut self) {
        let _ = self.home.command("sh").args(["-c", "wb-dispatch list --running | wb-dispatch cancel"]).output();
    }
}
