//! The command line: one file for each subcommand, and `view` for what they print alike.

mod brief;
mod context;
mod drop;
mod hook;
mod list;
mod log;
mod mount;
mod new;
mod open;
mod rebuild;
mod show;
mod start;
mod turn;
mod unmount;
mod view;

use clap::{ArgMatches, CommandFactory, Parser};
use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::{Slug, Workspace};

/// Carry a piece of work across sessions and harnesses, in plain files
///
/// A thread has a goal and a brief. A session gives them to a harness and logs the turns; `brief` ends it and writes
/// back what was learned. Where a command takes SESSION, a thread's slug means its one open session.
#[derive(Debug, Parser)]
#[command(after_help = "Examples:
  wb-thread new auth --goal 'Ship the token refresh'
  wb-thread open auth --to claude     # needs the hooks from `wb setup`
  wb-thread brief auth
  wb-thread show auth")]
enum Command {
    New(new::Args),
    List(list::Args),
    Show(show::Args),
    Start(start::Args),
    Open(open::Args),
    Mount(mount::Args),
    Unmount(unmount::Args),
    Context(context::Args),
    Turn(turn::Args),
    Log(log::Args),
    Brief(brief::Args),
    Drop(drop::Args),
    Rebuild(rebuild::Args),
    Hook(hook::Args),
}

pub(crate) fn command() -> clap::Command {
    Command::command()
}

pub(crate) fn run(matches: &ArgMatches, cx: &mut Context) -> Result<Exit> {
    let command = wb_cli::parse(matches)?;
    let workspace = &Workspace::open(&cx.places).seen_from(&cx.dir);
    let outcome = match command {
        Command::New(args) => new::run(args, workspace, cx),
        Command::List(args) => list::run(&args, workspace, cx),
        Command::Show(args) => show::run(&args, workspace, cx),
        Command::Start(args) => start::run(args, workspace, cx),
        Command::Open(args) => open::run(&args, workspace, cx),
        Command::Mount(args) => mount::run(&args, workspace, cx),
        Command::Unmount(args) => unmount::run(&args, workspace, cx),
        Command::Context(args) => context::run(&args, workspace, cx),
        Command::Turn(args) => turn::run(args, workspace, cx),
        Command::Log(args) => log::run(&args, workspace, cx),
        Command::Brief(args) => brief::run(args, workspace, cx),
        Command::Drop(args) => drop::run(&args, workspace, cx),
        Command::Rebuild(_) => rebuild::run(workspace, cx),
        Command::Hook(args) => return hook::run(args, workspace, cx),
    };
    cx.out.flush();
    warn_of_problems(workspace);
    outcome
}

fn warn_of_problems(workspace: &Workspace) {
    workspace.take_problems().iter().for_each(|problem| wb_cli::warn(&problem.message));
}

fn find_threads(workspace: &Workspace, wanted: &[String]) -> Result<Vec<Slug>> {
    wanted.iter().map(|wanted| workspace.find_thread(wanted)).collect()
}
