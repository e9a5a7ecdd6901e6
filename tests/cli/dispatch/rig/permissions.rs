//! We never loosen what the user has set.

use serde_json::json;
use wb_test_support::{Harness, Reply};

use super::Rig;
use crate::dispatch::{assert_mentions, ends};

for_each!(a_projects_own_hooks_need_trust: claude = Claude);
fn a_projects_own_hooks_need_trust(rig: &Rig) {
    let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]}});
    rig.home.write("project/.claude/settings.json", hooks.to_string());
    let (receipt, _) = ends(&rig.send("--text Go").exits(1));
    assert_eq!(receipt["status"], "REJECTED");
    assert!(!rig.has("hooked"));

    rig.harness.trust_project(&rig.home);
    rig.send("--text Go").ok();
    assert!(rig.has("hooked"));
}

for_each!(a_writable_sandbox_needs_trust: codex = Codex);
fn a_writable_sandbox_needs_trust(rig: &Rig) {
    let is_trusted = || rig.home.read(".codex/config.toml").contains("trust_level");
    let (first, _) = ends(&rig.send("--text Go").ok());
    rig.edit_codex_config(|config| format!("sandbox_mode = \"workspace-write\"\n{config}"));
    let (receipt, _) = ends(&rig.send("--text Go").exits(1));
    assert_eq!(receipt["status"], "REJECTED");
    assert_mentions(&receipt["message"], "--trust-project");
    rig.send("--text Go --read-only").ok();
    rig.send(&format!("--text Go --resume {}", first["session"]));
    assert!(!is_trusted());

    rig.model.script([Reply::shell("touch made")]);
    rig.send("--text Go --trust-project").ok();
    assert!(is_trusted() && rig.has("made"));
    rig.send("--text Go").ok();
}

for_each!(a_read_only_run_reads_but_cannot_write);
fn a_read_only_run_reads_but_cannot_write(rig: &Rig) {
    rig.harness.trust_project(&rig.home);
    let read = if rig.harness == Harness::Claude {
        rig.home.write(".claude/settings.json", json!({"permissions": {"allow": ["Bash", "Write"]}}).to_string());
        Reply::call("Grep", json!({"pattern": "refresh", "output_mode": "content"}))
    } else {
        rig.edit_codex_config(|config| format!("sandbox_mode = \"danger-full-access\"\n{config}"));
        Reply::shell("cat src/auth.rs")
    };
    let (earlier, _) = ends(&rig.send("--text Go").ok());
    for start in [String::new(), format!("--resume {}", earlier["session"])] {
        let write = Reply::write(rig.home.project().join("c"), "c");
        rig.model.script([Reply::shell("touch a"), Reply::shell_with_approval("touch b"), write, read.clone()]);
        rig.send(&format!("--text Look --read-only {start}")).ok();
        assert!(rig.last_request().contains("fn refresh"));
        assert_eq!(rig.home.run("git status --porcelain").ok().stdout, "");
    }
}

for_each!(a_deadline_denies);
fn a_deadline_denies(rig: &Rig) {
    rig.model.script([Reply::shell_with_approval("touch late"), Reply::question("Which?", &["A", "B"])]);
    let (_, result) = ends(&rig.send("--text Go --approval-timeout 0.2").ok());
    assert_eq!(result["denials"].as_array().unwrap().len(), 2, "{result}");
    assert!(!rig.has("late"));
}

for_each!(a_harness_gets_its_own_flags: claude = Claude);
fn a_harness_gets_its_own_flags(rig: &Rig) {
    rig.model.script([Reply::write(rig.home.project().join("made"), "a"), Reply::shell("rm -r src")]);
    let (_, result) =
        ends(&rig.send("--text Go --on-approval deny -- --allowedTools Write --disallowedTools 'Bash(rm *)'").ok());
    assert!(rig.has("made") && rig.has("src"));
    assert_eq!(result["denials"], json!([{"tool": "Bash", "text": "rm -r src"}]));
}
