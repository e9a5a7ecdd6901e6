//! `turn` and `brief --with`. The hooks are registered too, so these also show that nothing is logged twice.

use std::process::{Child, Stdio};

use wb_test_support::eventually;

use super::*;

fn spawn(home: &Home, arguments: &[&str], output: &str) -> Child {
    let file = std::fs::File::create(home.path(output)).unwrap();
    home.command("wb-thread").args(arguments).stdout(Stdio::from(file)).spawn().unwrap()
}

fn count(home: &Home, session: &str, kind: &str) -> usize {
    events(home, session).iter().filter(|event| event["type"] == kind).count()
}

fn reply_with(brief: &str) -> Reply {
    let thread = json!({ "thread": "tides", "title": "Terms", "episode": "Eight will do.", "brief": brief });
    Reply::text(
        json!({ "threads": [thread], "inbox": [{ "title": "../Paper 纸", "text": "It is waterproof." }] }).to_string(),
    )
}

#[test]
#[ignore = "rig"]
fn turns_resume_a_conversation_until_the_harness_changes() {
    for (first, second) in [("claude", "codex"), ("codex", "claude")] {
        let (home, model) = rig();
        model.script([Reply::text("The ocelot says eight.")]);
        let run = home.run(&format!("wb-thread turn tides --to {first} 'Ask the pangolin'")).ok();
        assert_eq!(run.records().pop().unwrap()["text"], "The ocelot says eight.");
        let session = home.run("wb-thread list --open").ok().field("id").remove(0);
        let sent = format!("{}\n\nAsk the pangolin", injected(&home, "tides")[0]);
        assert!(last_request(&model).user_texts().contains(&sent.as_str()));

        home.run("cd ~ && echo -n Again | wb-thread turn tides").ok();
        assert!(last_request(&model).contains("ocelot") && last_request(&model).user_texts().contains(&"Again"));

        home.write(BRIEF, "# Tides\nA heron came.\n");
        home.run("wb-thread turn tides Changed").ok();
        let update = injected(&home, "tides").remove(1);
        assert!(!update.contains("Goal of") && last_request(&model).contains(&format!("{update}\n\nChanged")));

        home.run(&format!("wb-thread turn tides --to {second} Review")).ok();
        let (request, whole) = (last_request(&model), injected(&home, "tides").remove(2));
        assert!(
            whole.contains("heron") && whole.contains("Goal of") && request.contains(&format!("{whole}\n\nReview"))
        );
        assert!(whole.contains("- Ask the pangolin") && whole.contains("The ocelot says eight."), "{whole}");
        let counts =
            ["user.message", "assistant.message_completed", "assistant.chunk"].map(|kind| count(&home, &session, kind));
        assert_eq!(counts, [4, 4, 0]);
    }
}

#[test]
#[ignore = "rig"]
fn an_interrupted_turn_is_shown_live_and_logged_by_the_next_command() {
    let (home, model) = rig();
    let session = start(&home, "tides");
    let write = Reply::write(home.path("project/terms.txt"), "8\n");
    model.script([Reply::shell("echo first"), write, Reply::text("Written.")]);
    let mut follower = spawn(&home, &["log", "tides", "--follow"], "followed");
    let mut turn = spawn(&home, &["turn", "tides", "--to", "claude", "Write it"], "turn");
    for output in ["turn", "followed"] {
        eventually("the approval", || home.read(output).contains("needs approval").then_some(()));
    }
    assert_eq!(home.run("wb-thread turn tides More").exits(1).error()["code"], "session-busy");
    turn.kill().unwrap();
    turn.wait().unwrap();
    assert_eq!(home.run("wb-thread drop tides").exits(1).error()["code"], "session-busy");

    let run = home.run("wb-dispatch list").ok().field("id").remove(0);
    home.run(&format!("wb-dispatch answer {run} --allow && wb-dispatch wait {run}")).ok();
    let episode = home.run("wb-thread brief tides").ok().field("text").remove(0);
    assert!(episode.contains("project/terms.txt") && episode.contains("Written."), "{episode}");
    assert_eq!(
        (home.read(log_file(&session)).matches("echo first").count(), count(&home, &session, "status.changed")),
        (1, 0)
    );
    assert!(follower.wait().unwrap().success());
}

#[test]
#[ignore = "rig"]
fn a_models_brief_is_marked_and_its_run_can_write_nothing() {
    for harness in ["claude", "codex"] {
        let (home, model) = rig();
        work_a_turn(&home);
        let stray = home.path("project/stray.txt");
        model.script([Reply::write(&stray, "x\n"), reply_with("# Tides\nEight terms.")]);
        let run = home.run(&format!("wb-thread brief tides --with {harness} --guidance 'Keep the limit'")).ok();
        assert!(last_request(&model).contains("Keep the limit") && last_request(&model).contains("within 9 cm"));
        assert!(!stray.exists());
        let paths = run.field("path");
        assert_eq!(run.field("kind")[..3], ["episode", "brief", "inbox"]);
        assert!(paths[..3].iter().all(|path| home.read(path).contains(&format!("Model-written by {harness}"))));
        assert!(paths[2].contains("/work/inbox/") && paths[2].ends_with("-paper-纸.md"), "{paths:?}");
    }
}

#[test]
#[ignore = "rig"]
fn a_failed_run_a_bad_reply_or_an_edit_meanwhile_changes_nothing() {
    let (home, model) = rig();
    work_a_turn(&home);
    let mut before = work_files(&home);
    model.script([Reply::http_error(400), Reply::text("Sorry, no.")]);
    assert_eq!(home.run("wb-thread brief tides --with codex").exits(1).error()["code"], "run-failed");
    assert_eq!(home.run("wb-thread brief tides --with codex").exits(2).error()["code"], "bad-brief-reply");
    assert_eq!(work_files(&home), before);

    model.script([reply_with("# Tides\nThe model's.").held()]);
    std::thread::scope(|scope| {
        let brief = scope.spawn(|| home.run("wb-thread brief tides --with codex"));
        model.wait_for_requests(3);
        before.insert(home.write(BRIEF, "# Tides\nMine.\n"), "# Tides\nMine.\n".to_owned());
        model.release();
        assert_eq!(brief.join().unwrap().exits(1).error()["code"], "brief-conflict");
    });
    assert_eq!(work_files(&home), before);
}

#[test]
#[ignore = "rig"]
fn the_manuals_chat_bridge_keeps_one_session_for_each_chat() {
    let (home, model) = rig();
    let manual = fs_err::read_to_string(wb_test_support::repo_path("doc/thread.md")).unwrap();
    home.write(
        "bridge",
        manual.split("```bash\n").nth(1).unwrap().split("```").next().unwrap().replace("auth", "tides"),
    );
    model.script(["One.", "Two.", "Three."].map(Reply::text));
    let replies = home.run("for chat in 1 2 1; do echo Hello | bash ~/bridge $chat; done").ok().stdout;
    assert_eq!(replies, "One.\nTwo.\nThree.\n");
    assert!(last_request(&model).contains("One.") && !last_request(&model).contains("Two."));
}
