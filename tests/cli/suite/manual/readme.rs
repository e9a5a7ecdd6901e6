use wb_test_support::Home;

use super::Page;

/// Each job's question and command, from the README's table.
fn jobs() -> Vec<(String, String)> {
    let section = Page::read("README.md").section("What it does");
    let job = |line: &str| {
        let (question, rest) = line.strip_prefix("| [")?.split_once("](")?;
        Some((question.to_owned(), rest.split('`').nth(1)?.to_owned()))
    };
    let jobs: Vec<_> = section.text.lines().filter_map(job).collect();
    assert_eq!(jobs.len(), 6);
    jobs
}

#[test]
fn bare_wb_leads_with_the_readmes_jobs_and_fits_a_small_terminal() {
    let map = Home::new().run("wb").ok().stdout;
    let leading: Vec<_> = map.split("\n\n").nth(1).unwrap().split_whitespace().filter(|word| *word != "\\").collect();
    let expected: Vec<_> = jobs().iter().map(|(question, command)| format!("{question} {command}")).collect();
    assert_eq!(leading.join(" "), expected.join(" "));
    for tool in wb_suite::TOOLS {
        assert!(map.contains(&format!("\n  {} ", tool.name)), "{map}");
    }
    assert!(map.lines().count() <= 24, "{map}");
}

mod rig {
    use regex::Regex;
    use wb_test_support::terminal::Terminal;
    use wb_test_support::{Harness, Home, Model, bin_dir, repo_path};

    use super::super::{Page, readers_home};

    #[test]
    #[ignore = "rig"]
    fn its_commands_and_jobs_work() {
        let model = Model::start();
        let mut home = readers_home(&model);
        Harness::Gemini.install(&mut home, &model);
        Harness::Gemini.trust_project(&home);
        // The packaging check and this very run cover the other uses of cargo.
        let cargo = r#"[ "$1" = run ] || exit 0; while [ "$1" != -- ]; do shift; done; shift; exec wb "$@""#;
        home.install_script("cargo", cargo);
        home.write("project/src/parse.rs", "// A line.\n".repeat(400));
        crate::suite::write_session(&home, "tools", &["Which bundler?", "We chose vite, for its speed."]);
        home.run("wb packet freeze fix src/auth.rs --task 'Fix it'").ok();

        for (_, command) in super::jobs() {
            if command == "wb attention top" {
                let terminal = Terminal::open(&home, 80, 24);
                terminal.enter(&command);
                terminal.wait_for("q quit");
            } else {
                home.run(&command).ok();
            }
        }
        Page::read("README.md").run_commands(&home);
        home.run("wb dispatch list | wb dispatch wait -").ok();
    }

    #[test]
    #[ignore = "rig"]
    fn its_picture_is_what_the_demo_shows() {
        let mut home = Home::new();
        home.set_env("SCRIPT", repo_path("scripts/demo-picture.py")).set_env("WB", bin_dir().join("wb"));
        let drawn = home.run(r#"python3 "$SCRIPT" "$WB""#).ok().stdout;
        // The sample's folder has a random name, and counts of tokens and the packet's id follow from it.
        let varying = Regex::new(r"wb-demo-\w+|packet:\w+|\d+").unwrap();
        let committed = Page::read("doc/demo.svg").text;
        assert!(drawn.contains("STALE"), "{drawn}");
        assert!(
            varying.replace_all(&drawn, "") == varying.replace_all(&committed, ""),
            "run: scripts/demo-picture.py target/debug/wb > doc/demo.svg"
        );
    }
}
