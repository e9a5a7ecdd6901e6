//! Search as you type: a query, a list of hits and a preview.

use std::collections::HashMap;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use wb_cli::{Line, Tone};
use wb_core::history::Session;
use wb_core::{Result, SessionId};

use super::screen::Screen;
use super::{age, hits, speaker, speaker_tone, title};
use crate::{Filter, History, Hit, Search, excerpt};

const HIT_LIMIT: usize = 60;

/// The messages that the user chose, whole. None if they gave up.
pub fn pick(history: &mut History<'_>, query: String, filter: Filter) -> Result<Vec<Hit>> {
    let mut screen = Screen::open()?;
    let mut picker = Picker { query, filter, ..Picker::default() };
    loop {
        // Keys that are already waiting come first, so that fast typing costs one search.
        if !event::poll(Duration::ZERO)? {
            picker.search(history)?;
            screen.draw(picker.lines(screen.size()), 2 + wb_cli::width(&picker.query))?;
        }
        let Event::Key(KeyEvent { code, modifiers, .. }) = event::read()? else { continue };
        let control = modifiers.contains(KeyModifiers::CONTROL);
        if !matches!(code, KeyCode::Char(_) | KeyCode::Backspace) {
            picker.search(history)?;
        }
        match (code, control) {
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return Ok(Vec::new()),
            (KeyCode::Enter, _) if !picker.marked.is_empty() => return Ok(picker.marked),
            (KeyCode::Enter, _) if picker.cursor < picker.hits.len() => {
                return Ok(vec![picker.hits.swap_remove(picker.cursor)]);
            }
            (KeyCode::Tab, _) => picker.toggle(),
            (KeyCode::Down, _) | (KeyCode::Char('n'), true) => picker.move_to(picker.cursor + 1),
            (KeyCode::Up, _) | (KeyCode::Char('p'), true) => picker.move_to(picker.cursor.saturating_sub(1)),
            (KeyCode::PageDown, _) => picker.scroll += 10,
            (KeyCode::PageUp, _) => picker.scroll -= 10,
            (KeyCode::Backspace, _) => drop(picker.query.pop()),
            (KeyCode::Char('u'), true) => picker.query.clear(),
            (KeyCode::Char('w'), true) => {
                picker.query.truncate(picker.query.trim_end().rfind(' ').map_or(0, |space| space + 1))
            }
            (KeyCode::Char(character), false) => picker.query.push(character),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Picker {
    query: String,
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
        if self.answered.as_ref() == Some(&self.query) {
            return Ok(());
        }
        // The word being typed is likely unfinished.
        let is_open = self.query.ends_with(|c: char| c.is_alphanumeric());
        let query = if is_open { format!("{}*", self.query) } else { self.query.clone() };
        let search = Search { filter: self.filter.clone(), limit: Some(HIT_LIMIT), whole: true, ..Search::new(query) };
        self.hits = history.search(&search)?;
        self.failure = None;
        if self.hits.is_empty() && !self.query.trim().is_empty() {
            let unmatched = history.unmatched_words(&search)?.join(", ").replace('*', "");
            self.failure = Some(if unmatched.is_empty() { "all the words".to_owned() } else { unmatched });
            self.hits = history.ask(&Search { query: self.query.clone(), ..search })?.hits;
        }
        self.sessions = history.sessions_by_id(self.hits.iter().map(|hit| &hit.message.session))?;
        self.answered = Some(self.query.clone());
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

    fn lines(&mut self, (columns, rows): (usize, usize)) -> Vec<Line> {
        let count = match (self.hits.len(), &self.failure) {
            (0, _) if self.query.is_empty() => "type to search".to_owned(),
            (count @ 1.., Some(failure)) => format!("no match for {failure}; the {count} closest"),
            (HIT_LIMIT, None) => format!("best {HIT_LIMIT} hits"),
            (count, _) => wb_cli::table::count(count, "hit"),
        };
        let marks =
            if self.marked.is_empty() { "Tab marks".to_owned() } else { format!("{} marked", self.marked.len()) };
        let mut lines = vec![
            Line::new().accent("> ").plain(&self.query),
            Line::new().faint(format!("  {count} · {marks} · Enter chooses · Esc quits")),
        ];

        let (listed, now) = ((rows - 3) * 2 / 5, wb_store::now());
        for (row, hit) in self.hits.iter().enumerate().skip((self.cursor + 1).saturating_sub(listed)).take(listed) {
            let (pointer, mark) =
                (if row == self.cursor { "▌" } else { " " }, if self.mark_of(hit).is_some() { "●" } else { " " });
            let who = Line::new().toned(speaker_tone(&hit.message), speaker(&hit.message)).fit(10);
            let lead = Line::new()
                .accent(pointer)
                .toned(Tone::Good, mark)
                .faint(format!("{:>11} ", age(hit.message.time, now)));
            lines.push(lead.plain(" ".repeat(10 - who.width())).join(who).plain("  ").join(gist(hit)));
        }
        lines.resize(2 + listed, Line::new());
        if let Some(hit) = self.hits.get(self.cursor) {
            let heading =
                self.sessions.get(&hit.message.session).map(title).unwrap_or_default().emphasised().fit(columns - 6);
            lines.push(
                Line::new()
                    .faint("── ")
                    .join(heading.clone())
                    .faint(format!(" {}", "─".repeat(columns - 4 - heading.width()))),
            );
            lines.extend(hits::missing(hit).map(|line| line.fit(columns)));
            lines.extend(preview(hit, &mut self.scroll, columns, rows.saturating_sub(lines.len())));
        }
        lines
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
