//! The ways in which an app writes a value again: as a slug, without its accents, cut short, reordered or reformatted.

use std::collections::HashSet;
use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::collapse_spaces;
use super::figure::{self, Figure};

/// Fewer letters than this are too common to be known for a part of a value.
const FEWEST_LETTERS: usize = 4;

/// Only the letters and digits, in lower case and without accents: what stays the same when an app respells a value.
pub fn letters(text: &str) -> String {
    let mut letters = String::new();
    text.chars().for_each(|c| push_letters(c, &mut letters));
    letters
}

fn push_letters(c: char, letters: &mut String) {
    decompose_compatible(c, |part| {
        if part.is_alphanumeric() && !is_combining_mark(part) {
            letters.extend(part.to_lowercase());
        }
    });
}

/// Lower case with every character at its old offset.
pub fn lower(text: &str) -> String {
    text.chars().map(|c| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8()).unwrap_or(c)).collect()
}

/// Where the text's words are.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let all = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c)).filter(|word| !word.is_empty());
    all.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// The letters of a text under each rule that slug makers have for `ü`, `ß`, `ø` or `Ж`.
fn transliterations(text: &str) -> Vec<String> {
    let mut forms = vec![letters(text)];
    if !text.is_ascii() {
        let german = text.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
        let nordic = german.replace('å', "aa").replace('ø', "oe");
        forms.extend([text, &german, &nordic].map(|text| letters(&deunicode::deunicode(text))));
        let only_ascii = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
        forms.extend([only_ascii(&forms[0]), only_ascii(text)].into_iter().filter(|form| form.len() >= FEWEST_LETTERS));
        forms.sort_unstable();
        forms.dedup();
    }
    forms.retain(|form| !form.is_empty());
    forms
}

/// One value, ready to be recognised in other text.
#[derive(Clone, Debug)]
pub struct Spellings {
    /// In lower case, on one line.
    pub text: String,
    forms: Vec<String>,
    words: HashSet<String>,
    /// Its readings, if it is a number, a date, a time, or a date with a time.
    figures: Vec<Figure>,
}

impl Spellings {
    pub fn of(value: &str) -> Self {
        let text = lower(&collapse_spaces(value));
        let mut figures = figure::whole(text.trim_start_matches('-'));
        if let Some((day, time)) = text.split_once(['t', ' ']).filter(|(day, _)| figure::date(day).is_some()) {
            figures.extend([day, time].into_iter().flat_map(figure::whole));
        }
        let words = words(&text).flat_map(|word| transliterations(&text[word])).collect();
        Self { forms: transliterations(&text), words, figures, text }
    }

    pub fn is_figure(&self) -> bool {
        !self.figures.is_empty()
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&letters(word))
    }

    /// Whether these are all of its letters.
    pub fn is_all(&self, text: &str) -> bool {
        self.forms.contains(&letters(text))
    }

    /// Where lower-case text has the figure that the value is, and whether exactly so.
    pub fn figures_in(&self, text: &str) -> Vec<(Range<usize>, bool)> {
        let readings = if self.is_figure() { figure::readings(text) } else { Vec::new() };
        let same = readings.into_iter().filter(|(_, shown)| self.figures.iter().any(|own| own.is_roughly(*shown)));
        same.map(|(range, shown)| (range, self.figures == [shown])).collect()
    }

    /// Where the text has a run of at least so many bytes of the value's letters, or all of them.
    pub fn runs_in(&self, text: &str, least: usize) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for form in &self.forms {
            let least = least.min(form.len()).max(FEWEST_LETTERS);
            let mut done = 0;
            for (start, _) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
                if start >= done
                    && let Some((end, _)) = run_ends(text, start, form).last().filter(|(_, size)| *size >= least)
                {
                    found.push(start..end);
                    done = end;
                }
            }
        }
        found.sort_by_key(|run| std::cmp::Reverse(run.len()));
        found
    }

    /// Where the whole value can end, if it begins at `start` of lower-case text: as it is, as a slug or as a figure.
    pub fn whole_ends(&self, text: &str, start: usize) -> Vec<usize> {
        let mut ends: Vec<_> =
            text[start..].starts_with(&self.text).then_some(start + self.text.len()).into_iter().collect();
        if self.is_figure() {
            let exact = self.figures_in(text).into_iter().filter(|(range, is_exact)| *is_exact && range.start == start);
            ends.extend(exact.map(|(range, _)| range.end).filter(|_| !self.text.starts_with('-')));
            return ends;
        }
        // Only words and spaces have a slug that means nothing else: `c-17` could be `C++ 17` or `C# 17`.
        let is_plain = !self.text.contains(['+', '#', '$', '%', '<', '>', '=', '*']);
        for form in self.forms.iter().filter(|form| is_plain && form.len() >= FEWEST_LETTERS) {
            let complete = run_ends(text, start, form).filter(|(_, size)| *size == form.len());
            let is_slug =
                |end: &usize| !text[start..*end].contains(' ') && same_numbers(&text[start..*end], &self.text);
            ends.extend(complete.map(|(end, _)| end).filter(is_slug));
        }
        ends
    }

    /// The same for any part or spelling of it.
    pub fn piece_ends(&self, text: &str, start: usize) -> Vec<usize> {
        let mut ends = self.whole_ends(text, start);
        ends.extend(
            self.figures_in(text).into_iter().filter(|(range, _)| range.start == start).map(|(range, _)| range.end),
        );
        for form in &self.forms {
            let is_piece = |(end, size): &(usize, usize)| {
                *size >= form.len().min(FEWEST_LETTERS) || self.has_word(&text[start..*end])
            };
            for (end, _) in run_ends(text, start, form).filter(is_piece) {
                // A piece may take the punctuation that follows it, as a line of code does.
                let marks = text[end..].char_indices().take_while(|(_, c)| !c.is_alphanumeric());
                ends.extend([end].into_iter().chain(marks.map(|(at, c)| end + at + c.len_utf8())));
            }
        }
        ends
    }
}

/// `v1-2` is a slug of `v1.2`, and `v12` is another name.
fn same_numbers(slug: &str, text: &str) -> bool {
    let numbers = |text: &str| text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    numbers(slug) == numbers(text)
}

/// The offset after each letter from `start` on, with the size of the run, for as long as the run occurs in `form`.
fn run_ends<'a>(text: &'a str, start: usize, form: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
    let mut run = String::new();
    let counted = text[start..].char_indices().filter(|(_, c)| c.is_alphanumeric() || is_combining_mark(*c));
    counted.map_while(move |(at, c)| {
        push_letters(c, &mut run);
        form.contains(&run).then(|| (start + at + c.len_utf8(), run.len()))
    })
}
