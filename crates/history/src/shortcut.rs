//! Messages by their ids, for the tools that check citations. The index is opened once, and each transcript once.

use std::collections::HashMap;
use std::path::Path;

use wb_core::{MessageId, Result};
use wb_harness::transcript::Stamp;
use wb_store::Places;

use crate::index::{self, Catalogue, FileId, IdHash, IndexedFile, IndexedMessage, Reader};
use crate::{messages, sessions};

/// The text of each of these messages, where the index as it stands leads straight to it in the harness's own file.
///
/// It neither builds nor refreshes the index. `None` says nothing about the message.
pub fn texts_by_index(places: &Places, ids: &[MessageId]) -> Vec<Option<String>> {
    // Tantivy trusts its files, and may panic on one that a disk has spoilt.
    let found = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| look_up(places, ids)));
    let texts = found.ok().and_then(Result::ok).unwrap_or_default();
    ids.iter().map(|id| texts.get(id).cloned()).collect()
}

/// What is wanted from one transcript.
struct Wanted<'a> {
    file: &'a IndexedFile,
    hashes: Vec<IdHash>,
    messages: Vec<IndexedMessage>,
}

fn look_up(places: &Places, ids: &[MessageId]) -> Result<HashMap<MessageId, String>> {
    let mut texts = HashMap::new();
    let Some(catalogue) = Catalogue::open(&index::folder::current(places))? else { return Ok(texts) };
    let sessions = sessions::files_by_id(&catalogue, ids.iter().map(|id| &id.session))?;
    let mut by_file = HashMap::<FileId, Wanted<'_>>::new();
    for id in ids {
        if let Some([file]) = sessions.get(&id.session).map(Vec::as_slice) {
            let wanted = by_file.entry(file.id).or_insert(Wanted { file, hashes: Vec::new(), messages: Vec::new() });
            wanted.hashes.push(IdHash::of(&id.local));
        }
    }
    by_file.retain(|_, wanted| !wanted.file.archived && is_as_indexed(&catalogue, wanted.file));

    let reader = Reader::open(&catalogue)?;
    for run in reader.runs(|file| by_file.contains_key(&file)) {
        let Some(wanted) = by_file.get_mut(&run.file) else { continue };
        for (number, hash) in (run.start..).zip(reader.id_hashes(&run)?) {
            if wanted.hashes.contains(&hash) {
                wanted.messages.push(reader.message(number)?);
            }
        }
    }
    for wanted in by_file.values() {
        let mut found = Vec::new();
        let places: Vec<_> = wanted.messages.iter().collect();
        let outcome = messages::reread(wanted.file, &places, &mut |index, message| found.push((index, message)));
        if outcome.is_ok() && found.len() == places.len() {
            // Of two messages with one id the later counts, as it does when the transcript is read whole.
            found.sort_by_key(|(index, _)| *index);
            texts.extend(found.into_iter().map(|(_, message)| (message.id, message.text)));
        }
    }
    Ok(texts)
}

fn is_as_indexed(catalogue: &Catalogue, file: &IndexedFile) -> bool {
    let (Ok(metadata), Ok(slot)) = (Path::new(&file.path).metadata(), catalogue.slot(file.id)) else { return false };
    Stamp::of(&metadata) == slot.stamp
}
