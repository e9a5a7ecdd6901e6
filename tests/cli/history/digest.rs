//! `wb-history digest`, and digests and messages in packets.

use super::*;

fn edit(session: &mut Transcript, path: &str) {
    session.call("Edit", json!({ "file_path": path, "old_string": "a", "new_string": "b" })).result("Done", false);
}

fn fail(session: &mut Transcript, command: &str, output: &str) {
    session.call("Bash", json!({ "command": command })).result(&format!("Exit code 1\n{output}"), true);
}

fn worked(home: &Home) -> Transcript {
    let mut session = Transcript::new(home, "s1");
    session.user("Add a parser for tide tables");
    let todos = json!([{ "content": "Parse", "status": "completed" }, { "content": "Expose", "status": "pending" }]);
    session.call("TodoWrite", json!({ "todos": todos })).result("Noted", false);
    edit(&mut session, "src/parse.rs");
    session.call("Edit", json!({ "file_path": "never.rs", "old_string": "a" })).result("No match", true);
    session.shell("git commit -am 'Parse tables'", "[main 1a2b3c4] Parse tables\n 1 file changed");
    fail(&mut session, "cargo test", "test leap ... FAILED");
    session.reply("The parser is in. Next: expose it in lib.rs").user("Thanks").reply("You are welcome");
    session.user("<command-name>/exit</command-name>");
    session
}

fn digest(home: &Home) -> Value {
    home.run("wb-history digest last").ok().record()
}

#[test]
fn a_digest_has_every_part_and_each_cites_its_message() {
    let home = Home::new();
    worked(&home);
    let text = digest(&home)["text"].as_str().unwrap().replace(home.root().to_str().unwrap(), "~");
    let expected = "In ~/project, on the branch main

Requests:
  - Add a parser for tide tables [#s1-0.0]
  - Thanks [#s1-12.0]

To-do list [#s1-1.0]:
  [x] Parse
  [ ] Expose

Files changed:
  - src/parse.rs [#s1-3.0]

Commits:
  - 1a2b3c4 Parse tables [#s1-7.0]

Last failing command, exit 1 [#s1-9.0]:
  $ cargo test
  Exit code 1
  test leap ... FAILED

Tested after the last edit [#s1-3.0]:
  - failed: cargo test [#s1-9.0]

Earlier reply [#s1-11.0]:
  The parser is in. Next: expose it in lib.rs

Closing reply [#s1-13.0]:
  You are welcome
";
    assert_eq!(text, expected);
    assert!(home.run("wb-history show 's1#s1-7.0'").ok().field("text")[0].contains("git commit"));
}

#[test]
fn tests_count_only_after_the_last_edit_and_pass_only_by_their_own_status() {
    let home = Home::new();
    let mut session = worked(&home);
    let verdict = || {
        let digest = digest(&home);
        (digest["testedAfterLastEdit"].clone(), digest["tests"][0]["result"].clone())
    };
    session.shell("cargo test", "ok");
    assert_eq!(verdict(), (json!(true), json!("passed")));
    assert_eq!(digest(&home)["lastFailure"]["succeededLater"], "claude:s1#s1-15.0");
    edit(&mut session, "src/lib.rs");
    assert_eq!(verdict(), (json!(false), Value::Null));
    session.shell("cargo test 2>&1 | tail -3", "test leap ... FAILED");
    assert_eq!(verdict(), (json!(true), json!("unknown")));
    assert_eq!(digest(&home)["tests"][0]["lastLine"], "test leap ... FAILED");
    session.shell("sed -i s/a/b/ src/lib.rs", "").shell("go test -c ./...", "");
    assert_eq!(verdict(), (json!(false), Value::Null));
    for (output, result) in [
        ("ok  \ttides\t0.1s [no tests to run]", "unknown"),
        ("running 0 tests\ntest result: ok. 0 passed; 0 failed", "unknown"),
        ("--- FAIL: TestLeap", "unknown"),
        ("?   \tcmd\t[no test files]\nok  \ttides\t0.1s", "passed"),
    ] {
        session.shell("make test", output);
        edit(&mut session, "/home/dev/.claude/plans/next.md");
        assert_eq!(verdict(), (json!(true), json!(result)), "{output}");
    }
}

#[test]
fn a_broad_task_is_a_test_if_its_output_says_so_and_the_shells_writes_are_listed() {
    let home = Home::new();
    let mut session = Transcript::new(&home, "s1");
    session.user("Add notes").shell("cd doc && cat > a.md <<'EOF'\nHello\nEOF\nsed -i s/a/b/ b.md; ls > /tmp/c", "");
    session.shell("make ci", "Nothing to be done");
    assert_eq!(digest(&home)["testedAfterLastEdit"], false);
    let paths: Vec<_> = digest(&home)["files"].as_array().unwrap().iter().map(|file| file["path"].clone()).collect();
    assert_eq!(paths, ["doc/a.md", "doc/b.md"]);
    session.shell("make ci", "12 passed");
    assert_eq!(digest(&home)["tests"][0]["result"], "passed");
}

#[test]
fn tests_that_ran_before_a_subagent_are_not_taken_for_the_last_word() {
    let home = Home::new();
    let mut session = Transcript::new(&home, "s1");
    session.user("Mend it");
    edit(&mut session, "a.rs");
    session.shell("cargo test", "ok").call("Agent", json!({ "prompt": "Mend b too" })).result("Done", false);
    assert_eq!(digest(&home)["testedAfterLastEdit"], Value::Null);

    let input = json!({ "file_path": home.path("project/b.rs"), "old_string": "a", "new_string": "b" });
    let line = json!({
        "type": "assistant", "uuid": "a1", "sessionId": "s1", "agentId": "x", "isSidechain": true,
        "timestamp": "2020-03-10T12:00:00Z",
        "message": { "role": "assistant", "content": [{ "type": "tool_use", "id": "t9", "name": "Edit", "input": input }] },
    });
    home.write(session.path.with_extension("").join("subagents/agent-x.jsonl"), format!("{line}\n"));
    let digest = digest(&home);
    assert_eq!((&digest["testedAfterLastEdit"], &digest["files"][0]["path"]), (&json!(false), &json!("b.rs")));
    assert_eq!(digest["lastEdit"], "claude:s1#s1-5.0");
}

#[test]
fn a_list_of_tasks_follows_its_updates_and_a_refusal_is_a_request() {
    let home = Home::new();
    let mut session = Transcript::new(&home, "s1");
    session.user("Plan it");
    for (number, subject) in [(7, "Read"), (8, "Write")] {
        session.call("TaskCreate", json!({ "subject": subject })).result(&format!("Task #{number} created"), false);
    }
    session.call("TaskUpdate", json!({ "taskId": "7", "status": "completed" })).result("Updated", false);
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nNever force";
    session.call("Bash", json!({ "command": "git push -f" })).result(refusal, true);
    let digest = digest(&home);
    assert_eq!(digest["plan"]["text"], "[x] Read\n[ ] Write");
    assert_eq!((&digest["requests"][1]["text"], &digest["ending"]), (&json!("Never force"), &json!("unanswered")));
    assert_eq!(digest["lastFailure"], Value::Null);
}

#[test]
fn it_takes_the_filters_of_list_and_sessions_by_name_or_pipe() {
    let home = Home::new();
    worked(&home);
    let mut later = Transcript::new(&home, "s2");
    later.day = 20;
    later.user("Mend the dinghy");
    let ids = |line: &str| home.run(line).ok().field("session");
    assert_eq!(ids("wb-history digest"), ["claude:s2", "claude:s1"]);
    assert_eq!(ids("wb-history digest --since 2020-03-15"), ["claude:s2"]);
    assert_eq!(ids("wb-history digest s1 s2 claude:s1"), ["claude:s1", "claude:s2"]);
    assert_eq!(ids("wb-history search parser | wb-history digest -"), ["claude:s1"]);
    home.run("wb-history digest s1 --since 2020-03-15").exits(1);
    assert_eq!(home.run("wb-history digest s3").exits(2).error()["code"], "not-found");
}

#[test]
fn every_captured_session_has_a_digest_that_checks() {
    let home = captured();
    let digests = home.run("wb-history digest --all").ok();
    assert_eq!(digests.field("id"), home.run("wb-history list --all").ok().field("id"));
    let checks = home.run_with_input("wb-observe check", &digests.stdout).ok();
    assert_eq!(checks.records().len(), digests.records().len());
}

#[test]
fn a_session_in_a_packet_is_its_digest_and_goes_stale_when_the_session_goes_on() {
    let home = Home::new();
    let mut session = worked(&home);
    let listed = home.run("wb-history list | wb-packet freeze p -").ok().record();
    assert_eq!(listed["items"][0]["sourceRef"], "history:claude:s1#digest");
    assert_eq!(listed["hash"], home.run("wb-history digest | wb-packet freeze q -").ok().record()["hash"]);
    assert!(home.run("wb-packet render p").ok().stdout.contains(digest(&home)["text"].as_str().unwrap()));
    home.run("wb-packet check p").ok();

    session.user("Now expose it");
    home.run("wb-packet check p").exits(1);
    assert!(home.run("wb-packet diff p").exits(1).field("text")[0].contains("+  - Now expose it"));
    home.run("wb-packet refresh p && wb-packet check p").ok();
    fs_err::remove_file(&session.path).unwrap();
    home.run("wb-packet check p").exits(3);
}

#[test]
fn a_digest_shows_no_piece_of_a_secret() {
    let home = Home::new();
    let mut session = Transcript::new(&home, "s1");
    let key = format!("ghp_{}", "Zq8x".repeat(9));
    session.user(&format!("{} {key}", "a".repeat(220)));
    fail(&mut session, &format!("login {key}"), &format!("refused {key}\n").repeat(500));
    session.reply(&format!("{key} ").repeat(100));
    assert!(!home.run("wb-history digest").ok().stdout.contains("Zq8"));
}

#[test]
fn messages_of_one_session_share_a_heading_and_those_left_out_one_line() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Why tides?").reply("The ```moon```.");
    let mut long = Transcript::new(&home, "s2");
    for number in 0..200 {
        long.user(&format!("Question {number} is about the tide at North Quay, and how high it comes."));
    }
    let rendered = |name: &str| home.run(&format!("wb-packet render {name}")).ok().stdout;

    home.run("wb-history show s1 | wb-packet freeze short -").ok();
    let expected = "# Context\n\n## Session: Why tides? (project, 2020-03-10)\nSource: history:claude:s1\n\n\
                    ```user\nWhy tides?\n```\n\n````assistant\nThe ```moon```.\n````\n\n";
    assert_eq!(rendered("short"), expected);
    assert!(rendered("short --format xml").contains("<message from=\"user\">\nWhy tides?\n</message>\n"));

    let packet = home.run("wb-history show s2 | wb-packet freeze long - --budget 300 --trim oldest").ok().record();
    let text = rendered("long");
    assert_eq!(packet["tokens"], wb_packet::tokens::count(&text));
    let kept = text.matches("```user").count();
    let references = text.split_once("# References\n\n").unwrap().1;
    assert!(references.starts_with(&format!("- history:claude:s2 ({} messages, over budget)", 200 - kept)), "{text}");
    assert!(kept > 5 && references.lines().count() == 1 && text.contains("Question 199"), "{text}");
    home.run("wb-packet refresh long --budget 20k").ok();
    assert_eq!(rendered("long").matches("```user").count(), 200);
}
