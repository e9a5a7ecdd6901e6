//! Brings the index up to date: a [`Survey`] of the disk, a [`Plan`] of what differs, and one commit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;
use wb_core::{Observed, ProblemKind, Record, Result};
use wb_harness::transcript::{self, Archive, Bookmark, Damage, Entry, Listings, Transcript};
use wb_source::secrets::purged;
use wb_store::{Config, Places, atomic, read};

use super::bookmarks::{self, PackWriter};
use super::catalogue::{Header, Slot, encode_row};
use super::file::transcript_key;
use super::responses::{self, Holder};
use super::segment::SegmentInfo;
use super::writer::Writer;
use super::{Catalogue, FileId, IndexedFile};
use crate::copy_sizes::CopySizes;

/// What all threads together may hold in unfinished segments.
const MEMORY_BUDGET: usize = 128 << 20;
const THREAD_LIMIT: usize = 4;

/// Less work than this is not worth a second thread, or a second segment.
const BYTES_PER_THREAD: u64 = 4 << 20;

/// A transcript that has rested this long will hardly grow, and one this small is read anew in milliseconds if it does.
const DORMANT_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);
const QUICKLY_READ_BYTES: u64 = 4 << 20;

/// What `wb-history index` did.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IndexReport {
    pub id: String,
    /// Transcripts in the index.
    pub files: usize,
    /// Those that were new or had changed.
    pub files_read: usize,
    pub files_removed: usize,
    pub sessions: usize,
    pub messages: u64,
    /// Transcripts and folders that `wb-history problems` has something to say about.
    pub damaged: usize,
    pub source_bytes: u64,
    pub index_bytes: u64,
    pub observed: Observed,
}

impl Record for IndexReport {
    const TYPE: &'static str = "history.index";
}

/// The transcripts that there are now.
#[derive(Debug)]
pub struct Survey {
    pub transcripts: Vec<Transcript>,
    pub unreadable: Vec<(PathBuf, std::io::Error)>,
    /// The version of the list of purged secrets.
    pub blocklist: u64,
    listings: Listings,
}

impl Survey {
    pub fn take(places: &Places, config: &Config) -> Result<Self> {
        let listings = Listings::from_bytes(&read::bytes(&listings_path(places), 1 << 30).unwrap_or_default());
        let found = transcript::discover_with(&transcript::roots(places, config)?, &Archive::new(places), listings);
        let mut transcripts = found.transcripts;
        transcript::drop_lesser_copies(&mut transcripts);
        if transcripts.iter().any(|transcript| transcript.archived) {
            CopySizes::load(places).drop_needless_copies(&mut transcripts);
        }
        let blocklist = purged::list()?.version();
        Ok(Self { transcripts, unreadable: found.unreadable, blocklist, listings: found.listings })
    }

    /// Spares the next survey the databases that don't change meanwhile. A failure only costs it some time.
    pub fn keep_listings(&self, places: &Places) {
        if let Some(bytes) = self.listings.to_bytes() {
            let _ = atomic::write_cache(&listings_path(places), &bytes);
        }
    }
}

fn listings_path(places: &Places) -> PathBuf {
    super::folder::current(places).join("databases")
}

/// How many transcripts a refresh reads, and how many it finds gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub read: usize,
    pub removed: usize,
}

/// How the disk differs from a commit.
pub struct Plan<'a> {
    survey: &'a Survey,
    old: Option<&'a Catalogue>,
    kept: Vec<(Slot, &'a [u8])>,
    /// What to read, each with its slot if it was indexed before.
    changed: Vec<(&'a Transcript, Option<Slot>)>,
    removed: usize,
}

impl<'a> Plan<'a> {
    pub fn new(survey: &'a Survey, old: Option<&'a Catalogue>) -> Self {
        let old = old.filter(|old| old.header.blocklist == survey.blocklist);
        let mut known: HashMap<_, _> = old.iter().flat_map(|old| old.rows()).map(|row| (row.0.key, row)).collect();
        let mut kept = Vec::with_capacity(known.len());
        let mut changed = Vec::new();
        for transcript in &survey.transcripts {
            match known.remove(&transcript_key(transcript)) {
                Some(row) if row.0.stamp == transcript.stamp => kept.push(row),
                row => changed.push((transcript, row.map(|(slot, _)| slot))),
            }
        }
        Self { survey, old, kept, changed, removed: known.len() }
    }

    pub fn is_empty(&self) -> bool {
        self.old.is_some() && self.changed.is_empty() && self.removed == 0
    }

    pub fn changes(&self) -> Changes {
        Changes { read: self.changed.len(), removed: self.removed }
    }

    /// Reads what changed and commits. The caller holds the write lock. `progress` gets bytes done and bytes in all.
    pub fn carry_out(mut self, folder: &Path, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
        // The largest first, so that no thread is left with one at the end.
        self.changed.sort_by_key(|(transcript, _)| std::cmp::Reverse(transcript.stamp.size));
        let mut header = self.old.map(|old| old.header.clone()).unwrap_or_default();
        let total = self.changed.iter().map(|(transcript, slot)| growth(transcript, *slot)).sum();
        let job = Job {
            plan: &self,
            next: AtomicUsize::new(0),
            next_file: AtomicU32::new(header.next_file),
            bookmarks: Mutex::new(PackWriter::new(folder)?),
            read_files: Mutex::default(),
            done: AtomicU64::new(0),
            progress: &|done| progress(done, total),
        };
        header.segments.extend(job.run_on_threads(folder, self.thread_count(total))?);
        job.bookmarks.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?;
        let header = Header { next_file: job.next_file.into_inner(), blocklist: self.survey.blocklist, ..header };
        self.commit(folder, &header, &job.read_files.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn thread_count(&self, bytes: u64) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        cores.min(THREAD_LIMIT).min(self.changed.len()).min((bytes / BYTES_PER_THREAD) as usize).max(1)
    }

    fn commit(&self, folder: &Path, header: &Header, read_files: &[ReadFile]) -> Result<()> {
        let mut is_kept = vec![false; header.next_file as usize];
        for (slot, _) in &self.kept {
            is_kept.get_mut(slot.id as usize).into_iter().for_each(|is_kept| *is_kept = true);
        }
        let responses = responses::merge(
            self.old.map(Catalogue::responses).unwrap_or_default(),
            |file| is_kept.get(file as usize) == Some(&true),
            read_files.iter().flat_map(|file| &file.responses).copied().collect(),
        );
        let new_rows = read_files.iter().map(|file| (file.slot, file.row.as_slice()));
        Catalogue::commit(folder, header, self.kept.iter().copied().chain(new_rows).collect(), &responses)
    }
}

/// What the catalogue is to hold of a transcript that was just read.
struct ReadFile {
    slot: Slot,
    row: Vec<u8>,
    responses: Vec<Holder>,
}

fn is_unread(bookmark: &Bookmark) -> bool {
    let facts = bookmark.facts();
    let loses_all = |damage: &Damage| damage.kind == ProblemKind::Unreadable || facts.messages == 0;
    facts.is_not_understood()
        || (facts.native_id.is_none() && facts.messages > 0)
        || bookmark.damage().iter().any(loses_all)
}

fn is_dormant_and_small(transcript: &Transcript) -> bool {
    let rested = || transcript.path.metadata().ok()?.modified().ok()?.elapsed().ok();
    transcript.stamp.size < QUICKLY_READ_BYTES && rested().is_some_and(|time| time > DORMANT_AFTER)
}

/// The bytes that are likely to be new.
fn growth(transcript: &Transcript, slot: Option<Slot>) -> u64 {
    let size = transcript.stamp.size;
    slot.and_then(|slot| size.checked_sub(slot.stamp.size)).unwrap_or(size)
}

/// What the threads of one refresh share.
struct Job<'a> {
    plan: &'a Plan<'a>,
    next: AtomicUsize,
    next_file: AtomicU32,
    bookmarks: Mutex<PackWriter>,
    read_files: Mutex<Vec<ReadFile>>,
    done: AtomicU64,
    progress: &'a (dyn Fn(u64) + Sync),
}

impl Job<'_> {
    fn run_on_threads(&self, folder: &Path, threads: usize) -> Result<Vec<SegmentInfo>> {
        let work = || self.work(Writer::new(folder, MEMORY_BUDGET / threads));
        std::thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let mut segments = work();
            for thread in others {
                let theirs = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                segments = segments.and_then(|ours| Ok([ours, theirs?].concat()));
            }
            segments
        })
    }

    fn work(&self, mut writer: Writer<'_>) -> Result<Vec<SegmentInfo>> {
        while let Some((transcript, slot)) = self.plan.changed.get(self.next.fetch_add(1, Relaxed)) {
            let (id, mut bookmark) = self.read(transcript, *slot, &mut writer)?;
            if is_dormant_and_small(transcript) {
                bookmark.give_up_resuming();
            }
            self.record(transcript, id, &bookmark)?;
            let bytes = growth(transcript, *slot);
            (self.progress)(self.done.fetch_add(bytes, Relaxed) + bytes);
        }
        writer.finish()
    }

    /// Reads only the tail, under the old id, if the old range is unchanged. Otherwise it reads all, under a new one.
    fn read(&self, transcript: &Transcript, slot: Option<Slot>, writer: &mut Writer<'_>) -> Result<(FileId, Bookmark)> {
        let resumed = slot.zip(self.plan.old).and_then(|(slot, old)| {
            let bookmark = old.file(slot.id).and_then(|file| file.bookmark.bookmark(&old.folder)).ok()?;
            Some((slot.id, transcript::resume(transcript, bookmark)?))
        });
        let id = resumed.as_ref().map_or_else(|| self.next_file.fetch_add(1, Relaxed), |(id, _)| *id);
        let mut outcome = Ok(());
        let mut add = |entry: &Entry<'_>| {
            if outcome.is_ok() {
                outcome = writer.add(id, entry);
            }
        };
        let bookmark = match resumed {
            Some((_, resumed)) => resumed.read(&mut add),
            None => transcript::read(transcript, &mut add).unwrap_or_else(|error| Bookmark::unreadable(&error)),
        };
        outcome.map(|()| (id, bookmark))
    }

    fn record(&self, transcript: &Transcript, id: FileId, bookmark: &Bookmark) -> Result<()> {
        let compressed = bookmarks::compress(&bookmark.to_bytes())?;
        let location = self.bookmarks.lock().unwrap_or_else(PoisonError::into_inner).add(&compressed)?;
        let created = transcript.path.metadata().and_then(|metadata| metadata.created()).ok();
        let file = IndexedFile {
            id,
            harness: transcript.format.harness(),
            path: transcript.path.clone().into(),
            name: transcript.name.clone().into(),
            part: transcript.part.clone(),
            archived: transcript.archived,
            created: created
                .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok())
                .map(|age| age.as_millis() as u64),
            facts: bookmark.facts().clone(),
            is_damaged: !bookmark.damage().is_empty() || is_unread(bookmark),
            is_unread: is_unread(bookmark),
            bookmark: location,
        };
        let read_file = ReadFile {
            slot: Slot::new(&file, transcript_key(transcript), transcript.stamp),
            row: encode_row(&file)?,
            responses: bookmark.responses().iter().map(|response| responses::holder(response.key, id)).collect(),
        };
        self.read_files.lock().unwrap_or_else(PoisonError::into_inner).push(read_file);
        Ok(())
    }
}
