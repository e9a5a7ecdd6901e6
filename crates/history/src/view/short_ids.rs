use wb_core::{Result, SessionId, text};

use crate::History;

/// Session ids, cut to the shortest form that tells each from all the others.
pub struct ShortIds {
    sorted: Vec<String>,
}

impl ShortIds {
    pub fn of_all(history: &mut History<'_>) -> Result<Self> {
        Ok(Self { sorted: history.session_ids()? })
    }

    pub fn of(&self, id: &SessionId) -> String {
        let whole = id.to_string();
        if id.native.contains('/') {
            return whole;
        }
        // A time-ordered UUID's first eight digits are shared by every session of the same minute.
        let least = id.harness.as_str().len() + 1 + if id.native.get(13..15) == Some("-7") { 13 } else { 8 };
        // The ids that are most like it are next to it, apart from its own subagents'.
        let (before, after) = self.sorted.split_at(self.sorted.partition_point(|other| *other < whole));
        let neighbours = before.last().into_iter().chain(after.iter().find(|other| !other.starts_with(&whole)));
        let shared = neighbours.map(|other| other.chars().zip(whole.chars()).take_while(|(a, b)| a == b).count()).max();
        text::head(&whole, least.max(shared.unwrap_or(0) + 1)).to_owned()
    }
}
