//! Reads one session by its id, with no index.

use std::collections::HashSet;
use std::io;

use wb_core::{Result, SessionId};
use wb_store::{Config, Places};

use super::{Entry, Finder, Outcomes, Transcript, read};

/// The transcripts that may hold a session, wherever they now lie: the harness's own first, then archived copies.
pub fn transcripts_of(places: &Places, config: &Config, session: &SessionId) -> Result<Vec<Transcript>> {
    Finder::default().find(places, config, std::slice::from_ref(session)).remove(0)
}

/// Gives `consumer` each message of a session once, from all the transcripts that hold a part of it.
///
/// `transcripts` must all belong to the session. It returns how the session's tool calls ended.
pub fn read_session(
    transcripts: &[Transcript],
    consumer: &mut dyn FnMut(&Transcript, &Entry<'_>),
) -> io::Result<Outcomes> {
    let mut in_earlier_files = HashSet::new();
    let mut outcomes = Outcomes::default();
    for transcript in transcripts {
        let mut in_this_file = Vec::new();
        let bookmark = read(transcript, &mut |entry| {
            in_this_file.push(entry.dedup_key);
            if !in_earlier_files.contains(&entry.dedup_key) {
                consumer(transcript, entry);
            }
        })?;
        in_earlier_files.extend(in_this_file);
        outcomes.merge(bookmark.outcomes());
    }
    Ok(outcomes)
}
