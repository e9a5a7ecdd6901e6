//! Whether a short text holds a query's words. It is for texts that are too few to need an index.

use unicode_normalization::UnicodeNormalization;

use super::{Forms, for_each, is_stop_word, is_unspaced};

/// The score of one occurrence of a keyword as it was typed. Looser matches score less.
const AS_TYPED: u64 = 100;
const IN_ANOTHER_FORM: u64 = 50;

/// Where a keyword may match a mere fragment of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragments {
    /// `exp` finds `export`, and `port` doesn't.
    AtStart,
    Anywhere,
}

/// A text, made ready for many keywords.
#[derive(Debug)]
pub struct Searchable {
    folded: String,
    words: Vec<String>,
}

impl Searchable {
    pub fn new(text: &str) -> Self {
        let mut words = Vec::new();
        for_each(text, |_, word| words.push(word.to_owned()));
        Self { folded: fold(text), words }
    }

    fn has_word_starting_with(&self, start: &str) -> bool {
        let continues_a_word = |character: char| character.is_alphanumeric() && !is_unspaced(character);
        self.folded.match_indices(start).any(|(at, _)| !self.folded[..at].ends_with(continues_a_word))
    }
}

/// A query whose words must all match, apart from stop words.
#[derive(Debug)]
pub struct Keywords {
    keywords: Vec<Keyword>,
    /// The query has nothing but stop words, of which one will do.
    only_stop_words: bool,
}

impl Keywords {
    pub fn parse(query: &str, fragments: Fragments) -> Self {
        let mut keywords: Vec<_> = pieces(query).iter().map(|piece| Keyword::new(piece, fragments)).collect();
        if fragments == Fragments::AtStart {
            keywords.retain(|keyword| !keyword.words.is_empty());
        }
        let only_stop_words = !keywords.is_empty() && keywords.iter().all(Keyword::is_stop_word);
        keywords.retain(|keyword| only_stop_words || !keyword.is_stop_word());
        Self { keywords, only_stop_words }
    }

    pub fn is_empty(&self) -> bool {
        self.keywords.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Keyword> {
        self.keywords.iter()
    }

    /// The sum of what `score` gives each keyword, or `None` if one that must match gets 0. An empty query matches.
    pub fn total(&self, score: impl Fn(&Keyword) -> u64) -> Option<u64> {
        let scores = self.keywords.iter().map(score);
        if self.only_stop_words {
            Some(scores.sum()).filter(|sum| *sum > 0)
        } else {
            scores.map(|score| (score > 0).then_some(score)).sum()
        }
    }

    /// How well a text matches, if it does.
    pub fn score(&self, text: &Searchable) -> Option<u64> {
        self.total(|keyword| keyword.score(text))
    }
}

/// What stands between two spaces of a query, or a run of a script that has no spaces.
#[derive(Debug)]
pub struct Keyword {
    folded: String,
    /// The runs of letters and digits in it.
    words: Vec<(String, Forms)>,
    /// The parts of a name such as `refreshToken`.
    name_parts: Vec<Forms>,
    fragments: Fragments,
}

impl Keyword {
    fn new(typed: &str, fragments: Fragments) -> Self {
        let folded = fold(typed);
        let words = folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.map(|word| (word.to_owned(), Forms::of(word))).collect();
        let mut parts = Vec::new();
        for_each(typed, |word, part| parts.extend(word.is_part.then(|| part.to_owned())));
        let name_parts =
            if parts.concat() == folded { parts.iter().map(|part| Forms::of(part)).collect() } else { vec![] };
        Self { folded, words, name_parts, fragments }
    }

    fn is_stop_word(&self) -> bool {
        // In a fact, `-s` or `it's` may be the very thing that is looked for.
        match self.fragments {
            Fragments::Anywhere => is_stop_word(&self.folded),
            Fragments::AtStart => self.words.iter().all(|(word, _)| is_stop_word(word)),
        }
    }

    pub fn is_in(&self, text: &Searchable) -> bool {
        self.score(text) > 0
    }

    /// 0 if the text lacks it.
    fn score(&self, text: &Searchable) -> u64 {
        let is_unspaced_run = self.folded.starts_with(is_unspaced);
        let may_be_anywhere = is_unspaced_run || self.fragments == Fragments::Anywhere;
        match text.folded.matches(&self.folded).count() as u64 {
            count @ 1.. if may_be_anywhere => count * AS_TYPED,
            _ if is_unspaced_run => self.score_by_pairs(text),
            _ => IN_ANOTHER_FORM * u64::from(self.has_its_words_in(text)),
        }
    }

    fn has_its_words_in(&self, text: &Searchable) -> bool {
        let has_form = |forms: &Forms| text.words.iter().any(|word| forms.include(word));
        let has_word = |(word, forms): &(String, Forms)| match self.fragments {
            Fragments::AtStart => {
                text.has_word_starting_with(word) || has_form(forms) || is_stop_word(word) && !self.is_stop_word()
            }
            // Signs tell `-d` and `c++` from `d` and `c`, so only a plain word has other forms.
            Fragments::Anywhere => word.len() > 2 && has_form(forms),
        };
        let has_all_words = !self.words.is_empty() && self.words.iter().all(has_word);
        has_all_words || (!self.name_parts.is_empty() && self.name_parts.iter().all(has_form))
    }

    /// A run of Chinese is several words, which the text may have in another order. Most are two characters long, so
    /// it matches if the pairs that the text has cover three quarters of it.
    fn score_by_pairs(&self, text: &Searchable) -> u64 {
        let characters: Vec<char> = self.folded.chars().collect();
        let mut covered = vec![false; characters.len()];
        for (at, pair) in characters.windows(2).enumerate() {
            if text.folded.contains(&String::from_iter(pair)) {
                covered[at..at + 2].fill(true);
            }
        }
        let count = covered.iter().filter(|covered| **covered).count();
        if count * 4 >= characters.len() * 3 { count as u64 } else { 0 }
    }
}

/// Cuts a query at spaces and at the punctuation of sentences, and where its script changes, since Chinese puts no
/// space round the English words in it.
fn pieces(query: &str) -> Vec<String> {
    let spaced = |character| if "、。,;?!\"“”".contains(character) { ' ' } else { character };
    let characters: Vec<char> = query.nfkc().map(spaced).collect();
    let runs = characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)).map(String::from_iter);
    runs.collect::<Vec<_>>().join(" ").split_whitespace().map(str::to_owned).collect()
}

fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(fragments: Fragments, query: &str, text: &str) -> bool {
        Keywords::parse(query, fragments).score(&Searchable::new(text)).is_some()
    }

    #[test]
    fn forms_names_and_stop_words_mean_the_same_for_both_kinds_of_search() {
        for fragments in [Fragments::AtStart, Fragments::Anywhere] {
            let finds = |query| finds(fragments, query, "Comparator cap was raised in max_count");
            assert!(["comparators", "raising the cap", "maxCount", "ＣＯＭＰ", "was it"].into_iter().all(finds));
            assert!(!["comparators lowered", "capture", "they"].into_iter().any(finds));
        }
    }

    #[test]
    fn fragments_match_only_where_they_may() {
        assert!(finds(Fragments::Anywhere, "port", "Export") && !finds(Fragments::AtStart, "port", "Export"));
        assert!(finds(Fragments::Anywhere, "=>", "a => b") && !finds(Fragments::Anywhere, "c++", "plain c"));
    }

    #[test]
    fn chinese_needs_no_spaces_and_no_fixed_order() {
        let finds = |query| finds(Fragments::Anywhere, query, "所有服务都把时区设置为 UTC");
        assert!(["时区", "区", "设置时区", "时区的设置", "时区ｕｔｃ", "服务，时区"].into_iter().all(finds));
        assert!(!["时间", "设置语言", "时区 GMT"].into_iter().any(finds));
    }
}
