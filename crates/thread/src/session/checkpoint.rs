//! A cached fold of most of a log, so that a hook's time does not grow with the session.

use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result};
use wb_store::{atomic, document, read};

use super::State;
use crate::log::Reader;
use crate::{SessionName, Workspace};

/// A new checkpoint is written once this many bytes follow the last.
const STRIDE: u64 = 16 << 10;

#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Checkpoint {
    offset: u64,
    /// Of the bytes just before `offset`. It differs if the log was edited or replaced.
    tail: Fingerprint,
    state: State,
}

impl Record for Checkpoint {
    const TYPE: &'static str = "thread.checkpoint";
}

fn file(workspace: &Workspace, name: &SessionName) -> PathBuf {
    workspace.places.cache.join(format!("thread/{name}.json"))
}

fn tail(workspace: &Workspace, name: &SessionName, offset: u64) -> Option<Fingerprint> {
    let mut bytes = vec![0; offset.min(512) as usize];
    let (log, _) = read::open_regular(&workspace.log_file(name)).ok()?;
    let start = offset - bytes.len() as u64;
    log.file().read_exact_at(&mut bytes, start).ok()?;
    Some(Fingerprint::of_bytes(&bytes))
}

/// The state that the whole log gives.
pub(super) fn fold(workspace: &Workspace, name: &SessionName) -> Result<State> {
    let saved = document::read::<Checkpoint>(&file(workspace, name)).ok().flatten();
    match saved.filter(|saved| tail(workspace, name, saved.offset) == Some(saved.tail)) {
        Some(saved) => fold_from(workspace, name, saved.offset, saved.state),
        None => fold_afresh(workspace, name),
    }
}

pub(super) fn fold_afresh(workspace: &Workspace, name: &SessionName) -> Result<State> {
    fold_from(workspace, name, 0, State::default())
}

fn fold_from(workspace: &Workspace, name: &SessionName, start: u64, mut state: State) -> Result<State> {
    let mut reader = Reader::open(workspace, name, start)?;
    while let Some(event) = reader.next_event()? {
        state.apply(&event);
    }
    let offset = reader.offset();
    if offset - start > STRIDE
        && let Some(tail) = tail(workspace, name, offset)
    {
        let line = document::to_line(&Checkpoint { offset, tail, state: state.clone() })?;
        // Without it the next reader is only slower.
        let _ = atomic::write_cache(&file(workspace, name), &line);
    }
    Ok(state)
}
