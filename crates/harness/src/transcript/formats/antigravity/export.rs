//! Joins a conversation's files: what is known of it, then each step after its usage.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use serde_json::{Value, json};
use wb_store::read;

use super::Files;
use super::database::{self, Conversation};
use crate::transcript::database::Database;
use crate::transcript::export::{Export, read_whole};
use crate::transcript::json::Parser;

pub fn export(files: &Files<'_>, log: Option<&Path>) -> io::Result<Export> {
    let mut export = Export::default();
    let mut conversation = match Database::read(&files.database(), |database| database::read(database, log.is_none())) {
        Ok(conversation) => conversation,
        Err(error) if log.is_none() => return Err(error),
        Err(error) => {
            if error.kind() != io::ErrorKind::NotFound {
                let cause = format!("{}: {error}", files.database().display());
                export.add("problem", &json!({ "cause": cause }), None);
            }
            Conversation::default()
        }
    };
    let facts = json!({
        "folder": conversation.folder.take().or_else(|| folder_in_history(files)),
        "branch": conversation.branch,
        "parent": conversation.parent,
        "title": title(files),
    });
    export.add("conversation", &facts, None);

    let lines = match log {
        Some(log) => read_whole(read::open_regular(log)?.0)?,
        None => conversation.steps.iter().flat_map(|step| format!("{step}\n").into_bytes()).collect(),
    };
    for (index, line) in in_order(&lines) {
        while let Some(usage) = conversation.usage.first_entry().filter(|usage| *usage.key() <= index) {
            export.add("usage", &usage.remove(), None);
        }
        export.add("step", &Value::Null, Some(line));
    }
    conversation.usage.values().for_each(|usage| export.add("usage", usage, None));
    Ok(export)
}

/// The lines of a log by the index of their steps. A line is written when its step ends, so a result may come before
/// its call. After a rewind the indexes are used again, and what follows then stays apart from what went before.
fn in_order(log: &[u8]) -> Vec<(u64, &[u8])> {
    let mut parser = Parser::default();
    let mut lines: Vec<(u64, &[u8])> = Vec::new();
    let mut start_of_run = 0;
    let mut in_this_run = HashSet::new();
    for line in log.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()) {
        let step = parser.whole(line);
        let index = step.and_then(|step| step.get("step_index").number());
        if step.is_none() && !line.ends_with(b"\n") {
            // It is still being written.
            break;
        }
        if index.is_some_and(|index| !in_this_run.insert(index)) {
            lines[start_of_run..].sort_by_key(|(index, _)| *index);
            start_of_run = lines.len();
            in_this_run = HashSet::from_iter(index);
        }
        lines.push((index.or(lines.last().map(|(previous, _)| *previous)).unwrap_or(0), line.trim_ascii()));
    }
    lines[start_of_run..].sort_by_key(|(index, _)| *index);
    lines
}

fn folder_in_history(files: &Files<'_>) -> Option<String> {
    let history = read::text(&files.root.join("history.jsonl"), 64 << 20).ok()?;
    let mut parser = Parser::default();
    history.lines().filter(|line| line.contains(files.id)).find_map(|line| {
        let prompt = parser.whole(line.as_bytes()).filter(|prompt| prompt.get("conversationId").word() == files.id)?;
        prompt.get("workspace").string()
    })
}

/// The annotations are in the text format of Protocol Buffers, whose strings are near enough to JSON's.
fn title(files: &Files<'_>) -> Option<String> {
    let annotations = read::text(&files.annotations(), 1 << 20).ok()?;
    let (_, value) = annotations.split_once("title:")?;
    Parser::default().prefix(value.as_bytes()).ok()?.string()
}
