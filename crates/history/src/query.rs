//! What a person typed, as phrases of words. Nothing is a syntax error.

use std::ops::Range;

use wb_core::words;

/// Words at fixed distances from one another. One word is the simplest phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    /// Each word with its distance from the first. Parts of one name share a distance.
    pub words: Vec<(usize, String)>,
    /// The last word may go on.
    pub is_prefix: bool,
}

/// One thing that a message must hold, in any of its spellings. The first is as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    pub spellings: Vec<Phrase>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub clauses: Vec<Clause>,
    /// All the words in a row. A message that has them so ranks higher.
    pub in_a_row: Option<Phrase>,
}

impl Query {
    /// Quotes make a phrase, and so does punctuation inside a word, as in a path. A final `*` makes a prefix.
    pub fn parse(text: &str) -> Self {
        let clauses: Vec<_> = Self::clauses_of(text).into_iter().map(|(_, clause)| clause).collect();
        let whole = Clause::parse(text).filter(|_| clauses.len() > 1);
        Self { in_a_row: whole.and_then(|clause| clause.spellings.into_iter().next()), clauses }
    }

    /// Each clause with the text that it was typed as.
    pub fn clauses_of(text: &str) -> Vec<(&str, Clause)> {
        let pieces: Vec<&str> = text.split(['"', '“', '”']).collect();
        let mut typed = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            // A quote that is never closed is only punctuation.
            if index % 2 == 1 && index + 1 < pieces.len() {
                typed.push(*piece);
            } else {
                typed.extend(piece.split_whitespace());
            }
        }
        typed.into_iter().filter_map(|typed| Some((typed, Clause::parse(typed)?))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    /// Where each clause matches in a text: the clause's index and the bytes, in the order of the text.
    pub fn matches(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let phrases = || {
            self.clauses.iter().enumerate().flat_map(|(index, clause)| clause.spellings.iter().map(move |p| (index, p)))
        };
        let mut relevant = Vec::new();
        words::for_each(text, |word, folded| {
            if phrases().any(|(_, phrase)| (0..phrase.words.len()).any(|index| phrase.accepts(index, folded))) {
                relevant.push((word.position, folded.to_owned(), word.range.clone()));
            }
        });
        let word_at = |position: usize, phrase: &Phrase, index: usize| {
            let from = relevant.partition_point(|(at, ..)| *at < position);
            let mut there = relevant[from..].iter().take_while(|(at, ..)| *at == position);
            there.find(|(_, folded, _)| phrase.accepts(index, folded)).map(|(.., range)| range)
        };
        let mut found = Vec::new();
        for (position, folded, range) in &relevant {
            for (clause, phrase) in phrases().filter(|(_, phrase)| phrase.accepts(0, folded)) {
                let span =
                    phrase.words.iter().enumerate().skip(1).try_fold(range.clone(), |span, (index, (distance, _))| {
                        word_at(position + distance, phrase, index)
                            .map(|next| span.start.min(next.start)..span.end.max(next.end))
                    });
                found.extend(span.map(|span| (clause, span)));
            }
        }
        found.sort_by_key(|(_, span)| span.start);
        found
    }
}

impl Phrase {
    fn accepts(&self, index: usize, word: &str) -> bool {
        let wanted = &self.words[index].1;
        word == wanted || (self.is_prefix && index + 1 == self.words.len() && word.starts_with(wanted))
    }
}

impl Clause {
    /// `None` if the text holds no word.
    pub fn parse(text: &str) -> Option<Self> {
        let mut names: Vec<(usize, String, Vec<String>)> = Vec::new();
        words::for_each(text, |word, folded| match names.last_mut() {
            // What comes after the parts that make up the whole is only another spelling of it.
            Some((_, whole, parts)) if word.is_part => {
                parts.extend((parts.concat() != *whole).then(|| folded.to_owned()))
            }
            _ => names.push((word.position, folded.to_owned(), Vec::new())),
        });
        let is_prefix = text.trim_end().ends_with('*');
        let typed = names.iter().map(|(position, whole, _)| (*position, whole.clone())).collect();
        let mut spellings = vec![Phrase { words: typed, is_prefix }];

        // `refreshToken` is also found inside `getRefreshToken`, and as `refresh_token`.
        let is_camel = |whole: &String, parts: &[String]| parts.concat() == *whole;
        if names.iter().any(|(_, whole, parts)| is_camel(whole, parts)) {
            for step in [0, 1] {
                let (mut words, mut shift) = (Vec::new(), 0);
                for (position, whole, parts) in &names {
                    let pieces = if is_camel(whole, parts) { parts } else { std::slice::from_ref(whole) };
                    words.extend(
                        pieces
                            .iter()
                            .enumerate()
                            .map(|(index, piece)| (position + shift + index * step, piece.clone())),
                    );
                    shift += (pieces.len() - 1) * step;
                }
                spellings.push(Phrase { words, is_prefix });
            }
        }
        (!names.is_empty()).then_some(Self { spellings })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched<'a>(query: &str, text: &'a str) -> Vec<&'a str> {
        let mut spans: Vec<_> = Query::parse(query).matches(text).into_iter().map(|(_, span)| &text[span]).collect();
        spans.dedup();
        spans
    }

    #[test]
    fn quotes_and_punctuation_make_phrases() {
        let counts =
            |text| Query::parse(text).clauses.iter().map(|clause| clause.spellings[0].words.len()).collect::<Vec<_>>();
        assert_eq!(counts(r#"a "b c" d/e.rs foo("#), [1, 2, 3, 1]);
        assert_eq!(counts(r#"a "b c"#), [1, 1, 1]);
        assert!(Query::parse(r#"" => *"#).is_empty());
    }

    #[test]
    fn matches_cover_the_text_that_was_asked_for() {
        assert_eq!(
            matched("refreshToken", "getRefreshToken, refresh_token, token refresh"),
            ["RefreshToken", "refresh_token"]
        );
        assert_eq!(matched("\"on github today\"", "it is on GitHub today"), ["on GitHub today"]);
        assert_eq!(matched("灌溉 au*", "果园灌溉 溉灌 Auth"), ["灌溉", "Auth"]);
    }

    proptest::proptest! {
        #[test]
        fn every_text_matches_itself_as_a_query(text in "(\\PC|[aZ9 \"*+\\\\潮]){0,30}") {
            let query = Query::parse(&text);
            let found = query.matches(&text);
            for clause in 0..query.clauses.len() {
                let is_exact = !query.clauses[clause].spellings[0].is_prefix;
                proptest::prop_assert!(!is_exact || found.iter().any(|(index, _)| *index == clause));
            }
        }
    }
}
