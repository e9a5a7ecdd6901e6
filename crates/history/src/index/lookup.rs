//! Runs a query over the segments.

use std::collections::HashSet;

use tantivy::query::{
    Bm25StatisticsProvider, BooleanQuery, BoostQuery, ConstScoreQuery, DisjunctionMaxQuery, EnableScoring, Occur,
    PhrasePrefixQuery, PhraseQuery, Query as TantivyQuery, RegexPhraseQuery, TermQuery,
};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocSet, ReloadPolicy, SegmentReader, TERMINATED, Term};
use wb_core::Result;

use super::fields::{Columns, text_field};
use super::{Catalogue, FileId, corrupt, segment};
use crate::Filter;
use crate::query::{Clause, Phrase, Query};
use crate::rank::{Best, Tier};

/// How much more the words count when they stand in a row, as they were typed.
const IN_A_ROW_BOOST: f32 = 2.0;

/// Offers `best` every message that matches and passes the filter.
pub fn lookup(catalogue: &Catalogue, query: &Query, filter: &Filter, best: &mut Best) -> Result<()> {
    let chosen: Option<HashSet<FileId>> = if filter.concerns_sessions() {
        Some(catalogue.files()?.iter().filter(|file| filter.admits_file(file)).map(|file| file.id).collect())
    } else {
        None
    };
    let admits_file = |id| chosen.as_ref().map_or_else(|| catalogue.contains(id), |chosen| chosen.contains(&id));
    let (index, segments) = segment::mount(&catalogue.segments)?;

    let mut run = || -> tantivy::Result<()> {
        let readers = segments.iter().map(SegmentReader::open).collect::<Result<Vec<_>, _>>()?;
        // Queries want a searcher for its schema only. The statistics are ours.
        let searcher = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher();
        let unwanted = filter.unwanted();
        for tier in Tier::BEST_FIRST {
            let messages =
                catalogue.segments.iter().map(|segment| u64::from(segment.info.messages[tier as usize])).sum();
            if best.is_full() || messages == 0 {
                continue;
            }
            let statistics = Statistics { readers: &readers, messages };
            let scoring = EnableScoring::enabled_from_statistics_provider(&statistics, &searcher);
            let weight =
                Translator { readers: &readers, field: text_field(tier) }.query(query, &unwanted)?.weight(scoring)?;
            for reader in &readers {
                let mut matches = weight.scorer(reader, 1.0)?;
                if matches.doc() == TERMINATED {
                    continue;
                }
                let columns = Columns::open(reader)?;
                while matches.doc() != TERMINATED {
                    let (doc, score) = (matches.doc(), tier.score(matches.score()));
                    if best.could_take(score, || columns.time(doc)) && admits_file(columns.file(doc)) {
                        let (role, kind) = columns.speaker(doc);
                        if filter.admits_speaker(role, kind) && filter.admits_time(columns.time(doc)) {
                            let candidate = columns.candidate(doc, score);
                            if filter.admits_tool(candidate.tool.as_deref()) {
                                best.offer(candidate);
                            }
                        }
                    }
                    matches.advance();
                }
            }
        }
        Ok(())
    };
    run().map_err(corrupt)
}

/// Whether any message matches, also one of a transcript that is gone, whose words stay until a merge.
pub fn has_ever(catalogue: &Catalogue, query: &Query) -> Result<bool> {
    let (index, segments) = segment::mount(&catalogue.segments)?;
    let run = || -> tantivy::Result<bool> {
        let readers = segments.iter().map(SegmentReader::open).collect::<Result<Vec<_>, _>>()?;
        let schema = index.schema();
        for tier in Tier::BEST_FIRST {
            let query = Translator { readers: &readers, field: text_field(tier) }.query(query, &Query::parse(""))?;
            let weight = query.weight(EnableScoring::disabled_from_schema(&schema))?;
            for reader in &readers {
                if weight.scorer(reader, 1.0)?.doc() != TERMINATED {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    };
    run().map_err(corrupt)
}

type Translated = tantivy::Result<Box<dyn TantivyQuery>>;

/// Makes tantivy's queries from ours, for one tier's field.
struct Translator<'a> {
    readers: &'a [SegmentReader],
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
    readers: &'a [SegmentReader],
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
