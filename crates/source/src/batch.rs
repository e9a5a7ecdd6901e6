//! Many refs at once: in parallel, and with each file and each transcript read once.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use wb_core::{Fingerprint, Incoming, Observed, Reason, Scheme, SourceRef, Validity};

use crate::file::{self, LoadedFile, Probe};
use crate::{Content, Resolver, Unavailable, history};

type Read = Result<Content, Unavailable>;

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
    pub fn of_observed(observed: &'a Observed) -> Self {
        Self { source: &observed.source_ref, expected: observed.fingerprint, probe: None }
    }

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
    /// Reads each ref and gives it to `take` with its index, so that no text need be kept. The results are in order.
    pub fn read_each<T: Send>(&self, wanted: &[Wanted], take: impl Fn(usize, Read) -> T + Sync) -> Vec<T> {
        let take = |index: usize, read: Read| (index, take(index, read));
        let (messages, others): (Vec<_>, Vec<_>) = (0..wanted.len()).partition(|index| is_history(&wanted[*index]));
        let mut results = self.read_messages(wanted, messages, &take);
        let groups = by_source(wanted, others);
        let read_group = |indexes: &Vec<usize>| self.read_one_source(wanted, indexes, &take);
        if groups.len() < WORTH_THREADS {
            results.extend(groups.iter().flat_map(read_group));
        } else {
            results.par_extend(groups.par_iter().flat_map_iter(read_group));
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Reads the `history:` refs among these into the shared cache. Call it before reading them a few at a time, or
    /// a transcript is read again for each few.
    pub fn preload_messages<'w>(&self, wanted: impl IntoIterator<Item = Wanted<'w>>) {
        let messages: Vec<_> = wanted.into_iter().filter(is_history).collect();
        self.read_each(&messages, |_, _| ());
    }

    /// Compares each source with what is expected of it, in order. `None` for one that is current.
    pub fn check_each(&self, wanted: &[Wanted]) -> Vec<Option<Reason>> {
        let cache = self.cache();
        let key = |one: &Wanted| self.in_this_tree((one.source.clone(), one.expected));
        let mut reasons = vec![None; wanted.len()];
        let mut unchecked = HashMap::<_, Vec<usize>>::new();
        for (index, one) in wanted.iter().enumerate().filter(|(_, one)| !one.source.stands_alone()) {
            let key = key(one);
            match cache.checks.get(&key) {
                Some(reason) => reasons[index] = reason,
                None => unchecked.entry(key).or_default().push(index),
            }
        }
        let unchecked: Vec<_> = unchecked.into_iter().collect();
        let distinct: Vec<_> = unchecked.iter().map(|(_, indexes)| wanted[indexes[0]]).collect();
        let checked = self.read_each(&distinct, |nth, read| distinct[nth].judge(read));
        for ((key, indexes), reason) in unchecked.into_iter().zip(checked) {
            indexes.into_iter().for_each(|index| reasons[index].clone_from(&reason));
            cache.checks.insert(key, reason, 0);
        }
        reasons
    }

    fn read_messages<T: Send>(
        &self,
        wanted: &[Wanted],
        indexes: Vec<usize>,
        take: &(impl Fn(usize, Read) -> T + Sync),
    ) -> Vec<T> {
        let cache = self.cache();
        let key = |index: usize| (wanted[index].source.clone(), wanted[index].expected);
        let mut results = Vec::new();
        let mut unread = Vec::new();
        for index in indexes {
            match cache.messages.get(&key(index)) {
                Some(read) => results.push(take(index, read)),
                None => unread.push(index),
            }
        }
        let sessions = by_source(wanted, unread);
        let groups: Vec<Vec<_>> =
            sessions.iter().map(|indexes| indexes.iter().map(|at| wanted[*at]).collect()).collect();
        let remember_and_take = |(index, read): (&usize, Read)| {
            let bytes = read.as_ref().ok().and_then(Content::text).map_or(0, str::len);
            cache.messages.insert(key(*index), read.clone(), bytes);
            take(*index, read)
        };
        let taken = history::read_sessions(self, &groups, |nth, reads| {
            sessions[nth].iter().zip(reads).map(remember_and_take).collect::<Vec<_>>()
        });
        results.extend(taken.into_iter().flatten());
        results
    }

    /// Resolves refs that differ at most in their fragments.
    fn read_one_source<T>(&self, wanted: &[Wanted], indexes: &[usize], take: &impl Fn(usize, Read) -> T) -> Vec<T> {
        let first = &wanted[indexes[0]];
        if indexes.len() > 1 && first.source.scheme() == Some(Scheme::File) {
            let file = self.load_file(first.source);
            let content = |one: &Wanted| file.clone().and_then(|file| file.content(one));
            return indexes.iter().map(|index| take(*index, content(&wanted[*index]))).collect();
        }
        indexes.iter().map(|index| take(*index, self.read_wanted(&wanted[*index]))).collect()
    }

    pub(crate) fn read_file(&self, wanted: &Wanted) -> Read {
        if wanted.source.fragment().is_some() {
            return self.load_file(wanted.source)?.content(wanted);
        }
        let path = file::locate(self.project.root(), wanted.source, self.outside)?;
        match self.cache().files.get(&path) {
            Some(file) => file.content(wanted),
            None => LoadedFile::load(&path)?.into_content(wanted),
        }
    }

    /// Reads a file that is likely to be wanted again, and so keeps it.
    pub(crate) fn load_file(&self, source: &SourceRef) -> Result<Arc<LoadedFile>, Unavailable> {
        let path = file::locate(self.project.root(), source, self.outside)?;
        let cache = self.cache();
        if let Some(file) = cache.files.get(&path) {
            return Ok(file);
        }
        let file = Arc::new(LoadedFile::load(&path)?);
        cache.files.insert(path, file.clone(), file.bytes_held());
        Ok(file)
    }
}

fn is_history(wanted: &Wanted) -> bool {
    wanted.source.scheme() == Some(Scheme::History)
}

/// Groups indexes of `wanted` by the file or session that they name.
fn by_source(wanted: &[Wanted], mut indexes: Vec<usize>) -> Vec<Vec<usize>> {
    let whole = |index: usize| wanted[index].source.as_str().split('#').next();
    indexes.sort_by_key(|index| whole(*index));
    indexes.chunk_by(|a, b| whole(*a) == whole(*b)).map(<[usize]>::to_vec).collect()
}
