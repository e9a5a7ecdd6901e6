//! Commands that we print, run as a user would paste them.

use serde_json::json;
use wb_test_support::Home;

use super::{MARKUP, assert_nothing_was_run};

fn assert_pasted_commands_work(shell: &str) {
    let mut home = Home::new();
    let folder = home.path(MARKUP);
    let state = folder.join("state");
    home.set_env("WB_STATE_DIR", &state).set_env("ADB", "no-adb").set_env("TMUX_PANE", MARKUP);
    home.set_env("ANDROID_ADB_SERVER_PORT", wb_phone_sim::server::listen(&[]).to_string());
    for program in ["claude", "tmux"] {
        home.install_script(program, r#"printf '%s\n' "$PWD" "$@""#);
    }
    let paste = |line: &str| {
        let mut command = home.command(shell);
        command.args(["-c", line]);
        home.finish(command, b"").ok().stdout
    };

    let prompt =
        json!({ "type": "user", "uuid": "u", "sessionId": MARKUP, "cwd": folder, "message": { "content": "Hi" } });
    home.write(format!(".claude/projects/p/{MARKUP}.jsonl"), format!("{prompt}\n"));
    home.write(folder.join("README"), "");
    let resume = home.run("wb history list").ok().field("resume").remove(0);
    assert_eq!(paste(&resume), format!("{}\n--resume\n{MARKUP}\n", folder.display()));

    let request = json!({ "hook_event_name": "PermissionRequest", "session_id": MARKUP, "cwd": folder });
    home.run_with_input("wb attention hook --harness claude", request.to_string()).ok();
    let jump = home.run("wb attention list").ok().field("command").remove(0);
    assert!(paste(&jump).ends_with(&format!("\n-t\n{MARKUP}\n")), "{jump}");

    home.run(r#"chmod 755 "$WB_STATE_DIR""#).ok();
    let access =
        || home.run("wb doctor --all").records().into_iter().find(|found| found["id"] == "state.access").unwrap();
    paste(access()["hint"].as_str().unwrap());
    assert_eq!(access()["status"], "PASS");

    home.run(r#"export WB_STATE_DIR=~/laptop; wb memory note Carried && wb profile export "$TMUX_PANE""#).ok();
    let preview = home.run(r#"wb profile import "$TMUX_PANE" --format text"#).ok().stdout;
    paste(preview.split_once("To import it: ").unwrap().1);
    assert_eq!(home.run("wb memory search").ok().field("statement"), ["Carried"]);
    assert_nothing_was_run(&home);
}

#[test]
fn sh_and_bash_run_what_was_meant() {
    ["sh", "bash"].into_iter().for_each(assert_pasted_commands_work);
}

mod rig {
    #[test]
    #[ignore = "rig"]
    fn zsh_and_fish_run_what_was_meant() {
        ["zsh", "fish"].into_iter().for_each(super::assert_pasted_commands_work);
    }
}
