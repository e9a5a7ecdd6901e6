//! Other recorders' summaries of what a user did: those of Skysight, in Codex's app, and of the Memmy app.
//!
//! They are read where they lie, and never written.

use std::path::Path;

use wb_cli::markup::FrontMatter;
use wb_core::{Observed, RecordPath, Result, Scheme, SourceRef, Time};
use wb_store::{Places, read};

use super::{FILE_LIMIT, Provenance, Recording, Status};

pub fn all(places: &Places) -> Vec<Result<Recording>> {
    let skysight = wb_harness::ALL.iter().filter_map(|harness| harness.screen_summaries);
    let mut folders: Vec<_> = skysight.map(|folder| (Provenance::Skysight, folder.path(places))).collect();
    folders.push((Provenance::Memmy, places.home.join(".memmy/computer-history/histories")));
    let mut found = Vec::new();
    for (origin, folder) in folders {
        match read::names_in(&folder) {
            Ok(names) => found.extend(
                names
                    .iter()
                    .filter_map(|name| name.strip_suffix(".md"))
                    .map(|stem| read_summary(origin, &folder, stem)),
            ),
            Err(error) => found.push(Err(error)),
        }
    }
    found
}

fn read_summary(origin: Provenance, folder: &Path, stem: &str) -> Result<Recording> {
    let name = format!("{stem}.md");
    let path = folder.join(&name);
    let text = read::text(&path, FILE_LIMIT)?;
    let modified = fs_err::metadata(&path)?.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    // Skysight's names begin 2026-03-10T09-00-00.
    let named = stem
        .split_once('T')
        .and_then(|(day, rest)| format!("{day}T{}Z", rest.get(..8)?.replace('-', ":")).parse().ok());
    let front_matter = FrontMatter::of(&text);
    Ok(Recording {
        id: format!("{origin}:{stem}"),
        title: front_matter.get("title").unwrap_or_else(|| stem.to_owned()),
        origin,
        surface: None,
        status: front_matter.get("status").and_then(|status| status.parse().ok()).unwrap_or(Status::Completed),
        started_at: named.unwrap_or(Time::EPOCH.plus(modified)),
        limit_at: None,
        stopped_at: None,
        reason: None,
        steps: 0,
        gaps: 0,
        obstacles: Vec::new(),
        raw_events: false,
        path: RecordPath::lossy(&path),
        root: Some(RecordPath::lossy(folder)),
        score: None,
        observed: Observed::file(SourceRef::new(Scheme::File, name), wb_store::now()).of_text(&text),
        text,
    })
}
