mod capture;
mod edit;
mod export;
mod gc;
mod import;
mod list;
mod operand;
mod print;
mod replay;
mod search;
mod show;
mod start;
mod status;
mod stop;
mod workflow;

use clap::{ArgMatches, CommandFactory, Parser};
use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::Library;

/// Show a task once, keep no secrets, replay it with every step verified.
///
/// It records in its own Chrome or Chromium, or on an X11 desktop. Its macOS desktop back end is type-checked, but has
/// never been run.
#[derive(Parser)]
#[command(after_help = "Examples:
  wb-record start --title 'Export the report' --browser https://app.example.com
  wb-record stop
  wb-record search 'export report' | wb-record workflow - --request 'Export March' | wb-record replay - --var month=March")]
enum Cli {
    Start(start::Args),
    Stop(stop::Args),
    Status(status::Args),
    List(list::Args),
    Show(show::Args),
    Search(search::Args),
    Workflow(workflow::Args),
    Edit(edit::Args),
    Replay(replay::Args),
    Import(import::Args),
    Export(export::Args),
    Gc(gc::Args),
    #[command(hide = true)]
    Capture(capture::Args),
}

pub fn command() -> clap::Command {
    Cli::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    let cli = wb_cli::parse(matches)?;
    if !matches!(cli, Cli::Gc(_) | Cli::Capture(_)) {
        Library::new(&context.places).collect_garbage_quietly();
    }
    match cli {
        Cli::Start(args) => start::run(args, context),
        Cli::Stop(_) => stop::run(context),
        Cli::Status(_) => status::run(context),
        Cli::List(args) => list::run(&args, context),
        Cli::Show(args) => show::run(&args, context),
        Cli::Search(args) => search::run(&args, context),
        Cli::Workflow(args) => workflow::run(&args, context),
        Cli::Edit(args) => edit::run(&args, context),
        Cli::Replay(args) => replay::run(args, context),
        Cli::Import(args) => import::run(&args, context),
        Cli::Export(args) => export::run(&args, context),
        Cli::Gc(args) => gc::run(&args, context),
        Cli::Capture(_) => capture::run(context),
    }
}
