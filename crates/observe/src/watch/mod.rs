//! Following sources as they change. A change is a new fingerprint, never an event from the OS, so a save that alters
//! nothing is silent and one that takes several steps is reported once.

mod source;
mod waker;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use source::Change;
use source::Source;
use waker::Waker;
use wb_core::{Fingerprint, Incoming, RecordPath, Result, SourceRef};
use wb_source::{Admitted, Project, Resolver, Selection, Wanted};

use crate::check;

/// The shortest time between two scans of all sources, unless the OS reports a change.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);

/// How long a difference must last. Some editors remove a file for a moment as they save it.
const SETTLE: Duration = Duration::from_millis(100);

/// A tree, a ref in it, and the fingerprint that a record claimed for that.
type Key = (PathBuf, SourceRef, Option<Fingerprint>);

pub struct Watch<'a> {
    sources: BTreeMap<Key, Source<'a>>,
    /// Folders and globs, whose new files are watched as they come.
    globs: Vec<(Resolver<'a>, SourceRef)>,
    waker: Waker,
    next_scan: Instant,
    /// How long the last scan took.
    last_scan_took: Duration,
}

impl Default for Watch<'_> {
    fn default() -> Self {
        let waker = Waker::new();
        let next_scan = Instant::now();
        Self { sources: BTreeMap::new(), globs: Vec::new(), waker, next_scan, last_scan_took: Duration::ZERO }
    }
}

impl<'a> Watch<'a> {
    /// Watches files from how they are now.
    pub fn add_files(&mut self, resolver: &Resolver<'a>, selection: &Selection) {
        for file in selection.files() {
            self.source(resolver.project.root(), file, None, || Source::as_it_is(resolver.clone(), file.clone()));
        }
        if let Selection::Many(listing) = selection {
            self.globs.push((resolver.clone(), listing.source_ref.clone()));
        }
    }

    /// Watches what a record or a packet depends on. What has changed already is the first thing reported.
    pub fn add_record(&mut self, resolver: &Resolver<'a>, chosen: Option<&Path>, record: &Incoming) -> Result<()> {
        let packets = check::packets(resolver, chosen);
        let subject = check::subject(record);
        let Some(located) = packets.find_record(record)? else {
            let observed = record.observed().filter(|it| !it.source_ref.stands_alone());
            if let Some(observed) = observed.filter(|it| it.fingerprint.is_some())
                && Admitted::standing_alone(record).is_none()
            {
                self.add_dependency(resolver.for_record(record, chosen), &subject, Wanted::of_observed(observed));
            }
            return Ok(());
        };
        let packet = located.load()?;
        let own_root = packets.root_of(&packet)?;
        let manifest = &packet.manifest;
        // Roots and grants count only in the user's own store, because anyone can write a packet's file.
        let trusted = located.stored().is_some();
        let tree = |root: &Option<RecordPath>| Resolver {
            project: Project::at(
                root.as_ref().filter(|_| trusted || resolver.outside).map_or(&own_root, AsRef::as_ref),
            ),
            outside: resolver.outside || (trusted && manifest.rules.outside),
            ..resolver.clone()
        };
        for item in manifest.items.iter().filter(|item| !item.stands_alone()) {
            self.add_dependency(tree(&item.root), &subject, item.wanted());
        }
        for glob in &manifest.globs {
            let source =
                self.add_dependency(tree(&glob.root), &subject, Wanted::new(&glob.source_ref, Some(glob.fingerprint)));
            source.excluded.clone_from(&manifest.excluded);
        }
        Ok(())
    }

    fn add_dependency(&mut self, tree: Resolver<'a>, subject: &str, wanted: Wanted) -> &mut Source<'a> {
        let source = self.source(tree.project.root(), wanted.source, wanted.expected, || {
            let mut source = Source::new(tree.clone(), wanted.source.clone(), wanted.expected);
            source.surroundings = wanted.surroundings.map(str::to_owned);
            source
        });
        source.subjects.insert(subject.to_owned());
        source
    }

    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    /// Waits for about `timeout` at most, and gives what has changed. `is_own` picks files that must not be reported.
    pub fn changes(&mut self, timeout: Duration, is_own: impl Fn(&Path) -> bool) -> Vec<Change> {
        let woken = self.waker.wait(timeout.min(self.next_scan.saturating_duration_since(Instant::now())));
        if !woken && Instant::now() < self.next_scan {
            return Vec::new();
        }
        if woken {
            // A build that writes without a pause must not keep us scanning without one.
            std::thread::sleep((self.last_scan_took * 3).max(SETTLE / 5));
        }
        let start = Instant::now();
        self.add_new_files();
        let mut differing: Vec<_> = self.sources.values_mut().collect();
        Source::start_look(&mut differing);
        differing.retain_mut(|source| source.differs());
        differing.retain(|source| !source.file().is_some_and(|file| is_own(&file)));
        self.last_scan_took = start.elapsed();
        self.next_scan = Instant::now() + SCAN_INTERVAL.max(self.last_scan_took * 20);
        if !differing.is_empty() {
            std::thread::sleep(SETTLE);
            Source::start_look(&mut differing);
        }
        let changes = differing.into_iter().filter_map(Source::report).collect();
        self.sources.retain(|_, source| !source.has_passed());
        changes
    }

    fn add_new_files(&mut self) {
        for (resolver, glob) in self.globs.clone() {
            // If the folder can't be listed, its files are reported one by one.
            for file in resolver.list(&glob).into_iter().flat_map(|listing| listing.files) {
                self.source(resolver.project.root(), &file, None, || Source::new(resolver.clone(), file.clone(), None));
            }
        }
    }

    fn source(
        &mut self,
        root: &Path,
        source: &SourceRef,
        claimed: Option<Fingerprint>,
        new: impl FnOnce() -> Source<'a>,
    ) -> &mut Source<'a> {
        self.sources.entry((root.to_owned(), source.clone(), claimed)).or_insert_with(|| {
            let source = new();
            source.folder().iter().for_each(|folder| self.waker.add(folder));
            source
        })
    }
}
