//! Kimi Code: a folder for each session, with its `state.json` and one log of events for each of its agents.

mod reader;

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wb_core::Harness;
use wb_store::read;

use super::{Format, Reader};
use crate::transcript::json::Parser;
use crate::transcript::{Found, Root, Transcript};

/// The type of the record that an export begins with.
const STATE: &str = "state.json";

#[derive(Debug)]
pub struct Kimi;

impl Format for Kimi {
    fn harness(&self) -> Harness {
        Harness::KIMI
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let skipped = [".index-cache", ".index-dirty", "blobs", "file-history", "logs", "notify", "plans", "tasks"];
        for log in found.walk_apart(root, &skipped, &|name| native_id(name).is_some()) {
            let Some(id) = native_id(&log.name) else { continue };
            let stamp = log.stamp.with_file(&state_file(&log.path));
            found.transcripts.push(Transcript { name: format!("{id}.jsonl").into(), part: Some(id), stamp, ..log });
        }
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::KimiReader::new(transcript.name.with_extension("").to_string_lossy().into_owned()))
    }

    fn is_named_for(&self, transcript: &Transcript, native_id: &str) -> bool {
        transcript.name.with_extension("") == Path::new(native_id)
    }

    /// The state shares the log's first line, so that a line has the same number in both.
    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let (log, _) = read::open_regular(&transcript.path)?;
        Ok(Box::new(Cursor::new(lasting_state(&transcript.path).to_string()).chain(log)))
    }
}

/// From `<session>/agents/<agent>/wire.jsonl`.
fn native_id(name: &Path) -> Option<String> {
    let mut upwards = name.iter().rev().map(|part| part.to_str());
    match [upwards.next()??, upwards.next()??, upwards.next()??, upwards.next()??] {
        ["wire.jsonl", "main", "agents", session] => Some(session.to_owned()),
        ["wire.jsonl", agent, "agents", session] => Some(format!("{session}/{agent}")),
        _ => None,
    }
}

fn state_file(log: &Path) -> PathBuf {
    log.ancestors().nth(3).unwrap_or(log).join(STATE)
}

/// What the state says that does not change with every turn, so that an export grows only at its end.
fn lasting_state(log: &Path) -> Value {
    let bytes = read::bytes(&state_file(log), 16 << 20).unwrap_or_default();
    let mut parser = Parser::default();
    let Some(state) = parser.whole(&bytes) else { return json!({ "type": STATE }) };
    let is_custom = state.get("isCustomTitle").is_true() || state.get("titleKind").word() == "custom";
    // Any other title is the start of the first prompt.
    let is_generated = state.get("titleKind").word() == "generated";
    json!({
        "type": STATE,
        "cwd": state.get("cwd").or(state.get("workDir")).string(),
        "createdAt": state.get("createdAt").to_value(),
        "forkedFrom": state.get("forkedFrom").string(),
        "customTitle": state.get("title").string().filter(|_| is_custom).or(state.get("customTitle").string()),
        "generatedTitle": state.get("title").string().filter(|_| is_generated),
    })
}
