//! A question, cut into the terms that are looked for.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use wb_core::Time;
use wb_core::words::{self, Forms, Word};

use super::dates;
use super::prefilter::{Openings, spans_worth_cutting};

/// The words of a date say little of the subject, but a message may well repeat them.
const DATE_WORD_WEIGHT: f32 = 0.3;

/// In `why did we choose X`, the verb only frames the question: the session that chose seldom calls it that.
const FRAMING_VERBS: [&str; 8] = ["choose", "chose", "decide", "decided", "pick", "picked", "opt", "settle"];
const FRAMING_WEIGHT: f32 = 0.3;

/// A corrected word is a guess.
const CORRECTED_WEIGHT: f32 = 0.8;

/// Pairs of characters that only make a Chinese sentence a question.
const CHINESE_STOP_PAIRS: [&str; 8] = ["什么", "为什", "怎么", "如何", "哪个", "哪些", "我们", "是什"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A word in any of its forms.
    Word(String, Forms),
    /// `auth*`
    Prefix(String),
    /// Two characters in a row, of a script that has no spaces.
    Pair(String, String),
}

#[derive(Clone, Debug)]
pub struct Term {
    pub spelling: Spelling,
    /// The word that is taken for it as well, because it was not found.
    pub correction: Option<(String, Forms)>,
    pub weight: f32,
}

impl Term {
    pub fn correct_to(&mut self, word: String) {
        let forms = Forms::of(&word);
        self.correction = Some((word, forms));
        self.weight *= CORRECTED_WEIGHT;
    }

    /// How the words that it accepts may start.
    fn starts(&self) -> Vec<&str> {
        let mut starts = match &self.spelling {
            Spelling::Word(typed, forms) => [&[typed.as_str(), forms.common_start()], forms.irregular()].concat(),
            Spelling::Prefix(start) | Spelling::Pair(_, start) => vec![start.as_str()],
        };
        if let Some((_, forms)) = &self.correction {
            starts.push(forms.common_start());
            starts.extend(forms.irregular());
        }
        starts
    }

    /// `before` is the word just before, if nothing stands between them.
    fn accepts(&self, word: &str, before: Option<&str>) -> bool {
        let is_spelt_so = match &self.spelling {
            Spelling::Word(typed, forms) => word == typed || forms.include(word),
            Spelling::Prefix(start) => word.starts_with(start),
            Spelling::Pair(first, second) => word == second && before == Some(first),
        };
        is_spelt_so || self.correction.as_ref().is_some_and(|(_, forms)| forms.include(word))
    }
}

/// Two terms that follow one another in the question, apart from stop words.
#[derive(Clone, Copy, Debug)]
pub struct Succession {
    pub first: usize,
    pub second: usize,
    /// How many words later the second stands.
    pub distance: u32,
}

/// One of the question's words, as a hit's `missing` names it.
#[derive(Clone, Debug)]
struct AskedWord {
    typed: String,
    term: usize,
    /// The terms for the parts of a name such as `refreshToken`. Together they stand for it.
    parts: Vec<usize>,
    is_of_date: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub terms: Vec<Term>,
    pub successions: Vec<Succession>,
    pub period: Option<Range<Time>>,
    words: Vec<AskedWord>,
}

/// A word of the text, with the parts that it is made of.
struct Token {
    word: Word,
    folded: String,
    parts: Vec<String>,
}

/// What a term is made from.
struct Piece {
    spelling: Spelling,
    bytes: Range<usize>,
    position: usize,
    parts: Vec<String>,
}

impl Piece {
    fn weight_in(&self, question: &str) -> f32 {
        let subject = question[..self.bytes.start].split_whitespace().next_back().unwrap_or_default();
        let has_subject = ["we", "i", "you", "they"].iter().any(|word| word.eq_ignore_ascii_case(subject));
        let is_framing = matches!(&self.spelling, Spelling::Word(word, _) if FRAMING_VERBS.contains(&word.as_str()));
        if has_subject && is_framing { FRAMING_WEIGHT } else { 1.0 }
    }

    fn is_stop_word(&self) -> bool {
        match &self.spelling {
            Spelling::Word(word, _) => words::is_stop_word(word),
            Spelling::Prefix(_) => false,
            Spelling::Pair(first, second) => CHINESE_STOP_PAIRS.contains(&&*format!("{first}{second}")),
        }
    }
}

impl Question {
    /// Stop words are left out, unless there is nothing else.
    pub fn parse(text: &str, now: Time) -> Self {
        let date = dates::find(text, now);
        let mut pieces = pieces(text);
        if !pieces.iter().all(Piece::is_stop_word) {
            pieces.retain(|piece| !piece.is_stop_word());
        }
        let mut question = Self { period: date.as_ref().map(|date| date.period.clone()), ..Self::default() };
        let mut previous: Option<(usize, usize)> = None;
        for piece in pieces {
            let is_of_date = date.as_ref().is_some_and(|date| date.bytes.contains(&piece.bytes.start));
            let weight = if is_of_date { DATE_WORD_WEIGHT } else { piece.weight_in(text) };
            let is_pair = matches!(piece.spelling, Spelling::Pair(..));
            let term = question.term_for(piece.spelling, weight);
            let parts = piece.parts.iter().filter(|part| !words::is_stop_word(part));
            let parts = parts.map(|part| question.term_for(word_spelling(part), weight)).collect();
            // Pairs overlap, so they already say what follows what.
            let here = (!is_pair && !is_of_date).then_some((term, piece.position));
            if let (Some((first, position)), Some(_)) = (previous, here) {
                question.successions.push(Succession {
                    first,
                    second: term,
                    distance: (piece.position - position) as u32,
                });
            }
            previous = here;
            if question.words.iter().all(|word| word.term != term) {
                question.words.push(AskedWord { typed: text[piece.bytes].to_owned(), term, parts, is_of_date });
            }
        }
        question
    }

    /// Two forms of one word are one term.
    fn term_for(&mut self, spelling: Spelling, weight: f32) -> usize {
        let is_same = |term: &Term| match (&term.spelling, &spelling) {
            (Spelling::Word(_, forms), Spelling::Word(_, other)) => forms == other,
            (known, _) => *known == spelling,
        };
        self.terms.iter().position(is_same).unwrap_or_else(|| {
            self.terms.push(Term { spelling, correction: None, weight });
            self.terms.len() - 1
        })
    }

    /// The term's word, if it could be a slip of the fingers. A name, a code or a very short word that is one edit
    /// from another is seldom that other.
    pub fn correctable_word(&self, term: usize) -> Option<&str> {
        let is_plain = self.words.iter().any(|word| word.term == term && word.parts.is_empty() && !word.is_of_date);
        match &self.terms[term].spelling {
            Spelling::Word(word, _)
                if is_plain && word.chars().count() >= 4 && word.chars().all(char::is_alphabetic) =>
            {
                Some(word)
            }
            _ => None,
        }
    }

    /// The period, if the question names nothing else, as `what did we do yesterday` doesn't.
    pub fn period_alone(&self) -> Option<&Range<Time>> {
        self.period.as_ref().filter(|_| self.words.iter().all(|word| word.is_of_date))
    }

    pub fn corrections(&self) -> BTreeMap<String, String> {
        let corrected = |word: &AskedWord| Some((word.typed.clone(), self.terms[word.term].correction.clone()?.0));
        self.words.iter().filter_map(corrected).collect()
    }

    /// Where each term occurs in a text: the term's index and the bytes, in the order of the text.
    pub fn matches(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let starts: Vec<&str> = self.terms.iter().flat_map(Term::starts).collect();
        let openings = Openings::of(&starts);
        let mut found = Vec::new();
        for span in spans_worth_cutting(text, &starts) {
            let in_span = self.matches_in_all_of(&text[span.clone()], &openings).into_iter();
            found.extend(in_span.map(|(term, bytes)| (term, span.start + bytes.start..span.start + bytes.end)));
        }
        found
    }

    fn matches_in_all_of(&self, text: &str, openings: &Openings) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        let mut last_character: Option<(Word, String)> = None;
        words::for_each(text, |word, folded| {
            let before = last_character.take().filter(|(last, _)| last.position + 1 == word.position);
            let possible_terms = if openings.admit(folded) { self.terms.as_slice() } else { &[] };
            for (index, term) in possible_terms.iter().enumerate() {
                if term.accepts(folded, before.as_ref().map(|(_, folded)| folded.as_str())) {
                    let pair_start = before.as_ref().filter(|_| matches!(term.spelling, Spelling::Pair(..)));
                    found.push((
                        index,
                        pair_start.map_or(word.range.start, |(last, _)| last.range.start)..word.range.end,
                    ));
                }
            }
            if folded.starts_with(words::is_unspaced) {
                last_character = Some((word.clone(), folded.to_owned()));
            }
        });
        found.sort_by_key(|(_, bytes)| bytes.start);
        found
    }

    /// The words, as typed, that a message with these [matches](Self::matches) lacks. A message from the period that
    /// the question names doesn't lack the words that name it.
    pub fn missing(&self, matches: &[(usize, Range<usize>)], time: Option<Time>) -> Vec<String> {
        let found: HashSet<usize> = matches.iter().map(|(term, _)| *term).collect();
        let is_in_period = self.period.as_ref().zip(time).is_some_and(|(period, time)| period.contains(&time));
        let is_there = |word: &AskedWord| {
            let has_all_parts = word.parts.len() > 1 && word.parts.iter().all(|part| found.contains(part));
            found.contains(&word.term) || has_all_parts || (word.is_of_date && is_in_period)
        };
        self.words.iter().filter(|word| !is_there(word)).map(|word| word.typed.clone()).collect()
    }
}

fn word_spelling(word: &str) -> Spelling {
    Spelling::Word(word.to_owned(), Forms::of(word))
}

fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    words::for_each(text, |word, folded| match tokens.last_mut() {
        // What comes after the parts that make up the whole is only another spelling of it.
        Some(token) if word.is_part => {
            token.parts.extend((token.parts.concat() != token.folded).then(|| folded.to_owned()))
        }
        _ => tokens.push(Token { word: word.clone(), folded: folded.to_owned(), parts: Vec::new() }),
    });
    tokens
}

/// Each word, and each pair of neighbours in a run of Chinese or the like.
fn pieces(text: &str) -> Vec<Piece> {
    let tokens = tokens(text);
    let is_character = |token: &Token| token.folded.starts_with(words::is_unspaced);
    let are_one_run =
        |a: &Token, b: &Token| is_character(a) && is_character(b) && a.word.position + 1 == b.word.position;
    let mut pieces = Vec::new();
    for run in tokens.chunk_by(are_one_run) {
        if let [Token { word, folded, parts }] = run {
            let is_prefix = text[word.range.end..].starts_with('*') && !text[..word.range.start].ends_with('*');
            let spelling = if is_prefix { Spelling::Prefix(folded.clone()) } else { word_spelling(folded) };
            pieces.push(Piece { spelling, bytes: word.range.clone(), position: word.position, parts: parts.clone() });
        }
        pieces.extend(run.windows(2).map(|pair| Piece {
            spelling: Spelling::Pair(pair[0].folded.clone(), pair[1].folded.clone()),
            bytes: pair[0].word.range.start..pair[1].word.range.end,
            position: pair[0].word.position,
            parts: Vec::new(),
        }));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missing(question: &str, text: &str) -> Vec<String> {
        let question = Question::parse(question, wb_store::now());
        question.missing(&question.matches(text), None)
    }

    #[test]
    fn missing_names_the_words_as_typed_and_no_stop_words() {
        assert_eq!(missing("Why did we choose Vite over Parcel?", "We chose vite."), ["Parcel"]);
        assert_eq!(missing("refreshToken auth* sqlite3", "refresh_token authorises SQLite"), ["sqlite3"]);
        assert_eq!(missing("为什么灌溉失败", "果园灌溉。失败了"), ["么灌", "溉失"]);
        assert_eq!(missing("who are you", "who"), ["are", "you"]);
    }

    proptest::proptest! {
        #[test]
        fn passing_over_parts_of_a_long_text_loses_no_match(
            end in "(Fail|ed|ｔｅｓｔ|test|ran|灌|溉|[ \n_\\\\n+/x]|\u{1b}\\[1m){0,30}",
        ) {
            let question = Question::parse("tests fail run 灌溉", wb_store::now());
            let padding = "x".repeat(40_000) + " ";
            let shifted = |(term, bytes): (usize, Range<usize>)| (term, padding.len() + bytes.start..padding.len() + bytes.end);
            let expected: Vec<_> = question.matches(&end).into_iter().map(shifted).collect();
            proptest::prop_assert_eq!(question.matches(&format!("{padding}{end}")), expected);
        }

        #[test]
        fn no_text_lacks_its_own_words(text in "(\\PC|[aZ9 \"*+\\\\潮]|last week){0,30}") {
            proptest::prop_assert_eq!(missing(&text, &text), Vec::<String>::new());
        }
    }
}
