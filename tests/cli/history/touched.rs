use serde_json::json;
use wb_test_support::Home;

use super::readers::codex;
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
    assert!(home.run("wb-history touched a.rs --format text").stdout.contains("Edit (unconfirmed)"));
}

#[test]
fn a_worktree_that_is_gone_still_counts_with_its_project() {
    let home = Home::new();
    home.git_init();
    home.run("git remote add origin git@example.com:me/orchard.git").ok();
    let nested = home.path("project/.claude/worktrees/rota");
    Transcript { cwd: nested.display().to_string(), ..Transcript::new(&home, "s1") }
        .call("Write", json!({ "file_path": nested.join("a.rs"), "content": "x" }))
        .result("Done.", false);
    for (id, folder, remote) in [
        ("t1", ".codex/worktrees/ab12/project", Some("https://token@example.com/me/orchard")),
        ("t2", ".codex/worktrees/cd34/project", None),
        ("t3", ".codex/worktrees/ef56/project", Some("https://example.com/other/project")),
    ] {
        let changes =
            json!({ home.path(folder).join("a.rs").display().to_string(): { "type": "add", "content": "x" } });
        let usage = json!({ "response_id": id, "usage": { "output_tokens": 1 } });
        let edit = json!({ "type": "patch_apply_end", "call_id": id, "success": true, "changes": changes });
        let header = json!({ "id": id, "cwd": home.path(folder), "git": { "repository_url": remote } });
        codex(&home, header, &[("event_msg", edit), ("token_usage_record", usage)]);
    }
    Transcript::new(&home, "s2").user("In the main tree");

    let run = home.run("wb-history touched a.rs").ok();
    let mut edits: Vec<_> = run.field("session").into_iter().zip(run.field("observed/verification")).collect();
    edits.sort();
    let expected = [("claude:s1", "OBSERVED"), ("codex:t1", "OBSERVED"), ("codex:t2", "INFERRED")];
    assert_eq!(edits, expected.map(|(session, grade)| (session.to_owned(), grade.to_owned())));
    assert_eq!(home.run("wb-history list --here").records().len(), 4);
    let projects = home.run("wb-history usage --by project");
    assert_eq!(projects.field("responses"), ["2", "1"]);
    assert_eq!(projects.field("key")[0], home.project().display().to_string());
}

#[test]
fn a_session_needs_no_path() {
    let home = super::readers::side_calls();
    let paths = home.run("wb-history touched --session 01a2cbe7-5a9b").ok().field("path");
    assert_eq!(paths, ["d", "c", "b", "a"].map(|name| format!("/home/dev/project/{name}.txt")));
    home.run("wb-history touched").exits(2);
}

#[test]
fn edits_on_another_machine_are_found_by_the_lines_that_they_left() {
    let home = Home::new();
    let line = "let token = refresh_under_lock(&session_store);";
    home.write("project/src/auth/mod.rs", format!("{line}\n"));
    home.git_init();
    let edit = |root: &str, new: &str| json!({ "file_path": format!("{root}/src/auth/mod.rs"), "old_string": "old", "new_string": new });
    Transcript::new(&home, "s1")
        .user("Fix the race")
        .call("Edit", edit("/Users/ada/shop", "a draft"))
        .result("Done.", false)
        .call("Edit", edit("/Users/ada/shop", line))
        .result("Done.", false)
        .call("Edit", edit("/Users/ada/blog", "another project"))
        .result("Done.", false);
    let run = home.run("wb-history touched src/auth/mod.rs").ok();
    assert_eq!(run.field("path"), ["/Users/ada/shop/src/auth/mod.rs"; 2]);
    assert_eq!(run.field("observed/verification"), ["INFERRED"; 2]);
}

#[test]
fn a_project_can_be_given_by_its_name_and_a_filter_that_cannot_match_says_so() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Fix the race");
    assert_eq!(home.run("wb-history list --project project").ok().field("id"), ["claude:s1"]);
    assert!(home.run("wb-history list --project porject").exits(1).stderr.contains("neither a folder"));
    assert!(home.run("wb-history list --since 1d --until 3d").exits(1).stderr.contains("nothing can match"));
}
