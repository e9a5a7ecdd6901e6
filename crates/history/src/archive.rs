//! Compressed copies of transcripts, which outlive the harness's own clean-up.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use wb_core::{Error, ErrorCode, Grade, Harness, Observed, Record, RecordPath, Result, Scheme, SessionId, SourceRef};
use wb_harness::transcript::{self, Archive, Transcript};
use wb_source::secrets::purged;
use wb_store::atomic::{self, Staged};
use wb_store::{Config, Lock, Places, read};

use crate::copy_sizes::CopySizes;

const LEVEL: i32 = 6;

wb_core::string_enum! {
    pub enum Action {
        /// Copied for the first time.
        Added = "added",
        /// The copy was a prefix of the transcript, and was replaced by it.
        Extended = "extended",
        /// The transcript was rewritten, so the old copy stays beside a new one.
        KeptBoth = "kept-both",
        Forgotten = "forgotten",
    }
}

/// A change to the archive.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub id: String,
    pub action: Action,
    pub harness: Harness,
    /// The harness's file. A forgotten copy has none.
    pub original: Option<RecordPath>,
    /// The copy.
    pub path: RecordPath,
    /// The copy's size.
    pub bytes: u64,
    pub observed: Observed,
}

impl Record for Change {
    const TYPE: &'static str = "history.archive";
}

impl Change {
    fn new(action: Action, original: &Transcript, copy: &Path) -> Self {
        let name = format!("archive/{}/{}", original.format.harness(), original.name.display());
        Self {
            action,
            harness: original.format.harness(),
            original: (!original.archived).then(|| RecordPath::lossy(&original.path)),
            path: RecordPath::lossy(copy),
            bytes: copy.metadata().map_or(0, |metadata| metadata.len()),
            observed: Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, &name), wb_store::now()),
            id: name,
        }
    }
}

pub(crate) fn lock(archive: &Archive) -> Result<Lock> {
    Ok(Lock::acquire(&archive.folder().join("lock"))?)
}

/// Copies what is new or has changed, of these harnesses or else all, and returns how many copies were up to date.
///
/// `report` gets each change, and each failure: one transcript that can't be copied does not stop the others.
pub fn update(
    places: &Places,
    config: &Config,
    harnesses: &[Harness],
    mut report: impl FnMut(Result<Change>),
) -> Result<usize> {
    let archive = Archive::new(places);
    let _lock = lock(&archive)?;
    let mut roots = transcript::roots(places, config)?;
    roots.retain(|root| harnesses.is_empty() || harnesses.contains(&root.format.harness()));
    // No transcript can be read without it.
    purged::list()?;
    let found = transcript::discover(&roots, &archive);
    for (path, error) in found.unreadable {
        report(Err(Error::from(error).within(path.display())));
    }

    let mut sizes = CopySizes::load(places);
    // The sizes are noted as files are compared, so without them all must be compared again.
    let mut memo = Memo::load(places);
    if sizes.is_empty() {
        memo.before.clear();
    }
    let (mut unchanged, mut visited) = (0, HashSet::new());
    for original in
        found.transcripts.iter().filter(|found| !found.archived && (found.stamp.size > 0 || found.part.is_some()))
    {
        // Side files go first, so that a copy never lacks text that its original has.
        for file in original.format.side_files(original).iter().chain([original]) {
            if !visited.insert((file.path.clone(), file.part.clone())) {
                continue;
            }
            let outcome = if memo.knows(&archive, file) { Ok(None) } else { copy(&archive, file, &mut sizes) };
            if outcome.is_ok() {
                memo.learn(&archive, file);
            }
            match outcome.map_err(|error| Error::from(error).within(file.path.display())).transpose() {
                None => unchanged += 1,
                Some(Err(error)) if matches!(error.code, ErrorCode::DiskFull | ErrorCode::ReadOnly) => {
                    return Err(error);
                }
                Some(outcome) => report(outcome),
            }
        }
    }
    memo.save();
    sizes.save();
    Ok(unchanged)
}

/// `None` if a copy holds all of it already.
fn copy(archive: &Archive, original: &Transcript, sizes: &mut CopySizes) -> io::Result<Option<Change>> {
    let copies = archive.copies_of(original);
    copies.iter().for_each(|(_, copy)| sizes.forget(&copy.path));
    let (mut action, mut generation) =
        copies.last().map_or((Action::Added, 1), |(last, _)| (Action::KeptBoth, last + 1));
    for (number, copy) in &copies {
        // A copy that can't be read is never replaced: it may be all that is left of something.
        match compare(decompress(&copy.path)?, read::until_cut(original.open_at(0)?)).unwrap_or(None) {
            Some(Ordering::Equal) => {
                sizes.note_equal(&copy.path, original);
                return Ok(None);
            }
            Some(Ordering::Greater) => return Ok(None),
            Some(Ordering::Less) => (action, generation) = (Action::Extended, *number),
            None => {}
        }
    }
    let path = archive.path_of(original, generation);
    let staged = compress(read::until_cut(original.open_at(0)?), &path)?;
    // The original may have been rewritten since we compared it.
    if action == Action::Extended
        && compare(decompress(&path)?, decompress(staged.path())?)?.is_none_or(Ordering::is_gt)
    {
        return Err(io::Error::other("it changed while it was being copied"));
    }
    staged.replace()?;
    sizes.note_equal(&path, original);
    Ok(Some(Change::new(action, original, &path)))
}

pub(crate) fn compress(mut source: impl Read, target: &Path) -> io::Result<Staged> {
    let mut encoder = zstd::Encoder::new(Staged::new(target)?, LEVEL)?;
    encoder.include_checksum(true)?;
    io::copy(&mut source, &mut encoder)?;
    encoder.finish()
}

pub(crate) fn decompress(path: &Path) -> io::Result<impl Read + use<>> {
    zstd::Decoder::new(read::open_regular(path)?.0)
}

/// `Less` if the first stream is a prefix of the second, `Greater` for the reverse, and `None` if they part ways.
fn compare(first: impl Read, second: impl Read) -> io::Result<Option<Ordering>> {
    let (mut first, mut second) = (BufReader::with_capacity(1 << 16, first), BufReader::with_capacity(1 << 16, second));
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let shared = a.len().min(b.len());
        if shared == 0 {
            return Ok(Some(a.len().cmp(&b.len())));
        }
        if a[..shared] != b[..shared] {
            return Ok(None);
        }
        first.consume(shared);
        second.consume(shared);
    }
}

/// Removes every copy of a session.
pub fn forget(places: &Places, config: &Config, session: &SessionId) -> Result<Vec<Change>> {
    let _lock = lock(&Archive::new(places))?;
    let mut changes = Vec::new();
    for copy in transcript::transcripts_of(places, config, session)?.iter().filter(|found| found.archived) {
        let facts = transcript::read(copy, &mut |_| {})?.facts().clone();
        if facts.native_id.as_ref() == Some(&session.native) {
            // A subagent's side files are its parent's too.
            let side_files = if facts.parent.is_none() { copy.format.side_files(copy) } else { Vec::new() };
            for file in side_files.iter().chain([copy]) {
                let change = Change::new(Action::Forgotten, file, &file.path);
                changes.extend(atomic::remove(&file.path)?.then_some(change));
            }
        }
    }
    Ok(changes)
}

/// Remembers which states of an original and its copies were found to agree, so that cron need not compare them again.
struct Memo {
    path: PathBuf,
    before: HashSet<u64>,
    now: Vec<u8>,
}

impl Memo {
    fn load(places: &Places) -> Self {
        let path = places.cache.join("history-archive");
        let bytes = read::bytes(&path, 1 << 30).unwrap_or_default();
        Self { path, before: bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect(), now: Vec::new() }
    }

    fn state(archive: &Archive, original: &Transcript) -> u64 {
        let copies: Vec<_> = archive.copies_of(original).into_iter().map(|(_, copy)| copy.stamp).collect();
        let state = format!("{:?} {:?} {copies:?}", original.part, original.stamp);
        xxhash_rust::xxh3::xxh3_64(&[original.path.as_os_str().as_encoded_bytes(), state.as_bytes()].concat())
    }

    fn knows(&self, archive: &Archive, original: &Transcript) -> bool {
        self.before.contains(&Self::state(archive, original))
    }

    fn learn(&mut self, archive: &Archive, original: &Transcript) {
        self.now.extend(Self::state(archive, original).to_le_bytes());
    }

    /// Losing it only costs the next run some time.
    fn save(self) {
        let _ = atomic::write_cache(&self.path, &self.now);
    }
}
