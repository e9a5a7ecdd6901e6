use wb_cli::{Context, Line, Output, Tone};
use wb_core::{Exit, Result};
use wb_source::secrets::purged;

use super::query::{self, QueryFlags};
use crate::query::Query;
use crate::{History, Search, view};

/// How many of `ask`'s hits are shown in place of none.
const CLOSEST: usize = 5;

/// Find messages by their words
///
/// All words must match, in any order and any case. "Quotes" make a phrase, and word* is a prefix. Parts of names and
/// paths count as words, and so does each Chinese, Japanese or Korean character. What people and the model said ranks
/// above tool output. Exits 1 if nothing matches. For a question, or words that you are unsure of, use `ask`.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb-history search refresh token
  wb-history search '"connection reset"' --here --since 2w
  wb-history search migrat* --role user --not draft
  wb-history search --regex 'E0[0-9]{3}' --tool Bash
  wb-history search "refresh token" -n 3 | wb-packet freeze auth - --task "Fix the race""#)]
pub struct Args {
    /// What to look for; read from stdin if it is - or missing
    #[arg(value_name = "WORD")]
    query: Vec<String>,

    #[command(flatten)]
    flags: QueryFlags,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let text = query::text_of(&args.query, "wb-history search refresh token")?;
    args.flags.run(text, context, |search, history, out| {
        let hits = history.search(search)?;
        if !hits.is_empty() {
            view::hits::emit(&hits, history, out)?;
            return Ok(Exit::Yes);
        }
        if out.is_text() {
            history.warn_of_damage(&search.filter);
        }
        let has_words = !search.regex && !Query::parse(&search.query).is_empty();
        if !search.regex && !has_words {
            query::warn_of_no_words();
        }
        if has_words && out.is_text() && history.catalogue.slots().len() > 0 {
            return explain_no_match(search, history, out).map(|()| Exit::No);
        }
        query::no_hits(history, out, "No match.")
    })
}

/// Names the words that failed, and shows what comes closest.
fn explain_no_match(search: &Search, history: &mut History<'_>, out: &mut Output) -> Result<()> {
    if purged::last_known().masked(&search.query) != search.query {
        let text = "That was purged, so no search finds it. `wb purge` lists the transcripts that still have it.";
        out.line(Line::new().toned(Tone::Warning, text));
        return Ok(());
    }
    let unmatched: Vec<_> = history.unmatched_words(search)?.iter().map(|word| format!("`{word}`")).collect();
    let subject = if search.filter.is_narrowing() { "no message that the filters leave" } else { "no message" };
    let lack = if unmatched.is_empty() { "all of these words together".to_owned() } else { unmatched.join(" or ") };
    out.line(Line::new().toned(Tone::Warning, format!("No match: {subject} has {lack}.")));

    let limit = Some(search.limit.unwrap_or(CLOSEST).min(CLOSEST));
    let closest = history.ask(&Search { limit, ..search.clone() })?;
    if !closest.hits.is_empty() {
        out.line(Line::new().faint("The closest hits, from `wb-history ask`:"));
        out.blank();
        view::hits::emit_answer(&closest, history, out)?;
    }
    Ok(())
}
