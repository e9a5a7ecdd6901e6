//! Files that are huge, deep, wide or full of aliases.

use wb_test_support::Home;

use super::{assert_refused, capped, deep, sparse, wide_json};

#[test]
fn a_huge_file_is_refused_unread() {
    let home = Home::new();
    sparse(&home, "project/huge");
    for (command, status, limit) in [
        ("wb-observe check huge", 2, "256 MiB"),
        ("wb-packet add p --files-from huge", 2, "256 MiB"),
        ("wb-packet freeze p huge", 3, "64 GiB"),
        ("wb-packet check ./huge", 2, "64 GiB"),
        ("wb-record import huge", 2, "64 MiB"),
        ("wb-record replay ./huge --dry-run", 2, "64 MiB"),
        ("wb profile import huge", 2, "64 MiB"),
        ("wb validate huge", 2, "256 MiB"),
        ("WB_CONFIG=huge wb-history list", 2, "1 MiB"),
    ] {
        assert_refused(&home, command, status, &format!("over the limit of {limit}"));
    }
}

#[test]
fn an_import_that_is_deep_wide_long_or_compressed_is_refused() {
    let home = Home::new();
    let flow = |selectors: String| format!(r#"{{"title":"t","steps":[{{"type":"click","selectors":{selectors}}}]}}"#);
    home.write("deep", flow(deep("[", "]")));
    home.write("wide", flow(wide_json()));
    home.write("long", format!("{{\"recordType\":\"human_history_metadata\"}}\n{}", "x\n".repeat(10_000_000)));
    home.write("bomb", super::transcripts::bomb());
    for (command, cause) in [
        ("wb profile import ~/deep", "recursion limit"),
        ("wb profile import ~/wide", "1,000,000 JSON values"),
        ("wb profile import ~/bomb", "it is binary"),
        ("wb-record import ~/deep", "line 1 is neither"),
        ("wb-record import ~/wide", "1,000,000 JSON values"),
        ("wb-record replay ~/wide --dry-run", "1,000,000 JSON values"),
        ("wb-record import ~/long", "more events than a recording may"),
    ] {
        assert_refused(&home, command, 2, cause);
    }
}

#[test]
fn deep_toml_is_refused() {
    let home = Home::new();
    for toml in [format!("a = {}", deep("[", "]")), format!("a = {}", deep("{a=", "}")), "a.".repeat(100_000) + "a = 0"]
    {
        home.write_config(&toml);
        assert_refused(&home, "wb-history list", 2, "recurs");
    }
}

#[test]
fn setup_leaves_settings_that_are_huge_or_deep_alone() {
    let home = Home::new();
    sparse(&home, ".claude/settings.json");
    let toml = format!("a = {}", deep("[", "]"));
    home.write(".codex/config.toml", &toml);
    let run = capped(&home, "wb setup --harness claude,codex").exits(2);
    assert!(run.stderr.contains("over the limit of 256 MiB") && run.stderr.contains("recurs"), "{run}");
    assert!(home.read(".codex/config.toml") == toml);
    assert_eq!(fs_err::metadata(home.path(".claude/settings.json")).unwrap().len(), 1 << 40);
}

/// Each is under 1 MiB, and would take over 1 GB or the whole stack.
fn yaml_bombs() -> [String; 5] {
    let laughs = (1..30).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    let merges = (1..30).map(|level| format!("a{level}: &a{level} {{<<: *a{0}, x: *a{0}, y: *a{0}}}\n", level - 1));
    [
        format!("a0: &a0 [x]\n{}", laughs.collect::<String>()),
        format!("a0: &a0 {{x: 0}}\n{}", merges.collect::<String>()),
        // Few aliases and few nodes, but each repeats a long text.
        format!("a: &a {}\nb: &b [{}]\nc: [{}]\n", "x".repeat(900_000), "*a,".repeat(45), "*b,".repeat(45)),
        format!("a: {}\n", deep("[", "]")),
        format!("a:\n{}x\n", "- ".repeat(100_000)),
    ]
}

#[test]
fn a_yaml_bomb_in_the_overlay_is_one_problem() {
    let mut home = Home::new();
    let overlay = home.path("overlay");
    home.set_env("GOV_OVERLAY", overlay).copy_fixture("observe/overlay", "overlay");
    for bomb in yaml_bombs() {
        home.write("overlay/projects/instances/bomb.adapter.yaml", format!("project_id: bomb\n{bomb}"));
        let records = capped(&home, "wb-observe overlay").ok().records();
        let of_type = |kind: &str| records.iter().filter(|record| record["type"] == kind).collect::<Vec<_>>();
        let problems = of_type("problem");
        let problem = problems.iter().find(|problem| problem["sourceRef"].to_string().contains("bomb")).unwrap();
        let message = problem["message"].as_str().unwrap();
        assert!(["budget", "limit"].iter().any(|word| message.contains(word)) && message.len() < 1000, "{message}");
        assert_eq!(of_type("overlay.project").len(), 2);
    }
}

#[test]
fn a_thread_is_read_line_by_line_past_a_yaml_bomb_and_without_a_huge_brief() {
    let home = Home::new();
    let folder = home.state().join("threads/work/threads/tides");
    sparse(&home, folder.join("BRIEF.md"));
    for bomb in yaml_bombs() {
        home.write(folder.join("THREAD.yaml"), format!("goal: Predict them\n{bomb}"));
        let run = capped(&home, "wb-thread list").ok();
        assert_eq!(run.field("goal")[0], "Predict them");
        let said = run.stdout + &run.stderr;
        assert!(said.contains("read line by line") && said.contains("over the limit of 4 MiB"), "{said}");
        assert!(said.len() < 10_000);
    }
}

#[test]
fn front_matter_is_never_expanded() {
    let home = Home::new();
    let folder = home.path(".memmy/computer-history/histories");
    for (number, bomb) in yaml_bombs().iter().enumerate() {
        home.write(folder.join(format!("{number}.md")), format!("---\n{bomb}title: Mail\n---\n"));
    }
    sparse(&home, folder.join("huge.md"));
    let run = capped(&home, "wb-record list").ok();
    assert_eq!(run.field("title"), ["Mail"; 5]);
    assert!(run.stderr.contains("huge.md: it is over the limit of 64 MiB"), "{run}");
}

#[test]
fn a_huge_uncommitted_file_is_neither_copied_nor_read() {
    let home = Home::new();
    home.git_init();
    sparse(&home, "project/huge");
    let refused = capped(&home, "wb-dispatch send --to claude --text Go --worktree").exits(1);
    assert!(refused.field("message")[0].contains("over the limit of 20000 files or 512 MiB"), "{refused}");
    let flood = "head -c 1100M /dev/zero";
    capped(&home, &format!("export RAYON_NUM_THREADS=2; (wb-observe git; wb-observe run -- {flood}) > ~/saved")).ok();
    capped(&home, "export RAYON_NUM_THREADS=2; wb-observe check ~/saved").ok();
    assert_eq!(home.run("echo >> huge; wb-observe check ~/saved").field("validity"), ["STALE", "STALE"]);
}
