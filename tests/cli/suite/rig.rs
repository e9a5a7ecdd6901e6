//! `wb` with the real harnesses, the official MCP inspector and real shells.

use serde_json::{Value, json};
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Home, Model, Reply, codex_hooks, repo_path, rig};

use super::{finding, write_session};

/// A harness after `wb setup`, with an awkward state folder that it can learn of only from the environment.
fn set_up(harness: Harness, model: &Model) -> Home {
    let mut home = Home::new();
    let state = home.path("it's \"my\" state");
    home.set_env("WB_STATE_DIR", state).set_env("ANDROID_ADB_SERVER_PORT", super::port_that_hangs_up());
    harness.install(&mut home, model);
    write_session(&home, "old", &["Why the logouts?", "The refresh token is sent twice."]);
    home.run("wb packet freeze auth --text 'Rotate on first use' && wb setup").ok();
    model.script([
        Reply::mcp("wb", "history_search", json!({ "query": "refresh" })),
        Reply::mcp("wb", "packet_read", json!({ "packet": "auth" })),
        Reply::text("Found."),
    ]);
    home
}

fn assert_model_used_wb(model: &Model, skill: &str) {
    let last = model.requests().pop().unwrap();
    for (what, text) in [("the skill", skill), ("the hit", "sent twice"), ("the packet", "Rotate on first use")] {
        assert!(last.contains(text), "{what} did not reach the model: {:?}", last.tool_results());
    }
}

#[test]
#[ignore = "rig"]
fn claude_code_runs_our_hooks_server_and_skill() {
    let model = Model::start();
    let home = set_up(Harness::Claude, &model);
    home.run("claude -p Look --allowedTools mcp__wb").ok();
    assert_model_used_wb(&model, "Recall what earlier agent");
    assert_eq!(home.run("wb attention sessions").ok().records().len(), 1);
    for id in ["harness.claude", "setup.claude", "hooks.failures"] {
        assert_eq!(finding(&home, id)["status"], "PASS");
    }
    home.run("wb setup --remove").ok();
    assert!(!home.run("claude mcp list").stdout.contains("wb"));
}

#[test]
#[ignore = "rig"]
fn codex_runs_our_server_and_skill_and_our_hooks_once_the_user_trusts_them() {
    let model = Model::start();
    let home = set_up(Harness::Codex, &model);
    home.run("codex exec --skip-git-repo-check Look").ok();
    assert_model_used_wb(&model, "wb/SKILL.md");
    assert_eq!(home.run("wb attention sessions").records().len(), 0);

    // The user adds a hook of their own after ours, and trusts them all.
    home.run("wb setup --with phone").ok();
    assert_eq!(finding(&home, "setup.codex.trust")["status"], "WARN");
    let mut hooks = super::json_in(&home, ".codex/hooks.json");
    hooks["hooks"]["Stop"].as_array_mut().unwrap().push(json!({ "hooks": [{ "type": "command", "command": "true" }] }));
    home.write(".codex/hooks.json", hooks.to_string());
    codex_hooks::trust(&home);
    assert_eq!(finding(&home, "setup.codex.trust")["status"], "PASS");

    home.run("cp \"$(command -v wb)\" ~/bin/new && echo more >> ~/bin/new && new setup").ok();
    assert!(codex_hooks::list(&home).iter().all(|hook| hook["trustStatus"] == "trusted"), "an upgrade costs no trust");
    home.run("codex exec --skip-git-repo-check Again").ok();
    assert_eq!(home.run("wb attention sessions").ok().records().len(), 1);
    assert_eq!(finding(&home, "hooks.failures")["status"], "PASS");

    home.run("wb setup --remove").ok();
    let left: Vec<_> =
        codex_hooks::list(&home).iter().map(|hook| json!([hook["command"], hook["trustStatus"]])).collect();
    assert_eq!(left, [json!(["true", "trusted"])]);
}

#[test]
#[ignore = "rig"]
fn the_official_inspector_lists_and_calls_our_tools() {
    let mut home = Home::new();
    home.set_env("NODE", rig::installed("node22/env/bin"))
        .set_env("INSPECTOR", rig::installed("inspector/node_modules/.bin/mcp-inspector"));
    write_session(&home, "old", &["The refresh token is sent twice."]);
    home.install_script("all-tools", "exec wb mcp --with phone,record");
    let inspect = |arguments: &str| -> Value {
        serde_json::from_str(&home.run(&format!("PATH=$NODE:$PATH $INSPECTOR --cli all-tools {arguments}")).ok().stdout)
            .unwrap()
    };
    let pinned = fs_err::read(repo_path("tests/cli/suite/interface/mcp-tools.json")).unwrap();
    assert_eq!(inspect("--method tools/list --strict")["tools"], serde_json::from_slice::<Value>(&pinned).unwrap());
    let result = inspect("--method tools/call --tool-name history_search --tool-arg query=refresh limit=1");
    assert!(result["content"][0]["text"].as_str().unwrap().contains("sent twice"), "{result}");
}

#[test]
#[ignore = "rig"]
fn each_shell_completes_both_spellings_of_a_tool() {
    let home = Home::new();
    home.write(".zshrc", "PS1='zsh> '; autoload -U compinit; compinit -u; source <(wb completions zsh)");
    home.write(".bashrc", "PS1='bash> '; source <(wb completions bash)");
    for shell in ["bash", "zsh"] {
        let terminal = Terminal::open(&home, 100, 20);
        terminal.enter(&format!("exec env -u PS1 {shell}"));
        terminal.wait_for(&format!("{shell}>"));
        for program in ["wb history", "wb-history"] {
            terminal.type_text(&format!("{program} sea\t--no-r\t"));
            terminal.wait_for(&format!("{program} search --no-refresh"));
            terminal.press("C-u");
        }
    }
    for program in ["wb history", "wb-history"] {
        let script = format!("wb completions fish | source; complete -C '{program} search --no-r'");
        assert!(home.run(&format!("fish -c \"{script}\"")).ok().stdout.starts_with("--no-refresh"));
    }
}

#[test]
#[ignore = "rig"]
fn every_manual_page_is_sound_roff() {
    let home = Home::new();
    let formatted =
        home.run("wb man --out . && for page in *.1; do groff -k -man -Tutf8 -wmac -wsyntax -z $page; done").ok();
    assert_eq!(formatted.stderr, "");
}

#[test]
#[ignore = "rig"]
fn a_secret_typed_for_purge_is_not_shown() {
    let home = Home::new();
    home.run("wb packet add draft --text 'it is zq7wombat41'").ok();
    let terminal = Terminal::open(&home, 100, 20);
    terminal.enter("wb purge");
    terminal.wait_for("Secret (not shown):");
    terminal.enter("zq7wombat41");
    assert!(!terminal.wait_for("--apply removes it").contains("zq7wombat"));
}
