//! Codex's items, as tool calls.

use serde_json::Value;

use crate::proposed_edit::ProposedEdit;
use crate::protocol::{Call, LenientJson, summarize_input};

/// `None` for an item that is no tool call.
pub fn call(item: &Value, agent: Option<String>) -> Option<Call> {
    let paths = changed_paths(item);
    let with_summary = |tool: String| {
        let text = summarize_input(&tool, &item["arguments"]);
        (tool, text)
    };
    let (tool, text) = match item["type"].text() {
        "commandExecution" => ("shell".to_owned(), item["command"].text().to_owned()),
        "fileChange" => ("apply_patch".to_owned(), paths.join(", ")),
        "mcpToolCall" => with_summary(format!("mcp__{}__{}", item["server"].text(), item["tool"].text())),
        "dynamicToolCall" => with_summary(item["tool"].text().to_owned()),
        "collabAgentToolCall" => (item["tool"].text().to_owned(), item["prompt"].text().to_owned()),
        "webSearch" => ("web_search".to_owned(), item["query"].text().to_owned()),
        "imageView" => ("view_image".to_owned(), item["path"].text().to_owned()),
        _ => return None,
    };
    Some(Call { agent, tool, text, paths })
}

pub fn succeeded(item: &Value) -> bool {
    item["status"].as_str().is_none_or(|status| status == "completed")
}

/// The threads of the subagents that an item started.
pub fn spawned(item: &Value) -> Vec<String> {
    if item["type"] == "subAgentActivity" && item["kind"] == "started" {
        return item["agentThreadId"].owned().into_iter().collect();
    }
    let threads = if item["tool"] == "spawnAgent" && succeeded(item) { item["receiverThreadIds"].items() } else { &[] };
    threads.iter().filter_map(LenientJson::owned).collect()
}

/// For a file that is added or deleted, `diff` is its whole text.
pub fn edits(item: &Value) -> Vec<ProposedEdit> {
    let edit = |change: &Value| {
        let path = change["path"].text().to_owned();
        let diff = change["diff"].text().to_owned();
        match change["kind"]["type"].text() {
            "add" => ProposedEdit::Texts { path, old: None, new: Some(diff) },
            "delete" => ProposedEdit::Texts { path, old: Some(diff), new: None },
            _ => ProposedEdit::Hunks { path, moved_to: change["kind"]["move_path"].owned(), hunks: diff },
        }
    };
    item["changes"].items().iter().map(edit).collect()
}

pub fn changed_paths(item: &Value) -> Vec<String> {
    let changes = item["changes"].items().iter();
    changes.flat_map(|change| [&change["path"], &change["kind"]["move_path"]]).filter_map(LenientJson::owned).collect()
}
