//! An agent that is known only from the config file.

use wb_test_support::Home;

use super::{assert_mentions, configure, ends, home_with};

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
