//! The board, cached with its place in the log, so that a command reads only what is new.

use wb_core::Record;
use wb_store::{ActivityLog, CachedFold, Fold, Logged, Places};

use crate::board::Board;

pub type Snapshot = CachedFold<ActivityLog, Board>;

/// The cache of what the activity log adds up to. Its `state` is wb's own, and may change in any release.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct SavedBoard {
    state: serde_json::Map<String, serde_json::Value>,
}

impl Record for SavedBoard {
    const TYPE: &'static str = "attention.board";
    const VERSION: u32 = 3;
}

impl Fold<Logged> for Board {
    const TYPE: &'static str = SavedBoard::TYPE;
    const VERSION: u32 = SavedBoard::VERSION;

    fn apply(&mut self, logged: Logged) {
        Board::apply(self, &logged.event);
    }
}

pub fn load(places: &Places) -> Snapshot {
    Snapshot::load(ActivityLog::new(places), places.cache.join("attention/board.json"))
}

pub fn warnings(snapshot: &Snapshot) -> Vec<String> {
    snapshot.bookmark().recent_damage().map(|damage| format!("passed over a line of {damage}")).collect()
}
