use wb_cli::markup::FrontMatter;
use wb_core::{Error, ErrorCode, Partial, Result, Time};

use super::{Library, Recording};
use crate::model::Event;
use crate::rules::terms::{self, Term};

const SHOWN_LINES: usize = 4;

impl Library<'_> {
    /// The recordings that have every term, in their History or in raw events that have not expired. Best first,
    /// and all of them if `limit` is 0.
    pub fn search(&self, query: &str, since: Option<Time>, limit: usize) -> Result<Partial<Vec<Recording>>> {
        let terms = terms::of_query(query);
        if terms.is_empty() {
            return Err(Error::new(ErrorCode::Usage, "the query has no words")
                .with_hint("give a word or two, such as \"export report\""));
        }
        let Partial { value: items, warnings: mut damage } = self.recordings()?;
        let mut hits = Vec::new();
        for recording in items.into_iter().filter(|recording| since.is_none_or(|since| recording.started_at >= since)) {
            let mut details = Vec::new();
            let history = terms::fold(&recording.text);
            if recording.raw_events && !terms.iter().all(|term| term.is_in(&history)) {
                match self.events(&recording.id) {
                    Ok(events) => {
                        details.extend(events.value.iter().map(detail));
                        damage.extend(events.warnings);
                    }
                    Err(error) => damage.push(error.message),
                }
            }
            hits.extend(hit(recording, &details, &terms));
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

fn hit(recording: Recording, details: &[String], terms: &[Term]) -> Option<Recording> {
    // Our own front matter is bookkeeping; another program's has a description.
    let text = if recording.surface.is_some() { FrontMatter::of(&recording.text).body } else { &recording.text };
    let lines: Vec<_> =
        text.lines().chain(details.iter().map(String::as_str)).map(|line| (line, terms::fold(line))).collect();
    let title = terms::fold(&recording.title);
    let mut score = 0;
    for term in terms {
        let points =
            8 * usize::from(term.is_in(&title)) + lines.iter().filter(|(_, line)| term.is_in(line)).take(4).count();
        score += (points > 0).then_some(points)?;
    }
    let matched = |line: &str| terms.iter().filter(|term| term.is_in(line)).count();
    let mut best: Vec<_> = lines
        .iter()
        .filter(|(line, folded)| matched(folded) > 0 && !line.starts_with("# ") && !line.starts_with("title:"))
        .collect();
    best.sort_by_key(|(_, folded)| std::cmp::Reverse(matched(folded)));
    let shown: Vec<_> = best.iter().take(SHOWN_LINES).map(|(line, _)| wb_core::text::summary(line, 240)).collect();
    let text = if shown.is_empty() { recording.title.clone() } else { shown.join("\n") };
    Some(Recording { score: Some(score), ..recording.showing(text) })
}
