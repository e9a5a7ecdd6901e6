use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use wb_core::{Error, ErrorCode, ProblemKind, Record, Result};

use crate::{atomic, document, fault, read, unix};

/// Longer lines are refused when written and passed over when read.
const LINE_LIMIT: u64 = 16 << 20;

/// A repeated id is caught if it comes within this many records of the first. That keeps memory bounded.
const REPEAT_WINDOW: usize = 1 << 16;

/// Whether an append waits for the disk. Either way it survives the death of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// Survives a power cut too.
    Synced,
    /// For events that are worth less than the milliseconds that a sync costs.
    Unsynced,
}

/// A JSONL file that many processes append to.
#[derive(Clone, Debug)]
pub struct Log {
    path: PathBuf,
}

impl Log {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn append<R: Record>(&self, record: &R, durability: Durability) -> Result<()> {
        self.append_lines(&document::to_line(record)?, durability)
    }

    /// Appends whole lines, each with its newline, for logs in another program's format. Purged secrets are masked.
    pub fn append_lines(&self, lines: &[u8], durability: Durability) -> Result<()> {
        if lines.split(|byte| *byte == b'\n').any(|line| line.len() as u64 >= LINE_LIMIT) {
            let cause = format!("a record of {} MiB or more can't be logged", LINE_LIMIT >> 20);
            return Err(Error::new(ErrorCode::TooLarge, cause).within(self.path.display()));
        }
        let mut lines = lines.to_owned();
        wb_secrets::purged::last_known().mask(&mut lines);
        let mut file = self.open_locked()?;
        let length = file.metadata()?.len();
        let separator: &[u8] = if starts_line(&file, length)? {
            b""
        } else {
            self.blank_torn_tail(&file, length)?;
            b"\n"
        };
        let written = fault::write_lines(&mut file, &[separator, &lines].concat());
        if let Err(error) = written.and_then(|()| self.sync(&file, length == 0, durability)) {
            // An error must mean that nothing was logged.
            let _ = file.set_len(length);
            return Err(error.into());
        }
        fault::kill_point();
        Ok(())
    }

    fn sync(&self, file: &fs_err::File, is_new: bool, durability: Durability) -> io::Result<()> {
        if durability == Durability::Synced {
            atomic::sync_by(file, std::fs::File::sync_data)?;
            if is_new {
                atomic::sync_folder_of(&self.path)?;
            }
        }
        Ok(())
    }

    /// Turns the half record that a killed writer left into spaces, or it would be reported as damage for ever.
    /// Cutting it off would move the offsets that readers hold. Any other tail may be somebody's edit, and stays.
    fn blank_torn_tail(&self, file: &fs_err::File, length: u64) -> io::Result<()> {
        let mut end = vec![0; length.min(LINE_LIMIT) as usize];
        unix::read_exact_at(file.file(), &mut end, length.saturating_sub(LINE_LIMIT))?;
        let tail = &end[memchr::memrchr(b'\n', &end).map_or(0, |newline| newline + 1)..];
        if is_half_a_record(tail) {
            fault::step()?;
            // A file that is open for appending ignores the offset.
            let in_place = fs_err::OpenOptions::new().write(true).open(&self.path)?;
            unix::write_all_at(in_place.file(), &vec![b' '; tail.len()], length - tail.len() as u64)?;
        }
        Ok(())
    }

    /// Replaces the whole log with what `edit` makes of it, losing nothing that is appended meanwhile.
    pub fn rewrite(&self, edit: impl FnOnce(Vec<u8>) -> Vec<u8>) -> Result<()> {
        let mut file = self.open_locked()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(atomic::write(&self.path, &edit(bytes))?)
    }

    fn open_locked(&self) -> io::Result<fs_err::File> {
        loop {
            let file = atomic::open_private(&self.path, fs_err::OpenOptions::new().read(true).append(true))?;
            file.file().lock()?;
            // If it was rewritten while we waited, this is no longer the log.
            if unix::has_a_name(&file.metadata()?) {
                return Ok(file);
            }
        }
    }

    /// Reads records of one type from a byte offset on, passing over other types. A missing log is empty.
    pub fn read_from<R: Record + DeserializeOwned>(&self, offset: u64) -> Result<LogReader<R>> {
        let mut file = read::if_exists(read::open_regular(&self.path))?.map(|(file, _)| file);
        if let Some(file) = &mut file {
            file.seek(SeekFrom::Start(offset))?;
        }
        Ok(LogReader {
            path: self.path.clone(),
            file: file.map(BufReader::new),
            offset,
            line: Vec::new(),
            seen: Default::default(),
            record: PhantomData,
        })
    }
}

fn is_half_a_record(line: &[u8]) -> bool {
    let ends_early = |json: &[u8]| serde_json::from_slice::<IgnoredAny>(json).is_err_and(|error| error.is_eof());
    // Cut after its sign, point or `e`, a number reads as wrong and not as unfinished.
    line.starts_with(b"{") && (ends_early(line) || ends_early(&[line, b"0"].concat()))
}

fn starts_line(file: &fs_err::File, offset: u64) -> io::Result<bool> {
    let mut before = [b'\n'];
    if let Some(offset) = offset.checked_sub(1) {
        unix::read_exact_at(file.file(), &mut before, offset)?;
    }
    Ok(before == [b'\n'])
}

/// A line of a log that was passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub kind: ProblemKind,
    pub path: PathBuf,
    pub offset: u64,
    pub cause: String,
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, at byte {}: {}", self.path.display(), self.offset, self.cause)
    }
}

/// Yields each record or the damage in its place. After the end it yields what is appended later, so it can follow.
#[derive(Debug)]
pub struct LogReader<R> {
    path: PathBuf,
    file: Option<BufReader<fs_err::File>>,
    offset: u64,
    line: Vec<u8>,
    /// Hashes of recent ids: the window being filled, and the one before.
    seen: [HashSet<u64>; 2],
    record: PhantomData<R>,
}

#[derive(Deserialize)]
struct Head<'a> {
    #[serde(rename = "type", borrow)]
    kind: std::borrow::Cow<'a, str>,
    v: u64,
    id: Option<String>,
}

impl<R: Record + DeserializeOwned> LogReader<R> {
    /// Where the next record starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Goes on in another file, still knowing the ids seen so far.
    pub(crate) fn continue_in(&mut self, log: &Log) -> Result<()> {
        *self = Self { seen: std::mem::take(&mut self.seen), ..log.read_from(0)? };
        Ok(())
    }

    /// Reads one line, keeping at most [`LINE_LIMIT`] bytes. A tail with no newline may still be being written.
    fn next_line(&mut self) -> io::Result<bool> {
        if self.file.is_none() && self.offset == 0 && self.path.exists() {
            self.file = Some(BufReader::new(read::open_regular(&self.path)?.0));
        }
        let Some(file) = &mut self.file else { return Ok(false) };
        let mut length = 0;
        loop {
            self.line.clear();
            let count = file.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut self.line)? as u64;
            length += count;
            if self.line.ends_with(b"\n") {
                self.offset += length;
                return Ok(true);
            }
            if count < LINE_LIMIT {
                file.seek(SeekFrom::Start(self.offset))?;
                return Ok(false);
            }
        }
    }

    /// A log's length, taken while a write is under way, lies inside a line. The rest of that line is no damage.
    fn is_inside_line(&self, offset: u64) -> bool {
        self.file.as_ref().is_some_and(|file| starts_line(file.get_ref(), offset).is_ok_and(|starts| !starts))
    }

    fn parse_line(&mut self) -> Result<Option<R>, (ProblemKind, String)> {
        if self.line.trim_ascii().is_empty() {
            return Ok(None);
        }
        let head: Head =
            serde_json::from_slice(&self.line).map_err(|error| (ProblemKind::Malformed, error.to_string()))?;
        if head.kind != R::TYPE {
            return Ok(None);
        }
        if head.v > R::VERSION.into() {
            return Err((ProblemKind::TooNew, Error::too_new("the record", head.v, R::VERSION).message));
        }
        let record =
            serde_json::from_slice(&self.line).map_err(|error| (ProblemKind::InvalidStructure, error.to_string()))?;
        if let Some(id) = head.id {
            let hash = xxhash_rust::xxh3::xxh3_64(id.as_bytes());
            if self.seen[1].contains(&hash) || !self.seen[0].insert(hash) {
                return Err((ProblemKind::Duplicate, format!("the id {id} is repeated")));
            }
            if self.seen[0].len() >= REPEAT_WINDOW {
                self.seen[1] = std::mem::take(&mut self.seen[0]);
            }
        }
        Ok(Some(record))
    }
}

impl<R: Record + DeserializeOwned> Iterator for LogReader<R> {
    type Item = Result<R, Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let offset = self.offset;
            let outcome = match self.next_line() {
                Ok(false) => return None,
                Ok(true) => self.parse_line(),
                Err(error) => {
                    // Reading on would give the same error for ever.
                    (self.file, self.offset) = (None, self.offset.max(1));
                    Err((ProblemKind::Unreadable, error.to_string()))
                }
            };
            match outcome {
                Ok(None) => {}
                Ok(Some(record)) => return Some(Ok(record)),
                Err((ProblemKind::Malformed, _)) if self.is_inside_line(offset) => {}
                Err((kind, cause)) => return Some(Err(Damage { kind, path: self.path.clone(), offset, cause })),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use wb_core::activity::Activity;

    use super::*;
    use crate::activity::tests::event;

    fn ids(reader: &mut LogReader<Activity>) -> Vec<String> {
        reader.map(|item| item.map_or_else(|damage| damage.kind.to_string(), |event| event.id)).collect()
    }

    #[test]
    fn damage_stays_local_and_never_spoils_the_next_write() {
        let root = tempfile::tempdir().unwrap();
        let log = Log::new(root.path().join("log.jsonl"));
        let mut reader = log.read_from(0).unwrap();
        let raw =
            |bytes: &[u8]| fs_err::OpenOptions::new().append(true).open(log.path()).unwrap().write_all(bytes).unwrap();

        log.append(&event("a"), Durability::Synced).unwrap();
        raw(b"not json\n{\"type\":\"other\",\"v\":1}\n{\"type\":\"activity\",\"v\":2}\n{\"type\":\"activ");
        assert_eq!(ids(&mut reader), ["a", "malformed", "too-new"]);

        log.append(&event("b"), Durability::Unsynced).unwrap();
        log.append(&event("a"), Durability::Unsynced).unwrap();
        log.append(&event("c"), Durability::Unsynced).unwrap();
        assert_eq!(ids(&mut reader), ["b", "duplicate", "c"]);
    }

    #[test]
    fn of_all_tails_without_a_newline_only_half_a_record_is_blanked() {
        let root = tempfile::tempdir().unwrap();
        let log = Log::new(root.path().join("log.jsonl"));
        let after_append = |tail: &[u8]| {
            fs_err::write(log.path(), [b"{}\n", tail].concat()).unwrap();
            log.append_lines(b"{}\n", Durability::Unsynced).unwrap();
            fs_err::read_to_string(log.path()).unwrap()
        };
        let record = r#"{"text":"潮 \" \u0007","list":[-1.5e-7,true,null]}"#;
        for cut in 1..record.len() {
            assert_eq!(after_append(&record.as_bytes()[..cut]), format!("{{}}\n{}\n{{}}\n", " ".repeat(cut)));
        }
        for kept in [record, "a remark", "{not json"] {
            assert_eq!(after_append(kept.as_bytes()), format!("{{}}\n{kept}\n{{}}\n"));
        }
    }

    #[test]
    fn reading_from_inside_a_line_begins_at_the_next() {
        let root = tempfile::tempdir().unwrap();
        let log = Log::new(root.path().join("log.jsonl"));
        ["a", "b"].iter().for_each(|id| log.append(&event(id), Durability::Unsynced).unwrap());
        assert_eq!(ids(&mut log.read_from(9).unwrap()), ["b"]);
    }

    #[test]
    fn concurrent_appends_and_rewrites_lose_nothing() {
        let root = tempfile::tempdir().unwrap();
        let log = &Log::new(root.path().join("log.jsonl"));
        std::thread::scope(|scope| {
            for writer in 0..8 {
                scope.spawn(move || {
                    for n in 0..50 {
                        log.append(&event(&format!("{writer}-{n}")), Durability::Unsynced).unwrap();
                    }
                    log.rewrite(|bytes| bytes).unwrap();
                });
            }
        });
        assert_eq!(log.read_from::<Activity>(0).unwrap().map(Result::unwrap).count(), 400);
    }
}
