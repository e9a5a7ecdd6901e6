//! What the agent's transcript of a session has and a database lacks, as when a row was never written.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::json;
use wb_core::Harness;

use super::reader::{Turn, reply_in, split_prompt};
use crate::transcript::Found;
use crate::transcript::export::{Export, finished_lines, read_file};
use crate::transcript::formats::content::{parts, text_of};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::Sink;

/// Of an export's lines that come from the transcript.
pub const TABLE: &str = "transcript";

/// The agent's transcripts that were found so far, by session.
pub fn transcripts_in(found: &Found) -> HashMap<String, PathBuf> {
    let of_agent = found.transcripts.iter().filter(|it| it.part.is_none() && it.format.harness() == Harness::CURSOR);
    of_agent.filter_map(|it| Some((it.file_name().strip_suffix(".jsonl")?.to_owned(), it.path.clone()))).collect()
}

/// The texts that a database has of one session.
#[derive(Default)]
pub struct KnownTexts {
    openings: HashSet<String>,
}

impl KnownTexts {
    pub fn add(&mut self, text: &str) {
        self.openings.insert(opening(text));
    }

    /// Adds the transcript's turns of which no text is known, and of its other turns just the texts that are not.
    pub fn export_others(&self, transcript: &Path, export: &mut Export) {
        // The transcript has been listed too, so if it can't be read, the database's copy is still worth having.
        let bytes = read_file(transcript).unwrap_or_default();
        let mut parser = Parser::default();
        let lines: Vec<Line<'_>> = finished_lines(&bytes)
            .filter_map(|raw| Some((raw, self.compare(parser.whole(raw)?))))
            .enumerate()
            .map(|(ordinal, (raw, comparison))| Line { ordinal, raw, comparison })
            .collect();
        for turn in lines.chunk_by(|_, next| !next.comparison.is_prompt) {
            let is_known = turn.iter().any(|line| line.comparison.has_known_text);
            for line in turn.iter().filter(|line| !is_known || !line.comparison.unknown_texts.is_empty()) {
                let only = is_known.then_some(&line.comparison.unknown_texts);
                export.add(TABLE, &json!({ "id": line.ordinal.to_string(), "only": only }), Some(line.raw));
            }
        }
    }

    fn compare(&self, line: Json<'_>) -> Comparison {
        let mut comparison = Comparison { is_prompt: line.get("role").word() == "user", ..Comparison::default() };
        for (index, block) in parts(line.get("message").get("content")) {
            let text = text_of(block);
            let said = if comparison.is_prompt { split_prompt(&text).1.unwrap_or_default() } else { reply_in(&text) };
            match opening(said) {
                opening if opening.is_empty() => {}
                opening if self.openings.contains(&opening) => comparison.has_known_text = true,
                _ => comparison.unknown_texts.push(index),
            }
        }
        comparison
    }
}

struct Line<'a> {
    ordinal: usize,
    raw: &'a [u8],
    comparison: Comparison,
}

#[derive(Default)]
struct Comparison {
    is_prompt: bool,
    has_known_text: bool,
    /// Indexes of blocks.
    unknown_texts: Vec<usize>,
}

/// The stores differ in white space, and the transcript may join the thinking to a reply. A text's start is the same.
fn opening(text: &str) -> String {
    let first_paragraph = text.trim_start().split("\n\n").next().unwrap_or_default();
    first_paragraph.chars().filter(|character| character.is_alphanumeric()).take(60).collect()
}

/// Reads a line of [`TABLE`]. Its messages get the ids that they have in the transcript.
pub fn read(line: Json<'_>, turn: &mut Turn, sink: &mut Sink<'_>) {
    let row = line.get("row");
    let data = line.get("data");
    let only = row.get("only");
    for (index, block) in parts(data.get("message").get("content")) {
        if !only.exists() || only.items().any(|wanted| wanted.number() == Some(index as u64)) {
            turn.block(row.get("id").id(), data.get("role").word(), index, block, sink);
        }
    }
}
