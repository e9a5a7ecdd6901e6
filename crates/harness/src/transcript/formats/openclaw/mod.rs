//! OpenClaw: Pi's entries, as rows of one SQLite database for each agent, or in older releases as files.
//!
//! One session may lie in several places: a migration, a reset and a compaction each leave a copy. All are read, since
//! each may hold what the others have lost, and an entry's id keeps it from counting twice.

mod database;
mod prompt;
mod reader;

use std::io::{self, Read};
use std::path::Path;

use wb_core::Harness;
use wb_store::read;

use super::{Format, Reader, header_id};
use crate::transcript::json::Parser;
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct OpenClaw;

impl Format for OpenClaw {
    fn harness(&self) -> Harness {
        Harness::OPENCLAW
    }

    /// A root holds a folder for each agent.
    fn discover(&self, root: &Root, found: &mut Found) {
        for agent in found.names_in(&root.path) {
            found.add_database(root, &root.path.join(agent).join("agent/openclaw-agent.sqlite"), database::sessions);
        }
        found.walk(root, &["agent", "cold", "qmd", "skills-prompts"], &is_transcript);
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::OpenClawReader::new(transcript))
    }

    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        transcript.part.is_none().then(|| header_id(transcript, |header| header.get("id").string()))?
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        database::export(&transcript.path, transcript.part.as_deref().unwrap_or_default())?.finish()
    }

    /// The labels of sessions that are files. The database's are in its exports.
    fn names(&self, root: &Root) -> Vec<(String, String)> {
        let mut names = Vec::new();
        for agent in read::names_in(&root.path).unwrap_or_default() {
            let list = read::bytes(&root.path.join(agent).join("sessions/sessions.json"), 64 << 20).unwrap_or_default();
            let mut parser = Parser::default();
            let sessions = parser.whole(&list).into_iter().flat_map(|list| list.members());
            names.extend(sessions.filter_map(|(_, one)| one.get("sessionId").string().zip(one.get("label").string())));
        }
        names
    }
}

/// `<id>.jsonl`, or a copy such as `<id>.jsonl.reset.<time>` or `<id>.checkpoint.<uuid>.jsonl`. Other logs lie beside
/// them, named `<id>.<kind>.jsonl`.
fn is_transcript(name: &Path) -> bool {
    let file = name.file_name().and_then(|file| file.to_str()).unwrap_or_default();
    let Some((stem, suffix)) = file.split_once(".jsonl") else { return false };
    let is_kept_copy = [".reset.", ".deleted.", ".bak", ".migrated"].iter().any(|mark| suffix.starts_with(mark));
    let is_other_log = [".trajectory", ".acp-stream"].iter().any(|kind| stem.ends_with(kind));
    name.iter().any(|folder| folder == "sessions") && (suffix.is_empty() || is_kept_copy) && !is_other_log
}

/// The session that a file is named for. A topic's or a fork's file has more in its name, and its header tells.
fn id_in_name(name: &Path) -> Option<&str> {
    let (stem, _) = name.file_name()?.to_str()?.split_once(".jsonl")?;
    let stem = stem.split_once(".checkpoint.").map_or(stem, |(session, _)| session);
    let stem = stem.split_once("-topic-").map_or(stem, |(session, _)| session);
    Some(stem.rsplit_once("Z_").map_or(stem, |(_, session)| session))
}
