//! What a terminal shows above messages.

use std::collections::HashMap;

use wb_core::history::Session;
use wb_core::{Result, SessionId};

use super::ShortIds;
use crate::History;

pub struct Headings {
    pub sessions: HashMap<SessionId, Session>,
    pub short_ids: ShortIds,
}

impl Headings {
    pub fn of<'s>(history: &mut History<'_>, ids: impl IntoIterator<Item = &'s SessionId>) -> Result<Self> {
        Ok(Self { sessions: history.sessions_by_id(ids)?, short_ids: ShortIds::of_all(history)? })
    }
}
