//! One line that tells a reader which session some messages are from.

use std::collections::HashMap;

use wb_core::{SessionId, Time, text};
use wb_harness::transcript::{self, Finder};
use wb_source::secrets;
use wb_store::{Config, Places};

use crate::index::{Catalogue, folder};
use crate::{Freshness, History};

const TITLE_CHARACTERS: usize = 70;

/// Each session's title, project and days, such as `Fix the race (shop, 2026-03-10)`. One that is gone has none.
///
/// It is for packets, and neither builds nor refreshes the index: what that lacks is read from the transcripts.
pub fn session_headings(places: &Places, config: &Config, ids: &[SessionId]) -> HashMap<SessionId, String> {
    let from_index = || {
        Catalogue::open(&folder::current(places)).ok()??;
        History::open(places, config, Freshness::AsIndexed).ok()?.sessions_by_id(ids).ok()
    };
    let mut headings = HashMap::new();
    for (id, session) in from_index().unwrap_or_default() {
        let days = [session.started_at, session.updated_at];
        headings.insert(id, heading(session.title.as_deref(), session.cwd.as_deref(), days));
    }
    let unknown: Vec<SessionId> = ids.iter().filter(|id| !headings.contains_key(id)).cloned().collect();
    for (id, candidates) in unknown.iter().zip(Finder::default().find(places, config, &unknown)) {
        let mut read = candidates.iter().flatten().filter_map(|file| transcript::read(file, &mut |_| {}).ok());
        if let Some(bookmark) = read.find(|bookmark| bookmark.facts().native_id.as_ref() == Some(&id.native)) {
            let facts = bookmark.facts();
            let cwd = facts.cwds.first().map(String::as_str);
            headings.insert(id.clone(), heading(facts.title(), cwd, [facts.started, facts.updated]));
        }
    }
    headings
}

fn heading(title: Option<&str>, cwd: Option<&str>, first_and_last: [Option<Time>; 2]) -> String {
    let title = secrets::summary(title.unwrap_or("Untitled"), TITLE_CHARACTERS);
    let project = cwd.and_then(|cwd| cwd.rsplit(['/', '\\']).find(|name| !name.is_empty()));
    let mut days: Vec<_> =
        first_and_last.iter().flatten().map(|time| text::head(&time.to_string(), 10).to_owned()).collect();
    days.dedup();
    let details =
        [project.map(|name| secrets::summary(name, TITLE_CHARACTERS)), (!days.is_empty()).then(|| days.join(" to "))];
    let details: Vec<_> = details.into_iter().flatten().collect();
    if details.is_empty() { title } else { format!("{title} ({})", details.join(", ")) }
}
