use wb_cli::table::{bytes, count};
use wb_cli::{Context, Line, Tone};
use wb_core::{Error, ErrorCode, Exit, Harness, Result, SessionId};

use super::filters::harness_parser;
use super::with_history;
use crate::archive::{self, Action};
use crate::{Freshness, History};

/// Keep compressed copies of transcripts, which harnesses delete
///
/// Claude Code and Gemini CLI delete transcripts after 30 days. A session whose original is gone stays searchable, and
/// packets that cite it stay current. Run it from cron: it copies only what is new.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history archive
  wb-history archive --harness claude
  wb-history archive --forget claude:5b1e")]
pub struct Args {
    /// Only these harnesses
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = harness_parser())]
    harness: Vec<Harness>,

    /// Remove the copies of this session and its subagents instead
    #[arg(long, value_name = "SESSION", conflicts_with = "harness")]
    forget: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    if let Some(session) = &args.forget {
        return forget(session, context);
    }
    let Context { places, config, out, .. } = context;
    let (mut copied, mut size, mut failed) = (0, 0, 0);
    let unchanged = archive::update(places, config, &args.harness, |outcome| match outcome {
        Ok(change) => {
            (copied, size) = (copied + 1, size + change.bytes);
            out.emit(&change, |out| {
                if let (Action::KeptBoth, Some(original)) = (change.action, &change.original) {
                    out.line(
                        Line::new()
                            .toned(Tone::Warning, "rewritten, so both copies stay: ")
                            .plain(places.abbreviate(original)),
                    );
                }
            });
        }
        Err(error) => {
            failed += 1;
            wb_cli::warn(error);
        }
    })?;
    if out.is_text() {
        let copies = format!("Copied {} into {}", count(copied, "file"), bytes(size));
        out.line(
            Line::from(if copied > 0 { &copies } else { "Nothing new" }).faint(format!("  {unchanged} unchanged")),
        );
    }
    if failed > 0 {
        return Err(Error::new(ErrorCode::ArchiveIncomplete, format!("{} could not be copied", count(failed, "file")))
            .with_hint("see the warnings above; all the others were copied"));
    }
    Ok(Exit::Yes)
}

/// The session, then its subagents and theirs.
fn with_subagents(session: &SessionId, history: &mut History<'_>) -> Result<Vec<SessionId>> {
    let files = history.with_repair(|history| history.catalogue.files())?;
    let mut family = vec![session.clone()];
    let mut visited = 0;
    while let Some(parent) = family.get(visited).cloned() {
        let children =
            files.iter().filter(|it| it.harness == parent.harness && it.facts.parent.as_ref() == Some(&parent.native));
        for child in children.filter_map(|file| file.session()) {
            if !family.contains(&child) {
                family.push(child);
            }
        }
        visited += 1;
    }
    Ok(family)
}

fn forget(wanted: &str, context: &mut Context) -> Result<Exit> {
    with_history(context, Freshness::Waited, |history, out| {
        let session = history.find_session(wanted)?;
        let mut changes = Vec::new();
        // The session itself goes last, so that a run that was cut short can be repeated.
        for member in with_subagents(&session, history)?.iter().rev() {
            changes.extend(archive::forget(history.places, history.config, member)?);
        }
        if changes.is_empty() {
            return Err(Error::refused(ErrorCode::NotArchived, format!("the archive holds no copy of {session}")));
        }
        for change in &changes {
            out.emit(change, |out| out.line(format!("Removed {}", history.places.abbreviate(&change.path))));
        }
        if history.sessions_by_id([&session])?.values().any(|session| !session.archived) {
            history
                .warnings
                .push("the harness still has this session, so the next `archive` copies it again".to_owned());
        }
        Ok(Exit::Yes)
    })
}
