use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wb_cli::{Context, Line, Output, shell_line};
use wb_core::{Error, ErrorCode, Exit, Result};

const SOURCE: &str = include_str!("../../assets/demo/auth.rs.txt");
const CLAUDE_SESSION: &str = include_str!("../../assets/demo/claude.jsonl");
const CODEX_SESSION: &str = include_str!("../../assets/demo/codex.jsonl");

const SEARCH: &[&str] = &["history", "search", "refresh token", "-n", "3"];
const FREEZE: &[&str] = &["packet", "freeze", "auth", "-", "src/auth.rs", "--task", "Fix the refresh race"];
const CHECK: &[&str] = &["packet", "check", "auth"];

/// Show the main job on sample sessions: search, freeze, edit, check
///
/// It runs the real commands in a temporary folder. It needs no harness, and touches nothing of yours.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb demo
  wb demo --format jsonl | jq .type")]
pub struct Args {}

pub fn run(Args {}: Args, context: &mut Context) -> Result<Exit> {
    let folder = tempfile::Builder::new().prefix("wb-demo-").tempdir()?;
    let mut demo = Demo::prepare(&fs_err::canonicalize(folder.path())?, &mut context.out)?;

    demo.say("Claude Code and Codex both worked on this project. What did they find out?");
    demo.run(&[SEARCH], Exit::Yes)?;
    demo.say("Freeze those findings and the code into a packet, ready for the next agent.");
    demo.run(&[SEARCH, FREEZE], Exit::Yes)?;
    demo.run(&[CHECK], Exit::Yes)?;
    demo.say("Then someone edits src/auth.rs, and the packet knows it.");
    fs_err::write(demo.project.join("src/auth.rs"), SOURCE.replace("from_secs(30)", "from_secs(120)"))?;
    demo.run(&[CHECK], Exit::No)?;
    demo.run(&[&["packet", "diff", "auth"]], Exit::No)?;
    demo.say("Now try your own sessions: wb history search WORDS");
    Ok(Exit::Yes)
}

/// A home folder with a project and two sessions, and the screen on which commands are shown.
struct Demo<'a> {
    home: PathBuf,
    project: PathBuf,
    out: &'a mut Output,
    has_begun: bool,
}

impl<'a> Demo<'a> {
    fn prepare(home: &Path, out: &'a mut Output) -> Result<Self> {
        let project = home.join("tidepool");
        let cwd = serde_json::Value::from(project.to_string_lossy()).to_string();
        let dated = |sample: &str, days: u64| {
            let time = wb_store::now().minus(Duration::from_secs(days * 24 * 3600));
            sample.replace("\"@CWD@\"", &cwd).replace("@TIME@", &time.to_string())
        };
        for (path, text) in [
            ("tidepool/src/auth.rs", SOURCE.to_owned()),
            (".claude/projects/tidepool/5b1e7c02-4d3a-4f61-9b27-8c0e6a1d94f3.jsonl", dated(CLAUDE_SESSION, 6)),
            (".codex/sessions/rollout-019c4e1a-77b2-7d10-a5c3-2f9b0e6d8a41.jsonl", dated(CODEX_SESSION, 2)),
        ] {
            wb_store::atomic::write_cache(&home.join(path), text.as_bytes())?;
        }
        Ok(Self { home: home.to_owned(), project, out, has_begun: false })
    }

    fn say(&mut self, words: &str) {
        self.show(Line::new().strong(format!("# {words}")));
    }

    fn show(&mut self, line: Line) {
        if !self.out.jsonl_was_asked_for() {
            if std::mem::replace(&mut self.has_begun, true) {
                self.out.blank();
            }
            self.out.line(line);
        }
        self.out.flush();
    }

    /// Shows a pipeline of `wb` commands and runs it. Its last stage writes to our own stdout.
    fn run(&mut self, pipeline: &[&[&str]], expected: Exit) -> Result<()> {
        let typed: Vec<_> = pipeline.iter().map(|words| format!("wb {}", shell_line(*words))).collect();
        let typed = typed.join(" | ");
        self.show(Line::new().faint("$ ").accent(&typed));

        let mut children = Vec::new();
        let mut input = Stdio::null();
        for (index, words) in pipeline.iter().enumerate() {
            let is_last = index + 1 == pipeline.len();
            let mut command = self.command()?;
            command.args(*words).stdin(std::mem::replace(&mut input, Stdio::null()));
            command.args(["--format", if is_last && !self.out.jsonl_was_asked_for() { "text" } else { "jsonl" }]);
            let mut child = command.stdout(if is_last { Stdio::inherit() } else { Stdio::piped() }).spawn()?;
            input = child.stdout.take().map_or(input, Stdio::from);
            children.push(child);
        }
        let mut status = None;
        for mut child in children {
            status = child.wait()?.code();
        }
        if status != Some(expected.code().into()) {
            return Err(Error::new(ErrorCode::DemoFailed, format!("`{typed}` did not end as it should"))
                .with_hint("check that the temporary folder is writable; TMPDIR moves it"));
        }
        if expected != Exit::Yes && !self.out.jsonl_was_asked_for() {
            self.out.line(Line::new().faint(format!("[exit {}]", expected.code())));
        }
        Ok(())
    }

    /// This program, knowing nothing of the user but their terminal.
    fn command(&self) -> Result<Command> {
        let kept = ["TERM", "NO_COLOR", "TZ", "LANG"].map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(std::env::current_exe()?);
        command.env_clear().envs(kept.into_iter().flatten()).env("HOME", &self.home).env("WB_PAGER", "");
        command.current_dir(&self.project);
        Ok(command)
    }
}
