use std::path::PathBuf;
use std::time::Duration;

use wb_cli::{Context, Line, Output, when};
use wb_core::{Exit, Harness, Result};

use crate::{Agent, Author, Change, Supplied, Workspace};

/// End a session with an episode and a revised brief
///
/// By default the episode is a digest of the session, and the brief only gains a link to it. On any failure the session
/// stays open and no file changes. Each brief that is replaced is kept in the thread's briefs/ folder.
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("files").multiple(true)))]
#[command(after_help = "Examples:
  wb-thread brief auth --dry-run
  wb-thread brief auth --with claude --guidance 'Keep the error limit'
  wb-thread brief auth --episode notes.md --brief new-brief.md")]
pub(super) struct Args {
    /// A session's id, or the slug of a thread with one open session
    session: String,
    /// Have this harness write the texts, in a read-only run
    #[arg(long, value_name = "HARNESS", conflicts_with = "files")]
    with: Option<Harness>,
    /// Tell that harness what matters
    #[arg(long, value_name = "TEXT", requires = "with")]
    guidance: Option<String>,
    /// Its model, by the harness's name for it
    #[arg(long, value_name = "NAME", requires = "with")]
    model: Option<String>,
    /// Stop its run after this long, such as 5m
    #[arg(long, value_name = "DURATION", requires = "with", value_parser = when::duration)]
    timeout: Option<Duration>,
    /// The episode, in Markdown; a first `# ` heading is its title
    #[arg(long, value_name = "FILE", group = "files")]
    episode: Option<PathBuf>,
    /// The whole of the new brief
    #[arg(long, value_name = "FILE", group = "files")]
    brief: Option<PathBuf>,
    /// The thread that the files are for [default: the primary one]
    #[arg(long, value_name = "SLUG", requires = "files")]
    thread: Option<String>,
    /// Say that --brief takes in the edit that a conflict reported, by the fingerprint that it gave
    #[arg(long, value_name = "FINGERPRINT", requires = "brief")]
    base: Option<String>,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let session = workspace.find_session(&args.session)?;
    let author = if let Some(harness) = args.with {
        Author::Model { agent: Agent { harness, model: args.model, timeout: args.timeout }, guidance: args.guidance }
    } else if args.episode.is_some() || args.brief.is_some() {
        Author::Files(Supplied {
            thread: args.thread.map(|wanted| workspace.find_thread(&wanted)).transpose()?,
            episode: args.episode.map(|file| cx.path(file)),
            brief: args.brief.map(|file| cx.path(file)),
            base: args.base,
        })
    } else {
        Author::Digest
    };
    let briefed = workspace.brief(&cx.config, &session, &author, args.dry_run)?;
    for change in &briefed.changes {
        cx.out.emit(change, |out| match args.dry_run {
            true => diff(out, change),
            false => out.line(Line::new().faint("wrote ").plain(cx.places.abbreviate(&change.path))),
        });
    }
    let unchanged = if briefed.changes.is_empty() { " No thread changed." } else { "" };
    cx.out.emit(&briefed.session, |out| match args.dry_run {
        true => out.line(Line::new().faint(format!("Nothing was written, and {session} is still open.{unchanged}"))),
        false => out.line(Line::from("Ended ").accent(&session).plain(".").plain(unchanged)),
    });
    Ok(Exit::Yes)
}

fn diff(out: &mut Output, change: &Change) {
    out.diff(&change.text);
    out.blank();
}
