//! Reads one session by its id, with no index.

use std::collections::HashSet;
use std::io;

use wb_core::{Result, SessionId};
use wb_store::{Config, Places};

use super::{Entry, Finder, Transcript, read};

/// The transcripts that may hold a session, wherever they now lie: the harness's own first, then archived copies.
pub fn transcripts_of(places: &Places, config: &Config, session: &SessionId) -> Result<Vec<Transcript>> {
    Finder::default().find(places, config, std::slice::from_ref(session)).remove(0)
}

/// Gives `consumer` each message of a session once, from all the transcripts that hold a part of it.
///
/// `transcripts` must all belong to the session.
pub fn read_session(transcripts: &[Transcript], consumer: &mut dyn FnMut(&Transcript, &Entry<'_>)) -> io::Result<()> {
    let mut earlier = HashSet::new();
    for transcript in transcripts {
        let mut keys = Vec::new();
        read(transcript, &mut |entry| {
            keys.push(entry.dedup_key);
            if !earlier.contains(&entry.dedup_key) {
                consumer(transcript, entry);
            }
        })?;
        earlier.extend(keys);
    }
    Ok(())
}
