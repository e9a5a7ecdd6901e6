//! Each recipe, in the place where it is meant to run.

mod rig {
    use serde_json::json;
    use wb_test_support::model::Format;
    use wb_test_support::terminal::Terminal;
    use wb_test_support::{Harness, Home, Model, Reply, Run, eventually};

    use super::super::{Page, readers_home, write_paid_session};
    use crate::suite::write_session;

    fn recipe(heading: &str) -> Page {
        Page::read("doc/recipes.md").section(heading)
    }

    /// Puts a recipe's script on the PATH.
    fn install_script(home: &Home, heading: &str, name: &str) {
        home.write(format!("{name}.bash"), &recipe(heading).blocks("bash")[0]);
        home.install_script(name, &format!(r#"exec bash ~/{name}.bash "$@""#));
    }

    #[test]
    #[ignore = "rig"]
    fn the_stand_up_has_the_recent_sessions_and_says_which_is_unfinished() {
        let home = Home::new();
        write_paid_session(&home, "recent", "yesterday", "m");
        write_paid_session(&home, "old", "10 days ago", "m");
        write_session(&home, "open", &["Mend the lock"]);
        let printed = recipe("A stand-up").run_commands(&home);
        let expected = "- project: Mend the lock (files: 0, commits: 0, unfinished)\n- project: Task recent (files: 0, commits: 0)\n";
        assert!(printed.ends_with(expected) && !printed.contains("Task old"), "{printed}");
    }

    #[test]
    #[ignore = "rig"]
    fn the_bill_has_all_of_last_month_and_names_what_has_no_price() {
        let home = Home::new();
        home.write_config("[[history.prices]]\nmodels = ['known']\ninput = 2\noutput = 1\n");
        let midnight = "$(date +%Y-%m-01) 00:00 UTC";
        write_paid_session(&home, "before", &format!("{midnight} 1 month ago 1 second ago"), "known");
        write_paid_session(&home, "first", &format!("{midnight} 1 month ago"), "known");
        write_paid_session(&home, "last", &format!("{midnight} 1 second ago"), "known");
        write_paid_session(&home, "free", &format!("{midnight} 1 day ago"), "home-made");
        write_paid_session(&home, "after", midnight, "known");
        recipe("A monthly bill").run_commands(&home);
        let rows = format!("\"project\",\"dollars\",\"unpriced\"\n\"{}\",4,\"home-made\"\n", home.project().display());
        assert_eq!(home.read("project/bill.csv"), rows);
    }

    #[test]
    #[ignore = "rig"]
    fn the_best_of_three_is_the_smallest_change_that_passes() {
        let model = Model::start();
        let mut home = readers_home(&model);
        Harness::Gemini.install(&mut home, &model);
        Harness::Gemini.trust_project(&home);
        home.write_config("dispatch.on_approval = 'allow'\n");
        install_script(&home, "Best of three", "best-of-three");
        model.respond_with(|request| {
            let answer = match request.format {
                Format::Anthropic => "echo wrong > answer",
                Format::Responses => "printf 'right\\nshort\\n' > answer",
                _ => "printf 'right\\nbut\\nmuch\\nlonger\\n' > answer",
            };
            (!request.is_errand() && request.tool_results().is_empty()).then(|| Reply::shell_with_approval(answer))
        });
        home.run("wb packet freeze fix src/auth.rs --task Answer").ok();

        let none_passes = home.run("best-of-three fix false").exits(1);
        assert!(none_passes.stderr.contains("No run") && !home.path("project/answer").exists(), "{none_passes}");
        let run = home.run("best-of-three fix 'grep -q right answer'").ok();
        assert_eq!(run.stdout.matches("passed").count(), 2, "{run}");
        assert_eq!(home.read("project/answer"), "right\nshort\n");
    }

    /// Runs the crontab's jobs as cron does: by `sh`, in the home, with next to no variables.
    fn run_cron_jobs(home: &Home) -> Vec<Run> {
        let table = recipe("cron").blocks("crontab").concat();
        let path = table.lines().find_map(|line| line.strip_prefix("PATH=")).unwrap();
        let path = path.replace("/home/you", home.root().to_str().unwrap());
        let run = |line: &str| {
            let job = line.splitn(6, ' ').last().unwrap();
            assert!(!job.replace("\\%", "").contains('%'), "cron would cut `{job}` short");
            let mut sh = home.command("/bin/sh");
            sh.env_clear().env("HOME", home.root()).env("PATH", &path).current_dir(home.root());
            sh.args(["-c", &job.replace("\\%", "%")]);
            home.finish(sh, b"")
        };
        table.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit())).map(run).collect()
    }

    #[test]
    #[ignore = "rig"]
    fn the_nightly_run_is_tried_until_it_goes_through_and_then_no_more() {
        let model = Model::start();
        let home = readers_home(&model);
        // All tries fall on one day, even if the test runs at midnight.
        home.install_script("date", r#"exec /bin/date -d 2026-03-10 "$@""#);
        home.run(r#"mkdir -p ~/.local/bin && ln -s "$(command -v wb)" ~/bin/* ~/.local/bin"#).ok();
        // cron passes on no key, so Codex must do without one in the environment.
        home.write(".codex/config.toml", home.read(".codex/config.toml").replace("env_key", "# env_key"));
        recipe("cron").run_commands(&home);
        let try_after_a_change = |change: &str| {
            home.run(&format!("echo '// {change}' >> src/auth.rs")).ok();
            let [archive, nightly, doctor] = run_cron_jobs(&home).try_into().unwrap();
            assert_eq!(archive.ok().stdout, "");
            assert!(doctor.ok().stdout.contains("setup.codex: "));
            nightly
        };

        model.always(Reply::http_error(400));
        let failed = try_after_a_change("one").exits(1);
        assert!(failed.stdout.contains("failed"), "the mail does not say why:\n{failed}");

        model.always(Reply::text("All is well."));
        let sent = try_after_a_change("two").ok();
        assert_eq!(sent.stdout + &sent.stderr, "", "cron would mail this");
        let requests = model.requests();
        assert!(requests.last().unwrap().contains("// two"));

        let repeated = try_after_a_change("three").ok();
        assert_eq!(repeated.stdout + &repeated.stderr, "", "cron would mail this");
        assert_eq!(model.requests().len(), requests.len());
        assert!(home.read("nightly.log").contains("All is well."));
        assert!(home.state().join("archive/claude").exists());
    }

    #[test]
    #[ignore = "rig"]
    fn the_review_in_ci_reads_the_branch_and_fails_if_it_read_nothing() {
        let model = Model::start();
        let home = readers_home(&model);
        install_script(&home, "A review in CI", "review");
        home.run("git switch -qc topic && echo '// The branch.' >> src/auth.rs && git commit -qam Topic").ok();
        home.run("git switch -q main && echo '// Main moved on.' > later.rs && git add . && git commit -qm Later").ok();
        let review = |folder: &str, flags: &str| {
            home.run(&format!("git clone -q {flags} file://$PWD ~/{folder} && cd ~/{folder} && review main"))
        };

        review("unchanged", "--branch main").exits(1);
        assert!(review("shallow", "--branch topic --depth 1").exits(1).stderr.contains("shallow clone"));
        assert_eq!(model.requests().len(), 0);

        review("whole", "--branch topic").ok();
        assert_eq!(home.read("whole/review.md").trim(), "Done.");
        let request = model.requests().remove(0);
        assert!(request.contains("+// The branch.") && !request.contains("Main moved on"));
        home.run("cd ~/whole && review main").ok();

        model.always(Reply::http_error(400));
        review("failing", "--branch topic").exits(1);
        assert!(!home.path("failing/review.md").exists());
    }

    #[test]
    #[ignore = "rig"]
    fn a_lock_file_stops_a_commit_and_fails_ci_in_a_clean_clone() {
        let home = readers_home(&Model::start());
        recipe("Notes that can't fall behind").run_commands(&home);
        let check_a_clone = |folder: &str| {
            home.run(&format!("git clone -q . ~/{folder} && cd ~/{folder} && HOME=~/ci wb packet check docs/*.lock"))
        };
        check_a_clone("current").ok();
        home.run("git commit --no-verify -qam 'Skip the hook'").ok();
        check_a_clone("behind").exits(1);
    }

    #[test]
    #[ignore = "rig"]
    fn the_jq_recipes_work_twice() {
        let home = readers_home(&Model::start());
        write_paid_session(&home, "paid", "now", "some-model");
        for _ in 0..2 {
            let printed = recipe("jq").run_commands(&home);
            for expected in ["claude --resume old\n", "some-model\t1000000\t0\n", "file:src/auth.rs\n", "\"text\": 4"] {
                assert!(printed.contains(expected), "no {expected} in\n{printed}");
            }
        }
        let public = home.run("wb packet render public").ok().stdout;
        assert!(public.contains("token of the customer"), "{public}");
    }

    /// A command that makes a session ask for an approval, from the pane where it is typed.
    fn request_approval(home: &Home, session: &str) -> String {
        let request = json!({
            "hook_event_name": "PermissionRequest", "session_id": session, "cwd": home.project(),
            "tool_name": "Bash", "tool_input": { "command": format!("{session}-command") },
        });
        home.write(format!("{session}.json"), request.to_string());
        format!("wb attention hook --harness claude < ~/{session}.json")
    }

    #[test]
    #[ignore = "rig"]
    fn claude_codes_status_line_shows_who_waits() {
        let model = Model::start();
        let home = readers_home(&model);
        Harness::Claude.trust_project(&home);
        home.write(".claude/settings.json", &recipe("Claude Code's status line").blocks("json")[0]);
        home.run(&request_approval(&home, "other")).ok();
        let terminal = Terminal::open(&home, 80, 24);
        terminal.enter("claude");
        terminal.wait_for("1 approval");
    }

    #[test]
    #[ignore = "rig"]
    fn the_tmux_recipe_fits_80_columns_and_passes_over_a_closed_pane() {
        let home = readers_home(&Model::start());
        home.write("recipe.conf", recipe("tmux").blocks("tmux").concat());
        let terminal = Terminal::open(&home, 80, 24);
        let press_after_prefix = |key| ["C-b", key].map(|key| terminal.press(key));
        let wait_until_gone = |text| eventually(text, || (!terminal.screen().contains(text)).then_some(()));
        // The recipe's tmux runs inside the test's, and ends when it loses its terminal.
        terminal.enter("unset TMUX TMUX_PANE");
        terminal.enter("tmux -S ~/tmp/inner -f ~/recipe.conf new 'bash --norc' \\; set -g exit-unattached on");
        terminal.wait_for("0:bash*");

        // With these, the whole status would be too long for tmux.
        home.run("wb packet freeze one src/auth.rs && wb packet freeze two docs/auth.md").ok();
        home.run("echo >> src/auth.rs && rm docs/auth.md && wb packet check --all").exits(3);
        terminal.enter(&format!("{}; tmux new-window -n doomed 'bash --norc'", request_approval(&home, "living")));
        terminal.wait_for("1:doomed*");
        terminal.enter(&format!("{}; tmux new-window -n other 'bash --norc'", request_approval(&home, "closed")));
        terminal.wait_for("2 approvals");
        assert!(home.run("wb attention status").ok().stdout.len() > 40);
        terminal.wait_for("2:other*");
        terminal.enter("tmux kill-window -t doomed");
        terminal.wait_for("1 approval\n");

        // The first row is that of the packet whose file is gone.
        press_after_prefix("a");
        terminal.wait_for("q quit");
        terminal.press("Down");
        terminal.wait_for("Enter jump");
        terminal.press("Enter");
        terminal.wait_for("0:bash*");
        wait_until_gone("q quit");

        press_after_prefix("h");
        terminal.type_text("twice");
        terminal.wait_for("sent twice");
        terminal.press("Enter");
        terminal.wait_for("(END)");
        assert!(terminal.screen().contains("Why the logouts at Acme?"));
        terminal.press("q");
        wait_until_gone("(END)");
    }
}
