//! The forms of an English word: `raise`, `raised` and `raising`, or `choose` and `chose`.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

/// Words that a question needs for its grammar, and that say nothing of its subject. Sorted.
const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "aren", "as", "at", "be",
    "because", "been", "before", "being", "between", "both", "but", "by", "can", "could", "couldn", "d", "did", "didn",
    "do", "does", "doesn", "doing", "don", "during", "each", "for", "from", "had", "has", "have", "having", "he",
    "her", "here", "hers", "him", "his", "how", "i", "if", "in", "into", "is", "isn", "it", "its", "just", "ll", "m",
    "me", "more", "most", "my", "no", "nor", "not", "of", "on", "once", "only", "or", "other", "our", "ours", "out",
    "over", "own", "re", "s", "same", "she", "should", "so", "some", "such", "t", "than", "that", "the", "their",
    "them", "then", "there", "these", "they", "this", "those", "through", "to", "too", "under", "until", "up", "us",
    "ve", "very", "was", "wasn", "we", "were", "what", "when", "where", "which", "while", "who", "whom", "why", "will",
    "with", "would", "you", "your",
];

/// Forms that no rule about endings finds, each with its plain form. Sorted. Those that are also common words of their
/// own, such as `left` and `bit`, are not here.
#[rustfmt::skip]
const IRREGULAR: &[(&str, &str)] = &[
    ("ate", "eat"), ("became", "become"), ("began", "begin"), ("begun", "begin"), ("bought", "buy"),
    ("broke", "break"), ("broken", "break"), ("brought", "bring"), ("built", "build"), ("came", "come"),
    ("caught", "catch"), ("children", "child"), ("chose", "choose"), ("chosen", "choose"), ("dealt", "deal"),
    ("drawn", "draw"), ("drew", "draw"), ("driven", "drive"), ("drove", "drive"), ("dying", "die"), ("fell", "fall"),
    ("felt", "feel"), ("flew", "fly"), ("forgot", "forget"), ("forgotten", "forget"), ("found", "find"),
    ("froze", "freeze"), ("frozen", "freeze"), ("gave", "give"), ("given", "give"), ("goes", "go"), ("gone", "go"),
    ("got", "get"), ("gotten", "get"), ("grew", "grow"), ("grown", "grow"), ("held", "hold"), ("hid", "hide"),
    ("hidden", "hide"), ("hung", "hang"), ("indices", "index"), ("kept", "keep"), ("knew", "know"), ("known", "know"),
    ("learnt", "learn"), ("lost", "lose"), ("lying", "lie"), ("made", "make"), ("meant", "mean"), ("met", "meet"),
    ("overridden", "override"), ("overrode", "override"), ("overwritten", "overwrite"), ("overwrote", "overwrite"),
    ("paid", "pay"), ("ran", "run"), ("rebuilt", "rebuild"), ("reran", "rerun"), ("rewritten", "rewrite"),
    ("rewrote", "rewrite"), ("said", "say"), ("sang", "sing"), ("saw", "see"), ("seen", "see"), ("sent", "send"),
    ("shown", "show"), ("shrank", "shrink"), ("slept", "sleep"), ("sold", "sell"), ("spent", "spend"),
    ("spoke", "speak"), ("spoken", "speak"), ("stuck", "stick"), ("taken", "take"), ("taught", "teach"),
    ("thought", "think"), ("threw", "throw"), ("thrown", "throw"), ("told", "tell"), ("took", "take"),
    ("tying", "tie"), ("understood", "understand"), ("undid", "undo"), ("undone", "undo"), ("went", "go"),
    ("won", "win"), ("written", "write"), ("wrote", "write"),
];

/// No ending makes a word longer than its stem by more than this, as in `nation` and `nationalizations`.
const LONGEST_ENDING: usize = 12;

/// `word` must be folded, as [`super::for_each`] gives it.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

/// All the forms of one word. Anything but an English word has only itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forms {
    stem: String,
    /// How many bytes of the stem every regular form starts with.
    start_length: usize,
    irregular: Vec<&'static str>,
}

impl Forms {
    /// `word` must be folded.
    pub fn of(word: &str) -> Self {
        let stem = stem(word).into_owned();
        let is_related = |plain: &str| plain.as_bytes().first() == stem.as_bytes().first() && self::stem(plain) == stem;
        let irregular = IRREGULAR.iter().filter(|(_, plain)| is_related(plain)).map(|(form, _)| *form).collect();
        // The stemmer may have put the last letter there itself: `hoping` gives `hope`, and `happy` gives `happi`.
        let may_differ = is_english(word) && stem.len() > 2 && (stem.ends_with(['e', 'i']) || stem.ends_with("bl"));
        Self { start_length: stem.len() - usize::from(may_differ), stem, irregular }
    }

    /// What all the forms but the [irregular](Self::irregular) ones start with, so that a sorted list of words has
    /// them close together.
    pub fn common_start(&self) -> &str {
        &self.stem[..self.start_length]
    }

    pub fn irregular(&self) -> &[&'static str] {
        &self.irregular
    }

    /// `word` must be folded.
    pub fn include(&self, word: &str) -> bool {
        let could_be = word.starts_with(self.common_start()) && word.len() <= self.stem.len() + LONGEST_ENDING;
        (could_be && stem(word) == self.stem) || self.irregular.contains(&word)
    }
}

fn is_english(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn stem(word: &str) -> Cow<'_, str> {
    if !is_english(word) {
        return word.into();
    }
    let plain = IRREGULAR.binary_search_by_key(&word, |(form, _)| form).map_or(word, |index| IRREGULAR[index].1);
    Stemmer::create(Algorithm::English).stem(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sorted() {
        assert!(STOP_WORDS.is_sorted() && IRREGULAR.is_sorted());
    }

    #[test]
    fn each_form_of_a_word_finds_the_others() {
        let families: [&[&str]; 6] = [
            &["raise", "raised", "raising"],
            &["choose", "chose", "chosen", "choosing"],
            &["use", "used", "using"],
            &["retry", "retries", "retried"],
            &["go", "went", "goes"],
            &["comparator", "comparators"],
        ];
        for family in families {
            for word in family {
                assert!(family.iter().all(|form| Forms::of(word).include(form)), "{word}");
            }
        }
    }

    #[test]
    fn other_words_are_no_forms() {
        for (word, other) in [("cap", "capture"), ("e0502", "e0502s"), ("use", "user"), ("灌", "溉")] {
            assert!(Forms::of(word).include(word) && !Forms::of(word).include(other), "{word}");
        }
    }
}
