//! What a session takes a file to hold: what it read, with its own later edits applied.

use std::rc::Rc;

use wb_core::text;
use wb_harness::tool::{Replacement, ShownLines};

use super::events::Step;

/// A stretch of a file that the session knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The number of its first line. `None` for what an edit put in, which may also start and end in mid-line.
    pub first: Option<usize>,
    pub text: String,
    pub reaches_end: bool,
}

impl Passage {
    pub fn is_whole(&self) -> bool {
        self.first == Some(1) && self.reaches_end
    }

    /// Itself, with newer lines in the place of its own. `None` if the two neither overlap nor touch.
    fn overlaid_with(&self, newer: &Self) -> Option<Self> {
        let (first, new_first) = self.first.zip(newer.first)?;
        let lines: Vec<&str> = self.text.split_inclusive('\n').collect();
        let end = first + lines.len();
        let new_end = new_first + newer.text.lines().count();
        if new_first > end || first > new_end {
            return None;
        }
        let before = lines[..new_first.saturating_sub(first)].concat();
        let after = if newer.reaches_end { &[] } else { lines.get(new_end - first..).unwrap_or_default() };
        Some(Self {
            first: Some(first.min(new_first)),
            text: [before.as_str(), &newer.text, &after.concat()].concat(),
            reaches_end: newer.reaches_end || (self.reaches_end && new_end <= end),
        })
    }

    /// Whether the lines that both claim to know differ.
    fn contradicts(&self, newer: &Self) -> bool {
        let Some((first, new_first)) = self.first.zip(newer.first) else { return false };
        let old = self.text.lines().skip(new_first.saturating_sub(first));
        let new = newer.text.lines().skip(first.saturating_sub(new_first));
        old.zip(new).any(|(old, new)| old != new)
    }

    /// Gives up whatever an edit took out, where that runs over one of the passage's ends.
    fn trim_overlap(&mut self, old: &str) {
        let line_starts = |text: &str| text.match_indices('\n').map(|(at, _)| at + 1).collect::<Vec<_>>();
        let is_start_of = |whole: &str, part: &str| !part.trim().is_empty() && whole.starts_with(part);
        let opening = old.split_inclusive('\n').next().unwrap_or_default();
        if old.contains(&self.text) {
            self.text.clear();
        } else if let Some((at, _)) =
            self.text.match_indices(opening).find(|(at, _)| is_start_of(old, &self.text[*at..]))
        {
            self.text.truncate(self.text[..at].rfind('\n').map_or(0, |end| end + 1));
            self.reaches_end = false;
        } else if let Some(at) = line_starts(old).into_iter().find(|at| is_start_of(&self.text, &old[*at..])) {
            let lost = old[at..].lines().count();
            self.text = self.text.split_inclusive('\n').skip(lost).collect();
            self.first = self.first.map(|first| first + lost);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Belief {
    pub passages: Vec<Passage>,
    /// Why the session may have seen more of the file than the passages hold.
    pub gap: Option<&'static str>,
    /// The output of commands that printed some of the file since it was last known whole.
    pub shell_outputs: Vec<Rc<str>>,
    /// Its own command lines that may have changed the file since then.
    pub shell_changes: Vec<Rc<str>>,
    /// Some lines were read only as far as [`ShownLines::LINE_WIDTH`].
    pub has_cut_lines: bool,
}

impl Belief {
    pub fn is_whole(&self) -> bool {
        self.passages.iter().any(Passage::is_whole)
    }

    pub fn apply(&mut self, step: &Step) {
        match step {
            Step::Read(Some(shown)) => self.read(shown),
            Step::Read(None) => _ = self.gap.get_or_insert("the transcript does not hold the text that it read"),
            Step::Write(text) => {
                let whole =
                    Passage { first: Some(1), text: with_final_newline(&text::normalise(text)), reaches_end: true };
                *self = Self { passages: vec![whole], ..Self::default() };
            }
            Step::Replace(replacements) => replacements.iter().for_each(|replacement| self.replace(replacement)),
            Step::Forget => *self = Self { gap: Some("a command of its own replaced it"), ..Self::default() },
            Step::MoveTo(_) => {}
            Step::ShellRead(output) => {
                self.gap.get_or_insert("it was read through the shell");
                self.shell_outputs.push(output.clone());
            }
            Step::ShellChange(command) => {
                self.gap.get_or_insert("a command of its own may have changed it");
                self.shell_changes.push(command.clone());
            }
        }
    }

    fn read(&mut self, shown: &ShownLines) {
        let mut newest = Passage { first: Some(shown.first), text: shown.text.clone(), reaches_end: shown.reaches_end };
        if newest.is_whole() {
            *self = Self::default();
        }
        self.has_cut_lines |= shown.text.lines().any(|line| line.chars().count() == ShownLines::LINE_WIDTH);
        for older in std::mem::take(&mut self.passages) {
            if older.contradicts(&newest) {
                // The file had changed, and the older lines may have moved, so they can't be joined to these.
                self.gap = Some("it changed while the session ran, which then read only a part of it again");
            } else if let Some(joined) = older.overlaid_with(&newest) {
                newest = joined;
            } else if !newest.text.contains(&older.text) {
                self.passages.push(older);
            }
        }
        self.passages.push(newest);
    }

    fn replace(&mut self, replacement: &Replacement) {
        let old = text::normalise(&replacement.old);
        let new = text::normalise(&replacement.new);
        let places = |passage: &Passage| if old.is_empty() { 0 } else { passage.text.matches(&*old).count() };
        let is_ambiguous = !replacement.everywhere && self.passages.iter().any(|passage| places(passage) > 1);
        let is_known = self.passages.iter().any(|passage| places(passage) > 0);
        if is_ambiguous || (!is_known && self.is_whole()) || (old.is_empty() && !self.passages.is_empty()) {
            self.passages.clear();
            self.gap = Some("one of its edits can't be placed in the text that it had read");
        }

        let growth = new.matches('\n').count().cast_signed() - old.matches('\n').count().cast_signed();
        let edited_line = self.passages.iter().filter(|passage| places(passage) > 0).find_map(|passage| passage.first);
        for passage in &mut self.passages {
            if places(passage) > 0 {
                passage.text = passage.text.replace(&*old, &new);
            } else if !replacement.everywhere {
                passage.trim_overlap(&old);
                if edited_line.is_some() && edited_line < passage.first {
                    passage.first = passage.first.map(|first| first.saturating_add_signed(growth).max(1));
                }
            }
        }
        if !is_known || is_ambiguous {
            self.passages.push(Passage { first: None, text: new.into_owned(), reaches_end: false });
        }
        self.passages.retain(|passage| passage.is_whole() || !passage.text.trim().is_empty());
    }
}

pub fn with_final_newline(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
}
