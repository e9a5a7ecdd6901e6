//! Reading what a packet or a draft depends on, each source in its own tree.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use wb_core::{Fingerprint, Reason, RecordPath, SourceRef, Validity};
use wb_source::{Content, Listing, Project, Resolver, Surroundings, Unavailable, Wanted, file};

use crate::{Glob, Item, Lockfile};

/// How many new files a reason names.
const NAMED: usize = 3;

/// A source, and its root where that is not the packet's.
#[derive(Clone, Copy, Debug)]
pub struct Dependency<'a> {
    pub wanted: Wanted<'a>,
    pub root: Option<&'a RecordPath>,
}

impl<'a> Dependency<'a> {
    pub fn of(item: &'a Item) -> Self {
        Self { wanted: item.wanted(), root: item.root.as_ref() }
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

    /// What a glob matches now, without the excluded files and without lock files.
    pub fn list(
        &self,
        glob: &SourceRef,
        root: Option<&RecordPath>,
        excluded: &[SourceRef],
    ) -> Result<Listing, Unavailable> {
        let resolver = self.resolver_for(root)?;
        Ok(without_lock_files(&resolver, resolver.list_without(glob, excluded)?, &HashSet::new()))
    }

    /// What a frozen glob matches now, if that is not what it matched. Only a file that is not `known` can be a new
    /// lock file, so no other is opened.
    pub fn changed_listing(
        &self,
        glob: &Glob,
        excluded: &[SourceRef],
        known: &[Dependency],
    ) -> Result<Option<Listing>, Unavailable> {
        let has_changed = |listing: &Listing| listing.content().fingerprint != glob.fingerprint;
        let resolver = self.resolver_for(glob.root.as_ref())?;
        let listing = Some(resolver.list_without(&glob.source_ref, excluded)?).filter(has_changed);
        let known = || known.iter().map(|dependency| dependency.wanted.source).collect();
        Ok(listing.map(|listing| without_lock_files(&resolver, listing, &known())).filter(has_changed))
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
        let listing = match self.changed_listing(glob, excluded, known) {
            Ok(listing) => listing?,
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

/// The fingerprint that a packet's glob, which had the `frozen` one, has now.
pub fn glob_fingerprint(
    resolver: &Resolver,
    glob: &SourceRef,
    excluded: &[SourceRef],
    frozen: Option<Fingerprint>,
) -> Result<Fingerprint, Unavailable> {
    let listing = resolver.list_without(glob, excluded)?;
    let with_lock_files = listing.content().fingerprint;
    if Some(with_lock_files) == frozen {
        return Ok(with_lock_files);
    }
    let without = without_lock_files(resolver, listing, &HashSet::new()).content().fingerprint;
    Ok(if Some(without) == frozen { without } else { with_lock_files })
}

/// A folder never takes in a lock file: two that covered each other could not both be current.
fn without_lock_files(resolver: &Resolver, listing: Listing, known: &HashSet<&SourceRef>) -> Listing {
    let is_lock_file = |source: &SourceRef| {
        file::locate(resolver.project.root(), source, resolver.outside).is_ok_and(|path| Lockfile::is_whole_at(&path))
    };
    let files = listing.files.into_par_iter().filter(|file| known.contains(file) || !is_lock_file(file)).collect();
    Listing { files, ..listing }
}

/// Whether a citation can keep its `old` surroundings. To have none is enough only for lines that occur once.
pub(crate) fn can_keep_surroundings(old: Option<&str>, new: Option<&str>) -> bool {
    old.is_some() || !had_copies(new)
}

pub(crate) fn had_copies(surroundings: Option<&str>) -> bool {
    surroundings.and_then(|text| text.parse::<Surroundings>().ok()).is_some_and(|parsed| parsed.had_copies())
}
