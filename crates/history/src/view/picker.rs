//! Search as you type: a query, a list of hits and a preview.

use std::collections::HashMap;
use std::time::Duration;

use wb_cli::screen::{Canvas, Input, Screen, TextField};
use wb_cli::{Line, Tone};
use wb_core::history::Session;
use wb_core::{Result, SessionId, Time};

use super::{age, hits, speaker, speaker_tone, title};
use crate::{Filter, History, Hit, Search, excerpt};

const HIT_LIMIT: usize = 60;

/// How long to wait for a key that is already on its way, and how often to look for a signal after that.
const TYPING: Duration = Duration::from_millis(2);
const IDLE: Duration = Duration::from_millis(250);

/// The messages that the user chose, whole. None if they gave up.
pub fn pick(history: &mut History<'_>, query: String, filter: Filter) -> Result<Vec<Hit>> {
    let mut screen = Screen::open("wb-history search")?;
    let mut picker = Picker { query: TextField { text: query }, filter, ..Picker::default() };
    let mut is_drawn = false;
    loop {
        // Keys that are already waiting come first, so that fast typing costs one search.
        let Some(input) = screen.input(if is_drawn { IDLE } else { TYPING })? else {
            if !is_drawn {
                picker.search(history)?;
                screen.draw(|canvas| picker.paint(canvas))?;
                is_drawn = true;
            }
            continue;
        };
        is_drawn = false;
        if matches!(input, Input::Quit | Input::Escape | Input::Control('d')) {
            return Ok(Vec::new());
        }
        if picker.query.edit(&input) {
            continue;
        }
        picker.search(history)?;
        match input {
            Input::Enter if !picker.marked.is_empty() => return Ok(picker.marked),
            Input::Enter if picker.cursor < picker.hits.len() => {
                return Ok(vec![picker.hits.swap_remove(picker.cursor)]);
            }
            Input::Tab => picker.toggle(),
            Input::Down => picker.move_to(picker.cursor + 1),
            Input::Up => picker.move_to(picker.cursor.saturating_sub(1)),
            Input::PageDown => picker.scroll += 10,
            Input::PageUp => picker.scroll -= 10,
            _ => {}
        }
    }
}

#[derive(Default)]
struct Picker {
    query: TextField,
    filter: Filter,
    /// The query that `hits` answer.
    answered: Option<String>,
    hits: Vec<Hit>,
    /// What no message matches, if the hits are only the closest.
    failure: Option<String>,
    sessions: HashMap<SessionId, Session>,
    cursor: usize,
    /// How far the preview was moved from the first match, in lines.
    scroll: isize,
    /// These outlive a change of query.
    marked: Vec<Hit>,
}

impl Picker {
    fn search(&mut self, history: &mut History<'_>) -> Result<()> {
        if self.answered.as_ref() == Some(&self.query.text) {
            return Ok(());
        }
        // The word being typed is likely unfinished.
        let is_open = self.query.text.ends_with(|c: char| c.is_alphanumeric());
        let query = if is_open { format!("{}*", self.query.text) } else { self.query.text.clone() };
        let search = Search { filter: self.filter.clone(), limit: Some(HIT_LIMIT), whole: true, ..Search::new(query) };
        self.hits = history.search(&search)?;
        self.failure = None;
        if self.hits.is_empty() && !self.query.text.trim().is_empty() {
            let unmatched = history.unmatched_words(&search)?.join(", ").replace('*', "");
            self.failure = Some(if unmatched.is_empty() { "all the words".to_owned() } else { unmatched });
            self.hits = history.ask(&Search { query: self.query.text.clone(), ..search })?.hits;
        }
        self.sessions = history.sessions_by_id(self.hits.iter().map(|hit| &hit.message.session))?;
        self.answered = Some(self.query.text.clone());
        self.move_to(0);
        Ok(())
    }

    fn move_to(&mut self, row: usize) {
        (self.cursor, self.scroll) = (row.min(self.hits.len().saturating_sub(1)), 0);
    }

    fn mark_of(&self, hit: &Hit) -> Option<usize> {
        self.marked.iter().position(|marked| marked.message.id == hit.message.id)
    }

    fn toggle(&mut self) {
        let Some(hit) = self.hits.get(self.cursor) else { return };
        match self.mark_of(hit) {
            Some(index) => drop(self.marked.remove(index)),
            None => self.marked.push(hit.clone()),
        }
        self.move_to(self.cursor + 1);
    }

    fn summary(&self) -> Line {
        let count = match (self.hits.len(), &self.failure) {
            (0, _) if self.query.text.is_empty() => "type to search".to_owned(),
            (count @ 1.., Some(failure)) => format!("no match for {failure}; the {count} closest"),
            (HIT_LIMIT, None) => format!("best {HIT_LIMIT} hits"),
            (count, _) => wb_cli::table::count(count, "hit"),
        };
        let marks =
            if self.marked.is_empty() { "Tab marks".to_owned() } else { format!("{} marked", self.marked.len()) };
        Line::new().faint(format!("  {count} · {marks} · Enter chooses · Esc quits"))
    }

    fn row(&self, hit: &Hit, now: Time) -> Line {
        let mark = if self.mark_of(hit).is_some() { "●" } else { " " };
        let who = Line::new().toned(speaker_tone(&hit.message), speaker(&hit.message)).fit(10);
        let lead = Line::new().toned(Tone::Good, mark).faint(format!("{:>11} ", age(hit.message.time, now)));
        lead.plain(" ".repeat(10 - who.width())).join(who).plain("  ").join(gist(hit))
    }

    fn paint(&mut self, canvas: &mut Canvas<'_, '_>) {
        let panes = canvas.panes(2, 0);
        canvas.lines(panes.header, [Line::new(), self.summary()]);
        canvas.field(panes.header, Line::new().accent("> "), &self.query);
        let now = wb_store::now();
        canvas.list(&panes, self.hits.iter().map(|hit| self.row(hit, now)), Some(self.cursor));
        if let Some(hit) = self.hits.get(self.cursor) {
            let heading = self.sessions.get(&hit.message.session).map(title).unwrap_or_default();
            let text = preview(hit, &mut self.scroll, panes.preview.width.into(), panes.preview.height.into());
            canvas.preview(&panes, heading, hits::missing(hit).into_iter().chain(text));
        }
    }
}

/// The text from just before the first match, on one line.
fn gist(hit: &Hit) -> Line {
    let text = &hit.message.text;
    let matches: Vec<_> = hit.highlights.iter().map(|span| (0, span.clone())).collect();
    let start = text.floor_char_boundary(matches.first().map_or(0, |(_, span)| span.start.saturating_sub(24)));
    let passage = start..text.floor_char_boundary(start + 400);
    let message = wb_core::history::Message { text: text[passage.clone()].to_owned(), ..hit.message.clone() };
    let highlights = excerpt::highlights(&passage, &matches);
    hits::excerpt(&Hit { message, highlights, passage: 0..passage.len(), cut: (start > 0, false) })
}

/// The message from two lines before its first match, moved by `scroll`, which is kept within the text.
fn preview(hit: &Hit, scroll: &mut isize, columns: usize, rows: usize) -> Vec<Line> {
    let text = &hit.message.text;
    let starts: Vec<usize> = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
    let anchor =
        starts.partition_point(|start| *start <= hit.highlights.first().map_or(0, |span| span.start)).saturating_sub(3);
    let first = anchor.saturating_add_signed(*scroll).min(starts.len() - 1);
    *scroll = first.cast_signed() - anchor.cast_signed();
    let line = |start: &usize| {
        let length = text[*start..].find('\n').unwrap_or(text.len() - start).min(columns * rows * 2);
        hits::marked(text, *start..text.floor_char_boundary(start + length), &hit.highlights, str::to_owned)
            .wrap(columns)
    };
    starts[first..].iter().flat_map(line).take(rows).collect()
}
