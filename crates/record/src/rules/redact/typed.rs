//! One text that the user has entered, and where another text gives it away.

use std::ops::Range;

use crate::model::{FieldKind, Part, Spellings, collapse_spaces, letters, lower, words};

/// A shorter value is replaced only as a word of its own, and only in text that is new since it was typed.
pub(super) const SHORT: usize = 4;
/// How many bytes of a value's letters make a piece that is worth hiding wherever it stands.
const PIECE: usize = 8;
/// Each word of a value with no more words than this may be a name.
const WORDS_OF_A_NAME: usize = 5;

const MARKUP: [char; 15] = ['\n', '*', '_', '`', '~', '[', ']', '(', ')', '<', '>', '|', '/', '\'', '='];

pub(super) struct Typed {
    /// `None` for text that is only to be hidden.
    pub variable: Option<String>,
    pub kind: FieldKind,
    pub standing: Standing,
    pub value: String,
    pub spellings: Spellings,
}

/// What a text is to its variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// A suggestion that has the value in it.
    Completion,
    Value,
    /// The label of a dragged item: a choice that also names its row.
    Item,
    /// A value of a query, which is often a common word or a small number.
    InAddress,
    /// It was typed and then changed.
    Draft,
}

fn is_word(text: &str, range: &Range<usize>) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    !text[..range.start].ends_with(joins) && !text[range.end..].starts_with(joins)
}

impl Typed {
    pub fn new(variable: Option<&str>, value: &str, kind: FieldKind, standing: Standing) -> Self {
        Self {
            variable: variable.map(str::to_owned),
            kind,
            standing,
            value: value.to_owned(),
            spellings: Spellings::of(value),
        }
    }

    /// Whether lower-case text holds this, or a long enough piece of it.
    pub fn occurs_in(&self, text: &str) -> bool {
        let own = letters(&self.value);
        match own.len() {
            // A card's security code is this short, so such a secret counts, but only as a whole word.
            3 if self.kind.is_secret() => text.split(|c: char| !c.is_alphanumeric()).any(|word| word == own),
            ..SHORT => false,
            _ => !self.spellings.runs_in(text, PIECE).is_empty(),
        }
    }

    /// Where lower-case text has the whole value, and whether exactly. In a text that is older than the value, only a
    /// long one that stands by itself counts: the user may have copied it from there.
    pub fn wholes_in(&self, text: &str, is_new: bool) -> Vec<(Range<usize>, bool)> {
        let own = &self.spellings.text;
        let is_long = own.len() >= SHORT;
        let is_figure = self.spellings.is_figure() && !self.kind.is_secret();
        let counts = |range: &Range<usize>| match (self.standing, self.kind) {
            (Standing::Item, _) => range.len() == text.len() || (is_new && is_word(text, range)),
            (_, FieldKind::Choice) => is_new && is_word(text, range),
            (Standing::InAddress, _) => is_long && is_word(text, range),
            (Standing::Draft, _) => is_new && is_long,
            _ if is_long => is_new || is_word(text, range) || self.kind != FieldKind::Text,
            _ => is_new && !is_figure && is_word(text, range),
        };
        let figures = self
            .spellings
            .figures_in(text)
            .into_iter()
            .filter(|_| is_figure && is_new && (self.standing == Standing::Value || is_long));
        let plain = text.match_indices(own).map(|(at, found)| at..at + found.len()).filter(counts);
        figures.chain(plain.map(|range| (range, true))).collect()
    }

    /// Where lower-case text has a part or another spelling of the value.
    pub fn pieces_in(&self, text: &str, is_new_word: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
        let spellings = &self.spellings;
        // One common word, such as a label, may be in a value by chance.
        let is_telling = |run: &Range<usize>| {
            words(&text[run.clone()]).count() > 1
                || is_new_word(&text[run.clone()])
                || spellings.is_all(&text[run.clone()])
        };
        let mut pieces: Vec<_> = spellings.runs_in(text, PIECE).into_iter().filter(is_telling).collect();
        if self.kind.is_secret() {
            // Such as the last digits of a card.
            let short = spellings.runs_in(text, SHORT).into_iter();
            pieces.extend(short.filter(|run| is_word(text, run) && is_new_word(&text[run.clone()])));
            return pieces;
        }
        for line in self.value.lines().filter(|line| line.len() < self.value.len() && letters(line).len() >= SHORT) {
            let line = lower(&collapse_spaces(line));
            let line = line.trim_matches(|c: char| !c.is_alphanumeric());
            pieces.extend(
                text.match_indices(line).map(|(at, found)| at..at + found.len()).filter(|range| is_word(text, range)),
            );
        }
        // Markup is shown as a text of its own for each part that it sets off.
        let own_letters = letters(text);
        let is_set_off = self.value.split(MARKUP).any(|part| letters(part) == own_letters);
        if is_set_off && own_letters.len() > 2 && words(text).any(|word| is_new_word(&text[word])) {
            pieces.push(0..text.len());
        }
        // A slug leaves words out, and a name is turned round or cut to one of its words.
        let shared: Vec<_> =
            words(text).filter(|word| word.len() > 2 && spellings.has_word(&text[word.clone()])).collect();
        let is_short = words(&self.value).count() <= WORDS_OF_A_NAME;
        let is_name = is_short
            && (self.value.contains('@')
                || !self.value.split_whitespace().any(|word| word.starts_with(char::is_lowercase)));
        let is_beside_another = |word: &Range<usize>| {
            shared.iter().any(|other| other.start.abs_diff(word.end) <= 2 || word.start.abs_diff(other.end) <= 2)
        };
        let is_new = |word: &Range<usize>| is_new_word(&text[word.clone()]);
        let counts = |word: &&Range<usize>| {
            (is_name && word.len() >= SHORT && is_new(word))
                || (is_beside_another(word) && (is_short || !text.contains(' ')) && shared.iter().any(is_new))
        };
        pieces.extend(shared.iter().filter(counts).cloned());
        pieces
    }

    pub fn part(&self, is_exact: bool) -> Part<'_> {
        match (&self.variable, self.standing) {
            (None, _) => Part::Anything,
            (Some(name), Standing::Completion) if is_exact => Part::Containing(name),
            (Some(name), Standing::Value | Standing::Item | Standing::InAddress)
                if is_exact && self.kind != FieldKind::File =>
            {
                Part::Whole(name)
            }
            // Which letters a secret shares with a page is nobody's business.
            (Some(_), standing) if self.kind.is_secret() || standing == Standing::Completion => Part::Anything,
            (Some(name), _) => Part::Piece(name),
        }
    }
}
