//! A session's tool calls, each with its outcome and its results.

use std::collections::HashMap;

use wb_core::history::Kind;
use wb_core::{Result, SessionId};
use wb_harness::tool::{Outcome, ToolCall};
use wb_harness::transcript::Entry;
use wb_source::secrets;

use crate::{History, messages, sessions};

/// What a session's messages don't say of its tool calls. The keys are the part of a message's id after `#`.
#[derive(Debug, Default)]
pub struct ToolCalls {
    pub calls: HashMap<String, (ToolCall, Outcome)>,
    /// The call that each result answers.
    pub call_of_result: HashMap<String, String>,
}

impl History<'_> {
    pub(crate) fn tool_calls(&mut self, session: &SessionId) -> Result<ToolCalls> {
        let files = self.with_repair(|history| sessions::files_of(&history.catalogue, session))?;
        let mut calls = Vec::new();
        let mut message_of_call_id = HashMap::new();
        let mut call_of_result = HashMap::new();
        let outcomes = messages::read_files(&files, &mut |_, entry| {
            if let Some(call) = masked_call(entry) {
                message_of_call_id.extend(entry.call.map(|id| (id.to_owned(), entry.local_id.to_owned())));
                calls.push((entry.local_id.to_owned(), call, entry.dedup_key));
            } else if entry.kind == Kind::ToolResult
                && let Some(call) = entry.call.and_then(|id| message_of_call_id.get(id))
            {
                call_of_result.insert(entry.local_id.to_owned(), String::clone(call));
            }
        })?;
        let calls = calls.into_iter().map(|(id, call, dedup_key)| (id, (call, outcomes.of(dedup_key)))).collect();
        Ok(ToolCalls { calls, call_of_result })
    }
}

/// The call with its input masked. A page shows an edit line by line, and one line of a key is not recognised.
fn masked_call(entry: &Entry<'_>) -> Option<ToolCall> {
    let Some(input) = entry.arguments else { return entry.tool_call() };
    let masked = match serde_json::from_slice(input) {
        Ok(mut json) => {
            secrets::mask_record(&mut json);
            json.to_string()
        }
        Err(_) => secrets::mask(&String::from_utf8_lossy(input)).into_owned(),
    };
    Entry { arguments: Some(masked.as_bytes()), ..entry.clone() }.tool_call()
}
