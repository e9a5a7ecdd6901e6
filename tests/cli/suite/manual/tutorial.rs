//! Types the tutorial into a real terminal, and compares what that shows with the page.

mod rig {
    use regex::Regex;
    use wb_test_support::terminal::Terminal;
    use wb_test_support::{Model, eventually};

    use super::super::{Page, readers_home, write_paid_session};

    /// A command after its prompt, and the lines below it.
    struct Step {
        prompt: String,
        command: String,
        shown: Vec<String>,
    }

    fn steps() -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        for line in Page::read("doc/tutorial.md").blocks("console").concat().lines() {
            match line.split_once("$ ").filter(|(prompt, _)| ["", "demo"].contains(prompt)) {
                Some((prompt, command)) => {
                    steps.push(Step { prompt: format!("{prompt}$"), command: command.into(), shown: Vec::new() });
                }
                None => steps.last_mut().unwrap().shown.push(line.into()),
            }
        }
        steps
    }

    /// In the page, `…` stands for any text, and a line of nothing else for any lines. So does no output at all.
    fn pattern_of(shown: &[String]) -> Regex {
        let line_pattern = |line: &String| match line.trim() {
            "…" => "(?:.*\n)*".to_owned(),
            _ => regex::escape(line).replace('…', ".*") + "\n",
        };
        let lines: String = shown.iter().map(line_pattern).collect();
        let any_day = Regex::new(r"\d{4}\\-\d\d(\\-\d\d)?").unwrap().replace_all(&lines, r"[\d-]+").into_owned();
        Regex::new(&if shown.is_empty() { any_day } else { format!(r"\A{any_day}\z") }).unwrap()
    }

    /// Enters a command, and gives the lines between it and the next prompt.
    fn output_of(terminal: &Terminal, command: &str) -> (String, String) {
        let is_prompt = |line: &str| ["$", "demo$"].contains(&line);
        terminal.press("C-l");
        eventually("a clear screen", || is_prompt(terminal.screen().trim()).then_some(()));
        terminal.enter(command);
        eventually(&format!("the end of `{command}`"), || {
            let screen = terminal.tmux(&["capture-pane", "-p", "-J"]);
            let lines: Vec<_> = screen.trim_end().lines().skip(1).map(str::trim_end).collect();
            let (prompt, output) = lines.split_last().filter(|(last, _)| is_prompt(last))?;
            Some((output.join("\n").trim_end().lines().map(|line| format!("{line}\n")).collect(), prompt.to_string()))
        })
    }

    #[test]
    #[ignore = "rig"]
    fn every_command_shows_what_the_page_says() {
        let model = Model::start();
        let mut home = readers_home(&model);
        write_paid_session(&home, "paid", "yesterday", "claude-opus-4-5");
        home.set_env("SHELL", "/bin/bash").set_env("WB_PAGER", "");
        let (terminal, steps) = (Terminal::open(&home, 100, 200), steps());
        assert!(steps.len() > 20, "only {} commands were found", steps.len());

        let mut prompt = "$".to_owned();
        for step in steps {
            assert_eq!(step.prompt, prompt, "`{}` is typed into the wrong shell", step.command);
            let output;
            (output, prompt) = output_of(&terminal, &step.command);
            assert!(pattern_of(&step.shown).is_match(&output), "`{}` shows:\n{output}", step.command);
            let is_a_no = step.shown.iter().any(|line| line.starts_with("STALE"));
            let status = output_of(&terminal, "echo $?").0;
            assert_eq!(status, if is_a_no { "1\n" } else { "0\n" }, "`{}` shows:\n{output}", step.command);
        }
        assert!(model.requests().iter().any(|request| request.contains("You are taking over from Claude Code")));
        assert_eq!(home.run("ls ~/tmp | grep wb-demo").stdout, "", "the sample is still there");
    }
}
