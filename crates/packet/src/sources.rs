//! Reading what a packet or a draft depends on, each source in its own tree.

use std::collections::{BTreeMap, HashSet};

use wb_core::{Fingerprint, Reason, RecordPath, SourceRef, Validity};
use wb_source::file::Probe;
use wb_source::{Content, Listing, Project, Resolver, Unavailable, Wanted};

use crate::{Glob, Item};

/// How many new files a reason names.
const NAMED: usize = 3;

/// A source, and its root where that is not the packet's.
#[derive(Clone, Copy, Debug)]
pub struct Dependency<'a> {
    pub wanted: Wanted<'a>,
    pub root: Option<&'a RecordPath>,
}

impl<'a> Dependency<'a> {
    pub fn new(
        source: &'a SourceRef,
        expected: Option<Fingerprint>,
        probe: Option<u32>,
        root: Option<&'a RecordPath>,
    ) -> Self {
        Self { wanted: Wanted { source, expected, probe: probe.map(Probe) }, root }
    }

    pub fn of(item: &'a Item) -> Self {
        Self::new(&item.source_ref, Some(item.fingerprint), item.probe, item.root.as_ref())
    }
}

/// The tree that a packet is resolved in.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    pub resolver: Resolver<'a>,
    /// Whether a source may name another root.
    pub other_roots: bool,
}

impl<'a> Tree<'a> {
    pub fn resolver_for(&self, root: Option<&RecordPath>) -> Result<Resolver<'a>, Unavailable> {
        let mut resolver = self.resolver.clone();
        match root {
            Some(root) if self.other_roots => resolver.project = Project::at(root.as_ref()),
            Some(_) => return Err(Unavailable::Outside),
            None => {}
        }
        Ok(resolver)
    }

    /// Reads in parallel, and gives each outcome to `take` with its index. The results are in order.
    pub fn read_each<T: Send>(
        &self,
        dependencies: &[Dependency],
        take: impl Fn(usize, Result<Content, Unavailable>) -> T + Sync,
    ) -> Vec<T> {
        self.in_each_tree(dependencies, |resolver, indexes, wanted| match resolver {
            Ok(resolver) => resolver.read_each(wanted, |nth, read| take(indexes[nth], read)),
            Err(cause) => indexes.iter().map(|index| take(*index, Err(cause.clone()))).collect(),
        })
    }

    fn check_each(&self, dependencies: &[Dependency]) -> Vec<Option<Reason>> {
        self.in_each_tree(dependencies, |resolver, _, wanted| match resolver {
            Ok(resolver) => resolver.check_each(wanted),
            Err(cause) => wanted.iter().map(|one| one.judge(Err(cause.clone()))).collect(),
        })
    }

    /// Calls `resolve` for each root, with the indexes and refs of its dependencies, and puts the results in order.
    fn in_each_tree<T>(
        &self,
        dependencies: &[Dependency],
        resolve: impl Fn(Result<Resolver, Unavailable>, &[usize], &[Wanted]) -> Vec<T>,
    ) -> Vec<T> {
        let mut by_root = BTreeMap::<_, Vec<usize>>::new();
        for (index, dependency) in dependencies.iter().enumerate() {
            by_root.entry(dependency.root).or_default().push(index);
        }
        let mut results = Vec::with_capacity(dependencies.len());
        for (root, indexes) in by_root {
            let wanted: Vec<_> = indexes.iter().map(|index| dependencies[*index].wanted).collect();
            results.extend(indexes.iter().copied().zip(resolve(self.resolver_for(root), &indexes, &wanted)));
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// What a glob matches now, without the excluded files.
    pub fn list(
        &self,
        glob: &SourceRef,
        root: Option<&RecordPath>,
        excluded: &[SourceRef],
    ) -> Result<Listing, Unavailable> {
        self.resolver_for(root)?.list_without(glob, excluded)
    }

    /// Every source that is not as it was.
    pub fn reasons(&self, dependencies: &[Dependency], globs: &[Glob], excluded: &[SourceRef]) -> Vec<Reason> {
        let of_sources = || self.check_each(dependencies);
        let of_globs = || globs.iter().map(|glob| self.judge_glob(glob, excluded, dependencies)).collect::<Vec<_>>();
        let (sources, globs) =
            if globs.is_empty() { (of_sources(), Vec::new()) } else { rayon::join(of_sources, of_globs) };
        sources.into_iter().chain(globs).flatten().collect()
    }

    fn judge_glob(&self, glob: &Glob, excluded: &[SourceRef], known: &[Dependency]) -> Option<Reason> {
        let listing = match self.list(&glob.source_ref, glob.root.as_ref(), excluded) {
            Ok(listing) if listing.content().fingerprint == glob.fingerprint => return None,
            Ok(listing) => listing,
            Err(cause) => return Some(Reason::new(&glob.source_ref, Validity::Invalid, cause)),
        };
        let known: HashSet<_> = known.iter().map(|dependency| dependency.wanted.source).collect();
        let new: Vec<_> = listing.files.iter().filter(|file| !known.contains(file)).map(SourceRef::path_text).collect();
        let message = match new.len() {
            0 => "a file no longer matches".to_owned(),
            1 => format!("a new file matches: {}", new[0]),
            count if count <= NAMED => format!("{count} new files match: {}", new.join(", ")),
            count => format!("{count} new files match: {}, …", new[..NAMED].join(", ")),
        };
        Some(Reason::new(&glob.source_ref, Validity::Stale, message))
    }
}
