use std::ffi::OsString;
use std::process::Command;

use wb_cli::{Context, Line, Output, Tone, shell_line};
use wb_core::{CommandResult, Exit, Result};
use wb_source::Scope;
use wb_source::command::{self, Listener};

/// Run a command, and print a result that stays CURRENT until a file changes
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 if the command fails.

Examples:
  wb-observe run -- cargo test > passed.jsonl; wb-observe check passed.jsonl
  wb-observe run --on src Cargo.toml -- cargo test | wb-packet add review -
  wb-observe run -- make lint | wb-memory note 'The code is free of warnings' -")]
pub struct Args {
    /// Depend only on these files, folders and globs, not on the whole project
    #[arg(long, value_name = "PATH", num_args = 1..)]
    on: Vec<OsString>,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "CMD")]
    command: Vec<OsString>,
}

/// Shows the output as it comes, unless records are printed.
struct Echo<'a>(&'a mut Output);

impl Listener for Echo<'_> {
    fn on_line(&mut self, line: &str) {
        if self.0.is_text() {
            self.0.prose(line);
            self.0.flush();
        }
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let Context { places, config, dir, out, .. } = context;
    let resolver = super::resolver(places, config, dir, false)?;
    let scope = Scope::of(&resolver, dir, &args.on)?;
    let line = shell_line(args.command.iter().map(|word| word.to_string_lossy()));
    let Some((program, arguments)) = args.command.split_first() else { return Ok(Exit::No) };
    let mut process = Command::new(program);
    process.args(arguments);
    let Some(result) = command::run(&resolver, &scope, dir, &line, process, &mut Echo(out))? else {
        return Ok(Exit::Unknown);
    };
    out.emit(&result, |out| show(out, &result));
    if let Some(doubt) = &result.doubt {
        out.flush();
        wb_cli::warn(format_args!(
            "{doubt}, so the result is not current; have Git ignore what it writes, or narrow it with --on"
        ));
    }
    Ok(Exit::yes_if(result.passed()))
}

fn show(out: &mut Output, result: &CommandResult) {
    if !result.output.is_empty() && !result.output.ends_with('\n') {
        out.blank();
    }
    let verdict = match result.exit {
        0 => Line::new().toned(Tone::Good, "passed"),
        exit => Line::new().toned(Tone::Bad, format_args!("failed with exit {exit}")),
    };
    out.line(verdict.plain("  ").faint(&result.observed.source_ref));
}
