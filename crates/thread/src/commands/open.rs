use std::ffi::OsString;
use std::process::Command;

use wb_cli::{Context, process};
use wb_core::{Error, ErrorCode, Exit, Harness, Result};
use wb_harness::hook::Program;

use crate::session::Target;
use crate::{HOOKS, Workspace};

/// Start a harness's own interface, bound to a thread
///
/// The harness gets WB_THREAD and a process of its own, since a server that several terminals share would not pass the
/// variable on. It needs the hooks from `wb setup`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread open auth --to codex
  wb-thread open auth --to claude -- --continue")]
pub(super) struct Args {
    /// A thread, or one of its sessions
    slug: String,
    #[arg(long, value_name = "HARNESS")]
    #[arg(help = format!("The harness to start: {}", wb_harness::names_suiting(&HOOKS)))]
    to: Harness,
    /// Passed on to the harness
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<OsString>,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &Context) -> Result<Exit> {
    let program = program_of(&args.to)?;
    let wanted = match workspace.find_target(&args.slug)? {
        Target::Thread(slug) => slug.to_string(),
        Target::Session(name) => name.to_string(),
    };
    if !wb_harness::has_hook(&cx.places, &args.to, &HOOKS) {
        wb_cli::warn(format!("your settings for {} have no thread hook; `wb setup` adds it", args.to));
    }

    let configured = wb_dispatch::built_in_command(&cx.places, &cx.config, &args.to)?.unwrap_or_default();
    let mut command = Command::new(configured.first().map_or(program.name, String::as_str));
    command.args(configured.iter().skip(1));
    if let Some(flag) = program.shared_server.and_then(|server| server.flag_to_avoid)
        && !args.arguments.iter().any(|argument| argument == flag)
    {
        command.arg(flag);
    }
    Err(process::replace_with(command.args(&args.arguments).env("WB_THREAD", wanted).current_dir(&cx.dir)))
}

fn program_of(harness: &Harness) -> Result<Program> {
    let dialect = wb_harness::hook_dialect(harness).filter(|dialect| HOOKS.suits(dialect));
    dialect.and_then(|dialect| dialect.program).ok_or_else(|| {
        let takes_turns = wb_harness::describe(harness).is_none_or(|known| known.launch.is_some());
        let otherwise = if takes_turns { ", or use `wb-thread turn`" } else { "" };
        Error::new(ErrorCode::UnknownHarness, format!("`{harness}` has no hooks that can carry a thread"))
            .with_hint(format!("choose {}{otherwise}", wb_harness::names_suiting(&HOOKS)))
    })
}
