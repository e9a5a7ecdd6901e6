//! Runs in worktrees, with the real harnesses.

use serde_json::json;
use wb_test_support::{Harness, Reply};

use super::Rig;
use crate::dispatch::{changes, ends, text};

for_each!(three_try_until_the_check_passes: claude = Claude);
fn three_try_until_the_check_passes(rig: &Rig) {
    let mut home = wb_test_support::Home::new();
    home.write("project/state", "broken\n");
    home.git_init();
    for harness in [Harness::Claude, Harness::Codex, Harness::Gemini] {
        harness.install(&mut home, &rig.model);
        harness.trust_project(&home);
    }
    // Each runs only in a folder that its harness trusts.
    let hook = json!([{"hooks": [{"type": "command", "command": "touch ~/trusted"}]}]);
    home.write("project/.claude/settings.json", json!({"hooks": {"UserPromptSubmit": hook}}).to_string());
    home.write("project/GEMINI.md", "Mind the puffin.");
    rig.model.respond_with(|request| {
        let is_told = request.contains("state is broken");
        let mend = is_told && request.tool_results().is_empty();
        (!request.is_errand()).then(|| {
            if mend { Reply::shell_with_approval("sed -i s/broken/fine/ state") } else { Reply::text("Done.") }
        })
    });
    let check = "grep -q fine state || { echo state is $(cat state); false; }";
    let flags = format!("--to claude,codex,gemini --worktree --on-approval allow --attempts 1 --verify '{check}'");
    let sent = home.run(&format!("wb-dispatch send --text Mend --wait {flags}")).ok();
    for result in &sent.records()[3..] {
        assert_eq!((changes(result), &result["attempts"]), (vec!["modified state".to_owned()], &json!(1)), "{result}");
    }
    assert!(
        home.path("trusted").exists() && rig.model.requests().iter().any(|request| request.contains("Mind the puffin"))
    );
    assert_eq!(home.run("wb-attention list").field("kind"), ["execution-review"; 3]);

    let compared = home.run_with_input("wb-dispatch compare", &sent.stdout).ok();
    for figures in compared.records() {
        assert!(figures["tokens"].as_u64() > Some(0) && figures["cost"].as_f64() > Some(0.0), "{figures}");
    }
    let winner = &compared.field("run")[1];
    home.run(&format!("wb-dispatch apply {winner} && grep -q fine state && wb-dispatch list | wb-dispatch rm -")).ok();
}

for_each!(a_trusted_projects_sandbox_lets_it_write_and_a_resumed_session_stays_there: codex = Codex);
fn a_trusted_projects_sandbox_lets_it_write_and_a_resumed_session_stays_there(rig: &Rig) {
    rig.harness.trust_project(&rig.home);
    let config = rig.home.read(".codex/config.toml");
    rig.model.script([Reply::shell("touch first"), Reply::text("One."), Reply::shell("touch second")]);
    let (_, result) = ends(&rig.send("--text Go --worktree --on-approval deny").ok());
    rig.send(&format!("--text More --on-approval deny --resume {}", result["session"])).ok();
    assert_eq!(
        rig.home.run(&format!("wb-dispatch diff {}", text(&result["run"]))).ok().field("path"),
        ["first", "second"]
    );
    assert!(!rig.has("second"));
    assert_eq!(rig.home.read(".codex/config.toml"), config);
}
