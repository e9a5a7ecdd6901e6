//! The command line: one file for each subcommand.

mod archive;
mod ask;
mod blame;
mod check;
mod digest;
mod export;
mod filters;
mod index;
mod list;
mod pick;
mod problems;
mod query;
mod resume;
mod search;
mod show;
mod touched;
mod usage;

use clap::{ArgMatches, CommandFactory, Parser};
use wb_cli::{Context, Output, Progress, Tool};
use wb_core::{Exit, Result, Schema};

use crate::{Freshness, History};

pub const TOOL: Tool = Tool { name: "history", command: Command::command, run, schemas, check_settings };

/// Search and read everything that your coding agents ever did
///
/// Reads the transcripts of Claude Code, Codex, Cursor, Copilot, Gemini CLI, OpenCode and a dozen other agents.
/// It needs no set-up, and never changes them.
#[derive(Debug, Parser)]
#[command(after_help = "Examples:
  wb-history ask why did we choose vite
  wb-history search refresh token --here
  wb-history show claude:5b1e --tail 10
  wb-history blame src/auth.rs:40-90
  wb-history check last")]
enum Command {
    Ask(ask::Args),
    Search(search::Args),
    List(list::Args),
    Show(show::Args),
    Digest(digest::Args),
    Pick(pick::Args),
    Resume(resume::Args),
    Blame(blame::Args),
    Check(check::Args),
    Touched(touched::Args),
    Usage(usage::Args),
    Export(export::Args),
    Archive(archive::Args),
    Index(index::Args),
    Problems(problems::Args),
}

fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    match wb_cli::parse(matches)? {
        Command::Ask(args) => ask::run(&args, context),
        Command::Search(args) => search::run(&args, context),
        Command::List(args) => list::run(&args, context),
        Command::Show(args) => show::run(&args, context),
        Command::Digest(args) => digest::run(&args, context),
        Command::Pick(args) => pick::run(&args, context),
        Command::Resume(args) => resume::run(&args, context),
        Command::Blame(args) => blame::run(&args, context),
        Command::Check(args) => check::run(&args, context),
        Command::Touched(args) => touched::run(&args, context),
        Command::Usage(args) => usage::run(&args, context),
        Command::Export(args) => export::run(&args, context),
        Command::Archive(args) => archive::run(&args, context),
        Command::Index(args) => index::run(&args, context),
        Command::Problems(args) => problems::run(&args, context),
    }
}

fn check_settings(config: &wb_store::Config) -> Result<()> {
    wb_harness::transcript::check_settings(config)?;
    crate::Prices::load(config).and(crate::tells_resumed_agent(config)).map(drop)
}

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<crate::archive::Change>(),
        Schema::of::<crate::Blame>(),
        Schema::of::<crate::IndexReport>(),
        Schema::of::<crate::sent_note::SentNote>(),
        Schema::of::<crate::SessionDigest>(),
        Schema::of::<crate::Touch>(),
        Schema::of::<crate::UsageTotal>(),
    ]
}

/// The flag that every reading command has.
#[derive(Clone, Copy, Debug, clap::Args)]
struct Refresh {
    /// Answer from the index as it is, without looking for changes
    #[arg(long)]
    no_refresh: bool,
}

impl From<Refresh> for Freshness {
    fn from(flag: Refresh) -> Self {
        if flag.no_refresh { Self::AsIndexed } else { Self::Current }
    }
}

/// Opens the history, with a progress bar if that takes long, runs `work`, and passes on any warnings.
fn with_history<T>(
    context: &mut Context,
    freshness: impl Into<Freshness>,
    work: impl FnOnce(&mut History<'_>, &mut Output) -> Result<T>,
) -> Result<T> {
    let Context { places, config, dir, out, .. } = context;
    let progress = Progress::new("Indexing");
    let mut history =
        History::open_with_progress(places, config, freshness.into(), &|done, total| progress.set(done, total))?
            .in_dir(dir);
    drop(progress);
    let outcome = work(&mut history, out);
    out.flush();
    history.warnings.iter().for_each(wb_cli::warn);
    outcome
}

/// Ends a list of sessions that is empty. Only a filter can fail to match.
fn no_sessions(out: &mut Output, filter: &crate::Filter) -> Result<Exit> {
    let text = if filter.folders.is_empty() {
        "No sessions."
    } else {
        "No sessions in this project. Those of another clone or machine are under its own folder: see --project."
    };
    nothing(out, text).map(|no| if filter.is_narrowing() { no } else { Exit::Yes })
}

/// Tells people how many sessions `-n` left out.
fn mention_more(out: &mut Output, more: usize) {
    if more > 0 && out.is_text() {
        out.line(wb_cli::Line::new().faint(format!("… and {more} more; -n 0 shows them")));
    }
}

/// Ends a command that found nothing: a clean no, with a word for people.
fn nothing(out: &mut Output, text: &str) -> Result<Exit> {
    if out.is_text() {
        out.line(wb_cli::Line::new().faint(text));
    }
    Ok(Exit::No)
}
