use super::*;

fn long_brief() -> String {
    (0..400).map(|number| format!("Finding {number} is about the tide at North Quay.\n")).collect()
}

#[test]
fn a_packet_takes_the_context_and_goes_stale_with_the_brief() {
    let home = workspace();
    work_a_turn(&home);
    home.run("wb-thread brief tides").ok();
    home.run("wb-thread context tides | wb-packet freeze tides - --task Review && wb-packet check tides").ok();
    let rendered = home.run("wb-packet render tides").ok().stdout;
    assert!(rendered.contains("Print tide tables") && rendered.contains("Are eight terms enough?"), "{rendered}");
    assert!(rendered.contains("within 9 cm"), "the latest episode belongs in it: {rendered}");
    home.write(BRIEF, "# Changed\n");
    assert_eq!(home.run("wb-packet check tides").exits(1).field("validity"), ["STALE"]);
}

#[test]
fn the_budget_holds_in_a_packet_too() {
    let home = workspace();
    home.write(BRIEF, long_brief());
    start(&home, "tides --mount boats");
    let run = home.run("wb-thread context tides --budget 600").ok();
    assert_eq!(run.field("truncated"), ["false", "true", "false", "false"]);
    let tokens: u64 = run.records().iter().map(|item| item["tokens"].as_u64().unwrap()).sum();
    assert!((200..600).contains(&tokens) && run.stderr.contains("Brief of tides was cut short"), "{run}");

    home.run_with_input("wb-packet freeze cut - --task Review && wb-packet check cut", &run.stdout).ok();
    let rendered = home.run("wb-packet render cut").ok().stdout;
    assert!(rendered.contains("Finding 3 ") && !rendered.contains("Finding 399"), "{rendered}");
}

#[test]
fn the_flag_beats_the_config_file() {
    let home = workspace();
    home.write(BRIEF, long_brief());
    home.write("hal/work/threads/tides/episodes/2026-01-01-a.md", "# Older\n");
    home.write("hal/work/threads/tides/episodes/2026-01-02-b.md", "# Newer\n");
    home.write_config("[thread]\nbudget = 500\nrecent_episodes = 1\n");
    assert_eq!(home.run("wb-thread context tides").ok().field("truncated"), ["false", "true", "false"]);
    let roomy = home.run("wb-thread context tides --budget 50000").ok();
    assert_eq!(roomy.field("text")[1..], [long_brief(), "Newer (2026-01-02-b.md)".to_owned()]);
    home.run("wb-thread context tides --budget 5").exits(2);
}

#[test]
fn pinned_facts_come_and_go_with_their_pins() {
    let home = workspace();
    prompt(&home, "One");
    let note = |rest: &str| home.run(&format!("wb-memory note {rest}")).ok().field("id").remove(0);
    let (metres, oars) = (note("'Heights are in metres'"), note("'Oars are ash'"));
    note("'Nobody pinned this'");
    home.run(&format!("wb-memory pin {metres} && wb-memory pin {oars} --thread boats")).ok();
    assert!(prompt(&home, "Two").unwrap().ends_with("Pinned facts:\n- Heights are in metres"));
    home.run("wb-thread context tides | wb-packet freeze tides - --task Review && wb-packet check tides").ok();

    note(&format!("'Heights are in centimetres' --supersedes {metres}"));
    let update = prompt(&home, "Three").unwrap();
    assert!(update.ends_with("No longer in the context: Pinned fact: Heights are in metres"), "{update}");
    home.run("wb-packet check tides").exits(1);
}

#[test]
fn a_new_conversation_gets_the_digest_of_work_that_was_never_briefed() {
    let home = workspace();
    work_a_turn(&home);
    let say = |text: &str, reply: &str| {
        let injected = prompt(&home, text);
        call_hook(&home, "", "Stop", json!({ "last_assistant_message": reply }));
        injected
    };
    assert_eq!(say("And then?", "Next: expose it in lib.rs"), None, "a conversation is not told its own work");
    say("Thanks", "You are welcome");
    let call = json!({ "type": "tool_use", "id": "t", "name": "Bash", "input": { "command": "git commit -am Terms" } });
    let result = json!({ "type": "tool_result", "tool_use_id": "t", "content": "[main 1a2b3c4] Terms" });
    let lines = [("assistant", call), ("user", result)]
        .map(|(role, block)| format!("{}\n", json!({ "type": role, "uuid": role, "message": { "content": [block] } })));
    home.write(".claude/projects/p/c1.jsonl", lines.concat());

    let monday =
        |id: &str| call_hook(&home, "WB_THREAD=tides", "UserPromptSubmit", json!({ "session_id": id, "prompt": "Go" }));
    let substance = ["Next: expose it in lib.rs", "Are eight terms enough?", "src/terms.rs", "1a2b3c4 Terms"];
    let unbriefed = monday("c2").unwrap();
    assert!(
        unbriefed.contains("not briefed yet") && substance.iter().all(|part| unbriefed.contains(part)),
        "{unbriefed}"
    );
    assert_eq!(monday("c2"), None);
    home.run("wb-thread context tides | wb-packet freeze tides - && wb-packet check tides").ok();

    home.run("wb-thread brief tides").ok();
    let briefed = monday("c3").unwrap();
    assert!(briefed.contains("Latest episode of tides") && !briefed.contains("not briefed yet"), "{briefed}");
    assert!(substance.iter().all(|part| briefed.contains(part)), "{briefed}");
}

#[test]
fn one_chats_work_is_not_told_to_another() {
    let home = workspace();
    let chat = start(&home, "tides --channel telegram:1");
    call_hook(&home, &format!("WB_THREAD={chat}"), "UserPromptSubmit", json!({ "prompt": "My pangolin" }));
    let other = start(&home, "tides --channel telegram:2");
    assert!(home.run(&format!("wb-thread context {chat}")).ok().stdout.contains("pangolin"));
    assert!(!home.run(&format!("wb-thread context {other}")).ok().stdout.contains("pangolin"));
}

#[test]
fn a_turn_that_cannot_be_sent_opens_no_session() {
    let home = workspace();
    assert_eq!(home.run("wb-thread turn tides Hello").exits(2).error()["code"], "usage");
    home.run("wb-thread turn tides --to claude ' '").exits(1);
    assert_eq!(home.run("wb-thread turn tides --to nobody Hello").exits(2).error()["code"], "unknown-harness");
    home.run("CLAUDECODE=1 wb-thread turn tides --to claude --trust-project Hello").exits(1);
    home.run("wb-thread list --open").exits(1);
}

#[test]
fn only_the_end_of_a_long_log_is_read_for_a_new_conversation() {
    let home = workspace();
    let session = work_a_turn(&home);
    for _ in 0..5 {
        call_hook(&home, "", "Stop", json!({ "last_assistant_message": "High water. ".repeat(25_000) }));
    }
    prompt(&home, "And the neaps?");
    let run = home.run("wb-thread context tides").ok();
    let digest = run.field("text").pop().unwrap();
    assert!(digest.starts_with(&format!("A digest of the end of the log of session {session}")), "{digest}");
    assert!(digest.contains("And the neaps?") && !digest.contains("eight terms") && run.stderr.is_empty(), "{run}");
}
