//! When two statements are one fact. Case means nothing in prose, but `-d` and `-D` are different flags.

use std::collections::HashMap;

use crate::note::one_line;
use crate::{Id, Kind, Note};

/// What stands round a word in a sentence.
const OPENING: [char; 5] = ['(', '"', '\'', '“', '‘'];
const CLOSING: [char; 12] = ['.', ',', ';', ':', '!', '?', ')', '"', '\'', '”', '’', '。'];

/// A statement on one line, with its ordinary words in lower case. Flags, paths, identifiers, single letters and
/// whatever is in backticks stay as they are.
pub fn folded(statement: &str) -> String {
    let mut words = Vec::new();
    let mut in_backticks = false;
    for word in one_line(statement).split(' ') {
        let is_article = words.is_empty() && word == "A";
        let folds = !in_backticks && (is_article || is_ordinary(word));
        words.push(if folds { word.to_lowercase() } else { word.to_owned() });
        in_backticks ^= word.matches('`').count() % 2 == 1;
    }
    words.join(" ")
}

/// Two or more letters, written as `word`, `Word` or `WORD`.
fn is_ordinary(word: &str) -> bool {
    let word = word.trim_start_matches(OPENING).trim_end_matches(CLOSING);
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase) && word.chars().any(char::is_lowercase);
    word.chars().count() > 1 && word.chars().all(|c| c.is_alphabetic() || matches!(c, '\'' | '’')) && !has_inner_capital
}

/// Finds the fact for a statement. A fact's id comes from its statement in lower case, unless another spelling has that
/// id already. So it has to be looked up, and can't just be computed.
#[derive(Debug, Default)]
pub struct FactIds {
    /// By the statement in lower case: each fact's folded statement.
    spellings: HashMap<String, HashMap<String, Id>>,
}

impl FactIds {
    pub fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let mut ids = Self::default();
        for note in notes.into_iter().filter(|note| note.kind == Kind::Fact) {
            let spelling = folded(&note.statement);
            ids.spellings.entry(spelling.to_lowercase()).or_default().insert(spelling, note.fact.clone());
        }
        ids
    }

    /// The fact that says this. If there is none yet, it is known from now on.
    pub fn assign(&mut self, statement: &str) -> Id {
        let spelling = folded(statement);
        let alike = self.spellings.entry(spelling.to_lowercase()).or_default();
        let mut new = Id::of(&spelling.to_lowercase());
        if alike.values().any(|id| *id == new) {
            new = Id::of(&format!("exactly\n{spelling}"));
        }
        alike.entry(spelling).or_insert(new).clone()
    }

    /// The fact that a person means who quotes this. They may get the case wrong, if only one fact could be meant.
    pub fn quoted(&self, statement: &str) -> Id {
        let spelling = folded(statement);
        let known = self.spellings.get(&spelling.to_lowercase()).and_then(|alike| match alike.len() {
            1 => alike.values().next(),
            _ => alike.get(&spelling),
        });
        known.cloned().unwrap_or_else(|| Id::of(&spelling.to_lowercase()))
    }
}
