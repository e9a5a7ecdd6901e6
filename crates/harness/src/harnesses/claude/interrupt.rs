//! Older releases tell no hook of an interrupt between calls. All write a line into the transcript, so we look there.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use wb_core::Time;

use crate::hook::transcript_tail;

const MARK: &str = "[Request interrupted by user";

/// Little follows an interrupt before the next prompt, of which a hook tells.
const TAIL: u64 = 64 << 10;

/// The transcript of a session's main agent, or of one of its subagents.
pub fn transcript_of(session: &Path, agent: Option<&str>) -> PathBuf {
    let of_subagent = |agent| session.with_extension("").join(format!("subagents/agent-{agent}.jsonl"));
    agent.map_or_else(|| session.to_owned(), of_subagent)
}

/// When the user last interrupted, if that is near the transcript's end. One that can't be read tells of none.
pub fn last_interrupt(transcript: &Path) -> Option<Time> {
    let tail = transcript_tail::read(transcript, TAIL)?;
    memchr::memmem::find(&tail, MARK.as_bytes())?;
    tail.rsplit(|byte| *byte == b'\n').find_map(interrupt_in)
}

fn interrupt_in(line: &[u8]) -> Option<Time> {
    #[derive(Deserialize)]
    struct Entry {
        timestamp: Time,
        message: Message,
    }
    #[derive(Deserialize)]
    struct Message {
        role: String,
        content: Vec<Block>,
    }
    #[derive(Deserialize)]
    struct Block {
        #[serde(default)]
        text: String,
    }
    let Entry { timestamp, message } = serde_json::from_slice(line).ok()?;
    (message.role == "user" && message.content.iter().any(|block| block.text.starts_with(MARK))).then_some(timestamp)
}
