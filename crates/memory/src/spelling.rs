//! When two statements are one fact. Case means nothing in prose, but `-d` and `-D` are different flags.

use wb_core::text;

/// What stands round a word in a sentence.
const OPENING: [char; 5] = ['(', '"', '\'', '“', '‘'];
const CLOSING: [char; 12] = ['.', ',', ';', ':', '!', '?', ')', '"', '\'', '”', '’', '。'];

pub fn one_line(words: &str) -> String {
    text::summary(&text::normalise(words).replace('\0', " "), usize::MAX)
}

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
