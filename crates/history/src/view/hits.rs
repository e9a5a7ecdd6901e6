//! Search hits on a terminal, grouped by session.

use std::collections::HashMap;
use std::ops::Range;

use wb_cli::{Line, Output, Tone};
use wb_core::{Result, SessionId};

use super::{age, speaker, speaker_tone, title};
use crate::sessions::Headings;
use crate::{History, Hit};

const SPEAKER_COLUMNS: usize = 14;

/// Prints records, or on a terminal the sessions in the order of their best hits.
pub fn emit(hits: &[Hit], history: &mut History<'_>, out: &mut Output) -> Result<()> {
    if !out.is_text() {
        hits.iter().for_each(|hit| out.record(&hit.message));
        return Ok(());
    }
    let Headings { sessions, short_ids } = history.headings(hits.iter().map(|hit| &hit.message.session))?;
    let mut order: HashMap<&SessionId, usize> = HashMap::new();
    let mut grouped: Vec<_> =
        hits.iter().enumerate().map(|(rank, hit)| (*order.entry(&hit.message.session).or_insert(rank), hit)).collect();
    grouped.sort_by_key(|(group, _)| *group);

    let (places, width, now) = (history.places, out.width().min(120), wb_store::now());
    let column = hits.iter().map(|hit| wb_cli::width(&speaker(&hit.message))).max().unwrap_or(0).min(SPEAKER_COLUMNS);
    for group in grouped.chunk_by(|a, b| a.0 == b.0) {
        let Some(session) = sessions.get(&group[0].1.message.session) else { continue };
        if group[0].0 > 0 {
            out.blank();
        }
        let place = [
            session.cwd.as_ref().map(|cwd| places.abbreviate(cwd)),
            session.branch.clone(),
            Some(age(session.updated_at, now)),
        ];
        let place = place.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
        out.line(title(session).emphasised().fit(width));
        out.line(Line::new().accent(short_ids.of(&session.id)).faint(format!("  {place}")).fit(width));
        for (_, hit) in group {
            let who = Line::new().toned(speaker_tone(&hit.message), speaker(&hit.message)).fit(column);
            let mut label = Some(Line::from(" ".repeat(column + 2 - who.width())).join(who));
            for line in excerpt(hit).wrap(width.saturating_sub(column + 4)) {
                out.line(label.take().unwrap_or_else(|| " ".repeat(column + 2).into()).plain("  ").join(line));
            }
        }
        if let Some(resume) = &session.resume {
            out.line(Line::new().faint(format!("  $ {resume}")));
        }
    }
    Ok(())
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
