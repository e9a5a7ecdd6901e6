use std::process::{Child, Stdio};

use serde_json::json;
use wb_test_support::{Home, eventually};

use super::{Supervisor, bash, hook};

/// A `watch` whose stdout and stderr go to files in the project.
pub struct Watch<'a>(&'a Home, Child);

impl<'a> Watch<'a> {
    pub fn start(home: &'a Home, arguments: &[&str]) -> Self {
        let file = |name| Stdio::from(std::fs::File::create(home.project().join(name)).unwrap());
        let mut command = home.command("wb-attention");
        Self(home, command.arg("watch").args(arguments).stdout(file("seen")).stderr(file("warned")).spawn().unwrap())
    }

    /// The texts of the items so far, once there are `count`.
    #[track_caller]
    pub fn texts(&self, count: usize) -> Vec<String> {
        eventually("items", || (self.0.read("project/seen").matches('\n').count() >= count).then_some(()));
        self.0.run("cat seen").field("text")
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.1.kill();
        let _ = self.1.wait();
    }
}

#[test]
fn each_item_is_announced_once_and_again_only_after_it_has_cleared() {
    let home = Home::new();
    let run = Supervisor::start(&home, "r1", json!({}));
    run.say("harness-error", json!({"text": "first"}));
    let watch = Watch::start(&home, &[]);
    watch.texts(1);
    run.say("harness-error", json!({"text": "a repeat"}));
    hook(&home, "Stop", json!({"last_assistant_message": "ready"}));
    watch.texts(2);
    run.say("agent-response", json!({})).say("harness-error", json!({"text": "anew"}));
    assert_eq!(watch.texts(3), ["first", "ready", "anew"]);
}

#[test]
fn a_command_gets_the_item_on_stdin_and_its_failure_stops_nothing() {
    let home = Home::new();
    let watch = Watch::start(&home, &["--exec", "cat; exit 7"]);
    let awkward = "$(touch a) `touch b` '; touch c; ' {}";
    hook(&home, "PermissionRequest", bash(awkward));
    watch.texts(1);
    hook(&home, "PermissionRequest", bash("next"));
    assert_eq!(watch.texts(2), [format!("Bash: {awkward}"), "Bash: next".into()]);
    assert!(home.read("project/warned").contains("exit status: 7"));
    assert_eq!(home.run("ls").stdout, "seen\nwarned\n");
}

#[test]
fn a_command_that_hangs_is_ended() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("one"));
    hook(&home, "PermissionRequest", bash("two"));
    let _watch = Watch::start(&home, &["--exec", "sleep 600", "--exec-timeout", "0.05"]);
    eventually("both", || (home.read("project/warned").matches("was ended after").count() == 2).then_some(()));
}

#[test]
fn it_ends_with_its_reader() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("make"));
    assert_eq!(home.run("wb-attention watch | head -1").ok().field("text"), ["Bash: make"]);
}

#[test]
fn only_new_leaves_out_what_was_open() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("old"));
    let watch = Watch::start(&home, &["--only-new"]);
    // There is no telling when it has started, so new items keep coming until one is seen.
    eventually("a new item", || {
        hook(&home, "PermissionRequest", bash(&wb_store::random_id()));
        home.read("project/seen").ends_with('\n').then_some(())
    });
    assert!(!watch.texts(1).contains(&"Bash: old".to_owned()));
}
