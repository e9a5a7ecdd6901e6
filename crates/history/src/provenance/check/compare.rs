//! Compares what a session believes with a file's present text.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};
use wb_core::{LineRange, text};
use wb_harness::tool::ShownLines;

use super::belief::{Belief, Passage, with_final_newline};

const DIFF_TIMEOUT: Duration = Duration::from_secs(1);
const CONTEXT_LINES: usize = 2;

/// How a file differs from what a session believes.
#[derive(Debug, Default)]
pub struct Difference {
    /// Unified hunks, from what it believes to what is there.
    pub diff: String,
    pub lines: Vec<LineRange>,
    removed: Vec<String>,
    added: Vec<String>,
}

/// `None` if every passage is intact.
pub fn compare(belief: &Belief, present: &str) -> Option<Difference> {
    let present = with_final_newline(present);
    let width = if belief.has_cut_lines { ShownLines::LINE_WIDTH } else { usize::MAX };
    let lines = lines_of(&present, width);
    let mut passages: Vec<&Passage> = belief.passages.iter().collect();
    passages.sort_by_key(|passage| passage.first);

    let mut difference = Difference::default();
    for passage in passages {
        let known = lines_of(&passage.text, width);
        let place = match passage.first {
            _ if passage.is_whole() => 0..lines.len(),
            None if present.contains(&passage.text) => continue,
            Some(first) if is_intact(&known, first - 1, &lines) => continue,
            first => likeliest_place(&known, first.map(|first| first - 1), &lines),
        };
        difference.add(&known, passage.first.unwrap_or(place.start + 1), &lines, place);
    }
    (!difference.diff.is_empty()).then_some(difference)
}

/// Without the empty lines at the end, which harnesses show in different ways.
fn lines_of(text: &str, width: usize) -> Vec<&str> {
    let cut = |line| if str::len(line) > width { text::head(line, width) } else { line };
    text.trim_end_matches('\n').lines().map(cut).collect()
}

/// Lines that have only moved are intact. A copy of them elsewhere does not make up for an edit at their place.
fn is_intact(known: &[&str], start: usize, lines: &[&str]) -> bool {
    let there = lines.get(start..).unwrap_or_default();
    if there.starts_with(known) {
        return true;
    }
    let copies: Vec<usize> = (0..lines.len()).filter(|at| lines[*at..].starts_with(known)).take(2).collect();
    let remains = known.iter().zip(there).filter(|(known, line)| known == line).count();
    matches!(copies[..], [only] if only.abs_diff(start) < known.len() || remains * 2 < known.len())
}

/// Where the lines of a changed passage now lie, going by those of them that occur just once.
fn likeliest_place(known: &[&str], start: Option<usize>, lines: &[&str]) -> Range<usize> {
    let sole_place = |(index, line): (usize, &&str)| {
        let mut places = lines.iter().enumerate().filter(|(_, present)| *present == line).map(|(at, _)| at);
        let place = places.next().filter(|_| places.next().is_none() && line.trim().len() > 3)?;
        Some((index, place))
    };
    let top = known.iter().enumerate().find_map(sole_place);
    let bottom = known.iter().enumerate().rev().find_map(sole_place);
    let place = match (top, bottom, start) {
        (Some((first, from)), Some((last, to)), _) if from <= to => from.saturating_sub(first)..to + known.len() - last,
        (_, _, Some(start)) => start..start + known.len(),
        (_, _, None) => 0..0,
    };
    let within = |place: Range<usize>| place.start.min(lines.len())..place.end.min(lines.len());
    match start {
        // They led to a copy, which was already ruled out.
        Some(start) if lines[within(place.clone())] == *known => within(start..start + known.len()),
        _ => within(place),
    }
}

impl Difference {
    fn add(&mut self, known: &[&str], first_known: usize, lines: &[&str], place: Range<usize>) {
        let there = &lines[place.clone()];
        let deadline = Some(Instant::now() + DIFF_TIMEOUT);
        let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, known, there, deadline);
        for hunk in similar::group_diff_ops(operations, CONTEXT_LINES) {
            let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
            let old = first.old_range().start..last.old_range().end;
            let new = first.new_range().start..last.new_range().end;
            let (old_start, new_start) = (first_known + old.start, place.start + new.start + 1);
            let _ = writeln!(self.diff, "@@ -{old_start},{} +{new_start},{} @@", old.len(), new.len());
            hunk.iter().for_each(|operation| self.add_operation(operation, known, there, place.start));
        }
    }

    fn add_operation(&mut self, operation: &DiffOp, known: &[&str], there: &[&str], offset: usize) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            return self.diff.extend(known[old].iter().flat_map(|line| [" ", line, "\n"]));
        }
        if !there.is_empty() {
            // Deleted lines are known by the line after them, or at the end by the one before.
            let first = new.start.min(there.len() - 1) + 1;
            self.lines.extend(LineRange::new(offset + first, offset + new.end.max(first)));
        }
        self.diff.extend(known[old.clone()].iter().flat_map(|line| ["-", line, "\n"]));
        self.diff.extend(there[new.clone()].iter().flat_map(|line| ["+", line, "\n"]));
        self.removed.extend(known[old].iter().map(ToString::to_string));
        self.added.extend(there[new].iter().map(ToString::to_string));
    }

    /// Why the session may know of this difference after all, or have made it.
    pub fn excuse(&self, belief: &Belief, ran_formatter: bool) -> Option<&'static str> {
        if ran_formatter && without_layout(&self.removed) == without_layout(&self.added) {
            return Some("only its layout differs, and the session ran a formatter");
        }
        let mut known_words = words(self.removed.iter().map(String::as_str));
        known_words.extend(words(belief.shell_changes.iter().map(|command| &**command)));
        let is_spelt_out = |word: &&str| {
            known_words.contains(word) || belief.shell_changes.iter().any(|command| command.contains(word))
        };
        if !belief.shell_changes.is_empty() && words(self.added.iter().map(String::as_str)).iter().all(is_spelt_out) {
            return Some("a command of its own may have changed it");
        }
        let was_printed = |line: &String| belief.shell_outputs.iter().any(|output| output.contains(line.as_str()));
        let saw_it = self.added.iter().any(|line| !line.trim().is_empty()) && self.added.iter().all(was_printed);
        saw_it.then_some("it was last read through the shell")
    }
}

/// The characters that a formatter leaves alone, sorted, since it may also put imports in order.
fn without_layout(lines: &[String]) -> Vec<String> {
    let text = lines.join(" ");
    let signs = text.matches(|c: char| c.is_ascii_punctuation() && !"_,;'\"(){}".contains(c));
    let mut parts: Vec<String> = text.split(|c: char| !is_in_word(c)).chain(signs).map(str::to_owned).collect();
    parts.retain(|part| !part.is_empty());
    parts.sort_unstable();
    parts
}

fn words<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    texts.flat_map(|text| text.split(|c: char| !is_in_word(c))).filter(|word| !word.is_empty()).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
