//! Codex: one rollout for each thread, in four generations of format.

mod pairs;
mod prompt;
mod reader;
mod tools;
mod usage;

use wb_core::Harness;

use super::{Format, Reader, header_id};
use crate::transcript::json::Parser;
use crate::transcript::{Found, LINE_LIMIT, Root, Transcript};

#[derive(Debug)]
pub struct Codex;

impl Format for Codex {
    fn harness(&self) -> Harness {
        Harness::CODEX
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let rollouts = found.walk_apart(root, &[], &|name| match name.file_name().and_then(|file| file.to_str()) {
            None | Some("history.jsonl" | "session_index.jsonl") => false,
            Some(file) => file.ends_with(".jsonl") || (file.starts_with("rollout-") && file.ends_with(".json")),
        });
        // Codex's own archiving moves a rollout to another folder, and it is still the same transcript.
        found
            .transcripts
            .extend(rollouts.into_iter().map(|rollout| Transcript { name: rollout.file_name().into(), ..rollout }));
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::CodexReader::new(transcript))
    }

    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        if ids_in_name(transcript).is_some() {
            return None;
        }
        header_id(transcript, |header| header.get("payload").or(header.get("session")).or(header).get("id").string())
    }

    fn names(&self, root: &Root) -> Vec<(String, String)> {
        let index = Some(&root.path)
            .filter(|path| path.ends_with("sessions"))
            .map(|path| path.with_file_name("session_index.jsonl"));
        let bytes = index.and_then(|path| wb_store::read::bytes(&path, LINE_LIMIT as u64).ok()).unwrap_or_default();
        let mut parser = Parser::default();
        let name_on =
            |line| parser.whole(line).and_then(|row| row.get("id").string().zip(row.get("thread_name").string()));
        bytes.split(|byte| *byte == b'\n').filter_map(name_on).collect()
    }
}

/// The thread id in `rollout-<time>-<thread id>[_<rollout id>].jsonl`, and the rollout id of a reverted thread.
fn ids_in_name(transcript: &Transcript) -> Option<(&str, Option<&str>)> {
    let (stem, _) = transcript.file_name().strip_prefix("rollout-")?.split_once('.')?;
    let (stem, rollout) = stem.split_once('_').map_or((stem, None), |(stem, rollout)| (stem, Some(rollout)));
    let thread = stem.get(stem.len().checked_sub(36)?..)?;
    (thread.matches('-').count() == 4).then_some((thread, rollout))
}
