//! A harness that keeps sessions in several stores, and a session that lies in more than one.

use std::collections::HashMap;
use std::path::Path;

use wb_core::Harness;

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
    let mut most_detail = HashMap::<_, u8>::new();
    for transcript in transcripts.iter() {
        if let Some(copy) = transcript.format.session_copy(transcript) {
            let best =
                most_detail.entry((transcript.format.harness(), copy.native_id, transcript.archived)).or_default();
            *best = copy.detail.max(*best);
        }
    }
    transcripts.retain(|transcript| {
        let Some(copy) = transcript.format.session_copy(transcript) else { return true };
        let is_outdone = |archived| {
            most_detail.get(&(transcript.format.harness(), copy.native_id.clone(), archived)) > Some(&copy.detail)
        };
        // What we archived may be older than what the harness still has, so it outdoes only other archived copies.
        !(is_outdone(false) || (transcript.archived && is_outdone(true)))
    });
}

/// The format of the transcript with this name, of the harness whose main format is `main`.
pub fn format_by_name(main: &'static dyn Format, name: &Path) -> &'static dyn Format {
    store_of(&main.harness(), name).map_or(main, |store| store.format)
}
