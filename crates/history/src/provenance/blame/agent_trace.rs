//! Agent Trace 0.1.0, an open format for which lines an AI wrote.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wb_core::SessionId;

use super::record::Blame;

/// One trace record. `revision` is the commit at which the line numbers hold, if there is one.
///
/// Lines of no known session are left out, and so is all text: a trace is made to be published.
pub fn agent_trace(runs: &[Blame], revision: Option<&str>) -> Value {
    let files = runs.chunk_by(|a, b| a.path == b.path);
    let files: Vec<_> =
        files.map(|runs| json!({ "path": runs[0].path, "conversations": conversations(runs) })).collect();
    let mut record = json!({
        "version": "0.1.0",
        "id": uuid::Uuid::new_v4().to_string(),
        "timestamp": wb_store::now(),
        "tool": { "name": "wb", "version": env!("CARGO_PKG_VERSION") },
        "files": files,
    });
    if let Some(revision) = revision {
        record["vcs"] = json!({ "type": "git", "revision": revision });
    }
    record
}

fn conversations(runs: &[Blame]) -> Vec<Value> {
    let mut by_session: BTreeMap<&SessionId, Vec<(usize, usize)>> = BTreeMap::new();
    for run in runs {
        let Some(session) = &run.session else { continue };
        let ranges = by_session.entry(session).or_default();
        match ranges.last_mut() {
            Some((_, end)) if *end + 1 == run.start_line => *end = run.end_line,
            _ => ranges.push((run.start_line, run.end_line)),
        }
    }
    let conversation = |(session, ranges): (&SessionId, Vec<(usize, usize)>)| {
        let ranges: Vec<_> =
            ranges.iter().map(|(start, end)| json!({ "start_line": start, "end_line": end })).collect();
        json!({ "url": uri_of(session), "contributor": { "type": "ai" }, "ranges": ranges })
    };
    by_session.into_iter().map(conversation).collect()
}

fn uri_of(session: &SessionId) -> String {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~:/@".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("history:{}", session.to_string().bytes().map(escape).collect::<String>())
}
