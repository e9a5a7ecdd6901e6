//! The commands that write to a user's repository. Git's own writes have no steps, so only the injected faults apply.

use wb_test_support::{Home, Run, stand_in};

use crate::reliability::{Scenario, cleanly, injected};

const SEND: &str = "wb-dispatch send --to claude --text Go --worktree --wait";
const FILES: &str = "grep -r . --exclude-dir=.git --exclude-dir=.wb-apply | sort";
const BEFORE: &str = "gone:old\nlist:1\nlist:mine\n";
const AFTER: &str = "deep/new:new\nlist:1\nlist:mine\nlist:theirs\n";

#[test]
fn a_kill_at_every_step_of_making_one() {
    injected::kill_at_every_step::<Create>();
}

#[test]
fn a_full_disk_at_every_step_of_making_one() {
    injected::full_disk_at_every_step::<Create>();
}

#[test]
fn a_kill_at_every_step_of_applying() {
    injected::kill_at_every_step::<Apply>();
}

#[test]
fn a_full_disk_at_every_step_of_applying() {
    injected::full_disk_at_every_step::<Apply>();
}

#[test]
fn a_kill_at_every_step_of_removing() {
    injected::kill_at_every_step::<Remove>();
}

fn set_up_project(home: &Home) {
    stand_in::install(home, "accept; echo theirs >> list; rm gone; mkdir deep; echo new > deep/new; finish Done.");
    cleanly(home, "echo 1 > list; echo old > gone");
    home.git_init();
    cleanly(home, "echo mine >> list");
}

fn run_id(home: &Home) -> String {
    cleanly(home, SEND).field("id").remove(0)
}

fn assert_no_trace(home: &Home) {
    let traces = "git for-each-ref --format='%(refname)'; git worktree list | wc -l; git fsck --no-dangling";
    assert_eq!(cleanly(home, traces).stdout.replace(' ', ""), "refs/heads/main\n1\n");
}

struct Create;

impl Scenario for Create {
    const LOOK: &str = "wb-dispatch list";
    const ABANDONS: Option<&str> = Some("dispatch");

    fn set_up(home: &mut Home) -> Self {
        set_up_project(home);
        Self
    }

    fn command(&self) -> String {
        SEND.to_owned()
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_eq!(cleanly(home, FILES).stdout, BEFORE);
        let paths = home.run("wb-dispatch list | wb-dispatch diff").field("path");
        let has_worked = paths == ["deep/new", "gone", "list"];
        assert!(has_worked || !acknowledged, "{paths:?}");
        assert!(
            paths.is_empty() || !stand_in::prompts(home).is_empty(),
            "a half-made worktree passes for work: {paths:?}"
        );
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, "wb-dispatch rm --older-than 0 --force");
        assert_no_trace(home);
    }
}

struct Apply(String);

impl Scenario for Apply {
    const LOOK: &str = "wb-dispatch list";

    fn set_up(home: &mut Home) -> Self {
        set_up_project(home);
        Self(run_id(home))
    }

    fn command(&self) -> String {
        format!("wb-dispatch apply {}", self.0)
    }

    /// Only a kill can leave a mixture, and then each file is whole.
    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let files = cleanly(home, FILES).stdout;
        match run.status {
            _ if acknowledged => assert_eq!(files, AFTER),
            137 => assert!(files.contains("list:1\nlist:mine\n"), "{files}"),
            _ => assert_eq!((files.as_str(), cleanly(home, "ls -A").stdout.as_str()), (BEFORE, ".git\ngone\nlist\n")),
        }
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &self.command());
        assert_eq!(cleanly(home, FILES).stdout, AFTER);
        assert!(!home.path("project/.wb-apply").exists());
    }
}

struct Remove(String);

impl Scenario for Remove {
    const LOOK: &str = "wb-dispatch list";
    const ABANDONS: Option<&str> = Some("dispatch");

    fn set_up(home: &mut Home) -> Self {
        let Apply(run) = Apply::set_up(home);
        cleanly(home, &format!("wb-dispatch apply {run}"));
        Self(run)
    }

    fn command(&self) -> String {
        format!("wb-dispatch rm {}", self.0)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_eq!(cleanly(home, FILES).stdout, AFTER);
        assert!(!acknowledged || cleanly(home, Self::LOOK).stdout.is_empty());
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, "wb-dispatch rm --older-than 0");
        assert_eq!(cleanly(home, Self::LOOK).stdout, "");
        assert_no_trace(home);
    }
}
