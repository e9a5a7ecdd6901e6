//! How `wb` finds what to run, and the demo.

use wb_test_support::{Home, bin_dir};

#[test]
fn a_tool_is_the_same_under_wb_and_takes_the_shared_flags_on_either_side() {
    let home = Home::new();
    assert!(home.run("wb history search --help").ok().stdout.contains("Usage: wb history search"));
    home.write("other/a.txt", "one\n");
    let record = home.run("wb -C ../other --format jsonl packet freeze notes a.txt --task Read").ok().record();
    assert_eq!(home.run("wb packet list -C ../other").ok().field("id"), [record["id"].as_str().unwrap()]);
    assert_eq!(home.run("wb attention hook --no-such-flag").status, 0);
}

#[test]
fn an_unknown_command_runs_wb_foo_from_the_path() {
    let home = Home::new();
    home.install_script("wb-foo", r#"printf '%s|' "$@"; cat; exit 7"#);
    home.install_script("wb-doctor", "exit 9");
    assert_eq!(home.run("echo in | wb foo 'a b' --help").exits(7).stdout, "a b|--help|in\n");
    home.run("wb doctor --help").ok();
    let error = home.run("wb histroy").exits(2).error();
    assert!(error["message"].as_str().unwrap().contains("'history'"), "{error}");
}

#[test]
fn the_demo_needs_only_wb_and_leaves_nothing_behind() {
    let mut home = Home::new();
    let state = home.path("chosen-state");
    home.set_env("WB_STATE_DIR", state).set_env("CLAUDE_CONFIG_DIR", "/nowhere");
    let demo = home.run(&format!("PATH= '{}' demo", bin_dir().join("wb").display())).ok();
    let mut rest = demo.stdout.as_str();
    let story = [
        "$ wb history ask",
        "I chose a lock over a retry",
        "$ wb history blame",
        "Never send a refresh token twice",
        "$ wb history check",
        "+pub const MARGIN",
        "STALE",
        "$ wb handoff",
        "src/config.rs, changed since",
    ];
    for expected in story {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("no `{expected}` in its place in\n{demo}")).1;
    }
    assert_eq!((demo.stderr.as_str(), home.files_under("").len()), ("", 0));
    assert_eq!(
        home.run("wb demo --format jsonl").ok().field("type"),
        ["history.message", "history.blame", "check", "packet"]
    );
}

#[test]
fn the_demos_shell_finds_this_wb_and_sees_only_the_sample() {
    let mut home = Home::new();
    super::write_session(&home, "mine", &["My own prompt"]);
    let (state, transcripts, odd_folder) = (home.path("chosen-state"), home.path(".claude"), home.path(r#"a "b\"#));
    fs_err::create_dir(&odd_folder).unwrap();
    home.set_env("WB_STATE_DIR", state).set_env("CLAUDE_CONFIG_DIR", transcripts).set_env("TMPDIR", odd_folder);
    let before = home.files_under("");
    let open = format!("PATH=/nowhere '{}' demo --shell", bin_dir().join("wb").display());
    let shown = home.run_with_input(&open, "wb history list --here; wb memory note Kept; kill -INT $PPID").ok().stdout;
    assert!(shown.matches("history.session").count() == 3 && !shown.contains("My own"), "{shown}");
    assert_eq!(home.files_under(""), before);
    assert!(home.run("SHELL=/no/shell wb demo --shell").exits(2).stderr.contains("/no/shell"));
}

#[test]
fn every_tool_answers_to_its_own_name() {
    let home = Home::new();
    for program in wb_suite::TOOLS.iter().map(|tool| tool.program()) {
        assert!(home.run(&format!("{program} --version")).ok().stdout.starts_with(&format!("{program} ")));
        assert!(home.run(&format!("{program} --help")).ok().stdout.contains(&format!("Usage: {program} ")));
    }
}

#[test]
fn a_link_to_a_tool_runs_it_whatever_the_link_is_called() {
    let home = Home::new();
    home.run("mkdir ~/links && ln -s \"$(command -v wb-packet)\" ~/links/wb-history").ok();
    assert!(home.run("PATH= ~/links/wb-history --version").ok().stdout.starts_with("wb-packet "));
}

#[test]
fn a_link_to_wb_with_a_tools_name_is_that_tool() {
    let home = Home::new();
    home.run("mkdir ~/links && ln -s \"$(command -v wb)\" ~/links/wb-packet").ok();
    assert!(home.run("~/links/wb-packet --version").ok().stdout.starts_with("wb-packet "));
}

#[test]
fn a_tool_copied_away_from_wb_says_so_and_does_not_block_an_agent() {
    let run = Home::new().run("cp \"$(command -v wb-attention)\" ~/alone && ~/alone hook").exits(127);
    assert!(run.stderr.contains("the `wb` that belongs beside it"), "{run}");
}
