//! Reads the text of the messages that a search has chosen.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use wb_core::Result;
use wb_core::history::Message;

use crate::index::{FileId, IndexedFile};
use crate::rank::Candidate;
use crate::{History, excerpt, messages};

/// Starting threads costs more than reading hits from this many files.
const FEW_FILES: usize = 64;

/// Whether the search has paid for the pool of threads already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    Started,
    NotStarted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub message: Message,
    /// The bytes of the message's `text` that matched.
    pub highlights: Vec<Range<usize>>,
    /// The bytes of its `text` that show the matches best. That is all of it, unless the whole message was asked for.
    pub passage: Range<usize>,
    /// Whether there is more text before the excerpt, and after it.
    pub cut: (bool, bool),
}

/// Makes a hit of a whole message. `matches` are each clause's or term's index and bytes, in the order of the text.
pub fn with_matches(mut message: Message, matches: &[(usize, Range<usize>)], keep_whole: bool) -> Hit {
    let length = message.text.len();
    let passage = excerpt::choose(&message.text, matches);
    if keep_whole {
        return Hit { message, highlights: excerpt::highlights(&(0..length), matches), passage, cut: (false, false) };
    }
    message.text = message.text[passage.clone()].to_owned();
    message.truncated = passage.len() < length;
    message.observed = message.observed.showing(&message.text);
    let highlights = excerpt::highlights(&passage, matches);
    Hit { message, highlights, passage: 0..passage.len(), cut: (passage.start > 0, passage.end < length) }
}

type MakeHit<'a> = dyn Fn(&Candidate, Message) -> Hit + Sync + 'a;

/// Candidates of one file, each with its place among all the winners.
type Ranked = Vec<(usize, Candidate)>;

impl History<'_> {
    /// The winners' hits, in the same order.
    pub(crate) fn read_hits(
        &mut self,
        winners: Vec<Candidate>,
        threads: Threads,
        make_hit: &MakeHit<'_>,
    ) -> Result<Vec<Hit>> {
        let wanted = winners.len();
        let mut by_file: HashMap<FileId, Ranked> = HashMap::new();
        for (rank, winner) in winners.into_iter().enumerate() {
            by_file.entry(winner.message.file).or_default().push((rank, winner));
        }
        let files = self
            .with_repair(|history| by_file.keys().map(|id| history.catalogue.file(*id)).collect::<Result<Vec<_>>>())?;

        let read = |file: &IndexedFile| read_from(file, &by_file[&file.id], make_hit);
        let mut hits: Vec<(usize, Hit)> = if threads == Threads::Started || files.len() > FEW_FILES {
            files.par_iter().flat_map_iter(read).collect()
        } else {
            files.iter().flat_map(read).collect()
        };
        if hits.len() < wanted {
            let lost = wb_cli::table::count(wanted - hits.len(), "hit");
            self.warnings.push(format!("{lost} left out: the transcript changed after it was indexed"));
        }
        hits.sort_by_key(|(rank, _)| *rank);
        Ok(hits.into_iter().map(|(_, hit)| hit).collect())
    }
}

fn read_from(file: &IndexedFile, candidates: &Ranked, make_hit: &MakeHit<'_>) -> Vec<(usize, Hit)> {
    let wanted: Vec<_> = candidates.iter().map(|(_, candidate)| &candidate.message).collect();
    let mut hits = Vec::new();
    // A transcript that can't be read any more just has no hits, which the caller reports.
    let _ = messages::reread(file, &wanted, &mut |index, message| {
        let (rank, candidate) = &candidates[index];
        hits.push((*rank, make_hit(candidate, Message { score: Some(candidate.score), ..message })));
    });
    hits
}
