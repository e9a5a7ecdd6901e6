//! Runs a query over the segments.

use tantivy::query::{
    Bm25StatisticsProvider, BooleanQuery, BoostQuery, ConstScoreQuery, DisjunctionMaxQuery, EnableScoring, Occur,
    PhrasePrefixQuery, PhraseQuery, Query as TantivyQuery, RegexPhraseQuery, TermQuery, Weight,
};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocId, DocSet, ReloadPolicy, Searcher, SegmentReader, TERMINATED, Term};
use wb_core::Result;

use super::fields::{SCHEMA, text_field};
use super::{MessageNumber, Reader, Tier, corrupt};
use crate::query::{Clause, Phrase, Query};

/// How much more the words count when they stand in a row, as they were typed.
const IN_A_ROW_BOOST: f32 = 2.0;

/// Gives `visit` each message of a tier that matches `query` and no clause of `unwanted`, with its BM25 score.
pub fn lookup(
    reader: &Reader<'_>,
    tier: Tier,
    query: &Query,
    unwanted: &Query,
    visit: impl FnMut(MessageNumber, f32) -> Result<()>,
) -> Result<()> {
    if reader.messages_in(tier) == 0 {
        return Ok(());
    }
    let readers = reader.segment_readers()?;
    let translated =
        Translator { readers: &readers, field: text_field(tier) }.query(query, unwanted).map_err(corrupt)?;
    // Queries want a searcher for its schema only. The statistics are ours.
    let searchers = reader.index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into().map_err(corrupt)?;
    let searcher: Searcher = searchers.searcher();
    let statistics = Statistics { readers: &readers, messages: reader.messages_in(tier) };
    let weight = translated.weight(EnableScoring::enabled_from_statistics_provider(&statistics, &searcher));
    each_match(reader, &*weight.map_err(corrupt)?, visit)
}

/// The messages of these tiers that match a clause. Without scores, a word is looked up only once in each dictionary.
pub fn matching(reader: &Reader<'_>, tiers: &[Tier], clause: Clause) -> Result<Vec<MessageNumber>> {
    let query = Query { clauses: vec![clause], in_a_row: None };
    let readers = reader.segment_readers()?;
    let mut numbers = Vec::new();
    for tier in tiers.iter().filter(|tier| reader.messages_in(**tier) > 0) {
        let translated = Translator { readers: &readers, field: text_field(*tier) }.query(&query, &Query::default());
        let weight = translated.and_then(|query| query.weight(EnableScoring::disabled_from_schema(&SCHEMA)));
        each_match(reader, &*weight.map_err(corrupt)?, |number, _| {
            numbers.push(number);
            Ok(())
        })?;
    }
    Ok(numbers)
}

fn each_match(
    reader: &Reader<'_>,
    weight: &dyn Weight,
    mut visit: impl FnMut(MessageNumber, f32) -> Result<()>,
) -> Result<()> {
    for segment in &reader.segments {
        let mut matches = weight.scorer(segment.reader()?, 1.0).map_err(corrupt)?;
        let mut doc: DocId = matches.doc();
        while doc != TERMINATED {
            visit(segment.first + doc, matches.score())?;
            doc = matches.advance();
        }
    }
    Ok(())
}

type Translated = tantivy::Result<Box<dyn TantivyQuery>>;

/// Makes tantivy's queries from ours, for one tier's field.
struct Translator<'a> {
    readers: &'a [&'a SegmentReader],
    field: Field,
}

impl Translator<'_> {
    fn query(&self, query: &Query, unwanted: &Query) -> Translated {
        let mut parts = Vec::new();
        for (occur, clauses) in [(Occur::Must, &query.clauses), (Occur::MustNot, &unwanted.clauses)] {
            for clause in clauses {
                parts.push((occur, self.any_spelling(clause)?));
            }
        }
        if let Some(in_a_row) = &query.in_a_row {
            parts.push((Occur::Should, Box::new(BoostQuery::new(self.phrase(in_a_row)?, IN_A_ROW_BOOST))));
        }
        Ok(Box::new(BooleanQuery::new(parts)))
    }

    fn any_spelling(&self, clause: &Clause) -> Translated {
        let mut spellings =
            clause.spellings.iter().map(|spelling| self.phrase(spelling)).collect::<Result<Vec<_>, _>>()?;
        // A prefix gives every match the same score, so the word itself is asked for too, to rank above longer ones.
        if let Some(prefix) = clause.spellings.first().filter(|spelling| spelling.is_prefix) {
            spellings.push(self.phrase(&Phrase { is_prefix: false, ..prefix.clone() })?);
        }
        Ok(if spellings.len() == 1 { spellings.remove(0) } else { Box::new(DisjunctionMaxQuery::new(spellings)) })
    }

    fn phrase(&self, phrase: &Phrase) -> Translated {
        let mut terms: Vec<_> =
            phrase.words.iter().map(|(distance, word)| (*distance, Term::from_field_text(self.field, word))).collect();
        // After two words or more, tantivy's prefix query takes its last word to come next, whatever its distance.
        let has_odd_step = matches!(phrase.words[..], [.., _, (before, _), (last, _)] if last != before + 1);
        Ok(match phrase.words.last() {
            Some((_, prefix)) if phrase.is_prefix && has_odd_step => {
                let mut patterns: Vec<_> = phrase.words.iter().map(|(at, word)| (*at, regex::escape(word))).collect();
                patterns[terms.len() - 1].1.push_str(".*");
                let mut query = RegexPhraseQuery::new_with_offset(self.field, patterns);
                query.set_max_expansions(self.expansions(prefix)? + terms.len() as u32);
                Box::new(ConstScoreQuery::new(Box::new(query), 1.0))
            }
            Some((_, prefix)) if phrase.is_prefix => {
                let mut query = PhrasePrefixQuery::new_with_offset(terms);
                query.set_max_expansions(self.expansions(prefix)?);
                Box::new(query)
            }
            _ if terms.len() == 1 => Box::new(TermQuery::new(terms.remove(0).1, IndexRecordOption::WithFreqs)),
            _ => Box::new(PhraseQuery::new_with_offset(terms)),
        })
    }

    /// The most words that start with `prefix` in any segment. Tantivy drops words past its limit, and makes room for
    /// as many as the limit allows, so it must be exact.
    fn expansions(&self, prefix: &str) -> tantivy::Result<u32> {
        let (mut most, end) = (1, [prefix.as_bytes(), &[0xff]].concat());
        for reader in self.readers {
            let index = reader.inverted_index(self.field)?;
            let (mut words, mut count) = (index.terms().range().ge(prefix).lt(&end).into_stream()?, 0);
            while words.advance() {
                count += 1;
            }
            most = most.max(count);
        }
        Ok(most)
    }
}

/// BM25's counts for one tier, so that a reply's length is weighed against replies and not against build logs.
struct Statistics<'a> {
    readers: &'a [&'a SegmentReader],
    messages: u64,
}

impl Bm25StatisticsProvider for Statistics<'_> {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        self.readers.iter().map(|reader| Ok(reader.inverted_index(field)?.total_num_tokens())).sum()
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(self.messages)
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        self.readers.iter().map(|reader| Ok(u64::from(reader.inverted_index(term.field())?.doc_freq(term)?))).sum()
    }
}
