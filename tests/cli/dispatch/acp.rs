//! An agent that is known only from the config file.

use wb_test_support::Home;

use super::{assert_mentions, configure, ends, home_with, requests, start};

/// It announces its commands unasked, as real agents do, and then runs `turn` with the prompt's request still open.
fn home_with_agent(turn: &str) -> Home {
    let home = home_with("");
    let script = format!(
        r#"respond() {{ echo "{{\"id\":$1,\"result\":$2}}"; }}
        update() {{ echo "{{\"method\":\"session/update\",\"params\":{{\"sessionId\":\"s1\",\"update\":$1}}}}"; }}
        chunk() {{ update "{{\"sessionUpdate\":\"agent_message_chunk\",\"content\":{{\"type\":\"text\",\"text\":\"$1\"}}}}"; }}
        read -r line; respond 1 '{{"protocolVersion":1,"agentInfo":{{"name":"mine","version":"0.3"}}}}'
        read -r line || exit; respond 2 '{{"sessionId":"s1"}}'
        read -r line || exit; update '{{"sessionUpdate":"available_commands_update","availableCommands":[]}}'
        {turn}"#
    );
    home.install_script("my-agent", &script);
    configure(&home, "agents.mine.command = ['~/bin/my-agent']");
    home
}

#[test]
fn its_session_is_resumed_in_the_worktree_where_it_began() {
    let home = home_with_agent(r#"pwd >> ~/folders; respond 3 '{"stopReason":"end_turn"}'"#);
    home.run(
        r#"sed -i.old 's/"protocolVersion":1/&,"agentCapabilities":{"loadSession":true}/' ~/bin/my-agent; echo a > a"#,
    )
    .ok();
    home.git_init();
    let (_, result) = ends(&home.run("wb-dispatch send --to mine --text Go --worktree --wait").ok());
    home.run("wb-dispatch send --resume mine:s1 --text Again --wait").ok();
    assert_eq!(home.read("folders"), format!("{}\n", result["worktree"].as_str().unwrap()).repeat(2));
}

#[test]
fn its_chunks_make_one_reply() {
    let home = home_with_agent(r#"chunk Hel; chunk lo.; respond 3 '{"stopReason":"end_turn"}'"#);
    let (receipt, result) = ends(&home.run("wb-dispatch send --to mine --text Go --wait").ok());
    assert_eq!((&receipt["session"], &result["text"]), (&"mine:s1".into(), &"Hello.".into()));
    assert!(result["usage"].is_null());
}

#[test]
fn an_interrupted_turn_is_cancelled_whatever_the_agent_calls_it() {
    let home = home_with_agent(r#"chunk Half; read -r line; respond 3 '{"stopReason":"end_turn"}'"#);
    let cancelled = home.run("wb-dispatch send --to mine --text Go | wb-dispatch cancel").ok();
    assert_eq!(cancelled.field("outcome"), ["cancelled"]);
}

#[test]
fn an_announcement_is_no_evidence() {
    let home = home_with_agent("exit 0");
    assert_eq!(home.run("wb-dispatch send --to mine --text Go").exits(4).field("status"), ["UNKNOWN"]);
}

#[test]
fn a_turn_that_is_cut_short_has_failed() {
    let home = home_with_agent(r#"chunk Half; respond 3 '{"stopReason":"max_tokens"}'"#);
    let (_, result) = ends(&home.run("wb-dispatch send --to mine --text Go --wait").exits(1));
    assert_eq!(result["text"], "Half");
    assert_mentions(&result["message"], "max_tokens");
}

#[test]
fn its_handshake_says_what_it_cannot_do() {
    let home = home_with_agent("");
    for (flags, what) in
        [("--resume s1", "resume a session"), ("--fork s1", "fork a session"), ("--model m", "choose a model")]
    {
        let receipt = home.run(&format!("wb-dispatch send --to mine --text Go {flags}")).exits(1).record();
        assert_eq!(
            (&receipt["status"], &receipt["message"]),
            (&"REJECTED".into(), &format!("mine can't {what}").into())
        );
    }
    let found = home.run("wb-dispatch capabilities mine").ok();
    let fields = ["version", "abilities/send", "abilities/resume", "abilities/approvals"]
        .map(|name| found.field(name).remove(0));
    assert_eq!(fields, ["0.3", "yes", "no", "unknown"]);
}

#[test]
fn it_signs_in_by_its_only_method_or_the_chosen_one() {
    let home = home_with("");
    let offering = |methods: &str| {
        let script = format!(
            r#"read -r line; echo '{{"id":1,"result":{{"protocolVersion":1,"authMethods":[{methods}]}}}}'
            read -r line; echo '{{"id":2,"error":{{"code":-32000,"message":"Sign in"}}}}'
            read -r line || exit; echo "$line" > ~/signed; echo '{{"id":3,"result":{{}}}}'
            read -r line; echo '{{"id":4,"result":{{"sessionId":"s1"}}}}'
            read -r line; echo '{{"id":5,"result":{{"stopReason":"end_turn"}}}}'"#
        );
        home.install_script("my-agent", &script);
        home.run("wb-dispatch send --to mine --text Go --wait")
    };
    configure(&home, "agents.mine.command = ['~/bin/my-agent']");
    offering(r#"{"id":"key","name":"A key"}"#).ok();
    assert!(home.read("signed").contains(r#""method":"authenticate","params":{"methodId":"key"}"#));

    let two = r#"{"id":"key","name":"A key"},{"id":"web","name":"A browser"}"#;
    assert_mentions(&ends(&offering(two).exits(1)).0["message"], "It offers key (A key), web (A browser)");
    configure(&home, "agents.mine.auth_method = 'web'");
    offering(two).ok();
    assert!(home.read("signed").contains(r#""methodId":"web""#));
}

#[test]
fn a_request_says_so_when_it_can_only_be_allowed_for_good() {
    let home = home_with_agent(
        r#"echo '{"id":0,"method":"session/request_permission","params":{"sessionId":"s1","toolCall":{"toolCallId":"c","title":"make"},"options":[{"optionId":"yes","name":"Always","kind":"allow_always"}]}}'
        read -r line; echo "$line" > ~/answer; respond 3 '{"stopReason":"end_turn"}'"#,
    );
    let run = start(&home, "--to mine --text Go");
    assert_mentions(&requests(&home, &run, 1)[0]["text"], "make (the agent offers only allow_always");
    home.run(&format!("wb-dispatch answer {run} --allow && wb-dispatch wait {run}")).ok();
    assert!(home.read("answer").contains(r#""optionId":"yes""#));
}
