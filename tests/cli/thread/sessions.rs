use std::process::Stdio;

use wb_test_support::eventually;

use super::*;

#[test]
fn a_session_is_written_as_hal_writes_one() {
    let home = workspace();
    let session = home.run("TZ=CST-8 wb-thread start tides --mount boats --channel matrix:!a:b.org").ok().record();
    let id = session["id"].as_str().unwrap();
    assert!(regex::Regex::new(r"^s_\d{14}_[0-9a-f]{8}$").unwrap().is_match(id), "{id}");

    let event = events(&home, id).remove(0);
    let keys: Vec<_> = event.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["v", "seq", "ts", "session_id", "turn_id", "type", "actor", "refs", "payload"]);
    assert_eq!(event["refs"], json!({ "primary_thread": "tides", "mounted_threads": ["boats", "tides"] }));
    let local = event["ts"].as_str().unwrap();
    assert_eq!(local.len(), "2026-03-02T09:15:02.122150".len());
    assert_eq!(format!("{local}+08:00").parse::<wb_core::Time>().unwrap().to_string(), session["startedAt"]);

    assert_eq!(
        (&manifest(&home, id)["channel"], &manifest(&home, id)["chat_id"]),
        (&json!("matrix"), &json!("!a:b.org"))
    );
    assert!(home.read(format!("{WORK}/threads/boats/refs/sessions.jsonl")).contains(r#""role":"created""#));
    assert_eq!(home.run("wb-thread list --open --channel 'matrix:!a:b.org'").ok().field("id"), [id]);
    home.run("wb-thread list --open --channel matrix:other").exits(1);
}

#[test]
fn a_thread_is_touched_only_by_a_turn_that_had_it_mounted() {
    let home = workspace();
    let session = start(&home, "tides");
    assert_eq!(home.run("wb-thread mount tides boa").ok().record()["mounted"], json!(["boats", "tides"]));
    assert_eq!(home.run("wb-thread unmount tides boats").ok().record()["touched"], json!([]));
    home.run("wb-thread mount tides boats").ok();
    prompt(&home, "Go");
    let after = home.run("wb-thread unmount tides boats").ok().record();
    assert_eq!((&after["mounted"], &after["touched"]), (&json!(["tides"]), &json!(["boats", "tides"])));
    assert_eq!(home.run("wb-thread show boats").ok().field("role")[1], "touched");
    assert_eq!(home.run("wb-thread unmount tides tides").exits(1).error()["code"], "primary-thread");
    assert_eq!(manifest(&home, &session)["last_event_seq"], events(&home, &session).len());
}

#[test]
fn a_slug_stands_for_a_session_only_when_that_is_certain() {
    let home = workspace();
    assert_eq!(home.run("wb-thread drop tides").exits(1).error()["code"], "no-open-session");
    let (first, _) = (start(&home, "tides"), start(&home, "tides"));
    assert_eq!(home.run("wb-thread drop tides").exits(2).error()["code"], "ambiguous-id");
    home.run(&format!("wb-thread drop {} && wb-thread drop tides", &first[..first.len() - 1])).ok();
}

#[test]
fn dropping_keeps_only_the_log() {
    let home = workspace();
    let session = work_a_turn(&home);
    let threads = home.files_under("hal/work/threads");
    assert_eq!(home.run("wb-thread drop tides").ok().field("status"), ["dropped"]);
    assert_eq!(home.files_under("hal/work/threads"), threads);
    assert_eq!(events(&home, &session).pop().unwrap()["payload"]["reason"], "user_drop");
    assert_eq!(home.run(&format!("wb-thread brief {session}")).exits(1).error()["code"], "session-ended");
    assert!(home.run("wb-thread log tides").ok().field("text").contains(&"Yes, within 9 cm.".to_owned()));
}

#[test]
fn unknown_keys_and_events_survive_and_damage_stays_local() {
    let home = workspace();
    let session = start(&home, "tides");
    let mut edited = manifest(&home, &session);
    edited["colour"] = json!("teal");
    home.write(format!("{WORK}/sessions/{session}/manifest.json"), edited.to_string());
    let unknown =
        json!({ "v": 1, "seq": 7, "ts": "2026-03-02T09:15:02", "type": "x.y", "payload": { "content": [1] } });
    let before = format!("{}not json\n{unknown}\n{{no newline either", home.read(log_file(&session)));
    home.write(log_file(&session), &before);

    home.run("wb-thread mount tides boats").ok();
    assert!(home.read(log_file(&session)).starts_with(&before));
    assert_eq!(manifest(&home, &session)["colour"], "teal");
    let log = home.run("wb-thread log tides").ok();
    assert_eq!(
        (log.field("seq"), &log.records()[1]["payload"]),
        (vec!["1".to_owned(), "7".into(), "8".into()], &unknown["payload"])
    );
    assert_eq!(log.stderr.matches("is no event").count(), 2, "{log}");
}

#[test]
fn a_checkpoint_is_only_a_cache() {
    let home = workspace();
    let session = start(&home, "tides");
    let first_line = home.read(log_file(&session));
    prompt(&home, &"long ".repeat(8000));
    prompt(&home, "short");
    assert_eq!(home.files_under(".cache/wb/thread").len(), 1);
    let turns = || home.run("wb-thread list --sessions").ok().field("turns");
    assert_eq!(turns(), ["2"]);
    home.write(format!(".cache/wb/thread/{session}.json"), "spoiled");
    assert_eq!(turns(), ["2"]);
    home.write(log_file(&session), first_line + &"\n".repeat(50_000));
    assert_eq!(turns(), ["0"]);
}

#[test]
fn following_shows_new_events_and_ends_with_the_session() {
    let home = workspace();
    start(&home, "tides");
    let output = std::fs::File::create(home.path("followed")).unwrap();
    let mut follower =
        home.command("wb-thread").args(["log", "tides", "--follow"]).stdout(Stdio::from(output)).spawn().unwrap();
    eventually("the first event", || home.read("followed").contains("session.created").then_some(()));
    prompt(&home, "Something new");
    eventually("the new event", || home.read("followed").contains("Something new").then_some(()));
    home.run("wb-thread drop tides").ok();
    assert!(eventually("the follower's end", || follower.try_wait().unwrap()).success());
    assert!(home.read("followed").contains("session.ended"));
}

#[test]
fn a_turn_that_no_harness_took_injects_nothing_and_keeps_no_secret() {
    let home = workspace();
    let (session, key) = (start(&home, "tides"), format!("ghp_{}", "a1B2c3".repeat(6)));
    assert_eq!(home.run("wb-thread turn tides Hello").exits(2).error()["code"], "usage");
    assert_eq!(home.run("true | wb-thread turn tides --to claude -").exits(1).error()["code"], "no-input");
    home.run("wb-thread turn tides --to nobody Hello").exits(2);
    assert_eq!(events(&home, &session).len(), 1);

    for (text, cause) in [("Hello", "claude"), (key.as_str(), "secret")] {
        let result = home.run(&format!("wb-thread turn tides --to claude {text}")).exits(1).records().pop().unwrap();
        assert!(result["message"].as_str().unwrap().contains(cause), "{result}");
    }
    assert!(!home.read(log_file(&session)).contains(&key));
    assert_eq!(home.run("wb-thread log tides --injected").ok().stdout, "");
    assert_eq!(home.run("wb-thread brief tides").ok().field("type"), ["thread.session"]);
}

#[test]
fn a_turn_that_was_killed_before_its_receipt_ends_as_unknown() {
    let home = workspace();
    let session = start(&home, "tides");
    wb_test_support::stand_in::install(&home, "kill -9 $(cat ~/turn)");
    home.run("echo $$ > ~/turn; exec wb-thread turn tides --to claude Hello").exits(137);
    home.run("wb-thread drop tides").ok();
    let failed = events(&home, &session).into_iter().find(|event| event["type"] == "turn.failed").unwrap();
    assert!(failed["payload"]["error"].as_str().unwrap().starts_with("the outcome is unknown"), "{failed}");
}

#[test]
fn turns_resume_their_conversation_and_send_only_what_it_lacks() {
    let home = workspace();
    wb_test_support::stand_in::install(&home, "accept; say Thinking.; finish Done.");
    let session = start(&home, "tides");
    let run = home.run("wb-thread turn tides --to claude One").ok();
    assert!(run.field("kind").contains(&"assistant.chunk".to_owned()), "{run}");
    assert!(!home.read(log_file(&session)).contains("assistant.chunk"));

    home.run("wb-thread turn tides Two").ok();
    assert!(wb_test_support::stand_in::arguments(&home).iter().any(|word| word.starts_with("--resume")));
    home.run("wb-thread turn tides --fresh Three").ok();
    let given = home.run("wb-thread log tides --injected").ok().field("text");
    let expected = [format!("{}\n\nOne", given[0]), "Two".to_owned(), format!("{}\n\nThree", given[1])];
    assert_eq!(wb_test_support::stand_in::prompts(&home), expected);
}

#[test]
fn context_that_went_with_a_blocked_prompt_is_given_again() {
    let home = workspace();
    start(&home, "tides");
    wb_test_support::stand_in::install(&home, "accept; fail 'Blocked by a hook.'");
    home.run("wb-thread turn tides --to claude One").exits(1);
    wb_test_support::stand_in::install(&home, "accept; finish Done.");
    home.run("wb-thread turn tides Two").ok();
    let given = home.run("wb-thread log tides --injected").ok().field("text");
    assert_eq!(wb_test_support::stand_in::prompts(&home).last(), Some(&format!("{}\n\nTwo", given[1])));
}
