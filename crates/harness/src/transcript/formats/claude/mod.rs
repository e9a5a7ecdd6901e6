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
        let is_text = |name: &Path| name.extension().is_some_and(|extension| extension == "txt" || extension == "json");
        files_beside(transcript, tool_results_of, is_text)
    }

    fn subagent_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        let is_transcript = |name: &Path| name.extension().is_some_and(|extension| extension == "jsonl");
        files_beside(transcript, |file| own_folder(file).join("subagents"), is_transcript)
    }
}

/// The wanted files in a folder that belongs to a transcript, in its harness's folder or in the archive.
fn files_beside(
    transcript: &Transcript,
    folder_of: fn(&Path) -> PathBuf,
    is_wanted: fn(&Path) -> bool,
) -> Vec<Transcript> {
    let name = folder_of(&transcript.name);
    let files = folder_of(&transcript.path).read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let plain = Some(uncompressed_name(entry.file_name().as_ref())).filter(|plain| is_wanted(plain))?;
        let stamp = Stamp::of(&entry.metadata().ok().filter(std::fs::Metadata::is_file)?);
        Some(Transcript { path: entry.path(), name: name.join(plain), stamp, ..transcript.clone() })
    });
    files.collect()
}

fn uncompressed_name(file: &Path) -> PathBuf {
    if is_compressed(file) { file.with_extension("") } else { file.to_owned() }
}

fn own_folder(file: &Path) -> PathBuf {
    uncompressed_name(file).with_extension("")
}

/// The folder named for the session that a subagent's file lies in.
fn enclosing_session(file: &Path) -> Option<&Path> {
    file.ancestors().take(6).find(|folder| folder.ends_with("subagents"))?.parent()
}

/// Subagents share their session's folder of tool output.
fn tool_results_of(file: &Path) -> PathBuf {
    enclosing_session(file).map_or_else(|| own_folder(file), Path::to_owned).join(TOOL_RESULTS)
}
