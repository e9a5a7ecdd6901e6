//! Finds the transcripts of any number of sessions with one walk of each harness's folders.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use aho_corasick::AhoCorasick;
use wb_core::{Error, ErrorCode, Harness, Result, SessionId};
use wb_store::{Config, Places};

use super::remembered::other_roots;
use super::{Archive, Transcript, discover, roots};

/// Remembers each walk, so it sees no transcript that appears later. Keep one for the length of a command.
#[derive(Debug, Default)]
pub struct Finder {
    walks: Mutex<BTreeMap<Harness, Arc<Walk>>>,
}

impl Finder {
    /// For each session, the transcripts that may hold it: the harness's own first, then archived copies.
    pub fn find(&self, places: &Places, config: &Config, sessions: &[SessionId]) -> Vec<Result<Vec<Transcript>>> {
        let mut by_harness = BTreeMap::<&Harness, Vec<usize>>::new();
        for (index, session) in sessions.iter().enumerate() {
            by_harness.entry(&session.harness).or_default().push(index);
        }
        let mut found = vec![Ok(Vec::new()); sessions.len()];
        for (harness, indexes) in by_harness {
            let native_ids: Vec<&str> = indexes.iter().map(|index| sessions[*index].native.as_str()).collect();
            match self.walk(places, config, harness).and_then(|walk| walk.find(&native_ids)) {
                Ok(each) => indexes.iter().zip(each).for_each(|(index, transcripts)| found[*index] = Ok(transcripts)),
                Err(error) => indexes.iter().for_each(|index| found[*index] = Err(error.clone())),
            }
        }
        found
    }

    fn walk(&self, places: &Places, config: &Config, harness: &Harness) -> Result<Arc<Walk>> {
        let mut walks = self.walks.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(walk) = walks.get(harness) {
            return Ok(walk.clone());
        }
        let mut roots = roots(places, config)?;
        roots.retain(|root| root.format.harness() == *harness);
        roots.extend(other_roots(places, harness));
        let transcripts = discover(&roots, &Archive::new(places)).transcripts;
        let walk = Arc::new(Walk { transcripts, by_header: OnceLock::new() });
        walks.insert(harness.clone(), walk.clone());
        Ok(walk)
    }
}

/// Every transcript of one harness.
#[derive(Debug)]
struct Walk {
    transcripts: Vec<Transcript>,
    /// Indexes of transcripts, by the session id in their header. It costs a read of each, so it is made on demand.
    by_header: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Walk {
    fn find(&self, native_ids: &[&str]) -> Result<Vec<Vec<Transcript>>> {
        let mut found = self.named_for(native_ids)?;
        for (native_id, indexes) in native_ids.iter().zip(&mut found).filter(|(_, indexes)| indexes.is_empty()) {
            // A file that was renamed by hand can only be known by its header.
            indexes.extend(self.by_header().get(*native_id).into_iter().flatten());
        }
        let transcripts_at = |indexes: Vec<usize>| indexes.into_iter().map(|at| self.transcripts[at].clone()).collect();
        Ok(found.into_iter().map(transcripts_at).collect())
    }

    /// For each id, the indexes of the transcripts that are named for it. One pass over the names serves all the ids.
    fn named_for(&self, native_ids: &[&str]) -> Result<Vec<Vec<usize>>> {
        let mut found = vec![Vec::new(); native_ids.len()];
        let Some(first) = self.transcripts.first() else { return Ok(found) };
        let parts = native_ids.iter().map(|native_id| first.format.part_of_id_in_name(native_id));
        let searcher = AhoCorasick::new(parts).map_err(|error| Error::new(ErrorCode::TooLarge, error))?;
        for (index, transcript) in self.transcripts.iter().enumerate() {
            for hit in searcher.find_overlapping_iter(transcript.name.to_string_lossy().as_bytes()) {
                let nth = hit.pattern().as_usize();
                if found[nth].last() != Some(&index) && transcript.format.is_named_for(transcript, native_ids[nth]) {
                    found[nth].push(index);
                }
            }
        }
        Ok(found)
    }

    fn by_header(&self) -> &HashMap<String, Vec<usize>> {
        self.by_header.get_or_init(|| {
            let mut by_header = HashMap::<_, Vec<_>>::new();
            for (index, transcript) in self.transcripts.iter().enumerate() {
                if let Some(native_id) = transcript.format.id_in_header(transcript) {
                    by_header.entry(native_id).or_default().push(index);
                }
            }
            by_header
        })
    }
}
