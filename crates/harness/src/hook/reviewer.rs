//! Codex can let a model decide its approvals. It still calls the hook for each, and only its transcript tells that no
//! person will be asked.

use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

use super::transcript_tail;

/// How much of the transcript's end is searched: first a little, and for a long turn more.
const TAILS: [u64; 2] = [256 << 10, 32 << 20];

#[derive(Deserialize)]
struct Line {
    #[serde(rename = "type")]
    kind: String,
    payload: TurnContext,
}

#[derive(Deserialize)]
struct TurnContext {
    turn_id: String,
    approvals_reviewer: Option<String>,
}

/// `false` wherever that can't be told, because a request that nobody hears of costs more than a needless one.
pub fn is_automatic(transcript: &Path, turn: &str) -> bool {
    let context = TAILS.into_iter().find_map(|length| context_in(&transcript_tail::read(transcript, length)?, turn));
    let reviewer = context.and_then(|context| context.approvals_reviewer);
    matches!(reviewer.as_deref(), Some("auto_review" | "guardian_subagent"))
}

fn context_in(tail: &[u8], turn: &str) -> Option<TurnContext> {
    let mark = memmem::Finder::new(r#""turn_context""#);
    let marked = tail.rsplit(|byte| *byte == b'\n').filter(|line| mark.find(line).is_some());
    let mut lines = marked.filter_map(|line| serde_json::from_slice::<Line>(line).ok());
    lines.find(|line| line.kind == "turn_context" && line.payload.turn_id == turn).map(|line| line.payload)
}
