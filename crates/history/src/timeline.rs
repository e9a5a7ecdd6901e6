//! A session's messages in their order, without their text, so that a few can be read from a long transcript.

use std::collections::HashSet;
use std::path::Path;

use wb_core::Result;
use wb_core::history::Message;
use wb_harness::transcript::{self, Stamp};

use crate::index::{Catalogue, IdHash, IndexedFile, IndexedMessage, Reader, Run};
use crate::{Filter, messages};

/// Each message has a place, counted from 0. The place of one that an earlier file also holds stays empty.
pub struct Timeline<'a> {
    files: &'a [IndexedFile],
    filter: &'a Filter,
    source: Source<'a>,
}

enum Source<'a> {
    Index {
        reader: Box<Reader<'a>>,
        /// Each with the place of its first message.
        runs: Vec<(usize, Run)>,
        repeats: HashSet<usize>,
    },
    /// Each message, and whether it is a repeat or has a word that the filter rules out.
    Transcripts(Vec<(IndexedMessage, bool)>),
}

impl<'a> Timeline<'a> {
    /// `None` if the index can't tell: a file has changed since, or the filter asks about text. `files` must be in the
    /// [order of reading](messages::in_reading_order).
    pub fn from_index(catalogue: &'a Catalogue, files: &'a [IndexedFile], filter: &'a Filter) -> Result<Option<Self>> {
        for file in files {
            let stamp = Path::new(&file.path).metadata().ok().map(|metadata| Stamp::of(&metadata));
            if stamp != Some(catalogue.slot(file.id)?.stamp) || !filter.without.is_empty() {
                return Ok(None);
            }
        }
        let reader = Reader::open(catalogue)?;
        let mut runs = Vec::new();
        let mut place = 0;
        for run in files.iter().flat_map(|file| reader.runs(|id| id == file.id)) {
            runs.push((place, run));
            place += run.length as usize;
        }
        let repeats = if files.len() > 1 { repeats(&reader, &runs)? } else { HashSet::new() };
        Ok(Some(Self { files, filter, source: Source::Index { reader: Box::new(reader), runs, repeats } }))
    }

    /// Reads the files whole.
    pub fn from_transcripts(files: &'a [IndexedFile], filter: &'a Filter) -> Result<Self> {
        let unwanted = filter.unwanted();
        let mut all: Vec<(IndexedMessage, bool)> = Vec::new();
        for file in files {
            let in_earlier_files: HashSet<u64> = all.iter().map(|(message, _)| message.dedup_key).collect();
            transcript::read(&file.transcript()?, &mut |entry| {
                let message = IndexedMessage::new(file.id, entry);
                let has_unwanted_word = !unwanted.is_empty() && !unwanted.matches(entry.text).is_empty();
                let is_left_out = has_unwanted_word || in_earlier_files.contains(&message.dedup_key);
                all.push((message, is_left_out));
            })?;
        }
        Ok(Self { files, filter, source: Source::Transcripts(all) })
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        0..match &self.source {
            Source::Index { runs, .. } => runs.last().map_or(0, |(place, run)| place + run.length as usize),
            Source::Transcripts(all) => all.len(),
        }
    }

    fn message_at(&self, place: usize) -> Result<IndexedMessage> {
        match &self.source {
            Source::Index { reader, runs, .. } => {
                let (first_place, run) = runs[runs.partition_point(|(first, _)| *first <= place) - 1];
                reader.message(run.start + (place - first_place) as u32)
            }
            Source::Transcripts(all) => Ok(all[place].0.clone()),
        }
    }

    /// The first `count` of these places whose messages pass the filter.
    pub fn select(&self, places: impl Iterator<Item = usize>, count: usize) -> Result<Vec<usize>> {
        let mut selected = Vec::new();
        for place in places {
            if selected.len() == count {
                break;
            }
            let is_left_out = match &self.source {
                Source::Index { repeats, .. } => repeats.contains(&place),
                Source::Transcripts(all) => all[place].1,
            };
            if !is_left_out && self.filter.admits_message(&self.message_at(place)?) {
                selected.push(place);
            }
        }
        Ok(selected)
    }

    /// The places of the messages, filtered or not, whose ids pass a test of their hashes.
    pub fn places_by_id(&self, test: impl Fn(IdHash) -> bool) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        match &self.source {
            Source::Index { reader, runs, .. } => {
                for (first_place, run) in runs {
                    let hashes = (*first_place..).zip(reader.id_hashes(run)?);
                    places.extend(hashes.filter(|(_, hash)| test(*hash)).map(|(place, _)| place));
                }
            }
            Source::Transcripts(all) => places.extend(self.places().filter(|place| test(all[*place].0.id_hash))),
        }
        Ok(places)
    }

    /// The messages at these places, in order, each with its place. `None` if any is not where it was.
    pub fn read(&self, places: &[usize]) -> Result<Option<Vec<(usize, Message)>>> {
        let wanted = places.iter().map(|place| Ok((*place, self.message_at(*place)?))).collect::<Result<Vec<_>>>()?;
        let mut found = Vec::new();
        for file in self.files {
            let (places, in_file): (Vec<usize>, Vec<&IndexedMessage>) = wanted
                .iter()
                .filter(|(_, message)| message.file == file.id)
                .map(|(place, message)| (*place, message))
                .unzip();
            messages::reread(file, &in_file, &mut |index, message| found.push((places[index], message)))?;
        }
        found.sort_by_key(|(place, _)| *place);
        Ok((found.len() == places.len()).then_some(found))
    }
}

/// The places of the messages that an earlier file holds too.
fn repeats(reader: &Reader<'_>, runs: &[(usize, Run)]) -> Result<HashSet<usize>> {
    let mut repeats = HashSet::new();
    let mut in_earlier_files = HashSet::new();
    for file_runs in runs.chunk_by(|(_, a), (_, b)| a.file == b.file) {
        let mut in_this_file = Vec::new();
        for (first_place, run) in file_runs {
            for (place, key) in (*first_place..).zip(reader.dedup_keys(run)?) {
                repeats.extend(in_earlier_files.contains(&key).then_some(place));
                in_this_file.push(key);
            }
        }
        in_earlier_files.extend(in_this_file);
    }
    Ok(repeats)
}
