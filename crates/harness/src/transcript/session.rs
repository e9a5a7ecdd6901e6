//! Reads one session by its id, with no index.

use std::collections::HashSet;
use std::io;

use wb_core::{Result, SessionId};
use wb_store::{Config, Places};

use super::{Archive, Entry, Transcript, discover, read, roots};

/// The transcripts that may hold a session, wherever they now lie: the harness's own first, then archived copies.
pub fn transcripts_of(places: &Places, config: &Config, session: &SessionId) -> Result<Vec<Transcript>> {
    let mut roots = roots(places, config)?;
    roots.retain(|root| root.format.harness() == session.harness);
    let (named, others): (Vec<_>, Vec<_>) = discover(&roots, &Archive::new(places))
        .transcripts
        .into_iter()
        .partition(|transcript| transcript.format.is_named_for(transcript, &session.native));
    if !named.is_empty() {
        return Ok(named);
    }
    // A file that was renamed by hand can only be known by its header.
    Ok(others.into_iter().filter(|other| other.format.id_in_header(other).as_ref() == Some(&session.native)).collect())
}

/// Gives `consumer` each message of a session once, from all the transcripts that hold a part of it.
///
/// `transcripts` must all belong to the session.
pub fn read_session(transcripts: &[Transcript], consumer: &mut dyn FnMut(&Transcript, &Entry<'_>)) -> io::Result<()> {
    let mut earlier = HashSet::new();
    for transcript in transcripts {
        let mut twins = Vec::new();
        read(transcript, &mut |entry| {
            twins.push(entry.twin);
            if !earlier.contains(&entry.twin) {
                consumer(transcript, entry);
            }
        })?;
        earlier.extend(twins);
    }
    Ok(())
}
