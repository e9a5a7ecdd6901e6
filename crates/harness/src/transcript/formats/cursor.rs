//! Cursor's agent: bare messages, with no ids, times or usage.

use std::path::PathBuf;

use wb_core::Harness;
use wb_core::history::{Kind, Role};

use super::content::{PREAMBLE, inside, model_block, parts, text_of, tool_result};
use super::{Format, Layout, Reader};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct Cursor;

impl Format for Cursor {
    fn harness(&self) -> Harness {
        Harness::CURSOR
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &["agent-tools", "terminals", "mcps", "assets"], &|name| {
            let in_place = || root.path.join(name).iter().any(|folder| folder == "agent-transcripts");
            name.extension().is_some_and(|extension| extension == "jsonl" || (extension == "txt" && in_place()))
        });
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(CursorReader { name: transcript.name.clone() })
    }
}

struct CursorReader {
    name: PathBuf,
}

impl Reader for CursorReader {
    fn layout(&self) -> Layout {
        if self.name.extension().is_some_and(|extension| extension == "txt") { Layout::Text } else { Layout::Lines }
    }

    fn start(&mut self, sink: &mut Sink<'_>) {
        let text = |name: Option<&std::ffi::OsStr>| name.map(|name| name.to_string_lossy().into_owned());
        let parent =
            self.name.parent().filter(|folder| folder.ends_with("subagents")).and_then(|folder| folder.parent());
        sink.facts().native_id = text(self.name.file_stem());
        sink.facts().parent = parent.and_then(|parent| text(parent.file_name()));
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let envelope = &Envelope::default();
        for (index, block) in parts(line.get("message").get("content")) {
            match (line.get("role").word(), block.get("type").word()) {
                (_, "tool_result") => {
                    let result =
                        tool_result(index, block.get("tool_use_id").id(), text_of(block.get("content")), false);
                    // Few transcripts have results at all, and one that is not marked may be an error all the same.
                    let outcome = match block.get("is_error").raw() {
                        b"true" => Outcome::Failed,
                        b"false" => Outcome::Succeeded,
                        _ => Outcome::Unknown,
                    };
                    sink.block(envelope, Block { outcome, ..result });
                }
                ("user", _) => prompt(index, &text_of(block), sink),
                _ => sink.block(envelope, model_block(index, block)),
            }
        }
    }

    /// The older form has `user:` or `assistant:` on a line of its own before each turn.
    fn text(&mut self, text: &str, sink: &mut Sink<'_>) {
        let is_speaker = |line: &&str| matches!(*line, "user:" | "assistant:");
        let mut lines = text.lines().peekable();
        while lines.peek().is_some() {
            let speaker = lines.next_if(is_speaker);
            let said = std::iter::from_fn(|| lines.next_if(|line| !is_speaker(line)));
            let body: String = said.flat_map(|line| [line, "\n"]).collect();
            if speaker == Some("user:") {
                prompt(0, body.trim(), sink);
            } else {
                sink.block(&Envelope::default(), Block::new(Role::Assistant, Kind::Text, 0, body.trim()));
            }
            sink.ordinal += 1;
        }
    }
}

/// The typed part is inside `<user_query>`, and the editor's context round it.
fn prompt(index: usize, text: &str, sink: &mut Sink<'_>) {
    let typed = inside(text, "user_query");
    if let Some(typed) = typed {
        let context = text.replacen(&format!("<user_query>{typed}</user_query>"), "", 1);
        sink.block(&Envelope::default(), Block::new(Role::User, Kind::Injected, PREAMBLE + index, context.trim()));
    }
    let kind = if typed.is_none() && text.trim_start().starts_with('<') { Kind::Injected } else { Kind::Text };
    sink.block(&Envelope::default(), Block::new(Role::User, kind, index, typed.unwrap_or(text).trim()));
}
