//! A harness that keeps sessions in several stores, and a session that lies in more than one.

use std::collections::HashMap;
use std::path::Path;

use wb_core::{Harness, SessionId};

use super::{Format, Transcript};
use crate::description::Store;
use crate::harnesses::describe;

/// Starts the folder that the names of a further store's transcripts lie in, which sets it apart from the harness's own.
const MARK: char = '@';

/// Puts the store's folder before a transcript's name, so that an index or the archive knows its format by name alone.
pub(super) fn mark_name(transcript: &mut Transcript) {
    if let Some(store) = transcript.format.store() {
        transcript.name = Path::new(&format!("{MARK}{store}")).join(&transcript.name);
    }
}

/// The further store that a transcript is from, by its name. `None` for the harness's main store.
pub(crate) fn store_of(harness: &Harness, name: &Path) -> Option<&'static Store> {
    let marked = name.iter().next()?.to_str()?.strip_prefix(MARK)?;
    describe(harness)?.transcripts?.further_stores.iter().find(|store| store.format.store() == Some(marked))
}

/// What a transcript is of a session that its harness may have written to another store too.
#[derive(Clone, Debug)]
pub(super) struct SessionCopy {
    pub native_id: String,
    /// Where one session has several copies, the one with the most detail is read.
    pub detail: u8,
}

impl SessionCopy {
    /// For a transcript whose file is named for its session.
    pub fn by_file_name(transcript: &Transcript, detail: u8) -> Option<Self> {
        Some(Self { native_id: transcript.name.file_stem()?.to_str()?.to_owned(), detail })
    }
}

/// Leaves out each transcript whose session another store holds in more detail, so that no message is read twice.
///
/// This is for indexing. The archive copies them all, and a packet's messages are looked for in them all.
pub fn drop_lesser_copies(transcripts: &mut Vec<Transcript>) {
    let mut verdicts = which_are_lesser(transcripts).into_iter();
    transcripts.retain(|_| verdicts.next() != Some(true));
}

/// Those of a session's transcripts that [`drop_lesser_copies`] leaves out.
pub fn lesser_copies(transcripts: Vec<Transcript>, session: &SessionId) -> Vec<Transcript> {
    let is_of_session =
        |found: &Transcript| found.format.session_copy(found).is_some_and(|copy| copy.native_id == session.native);
    let verdicts = which_are_lesser(&transcripts);
    let lesser = transcripts.into_iter().zip(verdicts).filter_map(|(found, is_lesser)| is_lesser.then_some(found));
    lesser.filter(is_of_session).collect()
}

fn which_are_lesser(transcripts: &[Transcript]) -> Vec<bool> {
    let mut copies = HashMap::<_, Vec<_>>::new();
    for (index, transcript) in transcripts.iter().enumerate() {
        if let Some(copy) = transcript.format.session_copy(transcript) {
            copies.entry((transcript.format.harness(), copy.native_id)).or_default().push((index, copy.detail));
        }
    }
    let mut is_outdone = vec![false; transcripts.len()];
    for of_one_session in copies.values() {
        for &(index, detail) in of_one_session {
            let mut fuller = of_one_session.iter().filter(|(_, other_detail)| *other_detail > detail);
            is_outdone[index] = fuller.any(|(other, _)| is_as_recent(&transcripts[*other], &transcripts[index]));
        }
    }
    is_outdone
}

/// What we archived may be older than what the harness still has.
fn is_as_recent(fuller: &Transcript, lesser: &Transcript) -> bool {
    let written = |transcript: &Transcript| transcript.path.metadata().and_then(|found| found.modified()).ok();
    // A database's own time says nothing of the rows in its log.
    let is_older_file = || lesser.part.is_none() && written(lesser) < written(fuller);
    !fuller.archived || lesser.archived || is_older_file()
}

/// The format of the transcript with this name, of the harness whose main format is `main`.
pub fn format_by_name(main: &'static dyn Format, name: &Path) -> &'static dyn Format {
    store_of(&main.harness(), name).map_or(main, |store| store.format)
}
