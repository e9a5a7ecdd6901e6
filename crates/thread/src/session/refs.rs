//! refs/sessions.jsonl: the sessions that each thread took part in.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;
use wb_core::Result;
use wb_store::{Durability, Log, read};

use super::Session;
use crate::Workspace;

const LIMIT: u64 = 64 << 20;

#[derive(Deserialize)]
struct Row {
    session_id: String,
    role: String,
}

/// Appends the rows that a session's log implies and its threads lack, and gives the files that grew.
pub(super) fn add_missing(workspace: &Workspace, session: &Session) -> Result<Vec<PathBuf>> {
    let state = &session.state;
    let mut rows: Vec<_> = state.mounted_at_creation.iter().map(|slug| (slug, "created", state.created_at)).collect();
    if state.briefed_at.is_some() {
        let mounted = state.mounted.intersection(&state.touched).filter(|slug| Some(*slug) != state.primary.as_ref());
        rows.extend(state.primary.iter().map(|slug| (slug, "primary", state.briefed_at)));
        rows.extend(mounted.map(|slug| (slug, "mounted", state.briefed_at)));
    }
    let _lock = workspace.lock("refs")?;
    let mut grown = Vec::new();
    for (slug, role, ts) in rows.into_iter().filter(|(slug, ..)| workspace.has_thread(slug)) {
        let file = workspace.thread_dir(slug).join("refs/sessions.jsonl");
        let bytes = read::if_exists(read::bytes(&file, LIMIT))?.unwrap_or_default();
        let is_there = String::from_utf8_lossy(&bytes)
            .lines()
            .filter(|line| line.contains(session.name.as_str()))
            .filter_map(|line| serde_json::from_str::<Row>(line.trim_start_matches('\u{feff}')).ok())
            .any(|row| row.session_id == session.name.as_str() && row.role == role);
        if !is_there {
            let row = json!({ "session_id": session.name, "ts": ts, "role": role });
            Log::new(&file).append_lines(format!("{row}\n").as_bytes(), Durability::Synced)?;
            grown.push(file);
        }
    }
    grown.dedup();
    Ok(grown)
}
