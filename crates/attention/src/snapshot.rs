//! The board, cached with its place in the log, so that a look reads only what is new.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wb_core::Result;
use wb_store::{ActivityLog, Cursor, Places, atomic, read};

use crate::board::Board;

/// Raise this when the reducer's rules or its state change, so that older snapshots are made anew.
const REVISION: u32 = 2;
const SIZE_LIMIT: u64 = 64 << 20;
/// Reading fewer events than this again costs less than saving.
const WORTH_SAVING: usize = 32;
/// Only the latest damage is remembered.
const KEPT_DAMAGE: usize = 5;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    revision: u32,
    pub board: Board,
    /// The lines of the log that were passed over, each with its segment.
    damage: Vec<(u64, String)>,
    /// The id of the last event taken in, and a cursor from which it is the first. Finding it there again shows that
    /// this is still the same log.
    anchor: Option<(Cursor, String)>,
    #[serde(skip)]
    unsaved: usize,
}

fn path(places: &Places) -> PathBuf {
    places.cache.join("attention/board.json")
}

impl Snapshot {
    /// The saved snapshot. One that is missing, spoilt or of another release is empty, and catches up from the start.
    pub fn load(places: &Places) -> Self {
        let saved = read::bytes(&path(places), SIZE_LIMIT).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let saved = saved.and_then(|json| serde_json::from_str::<Self>(&json).ok());
        saved.filter(|snapshot| snapshot.revision == REVISION).unwrap_or_default()
    }

    /// Takes in up to `limit` new events.
    pub fn catch_up(&mut self, places: &Places, limit: usize) -> Result<()> {
        let log = ActivityLog::new(places);
        let mut events = log.read_from(self.anchor.as_ref().map(|(cursor, _)| *cursor).unwrap_or_default())?;
        if let Some((_, id)) = &self.anchor
            && !events.next().is_some_and(|event| event.is_ok_and(|event| event.id == *id))
        {
            *self = Self { unsaved: WORTH_SAVING, ..Self::default() };
            events = log.read_from(Cursor::default())?;
        }
        for _ in 0..limit {
            let before = events.cursor();
            match events.next() {
                None => break,
                Some(Ok(event)) => {
                    self.board.apply(&event);
                    self.anchor = Some((before, event.id));
                    self.unsaved += 1;
                }
                Some(Err(damage)) => self.note_damage((events.cursor().segment, damage.to_string())),
            }
        }
        // Damage in a segment that has filled is old news.
        self.damage.retain(|(segment, _)| *segment >= events.cursor().segment);
        if self.unsaved >= WORTH_SAVING {
            self.save(places);
        }
        Ok(())
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.damage.iter().map(|(_, damage)| format!("passed over a line of {damage}"))
    }

    fn note_damage(&mut self, damage: (u64, String)) {
        if !self.damage.contains(&damage) {
            self.damage.drain(..self.damage.len().saturating_sub(KEPT_DAMAGE - 1));
            self.damage.push(damage);
        }
    }

    /// Needs no lock: whichever snapshot lands last is true of its own place in the log.
    fn save(&mut self, places: &Places) {
        (self.revision, self.unsaved) = (REVISION, 0);
        if let Ok(json) = serde_json::to_vec(self) {
            // On a full or read-only disk the next look is slower, and as right.
            let _ = atomic::write_cache(&path(places), &json);
        }
    }
}
