//! The time that a question speaks of, such as `last week` or `in May 2026`.

use std::ops::Range;

use wb_cli::when;
use wb_core::Time;

/// The most words that name a period, as in `3rd of May 2026`.
const LONGEST_NAME: usize = 4;

const CHINESE_NAMES: [(&str, &str); 10] = [
    ("今天", "today"),
    ("昨天", "yesterday"),
    ("前天", "2 days ago"),
    ("本周", "this week"),
    ("这周", "this week"),
    ("上周", "last week"),
    ("本月", "this month"),
    ("这个月", "this month"),
    ("上个月", "last month"),
    ("去年", "last year"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub period: Range<Time>,
    /// Where in the question it is named.
    pub bytes: Range<usize>,
}

/// The first period that the question names, by its longest name.
pub fn find(question: &str, now: Time) -> Option<Mention> {
    let words = spaced_words(question);
    let named_at = |first: usize| {
        (first..words.len().min(first + LONGEST_NAME)).rev().find_map(|last| {
            let bytes = words[first].start..words[last].end;
            let before = first.checked_sub(1).map_or("", |index| &question[words[index].clone()]);
            let period = when::period(&question[bytes.clone()], now)?;
            (last > first || is_surely_a_time(&question[bytes.clone()], before)).then_some(Mention { period, bytes })
        })
    };
    (0..words.len()).find_map(named_at).or_else(|| {
        CHINESE_NAMES.iter().find_map(|(chinese, english)| {
            let start = question.find(chinese)?;
            Some(Mention { period: when::period(english, now)?, bytes: start..start + chinese.len() })
        })
    })
}

/// A month or a year alone may be something else, as in `it may fail` or `port 2049`.
fn is_surely_a_time(word: &str, before: &str) -> bool {
    let follows_preposition =
        ["in", "during", "of", "since", "around", "early", "late", "from"].contains(&&*before.to_lowercase());
    follows_preposition || word.contains('-') || word.to_lowercase().ends_with("day")
}

/// What stands between spaces, without the punctuation round it or a final `'s`.
fn spaced_words(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        let from_word = piece.trim_start_matches(|c: char| !c.is_alphanumeric());
        let word = from_word.trim_end_matches(|c: char| !c.is_alphanumeric());
        let word = word.strip_suffix("'s").or_else(|| word.strip_suffix("’s")).unwrap_or(word);
        let word_start = start + piece.len() - from_word.len();
        words.extend((!word.is_empty()).then_some(word_start..word_start + word.len()));
        start += piece.len();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_name_a_time_are_taken_for_one() {
        let now = "2026-03-10T12:00:00Z".parse().unwrap();
        let named = |question: &'static str| find(question, now).map(|mention| &question[mention.bytes]);
        assert_eq!(named("what broke last week?"), Some("last week"));
        assert_eq!(named("Yesterday's deploy"), Some("Yesterday"));
        assert_eq!(named("the trip on 13 October, 2023."), Some("13 October, 2023"));
        assert_eq!(named("the outage in May"), Some("May"));
        assert_eq!(named("上周改了什么"), Some("上周"));
        assert_eq!(["it may fail", "port 2049", "the last column"].map(named), [None; 3]);
    }
}
