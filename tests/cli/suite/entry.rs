//! How `wb` finds what to run, and the demo.

use wb_test_support::{Home, bin_dir};

#[test]
fn bare_wb_is_a_map_of_the_tools() {
    let map = Home::new().run("wb").ok().stdout;
    assert!(map.lines().count() < 20, "{map}");
    for tool in wb_suite::TOOLS {
        assert!(map.contains(&format!("\n  {} ", tool.name)), "{map}");
    }
}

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
    for expected in
        ["$ wb history search", "rotates it", "| wb packet freeze", "CURRENT", "STALE", "[exit 1]", "+const MARGIN"]
    {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("no `{expected}` in its place in\n{demo}")).1;
    }
    assert_eq!((demo.stderr.as_str(), home.files_under("").len()), ("", 0));
    assert!(home.run("wb demo --format jsonl").ok().field("type").contains(&"packet".to_owned()));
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
