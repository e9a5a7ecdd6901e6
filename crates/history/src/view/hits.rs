//! Search hits on a terminal, grouped by session.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use wb_cli::{Line, Output, Tone};
use wb_core::history::Session;
use wb_core::{Result, SessionId};
use wb_store::Places;

use super::{Headings, age, speaker, speaker_tone, title};
use crate::{Answer, History, Hit};

const SPEAKER_COLUMNS: usize = 14;

/// Like [`emit`], but first says which words were corrected.
pub fn emit_answer(answer: &Answer, history: &mut History<'_>, out: &mut Output) -> Result<()> {
    if !out.is_text() {
        history.warnings.extend(answer.notes());
    } else if !answer.corrections.is_empty() {
        answer.notes().for_each(|note| out.line(Line::new().toned(Tone::Warning, format!("{note}."))));
        out.blank();
    }
    emit(&answer.hits, history, out)?;
    if let Some(best) = answer.hits.first().filter(|_| out.is_text()) {
        super::check::mention(&best.message.session, history, out)?;
    }
    Ok(())
}

/// Prints records, or on a terminal the sessions in the order of their best hits.
pub fn emit(hits: &[Hit], history: &mut History<'_>, out: &mut Output) -> Result<()> {
    if !out.is_text() {
        hits.iter().for_each(|hit| out.record(&hit.message));
        return Ok(());
    }
    let Headings { sessions, short_ids } = Headings::of(history, hits.iter().map(|hit| &hit.message.session))?;
    let width = out.width().min(120);
    let column = hits.iter().map(|hit| wb_cli::width(&speaker(&hit.message))).max().unwrap_or(0).min(SPEAKER_COLUMNS);
    for (index, group) in by_session(hits).into_iter().enumerate() {
        let Some(session) = sessions.get(&group[0].message.session) else { continue };
        if index > 0 {
            out.blank();
        }
        out.line(title(session).emphasised().fit(width));
        let place = place_and_age(session, history.places);
        out.line(Line::new().accent(short_ids.of(&session.id)).faint(format!("  {place}")).fit(width));
        group.into_iter().for_each(|hit| print_hit(hit, column, width, out));
        let is_on_this_machine = session.cwd.as_ref().is_none_or(|cwd| Path::new(cwd).is_dir());
        if let Some(resume) = session.resume.as_ref().filter(|_| is_on_this_machine) {
            out.line(Line::new().faint(format!("  $ {resume}")));
        }
    }
    Ok(())
}

fn by_session(hits: &[Hit]) -> Vec<Vec<&Hit>> {
    let mut groups: Vec<Vec<&Hit>> = Vec::new();
    let mut group_of: HashMap<&SessionId, usize> = HashMap::new();
    for hit in hits {
        let group = *group_of.entry(&hit.message.session).or_insert(groups.len());
        groups.resize_with(group_of.len(), Vec::new);
        groups[group].push(hit);
    }
    groups
}

fn place_and_age(session: &Session, places: &Places) -> String {
    let folder = session.cwd.as_ref().map(|cwd| places.abbreviate(cwd));
    let parts = [folder, session.branch.clone(), Some(age(session.updated_at, wb_store::now()))];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// The speaker in a column of its own, and the excerpt beside it.
fn print_hit(hit: &Hit, column: usize, width: usize, out: &mut Output) {
    let who = Line::new().toned(speaker_tone(&hit.message), speaker(&hit.message)).fit(column);
    let mut label = Some(Line::from(" ".repeat(column + 2 - who.width())).join(who));
    let room = width.saturating_sub(column + 4);
    let missing = missing(hit).into_iter().flat_map(|line| line.wrap(room));
    for line in excerpt(hit).wrap(room).into_iter().chain(missing) {
        out.line(label.take().unwrap_or_else(|| " ".repeat(column + 2).into()).plain("  ").join(line));
    }
}

/// The question's words that a hit lacks.
pub fn missing(hit: &Hit) -> Option<Line> {
    let words = &hit.message.answered.as_ref()?.missing;
    (!words.is_empty()).then(|| Line::new().faint(format!("missing: {}", words.join(", "))))
}

/// A hit's text on one line, with its matches marked.
pub fn excerpt(hit: &Hit) -> Line {
    let (text, ellipsis) = (&hit.message.text, |is_cut| if is_cut { "…" } else { "" });
    let body = if hit.cut.0 { text.trim() } else { super::body(&hit.message).trim() };
    let start = text.trim_end().len() - body.len();
    let marked = marked(text, start..start + body.len(), &hit.highlights, fold_spaces);
    Line::new().faint(ellipsis(hit.cut.0)).join(marked).faint(ellipsis(hit.cut.1))
}

/// A part of a text, with the highlights that fall inside it. `tidy` is applied to each piece.
pub fn marked(text: &str, part: Range<usize>, highlights: &[Range<usize>], tidy: fn(&str) -> String) -> Line {
    let (mut line, mut at) = (Line::new(), part.start);
    for span in highlights.iter().filter(|span| span.start < part.end && span.end > part.start) {
        let (start, end) = (span.start.max(at), span.end.min(part.end));
        line = line.plain(tidy(&text[at..start])).toned(Tone::Match, tidy(&text[start..end]));
        at = end;
    }
    line.plain(tidy(&text[at..part.end]))
}

fn fold_spaces(text: &str) -> String {
    let mut characters: Vec<char> = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    characters.dedup_by(|a, b| *a == ' ' && *b == ' ');
    characters.into_iter().collect()
}
