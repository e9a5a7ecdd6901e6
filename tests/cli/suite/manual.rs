//! Runs the examples in the README and the recipes, in the order in which a reader meets them.

mod rig {
    use serde_json::json;
    use wb_test_support::terminal::Terminal;
    use wb_test_support::{Harness, Home, Model, eventually, repo_path};

    use super::super::write_session;

    /// What the examples take for granted: a repository, past sessions and both harnesses.
    fn readers_home(model: &Model) -> Home {
        let mut home = Home::new();
        Harness::Claude.install(&mut home, model);
        Harness::Codex.install(&mut home, model);
        home.write("project/src/auth.rs", (1..=100).map(|line| format!("// line {line}\n")).collect::<String>());
        home.write("project/docs/auth.md", "# Design\n");
        home.git_init();
        write_session(&home, "old", &["Why the logouts at Acme?", "The refresh token of Acme is sent twice."]);
        // The packaging check and this very run cover the other uses of cargo.
        home.install_script(
            "cargo",
            r#"[ "$1" = run ] || exit 0; while [ "$1" != -- ]; do shift; done; shift; exec wb "$@""#,
        );
        home
    }

    /// The fenced blocks of one language.
    fn blocks(page: &str, language: &str) -> Vec<String> {
        let text = fs_err::read_to_string(repo_path(page)).unwrap();
        let fenced = text.split("```").skip(1).step_by(2);
        let found: Vec<_> =
            fenced.filter_map(|block| Some(block.strip_prefix(&format!("{language}\n"))?.to_owned())).collect();
        assert!(!found.is_empty(), "{page} has no {language} block");
        found
    }

    /// Each command must exit 0, or as its comment says.
    fn run_shell_blocks(home: &Home, page: &str) {
        for block in blocks(page, "sh") {
            let joined = block.replace("\\\n", " ");
            for line in joined.lines().filter(|line| !line.starts_with("git clone")) {
                let stated = line.rsplit_once(" # ").and_then(|(_, comment)| comment.split_once("exit ")?.1.get(..1));
                home.run(line).exits(stated.map_or(0, |status| status.parse().unwrap()));
            }
        }
    }

    #[test]
    #[ignore = "rig"]
    fn the_readme_works() {
        run_shell_blocks(&readers_home(&Model::start()), "README.md");
    }

    #[test]
    #[ignore = "rig"]
    fn the_shell_and_cron_recipes_work() {
        let model = Model::start();
        let home = readers_home(&model);
        run_shell_blocks(&home, "doc/recipes.md");
        assert_eq!(home.read("project/review.md"), "Done.\n");
        assert!(!home.run("wb packet render public").ok().stdout.contains("token of Acme"));

        let before = model.requests().len();
        let table = blocks("doc/recipes.md", "crontab").concat();
        let jobs = table.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        for job in jobs.clone().chain(jobs).map(|line| line.splitn(6, ' ').last().unwrap()) {
            assert!(!job.replace("\\%", "").contains('%'), "cron would cut `{job}` short");
            home.run(&format!("cd; {}", job.replace("\\%", "%"))).ok();
        }
        assert_eq!(model.requests().len(), before + 1, "two tries on one day send once");
    }

    #[test]
    #[ignore = "rig"]
    fn the_tmux_recipe_works() {
        let home = readers_home(&Model::start());
        home.write("recipe.conf", blocks("doc/recipes.md", "tmux").concat());
        let request = json!({ "hook_event_name": "PermissionRequest", "session_id": "s", "cwd": home.project() });
        home.write("request.json", request.to_string());
        let terminal = Terminal::open(&home, 120, 30);
        // The recipe's tmux runs inside the test's, and ends when it loses its terminal.
        terminal.enter("TMUX= tmux -S ~/tmp/inner -f ~/recipe.conf new 'bash --norc' \\; set -g exit-unattached on");
        terminal.wait_for("0:bash*");
        terminal.enter("wb attention hook --harness claude < ~/request.json; tmux new-window -n other 'bash --norc'");
        terminal.wait_for("1 approval");
        terminal.wait_for("1:other*");
        terminal.press("C-b");
        terminal.press("a");
        eventually("the jump", || (!terminal.screen().contains("1:other*")).then_some(()));
        terminal.press("C-b");
        terminal.press("h");
        terminal.type_text("twice");
        terminal.wait_for("is sent twice");
    }
}
