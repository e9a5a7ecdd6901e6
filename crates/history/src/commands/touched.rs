use std::path::PathBuf;

use wb_cli::{Context, Line, Output, Tone, value, when};
use wb_core::{Exit, Grade, Result, text};

use super::filters::SessionFilters;
use super::{Refresh, nothing, with_history};
use crate::{Access, Touch, view};

const FOLDED_LINES: usize = 8;

/// Show which sessions edited a file: when, how, and at whose prompt
///
/// It looks in every worktree of the file's project, and leaves out edits that failed or were denied. A shell command
/// that names the path is shown too, graded INFERRED.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history touched src/auth.rs
  wb-history touched Cargo.toml --reads --since 1w
  wb-history touched src/auth.rs -n 2 | wb-packet freeze why - --task \"Explain these edits\"")]
pub struct Args {
    /// The file, which need not exist any more
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// Reads too
    #[arg(long)]
    reads: bool,

    /// How many to show, newest first; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 0)]
    limit: usize,

    /// Don't fold long patches
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let (filter, path) = (args.sessions.read(context), context.path(&args.path));
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let mut touches = history.touched(&path, args.reads, &filter)?;
        touches.truncate(value::most(args.limit));
        if touches.is_empty() {
            return nothing(out, "No session touched it.");
        }
        if !out.is_text() {
            touches.iter().for_each(|touch| out.record(touch));
            return Ok(Exit::Yes);
        }
        out.page();
        let short_ids = view::ShortIds::of_all(history)?;
        for (index, turn) in
            touches.chunk_by(|a, b| (&a.session, &a.prompt_id) == (&b.session, &b.prompt_id)).enumerate()
        {
            if index > 0 {
                out.blank();
            }
            let prompt = text::summary(turn[0].prompt.as_deref().unwrap_or("(no prompt)"), 300);
            out.line(Line::new().accent(short_ids.of(&turn[0].session)).plain("  ").strong(prompt).fit(out.width()));
            turn.iter().for_each(|touch| print(touch, args.full, out));
        }
        Ok(Exit::Yes)
    })
}

fn print(touch: &Touch, full: bool, out: &mut Output) {
    let heading =
        Line::new().faint(format!("  {}  ", touch.time.map(when::minute).unwrap_or_default())).plain(&touch.tool);
    let input = touch.text.split_once('\n').map_or("", |(_, input)| input);
    match touch.access {
        Access::Read => out.line(heading),
        Access::Command => {
            out.line(heading.toned(Tone::Warning, " (inferred)  ").faint(text::summary(input, 300)).fit(out.width()))
        }
        Access::Edit => {
            let is_unconfirmed = touch.observed.grade() == Grade::Inferred;
            out.line(if is_unconfirmed { heading.toned(Tone::Warning, " (no result recorded)") } else { heading });
            let (shown, hidden) = view::fold(touch.text.trim_start_matches("@@\n"), (!full).then_some(FOLDED_LINES));
            for line in shown.lines() {
                let tone = match line.chars().next() {
                    Some('+') => Tone::Good,
                    Some('-') => Tone::Bad,
                    _ => Tone::Faint,
                };
                out.line(Line::from("    ").toned(tone, line));
            }
            hidden.into_iter().for_each(|note| out.line(Line::from("    ").faint(note)));
        }
    }
}
