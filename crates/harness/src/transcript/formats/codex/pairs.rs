//! Codex stores most messages twice, as a response item and as an event, in either order. Either may be missing.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use wb_core::history::{Kind, Role};

use crate::transcript::sink::hash;

const LIMIT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Response,
    Event,
}

/// The messages of this turn whose other copy has not come yet. They pair one to one, because people repeat prompts.
#[derive(Default, Serialize, Deserialize)]
pub struct UnpairedMessages {
    unpaired: VecDeque<(Side, u64)>,
}

impl UnpairedMessages {
    /// Whether this is the second copy of a message. If not, it waits for its own.
    pub fn is_repeat(&mut self, side: Side, role: Role, kind: Kind, text: &str) -> bool {
        let key = hash(text.trim()) ^ (role as u64) << 1 ^ u64::from(kind == Kind::Thinking);
        if let Some(place) = self.unpaired.iter().position(|(other, known)| *other != side && *known == key) {
            self.unpaired.remove(place);
            return true;
        }
        self.unpaired.drain(..self.unpaired.len().saturating_sub(LIMIT));
        self.unpaired.push_back((side, key));
        false
    }

    pub fn end_turn(&mut self) {
        self.unpaired.clear();
    }
}
