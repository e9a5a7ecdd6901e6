//! Many refs at once: in parallel, and with each file and each transcript read once.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use wb_core::{Reason, Scheme, SourceRef};

use crate::file::{self, LoadedFile};
use crate::{Content, Resolver, Unavailable, Wanted, history, noted_facts};

type Read = Result<Content, Unavailable>;

/// Fewer reads than this are done before a pool of threads has started.
const WORTH_THREADS: usize = 32;

impl Resolver<'_> {
    /// Reads each ref and gives it to `take` with its index, so that no text need be kept. The results are in order.
    pub fn read_each<T: Send>(&self, wanted: &[Wanted], take: impl Fn(usize, Read) -> T + Sync) -> Vec<T> {
        if self.shared_cache.is_none() {
            return self.clone().caching().read_each(wanted, take);
        }
        if wanted.len() > 1 && wanted.iter().any(is_fact) {
            self.preload_messages(wanted.iter().copied());
        }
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

    /// Reads the messages among these refs, and those that facts among them rest on, into the shared cache. Call it
    /// before reading them a few at a time, or a transcript is read again for each few.
    pub fn preload_messages<'w>(&self, wanted: impl IntoIterator<Item = Wanted<'w>>) {
        let mut messages: Vec<Wanted> = wanted.into_iter().filter(|one| is_history(one) || is_fact(one)).collect();
        let evidence = self.evidence_of_facts(&messages);
        messages.extend(evidence.iter().map(Wanted::of_observed));
        messages.retain(is_history);
        self.read_messages(&messages, (0..messages.len()).collect(), &|_, _| ());
    }

    /// Compares each source with what is expected of it, in order. `None` for one that is current.
    pub fn check_each(&self, wanted: &[Wanted]) -> Vec<Option<Reason>> {
        if self.shared_cache.is_none() {
            return self.clone().caching().check_each(wanted);
        }
        let cache = self.cache();
        let key =
            |one: &Wanted| self.in_this_tree((one.source.clone(), one.expected, one.surroundings.map(str::to_owned)));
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
        let checked = self.read_each(&distinct, |nth, read| {
            let one = &distinct[nth];
            one.judge(read.map_err(|cause| self.left_out_of_checkout(one.source).unwrap_or(cause)))
        });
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
            None => LoadedFile::load(&path, self.project.root())?.into_content(wanted),
        }
    }

    /// Reads a file that is likely to be wanted again, and so keeps it.
    pub(crate) fn load_file(&self, source: &SourceRef) -> Result<Arc<LoadedFile>, Unavailable> {
        self.load_file_below(self.project.root(), source, self.outside)
    }

    pub(crate) fn load_file_below(
        &self,
        root: &std::path::Path,
        source: &SourceRef,
        outside: bool,
    ) -> Result<Arc<LoadedFile>, Unavailable> {
        let path = file::locate(root, source, outside)?;
        let cache = self.cache();
        if let Some(file) = cache.files.get(&path) {
            return Ok(file);
        }
        let file = Arc::new(LoadedFile::load(&path, root)?);
        cache.files.insert(path, file.clone(), file.bytes_held());
        Ok(file)
    }
}

fn is_fact(wanted: &Wanted) -> bool {
    noted_facts::fact_named_by(wanted.source).is_some()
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
