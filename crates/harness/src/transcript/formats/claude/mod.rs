//! Claude Code: one JSONL file for each session or subagent, with no header.

mod prompt;
mod reader;
mod usage;

use std::path::{Path, PathBuf};

use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::discovery::is_compressed;
use crate::transcript::{Found, Root, Stamp, Transcript};

#[derive(Debug)]
pub struct Claude;

/// Holds tool output that was too large for the transcript.
const TOOL_RESULTS: &str = "tool-results";

impl Format for Claude {
    fn harness(&self) -> Harness {
        Harness::CLAUDE
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &[TOOL_RESULTS, "memory"], &|name| {
            let file = name.file_name().and_then(|file| file.to_str()).unwrap_or_default();
            let beside_subagents = name.iter().any(|folder| folder == "subagents");
            file.ends_with(".jsonl") && file != "history.jsonl" && (!beside_subagents || file.starts_with("agent-"))
        });
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::ClaudeReader::new(transcript))
    }

    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        native_id.split_once('/').map_or(native_id, |(_, agent)| agent)
    }

    fn is_named_for(&self, transcript: &Transcript, native_id: &str) -> bool {
        let stem = transcript.file_name().strip_suffix(".jsonl");
        match native_id.split_once('/') {
            Some((_, agent)) => stem.and_then(|stem| stem.strip_prefix("agent-")) == Some(agent),
            None => stem == Some(native_id),
        }
    }

    fn side_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        let folder = tool_results_of(&transcript.path);
        let name = tool_results_of(&transcript.name);
        let texts = folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
            let plain = PathBuf::from(entry.file_name());
            let plain = if is_compressed(&plain) { plain.with_extension("") } else { plain };
            plain.extension().filter(|extension| *extension == "txt" || *extension == "json")?;
            let stamp = Stamp::of(&entry.metadata().ok().filter(std::fs::Metadata::is_file)?);
            Some(Transcript { path: entry.path(), name: name.join(plain), stamp, ..transcript.clone() })
        });
        texts.collect()
    }
}

/// The folder named for the session that a subagent's file lies in.
fn enclosing_session(file: &Path) -> Option<&Path> {
    file.ancestors().take(6).find(|folder| folder.ends_with("subagents"))?.parent()
}

/// Subagents share their session's folder of tool output.
fn tool_results_of(file: &Path) -> PathBuf {
    let plain = if is_compressed(file) { file.with_extension("") } else { file.to_owned() };
    enclosing_session(file).map_or_else(|| plain.with_extension(""), Path::to_owned).join(TOOL_RESULTS)
}
