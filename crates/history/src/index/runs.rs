//! Which transcript each of a segment's messages comes from.
//!
//! Messages are indexed in the order of their files, so a short table of runs says that for all of them. It also leads
//! the other way, from a transcript to its messages.

use tantivy::DocId;
use tantivy::directory::OwnedBytes;

use super::FileId;

/// Messages that follow one another both in a transcript and in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub file: FileId,
    /// Of its first message, among those of the transcript.
    pub sequence: u32,
    /// Of its first message, in the index.
    pub start: u32,
    pub length: u32,
}

type StoredRun = [[u8; 4]; 4];

/// The runs of a segment that is being built.
#[derive(Default)]
pub struct RunsWriter(Vec<Run>);

impl RunsWriter {
    /// Notes that the segment's next `length` messages are a file's, from `sequence` on.
    pub fn add(&mut self, file: FileId, sequence: u32, length: u32) {
        match self.0.last_mut() {
            Some(last) if last.file == file && last.sequence + last.length == sequence => last.length += length,
            last => {
                let start = last.map_or(0, |last| last.start + last.length);
                self.0.push(Run { file, sequence, start, length });
            }
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let numbers = self.0.into_iter().flat_map(|run| [run.file, run.sequence, run.start, run.length]);
        numbers.flat_map(u32::to_le_bytes).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Runs(pub OwnedBytes);

impl Runs {
    fn stored(&self) -> &[StoredRun] {
        self.0.as_chunks().0.as_chunks().0
    }

    pub fn iter(&self) -> impl Iterator<Item = Run> {
        self.stored().iter().map(decode)
    }

    /// A message's file, and its sequence there.
    pub fn origin_of(&self, doc: DocId) -> Option<(FileId, u32)> {
        let stored = self.stored();
        let run = decode(&stored[stored.partition_point(|run| decode(run).start <= doc).checked_sub(1)?]);
        Some((run.file, run.sequence.checked_add(doc - run.start)?))
    }
}

fn decode(stored: &StoredRun) -> Run {
    let [file, sequence, start, length] = stored.map(u32::from_le_bytes);
    Run { file, sequence, start, length }
}
