//! Finds the messages that have all of a query's words, or that match a pattern.

use std::ops::Range;

use wb_core::{Error, ErrorCode, Result};

use crate::hits::{self, Hit, Threads};
use crate::index::{self, Catalogue, Reader, Tier};
use crate::query::Query;
use crate::rank::{Best, Candidate, Order, score_in_tier};
use crate::{Filter, History, scan};

/// Each word of a query costs a reader in every segment of the index.
const QUERY_LIMIT: usize = 16 << 10;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Search {
    /// For [`History::search`]: words, quoted phrases and `prefix*`es, all of which must match. For [`History::ask`]:
    /// a question. Nothing is a syntax error.
    pub query: String,
    /// The query is a regular expression instead. It reads the transcripts, so it is slower.
    pub regex: bool,
    pub filter: Filter,
    /// `None` for all.
    pub limit: Option<usize>,
    pub order: Order,
    /// Give each message whole, not an excerpt.
    pub whole: bool,
}

impl Search {
    /// The ten best hits, as excerpts.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            regex: false,
            filter: Filter::default(),
            limit: Some(10),
            order: Order::Relevance,
            whole: false,
        }
    }

    pub(crate) fn check_length(&self) -> Result<()> {
        if self.query.len() <= QUERY_LIMIT {
            return Ok(());
        }
        let message = format!("the query is over the limit of {} KiB", QUERY_LIMIT >> 10);
        Err(Error::new(ErrorCode::TooLarge, message).with_hint("search for a few of its words"))
    }
}

enum Matcher {
    Words(Query),
    Pattern(regex::Regex),
}

impl Matcher {
    fn matches(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        match self {
            Self::Words(query) => query.matches(text),
            Self::Pattern(pattern) => pattern.find_iter(text).take(1000).map(|found| (0, found.range())).collect(),
        }
    }
}

impl History<'_> {
    /// The hits, best first. Text that a fork inherited shows once, in the session where it was first said.
    pub fn search(&mut self, search: &Search) -> Result<Vec<Hit>> {
        search.check_length()?;
        let matcher = if search.regex {
            Matcher::Pattern(scan::compile(&search.query)?)
        } else {
            Matcher::Words(Query::parse(&search.query))
        };
        let winners = self.with_repair(|history| {
            let empty = || Best::new(search.limit, search.order);
            let best = match &matcher {
                Matcher::Words(query) => best_matches(&history.catalogue, query, &search.filter, empty())?,
                Matcher::Pattern(pattern) => scan::scan(&history.catalogue.files()?, pattern, &search.filter, empty),
            };
            let mut winners = best.finish(&history.catalogue);
            if let Matcher::Words(query) = &matcher {
                let limit = search.limit.unwrap_or(usize::MAX);
                history.add_named_sessions(&mut winners, query, &search.filter, limit, search.order)?;
            }
            Ok(winners)
        })?;
        self.read_hits(winners, Threads::NotStarted, &|_, message| {
            let matches = matcher.matches(&message.text);
            hits::with_matches(message, &matches, search.whole)
        })
    }

    /// The words and phrases of a query, as typed, that no message has, among those that pass the filter.
    pub(crate) fn unmatched_words<'q>(&mut self, search: &'q Search) -> Result<Vec<&'q str>> {
        self.with_repair(|history| {
            let mut unmatched = Vec::new();
            for (typed, clause) in Query::clauses_of(&search.query) {
                let alone = Query { clauses: vec![clause], in_a_row: None };
                let best =
                    best_matches(&history.catalogue, &alone, &search.filter, Best::new(Some(1), Order::Relevance))?;
                unmatched.extend((!best.is_full()).then_some(typed));
            }
            Ok(unmatched)
        })
    }
}

/// Offers `best` every message that matches and passes the filter.
pub(crate) fn best_matches(catalogue: &Catalogue, query: &Query, filter: &Filter, mut best: Best) -> Result<Best> {
    if query.is_empty() {
        return Ok(best);
    }
    let reader = Reader::open(catalogue)?;
    let is_admitted = filter.admitted_files(catalogue)?;
    let unwanted = filter.unwanted();
    for tier in Tier::BEST_FIRST {
        if best.is_full() {
            break;
        }
        index::lookup(&reader, tier, query, &unwanted, |number, relevance| {
            let score = score_in_tier(tier, relevance);
            if best.could_take(score, || reader.time(number))?
                && is_admitted(reader.file_of(number)?)
                && let Some(message) = filter.admitted_message(&reader, number)?
            {
                best.offer(Candidate { message, score });
            }
            Ok(())
        })?;
    }
    Ok(best)
}
