//! Which messages are neighbours.
//!
//! Between a prompt and its reply lie dozens of tool calls, so nearness is counted in passages: a passage is one thing
//! that a person or the model said, with the thinking and tool traffic that follow it.

use std::ops::Range;

use wb_core::Result;

use crate::index::{FileId, MessageNumber, Reader, Tier};

/// How many passages on either side count as near.
pub const REACH: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Passage {
    /// What was said. `None` for what comes before the first thing said, and for the gaps between files.
    pub said: Option<MessageNumber>,
    /// How many words that has.
    pub length: u32,
    pub last_message: MessageNumber,
    pub file: FileId,
}

/// The passages of the files that a filter admits, in their order, with gaps that keep files from being neighbours.
pub struct Conversations {
    pub passages: Vec<Passage>,
    /// For each message. It is 0, which is a gap, for those of other files.
    passage_numbers: Vec<u32>,
    /// In the order of their ids.
    files: Vec<FilePassages>,
    pub message_count: usize,
    pub said_count: usize,
}

pub struct FilePassages {
    file: FileId,
    pub passages: Range<usize>,
    /// The first thing said, or else the first message.
    pub opening: MessageNumber,
}

impl Conversations {
    pub fn read(reader: &Reader<'_>, is_admitted: impl Fn(FileId) -> bool) -> Result<Self> {
        let mut all = Self {
            passages: vec![Passage::default(); REACH],
            passage_numbers: vec![0; reader.message_count()],
            files: Vec::new(),
            message_count: 0,
            said_count: 0,
        };
        for runs in reader.runs(is_admitted).chunk_by(|a, b| a.file == b.file) {
            let file = runs[0].file;
            let start = all.passages.len();
            all.passages.push(Passage { file, ..Passage::default() });
            for run in runs {
                for (message, length) in (run.start..).zip(reader.lengths(run, Tier::Said)?) {
                    all.add(file, message, length);
                }
            }
            let opening = all.passages.get(start + 1).and_then(|passage| passage.said).unwrap_or(runs[0].start);
            all.files.push(FilePassages { file, passages: start..all.passages.len(), opening });
            all.passages.extend([Passage::default(); REACH]);
        }
        Ok(all)
    }

    /// `said_length` is 0 for a message that is not something said.
    fn add(&mut self, file: FileId, message: MessageNumber, said_length: u32) {
        if said_length > 0 {
            self.passages.push(Passage { said: Some(message), length: said_length, last_message: message, file });
            self.said_count += 1;
        }
        let number = self.passages.len() - 1;
        self.passages[number].last_message = message;
        self.passage_numbers[message as usize] = number as u32;
        self.message_count += 1;
    }

    /// `None` if its file is not admitted.
    pub fn passage_of(&self, message: MessageNumber) -> Option<usize> {
        Some(self.passage_numbers[message as usize] as usize).filter(|number| *number > 0)
    }

    pub fn file(&self, file: FileId) -> Option<&FilePassages> {
        self.files.binary_search_by_key(&file, |known| known.file).ok().map(|index| &self.files[index])
    }

    /// A passage with those near it.
    pub fn window(passage: usize) -> Range<usize> {
        passage - REACH..passage + REACH + 1
    }
}
