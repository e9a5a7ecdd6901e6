//! Many refs at once: in parallel, and with each session's transcript read once.

use std::collections::BTreeMap;

use rayon::prelude::*;
use wb_core::{Fingerprint, Incoming, Reason, Scheme, SourceRef, Validity};

use crate::file::{self, Probe};
use crate::{Content, Resolver, Unavailable, history};

/// Fewer reads than this are done before a pool of threads has started.
const WORTH_THREADS: usize = 32;

/// A ref, and what is known of the text that it had.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    pub source: &'a SourceRef,
    pub expected: Option<Fingerprint>,
    pub probe: Option<Probe>,
}

impl<'a> Wanted<'a> {
    /// What a record claims. `None` if it names no source.
    pub fn of_record(record: &'a Incoming) -> Option<Self> {
        let observed = record.observed()?;
        let has_lines = observed.source_ref.scheme() == Some(Scheme::File) && observed.source_ref.fragment().is_some();
        let lines = record.text().filter(|text| has_lines && Some(Fingerprint::of_text(text)) == observed.fingerprint);
        let probe = lines.map(|lines| Probe::of(&wb_core::text::normalise(lines)));
        Some(Self { source: &observed.source_ref, expected: observed.fingerprint, probe })
    }

    /// Compares what was read with what was expected. `None` if it is current.
    pub fn judge(&self, read: Result<Content, Unavailable>) -> Option<Reason> {
        let change = match (read, self.source.scheme()) {
            (Err(cause), _) => return Some(Reason::new(self.source, Validity::Invalid, cause)),
            (Ok(content), _) if Some(content.fingerprint) == self.expected => return None,
            (_, Some(Scheme::File)) if self.source.fragment().is_some() => "these lines are no longer in the file",
            (_, Some(Scheme::Glob)) => "a matching file was added or removed",
            _ => "it has changed",
        };
        Some(Reason::new(self.source, Validity::Stale, change))
    }
}

impl Resolver<'_> {
    /// Like [`Self::read`], and quicker for lines that have moved or changed.
    pub fn read_wanted(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        match wanted.source.scheme() {
            Some(Scheme::File) => file::read_wanted(self.project.root(), wanted, self.outside),
            _ => self.read(wanted.source, wanted.expected),
        }
    }

    /// Reads each ref and gives it to `take` with its index, so that no text need be kept. The results are in order.
    pub fn read_each<T: Send>(
        &self,
        wanted: &[Wanted],
        take: impl Fn(usize, Result<Content, Unavailable>) -> T + Sync,
    ) -> Vec<T> {
        let (mut jobs, mut sessions) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        for (index, one) in wanted.iter().enumerate() {
            match one.source.scheme() {
                Some(Scheme::History) => sessions.entry(one.source.without_fragment()).or_default().push(index),
                _ => jobs.push(index),
            }
        }
        let read_one = |index: usize| (index, take(index, self.read_wanted(&wanted[index])));
        let read_session = |indexes: Vec<usize>| {
            let together: Vec<_> = indexes.iter().map(|index| wanted[*index]).collect();
            let read = history::read_together(self.places, self.config, &together);
            indexes.into_iter().zip(read).map(|(index, read)| (index, take(index, read)))
        };
        let mut results: Vec<_> = if jobs.len() < WORTH_THREADS && sessions.len() < 2 {
            sessions.into_values().flat_map(read_session).chain(jobs.into_iter().map(read_one)).collect()
        } else {
            let messages = sessions.into_par_iter().flat_map_iter(|(_, indexes)| read_session(indexes));
            messages.chain(jobs.into_par_iter().map(read_one)).collect()
        };
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// [`Self::check`] for each ref, in order.
    pub fn check_each(&self, wanted: &[Wanted]) -> Vec<Option<Reason>> {
        self.read_each(wanted, |index, read| wanted[index].judge(read).filter(|_| !wanted[index].source.stands_alone()))
    }
}
