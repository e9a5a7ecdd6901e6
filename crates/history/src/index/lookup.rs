//! Runs a query over the segments.

use std::collections::HashSet;

use tantivy::query::{
    Bm25StatisticsProvider, BooleanQuery, BoostQuery, DisjunctionMaxQuery, EnableScoring, Occur, PhrasePrefixQuery,
    PhraseQuery, Query as TantivyQuery, TermQuery,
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
            let weight = translate(query, &unwanted, text_field(tier)).weight(scoring)?;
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

fn translate(query: &Query, unwanted: &Query, field: Field) -> Box<dyn TantivyQuery> {
    let mut parts: Vec<_> = query.clauses.iter().map(|clause| (Occur::Must, any_spelling(clause, field))).collect();
    parts.extend(unwanted.clauses.iter().map(|clause| (Occur::MustNot, any_spelling(clause, field))));
    if let Some(in_a_row) = &query.in_a_row {
        parts.push((Occur::Should, Box::new(BoostQuery::new(phrase(in_a_row, field), IN_A_ROW_BOOST))));
    }
    Box::new(BooleanQuery::new(parts))
}

fn any_spelling(clause: &Clause, field: Field) -> Box<dyn TantivyQuery> {
    let mut spellings: Vec<_> = clause.spellings.iter().map(|spelling| phrase(spelling, field)).collect();
    // A prefix gives every match the same score, so the word itself is asked for too, to rank above its extensions.
    if let Some(prefix) = clause.spellings.first().filter(|spelling| spelling.is_prefix) {
        spellings.push(phrase(&Phrase { is_prefix: false, ..prefix.clone() }, field));
    }
    if spellings.len() == 1 { spellings.remove(0) } else { Box::new(DisjunctionMaxQuery::new(spellings)) }
}

fn phrase(phrase: &Phrase, field: Field) -> Box<dyn TantivyQuery> {
    let mut terms: Vec<_> =
        phrase.words.iter().map(|(distance, word)| (*distance, Term::from_field_text(field, word))).collect();
    if phrase.is_prefix {
        let mut query = PhrasePrefixQuery::new_with_offset(terms);
        query.set_max_expansions(u32::MAX);
        Box::new(query)
    } else if terms.len() == 1 {
        Box::new(TermQuery::new(terms.remove(0).1, IndexRecordOption::WithFreqs))
    } else {
        Box::new(PhraseQuery::new_with_offset(terms))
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
