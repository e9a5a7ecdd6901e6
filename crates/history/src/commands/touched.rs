use std::path::PathBuf;

use wb_cli::{Context, Line, Output, Tone, value, when};
use wb_core::{Exit, Grade, Result, text};

use super::filters::SessionFilters;
use super::{Refresh, nothing, with_history};
use crate::{Access, FileLines, Touch, view};

const FOLDED_LINES: usize = 8;

/// Show which sessions edited a file: when, how, and at whose prompt
///
/// It looks in every worktree of the file's project, and leaves out edits that failed or were denied. A shell command
/// that names the path is shown too, graded INFERRED.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history touched src/auth.rs
  wb-history touched --session last
  wb-history touched Cargo.toml --reads --since 1w
  wb-history touched src/auth.rs -n 2 | wb-packet freeze why - --task \"Explain these edits\"")]
pub struct Args {
    /// The file, which need not exist any more; with :40-90 after it, the edits that wrote those lines. With --session
    /// it may be left out
    #[arg(value_name = "PATH[:LINES]", value_hint = clap::ValueHint::FilePath, required_unless_present = "session")]
    path: Option<PathBuf>,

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
    let filter = args.sessions.read(context);
    let file = args.path.as_ref().map(|path| FileLines::parse(context.path(path))).transpose()?;
    let lines = file.as_ref().filter(|file| file.lines.is_some());
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let mut touches = match lines {
            Some(lines) => history.touched_lines(lines, &filter)?,
            None => history.touches(file.as_ref().map(|file| file.path.as_path()), args.reads, &filter)?,
        };
        touches.truncate(value::most(args.limit));
        if touches.is_empty() {
            let text = match (lines, &file) {
                (Some(_), _) => "No session is known to have written these lines.",
                (None, Some(_)) => "No session is known to have touched it.",
                (None, None) => "It edited no file.",
            };
            return nothing(out, text);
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
            for touch in turn {
                let name = file.is_none().then(|| history.places.abbreviate(&touch.path));
                print(touch, name, lines.is_some(), args.full, out);
            }
        }
        Ok(Exit::Yes)
    })
}

fn print(touch: &Touch, file: Option<String>, is_of_lines: bool, full: bool, out: &mut Output) {
    let heading =
        Line::new().faint(format!("  {}  ", touch.time.map(when::minute).unwrap_or_default())).plain(&touch.tool);
    let heading = file.iter().fold(heading, |heading, file| heading.plain("  ").accent(file));
    let input = touch.text.split_once('\n').map_or("", |(_, input)| input);
    match touch.access {
        Access::Read => out.line(heading),
        Access::Command => {
            out.line(heading.toned(Tone::Warning, " (inferred)  ").faint(text::summary(input, 300)).fit(out.width()))
        }
        Access::Edit => {
            // All edits of lines are inferred, but their text in the file shows that they were made.
            let is_unconfirmed = !is_of_lines && touch.observed.grade() == Grade::Inferred;
            out.line(if is_unconfirmed { heading.toned(Tone::Warning, " (unconfirmed)") } else { heading });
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
