use serde_json::json;
use wb_test_support::Home;

use super::{Transcript, captured};

#[test]
fn edits_are_found_in_every_worktree_with_their_patch_and_prompt() {
    let home = Home::new();
    home.git_init();
    home.run("git worktree add -q ../second").ok();
    let edit = |root: &str, name: &str, new: &str| json!({ "file_path": home.path(root).join(name), "old_string": "old", "new_string": new });
    Transcript::new(&home, "s1")
        .user("Fix the race")
        .call("Read", json!({ "file_path": home.path("project/src/auth.rs") }))
        .call("Edit", edit("project", "src/auth.rs", "denied"))
        .result("The user said no.", true)
        .call("Edit", edit("project", "src/auth.rs", "first"))
        .result("Done.", false)
        .call("Edit", edit("project", "other/src/auth.rs", "another file"))
        .shell("sed -i s/a/b/ ./src/auth.rs && cat src/auth.rs.bak", "");
    Transcript { day: 11, ..Transcript::new(&home, "s2") }
        .user("Again")
        .call("Edit", edit("second", "src/auth.rs", "second"))
        .result("", false);

    let run = home.run("wb-history touched src/auth.rs").ok();
    assert_eq!(run.field("access"), ["edit", "command", "edit"]);
    assert_eq!(run.field("observed/verification"), ["OBSERVED", "INFERRED", "OBSERVED"]);
    assert_eq!(home.run("wb-history touched src/auth.rs --reads").field("access").last().unwrap(), "read");
    home.run("wb-history touched src/never.rs").exits(1);
    insta::assert_snapshot!(home.run("wb-history touched src/auth.rs --format text"), @r"
    $ wb-history touched src/auth.rs --format text
    claude:s2  Again
      2020-03-11 09:01  Edit
        -old
        +second

    claude:s1  Fix the race
      2020-03-10 09:07  Bash (inferred)  command: sed -i s/a/b/ ./src/auth.rs && cat src/auth.rs.bak
      2020-03-10 09:04  Edit
        -old
        +first
    ");
}

#[test]
fn the_edits_of_the_real_harnesses_are_understood() {
    let run = captured().run("wb-history touched /home/dev/project/new.txt").ok();
    assert_eq!(run.field("tool"), ["exec_command", "Write"]);
    assert_eq!(run.field("text"), ["*** Add File: new.txt\n+jasmine\n", "@@\n+juniper\n"]);
}

#[test]
fn an_edit_that_has_no_result_is_only_inferred() {
    let home = Home::new();
    let edit = json!({ "file_path": home.path("project/a.rs"), "old_string": "32", "new_string": "64" });
    Transcript::new(&home, "s1").user("Raise the cap").call("Edit", edit);
    assert_eq!(home.run("wb-history touched a.rs").ok().field("observed/verification"), ["INFERRED"]);
    assert!(home.run("wb-history touched a.rs --format text").stdout.contains("Edit (no result recorded)"));
}
