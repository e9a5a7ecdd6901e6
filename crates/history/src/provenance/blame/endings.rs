//! What the transcripts say of edits after the calls themselves: whether they failed, and what they wrote over.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use wb_harness::tool::{Action, Outcome, ShownLines};
use wb_harness::transcript::{self, CallEnding};

use super::edits::{Call, Edit};

/// In the order of the calls. Each transcript is opened once.
pub fn endings_of(calls: &[Arc<Call>]) -> Vec<CallEnding> {
    let mut by_file: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    calls.iter().enumerate().for_each(|(place, call)| by_file.entry(call.file.id).or_default().push(place));
    let read_file = |places: Vec<usize>| {
        let positions: Vec<_> = places.iter().map(|place| calls[*place].position).collect();
        let endings =
            calls[places[0]].file.transcript().and_then(|source| Ok(transcript::endings(&source, &positions)?));
        // A call that can't be shown not to have failed gets no line.
        let failed = CallEnding { outcome: Outcome::Failed, ..CallEnding::default() };
        let endings = endings.unwrap_or_else(|_| vec![failed; places.len()]);
        places.into_iter().zip(endings)
    };
    let by_place: BTreeMap<usize, CallEnding> =
        by_file.into_par_iter().flat_map_iter(|(_, places)| read_file(places)).collect();
    by_place.into_values().collect()
}

/// What the session had last read of the file that it then wrote whole.
pub fn last_read(edit: &Edit, calls: &[Arc<Call>]) -> Option<String> {
    let earlier = calls
        .iter()
        .filter(|call| call.file.id == edit.call.file.id && call.position.sequence < edit.call.position.sequence);
    let reads = earlier.filter_map(|call| match &call.input.action {
        Action::Read(read) if call.paths_of(&call.input, &read.path) == edit.paths => Some((call, read)),
        _ => None,
    });
    let (call, read) = reads.max_by_key(|(call, _)| call.position.sequence)?;
    let result = endings_of(std::slice::from_ref(call)).pop()?.result?;
    Some(ShownLines::of(&call.file.harness, read, &result)?.text)
}
