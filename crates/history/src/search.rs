use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use wb_core::history::Message;
use wb_core::{Error, ErrorCode, MessageId, Observed, Result};
use wb_harness::transcript;

use crate::index::{self, File, FileId};
use crate::query::Query;
use crate::rank::{Best, Candidate, Order};
use crate::{Filter, History, excerpt, scan};

/// What to look for.
#[derive(Clone, Debug)]
pub struct Search {
    /// Words, quoted phrases and `prefix*`es, all of which must match. Nothing is a syntax error.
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub message: Message,
    /// The bytes of the message's `text` that matched.
    pub highlights: Vec<Range<usize>>,
    /// Whether there is more text before the excerpt, and after it.
    pub cut: (bool, bool),
}

/// Candidates, each with its place among all the winners.
type Ranked = Vec<(usize, Candidate)>;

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

/// Starting threads costs more than reading this many hits.
const FEW_FILES: usize = 64;

/// Each word of a query costs a reader in every segment of the index.
const QUERY_LIMIT: usize = 16 << 10;

impl History<'_> {
    /// The hits, best first. Text that a fork inherited shows once, in the session where it was first said.
    pub fn search(&mut self, search: &Search) -> Result<Vec<Hit>> {
        if search.query.len() > QUERY_LIMIT {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("the query is over the limit of {} KiB", QUERY_LIMIT >> 10),
            )
            .with_hint("search for a few of its words"));
        }
        let matcher = if search.regex {
            Matcher::Pattern(scan::compile(&search.query)?)
        } else {
            Matcher::Words(Query::parse(&search.query))
        };
        let found = self.mending(|history| history.candidates(search, &matcher))?;
        let wanted = found.iter().map(|(_, candidates)| candidates.len()).sum::<usize>();

        let read = |(file, candidates): &(File, Ranked)| read_hits(file, candidates, &matcher, search.whole);
        let mut hits: Vec<(usize, Hit)> = if found.len() > FEW_FILES {
            found.par_iter().flat_map_iter(read).collect()
        } else {
            found.iter().flat_map(read).collect()
        };
        if hits.len() < wanted {
            let lost = wb_cli::table::count(wanted - hits.len(), "hit");
            self.warnings.push(format!("{lost} left out: the transcript changed after it was indexed"));
        }
        hits.sort_by_key(|(rank, _)| *rank);
        Ok(hits.into_iter().map(|(_, hit)| hit).collect())
    }

    /// The winners with their ranks, by file.
    fn candidates(&self, search: &Search, matcher: &Matcher) -> Result<Vec<(File, Ranked)>> {
        let mut best = Best::new(search.limit, search.order);
        match matcher {
            Matcher::Words(query) if query.is_empty() => {}
            Matcher::Words(query) => index::lookup(&self.catalogue, query, &search.filter, &mut best)?,
            Matcher::Pattern(pattern) => best.absorb(scan::scan(&self.catalogue.files()?, pattern, search)),
        }
        let mut by_file: HashMap<FileId, Vec<_>> = HashMap::new();
        for (rank, winner) in
            best.finish(|id| self.catalogue.file(id).ok().map(|file| file.seniority())).into_iter().enumerate()
        {
            by_file.entry(winner.file).or_default().push((rank, winner));
        }
        by_file.into_iter().map(|(id, winners)| Ok((self.catalogue.file(id)?, winners))).collect()
    }
}

fn read_hits(file: &File, candidates: &[(usize, Candidate)], matcher: &Matcher, whole: bool) -> Vec<(usize, Hit)> {
    let (Some(session), Ok(source)) = (file.session(), file.transcript()) else { return Vec::new() };
    let positions: Vec<_> = candidates.iter().map(|(_, candidate)| candidate.position).collect();
    let now = wb_store::now();
    let mut hits = Vec::new();
    // A transcript that can't be read any more just has no hits, which the caller reports.
    let _ = transcript::reread(&source, &positions, &mut |index, entry| {
        let (rank, candidate) = &candidates[index];
        let (text, id) = (entry.text, MessageId { session: session.clone(), local: entry.local_id.to_owned() });
        let matches = matcher.matches(text);
        let passage = if whole { 0..text.len() } else { excerpt::choose(text, &matches) };
        let shown = &text[passage.clone()];
        let message = Message {
            session: session.clone(),
            role: candidate.role,
            kind: candidate.kind,
            tool: candidate.tool.clone(),
            time: candidate.time,
            text: shown.to_owned(),
            truncated: shown.len() < text.len(),
            score: Some(candidate.score),
            archived: file.archived,
            observed: Observed::file(id.source_ref(), now).of_text(text).showing(shown),
            id,
        };
        let (highlights, cut) =
            (excerpt::highlights(&passage, &matches), (passage.start > 0, passage.end < text.len()));
        hits.push((*rank, Hit { message, highlights, cut }));
    });
    hits
}
