//! The log of what `resume` has told agents. Nothing enters a model's context without a record of it.

use serde::Serialize;
use wb_core::{Record, Result, SessionId, Time};
use wb_source::secrets::Prompt;
use wb_store::{Durability, Log, Places};

/// A list of changed files that a session was resumed with.
#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct SentNote {
    id: String,
    session: SessionId,
    time: Time,
    /// The prompt, as it was sent.
    text: String,
}

impl Record for SentNote {
    const TYPE: &'static str = "history.sent-note";
}

impl SentNote {
    pub fn log(places: &Places, session: &SessionId, prompt: &Prompt) -> Result<()> {
        let note = Self {
            id: wb_store::random_id(),
            session: session.clone(),
            time: wb_store::now(),
            text: prompt.as_str().to_owned(),
        };
        Log::new(places.state.join("resume-notes.jsonl")).append(&note, Durability::Synced)
    }
}
