use wb_cli::markup::FrontMatter;
use wb_core::words::{Fragments, Keywords, Searchable};
use wb_core::{Error, ErrorCode, Partial, Result, Time};

use super::{Library, Recording};
use crate::model::Event;

const SHOWN_LINES: usize = 4;

impl Library<'_> {
    /// The recordings that have every word, in any form, in their History or in raw events that have not expired. Best first,
    /// and all of them if `limit` is 0.
    pub fn search(&self, query: &str, since: Option<Time>, limit: usize) -> Result<Partial<Vec<Recording>>> {
        let keywords = Keywords::parse(query, Fragments::AtStart);
        if keywords.is_empty() {
            return Err(Error::new(ErrorCode::Usage, "the query has no words")
                .with_hint("give a word or two, such as \"export report\""));
        }
        let Partial { value: items, warnings: mut damage } = self.recordings()?;
        let mut hits = Vec::new();
        for recording in items.into_iter().filter(|recording| since.is_none_or(|since| recording.started_at >= since)) {
            let mut details = Vec::new();
            if recording.raw_events && keywords.score(&Searchable::new(&recording.text)).is_none() {
                match self.events(&recording.id) {
                    Ok(events) => {
                        details.extend(events.value.iter().map(detail));
                        damage.extend(events.warnings);
                    }
                    Err(error) => damage.push(error.message),
                }
            }
            hits.extend(hit(recording, &details, &keywords));
        }
        hits.sort_by_key(|hit| std::cmp::Reverse(hit.score));
        hits.truncate(if limit == 0 { usize::MAX } else { limit });
        Ok(Partial { value: hits, warnings: damage })
    }
}

/// An event with all that it saw, which is more than its History says.
fn detail(event: &Event) -> String {
    let effects = event.step.effects.iter().map(|effect| format!("; {effect}"));
    format!("{}{} ({})", event.text, effects.collect::<String>(), event.step.location)
}

fn hit(recording: Recording, details: &[String], keywords: &Keywords) -> Option<Recording> {
    // Our own front matter is bookkeeping; another program's has a description.
    let text = if recording.surface.is_some() { FrontMatter::of(&recording.text).body } else { &recording.text };
    let lines: Vec<_> =
        text.lines().chain(details.iter().map(String::as_str)).map(|line| (line, Searchable::new(line))).collect();
    let title = Searchable::new(&recording.title);
    let score = keywords.total(|keyword| {
        let lines_with_it = lines.iter().filter(|(_, line)| keyword.is_in(line)).take(4).count();
        8 * u64::from(keyword.is_in(&title)) + lines_with_it as u64
    })?;
    let matched = |line: &Searchable| keywords.iter().filter(|keyword| keyword.is_in(line)).count();
    let mut best: Vec<_> = lines
        .iter()
        .filter(|(line, words)| matched(words) > 0 && !line.starts_with("# ") && !line.starts_with("title:"))
        .collect();
    best.sort_by_key(|(_, words)| std::cmp::Reverse(matched(words)));
    let shown: Vec<_> = best.iter().take(SHOWN_LINES).map(|(line, _)| wb_core::text::summary(line, 240)).collect();
    let text = if shown.is_empty() { recording.title.clone() } else { shown.join("\n") };
    Some(Recording { score: Some(score as usize), ..recording.showing(text) })
}
