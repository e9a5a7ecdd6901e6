//! The older form of the agent's transcript, which is plain text.

use serde_json::{Map, Value};
use wb_core::Time;
use wb_core::history::{Kind, Role};

use crate::transcript::formats::editing::understood_as;
use crate::transcript::sink::{Block, Envelope, Sink};

/// Whether each turn is the user's, and its text. `user:` or `assistant:` stands on a line of its own before each.
pub fn turns(text: &str) -> impl Iterator<Item = (bool, String)> {
    let is_speaker = |line: &&str| matches!(*line, "user:" | "assistant:");
    let mut lines = text.lines().peekable();
    std::iter::from_fn(move || {
        lines.peek()?;
        let speaker = lines.next_if(is_speaker);
        let said = std::iter::from_fn(|| lines.next_if(|line| !is_speaker(line)));
        Some((speaker == Some("user:"), said.flat_map(|line| [line, "\n"]).collect()))
    })
}

/// The kind of block that a line starts, and the rest of the line.
fn marker(line: &str) -> Option<(Kind, &str)> {
    let markers =
        [("[Thinking]", Kind::Thinking), ("[Tool call]", Kind::ToolCall), ("[Tool result]", Kind::ToolResult)];
    markers.into_iter().find_map(|(marker, kind)| Some((kind, line.strip_prefix(marker)?.trim())))
}

/// A marked block goes on for as long as its lines are indented. What lies between such blocks is the reply.
pub fn reply(said: &str, time: Option<Time>, sink: &mut Sink<'_>) {
    let envelope = &Envelope { time, ..Envelope::default() };
    if said.lines().any(|line| marker(line).is_some()) {
        sink.formerly(envelope, 0, said.trim());
    }
    let mut lines = said.trim().lines().peekable();
    let mut index = 0;
    while let Some(first) = lines.next() {
        let marked = marker(first);
        let belongs = |line: &&str| match marked {
            Some(_) => line.is_empty() || line.starts_with([' ', '\t']),
            None => marker(line).is_none(),
        };
        let rest: Vec<&str> = std::iter::from_fn(|| lines.next_if(belongs)).collect();
        let block = match marked {
            None => Block::new(Role::Assistant, Kind::Text, index, joined(first, rest)),
            Some((kind, head)) => marked_block(kind, index, head, &rest),
        };
        sink.block(envelope, block);
        index += 1;
    }
}

fn marked_block<'a>(kind: Kind, index: usize, head: &'a str, indented: &[&'a str]) -> Block<'a> {
    let body: Vec<&str> = indented.iter().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    let tool = Some(head).filter(|tool| !tool.is_empty());
    match kind {
        Kind::ToolCall => {
            let input = input_of(&body);
            understood_as(Block { tool, ..Block::new(Role::Assistant, kind, index, joined(head, body)) }, &input)
        }
        Kind::ToolResult => Block { tool, ..Block::new(Role::Tool, kind, index, joined("", body)) },
        _ => Block::new(Role::Assistant, kind, index, joined(head, body)),
    }
}

fn joined<'a>(first: &'a str, mut rest: Vec<&'a str>) -> String {
    rest.insert(0, first);
    rest.join("\n").trim().to_owned()
}

/// A call's `key: value` lines. Any other line continues a value.
fn input_of(lines: &[&str]) -> Value {
    let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let mut members: Vec<(String, String)> = Vec::new();
    for line in lines {
        match (line.split_once(": ").filter(|(key, _)| is_key(key)), members.last_mut()) {
            (Some((key, value)), _) => members.push((key.to_owned(), value.to_owned())),
            (None, Some((_, value))) => value.extend(["\n", line]),
            (None, None) => {}
        }
    }
    // Of two equal keys the later is a line of some file.
    members.into_iter().rev().map(|(key, value)| (key, value.trim_end().into())).collect::<Map<_, _>>().into()
}
