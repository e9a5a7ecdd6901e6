use std::path::PathBuf;

use wb_cli::{Context, one_of};
use wb_core::{Exit, Result};

use super::{Refresh, with_history};
use crate::provenance::agent_trace;
use crate::{Blamed, FileLines, view};

wb_core::string_enum! {
    enum Format {
        Jsonl = "jsonl",
        Text = "text",
        AgentTrace = "agent-trace",
    }
}

/// Show which session wrote each line of a file, at whose prompt, and why
///
/// It goes by the text that a session added, the file and the time, so it needs no hook and covers uncommitted lines.
/// It is graded INFERRED, and gives no session rather than a doubtful one.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb-history blame src/parse.rs:393
  wb-history blame --commit HEAD
  wb-history blame src/parse.rs:380-400 | wb-packet freeze why - --task "Is this still needed?""#)]
pub struct Args {
    /// The file, or lines of it such as src/parse.rs:40-90
    #[arg(value_name = "PATH[:LINES]", required_unless_present = "commit", value_hint = clap::ValueHint::FilePath)]
    path: Option<PathBuf>,

    /// Name the sessions that wrote what this commit added; exits 1 if none is known
    #[arg(long, value_name = "REV")]
    commit: Option<String>,

    /// How to print it; agent-trace is one record of that open format [default: text on a terminal, else jsonl]
    #[arg(long, value_parser = one_of(Format::ALL))]
    format: Option<Format>,

    #[command(flatten)]
    refresh: Refresh,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let subject = args.path.as_ref().map(|path| FileLines::parse(context.path(path))).transpose()?;
    with_history(context, args.refresh, |history, out| {
        let blamed = match (&args.commit, &subject) {
            (Some(commit), only) => history.blame_commit(commit, only.as_ref())?,
            (None, Some(subject)) => history.blame(subject)?,
            (None, None) => Blamed::default(),
        };
        if args.format == Some(Format::AgentTrace) {
            out.json(&agent_trace(&blamed.runs, blamed.revision.as_deref()));
        } else if out.is_text() {
            let headings = view::Headings::of(history, blamed.runs.iter().filter_map(|run| run.session.as_ref()))?;
            out.page();
            let print = if args.commit.is_some() { view::blame::print_sessions } else { view::blame::print_lines };
            print(&blamed, &headings, out);
        } else {
            blamed.runs.iter().for_each(|run| out.record(run));
        }
        Ok(Exit::yes_if(!blamed.runs.is_empty()))
    })
}
