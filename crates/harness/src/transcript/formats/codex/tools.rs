//! Tool calls and their output. Events repeat the response items, except for calls that a script made.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::transcript::formats::content::{flatten, text_of, tool_call, tool_call_with, tool_result};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Envelope, Sink, hash};

const LIMIT: usize = 64;

/// The outputs given lately. The model may see a shortened copy of one and an event hold all of it, or the reverse.
#[derive(Default, Serialize, Deserialize)]
pub struct RecentOutputs {
    given: VecDeque<RecentOutput>,
}

#[derive(Serialize, Deserialize)]
struct RecentOutput {
    call: u64,
    length: usize,
    /// Codex shortens output in the middle, so every copy ends with this.
    ending: String,
}

impl RecentOutputs {
    fn earlier(&self, call: Option<&str>) -> Option<&RecentOutput> {
        let call = hash(call?);
        self.given.iter().rev().find(|given| given.call == call)
    }

    fn give(
        &mut self,
        envelope: &Envelope<'_>,
        call: Option<&str>,
        text: Cow<'_, str>,
        failed: bool,
        sink: &mut Sink<'_>,
    ) {
        let trimmed = text.trim_end();
        if let Some(call) = call.filter(|_| !trimmed.is_empty()) {
            let ending = trimmed[trimmed.ceil_char_boundary(trimmed.len().saturating_sub(48))..].to_owned();
            self.given.drain(..self.given.len().saturating_sub(LIMIT));
            self.given.push_back(RecentOutput { call: hash(call), length: text.len(), ending });
        }
        sink.block(envelope, tool_result(1, call, text, failed));
    }

    /// A `*_call_output` item: what the model saw.
    pub fn response(&mut self, item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let (call, output) = (item.get("call_id").id(), item.get("output"));
        let mut text = text_of(output.get("content").or(output));
        let mut failed = output.get("success").raw() == b"false" || reports_failure(&text);
        if text.starts_with("{\"output\"")
            && let Some(wrapper) = Parser::default().whole(text.clone().as_bytes())
            && let Some(inner) = wrapper.get("output").text()
        {
            failed = !matches!(wrapper.get("metadata").get("exit_code").raw(), b"0" | b"");
            text = inner.into_owned().into();
        }
        if !self.earlier(call).is_some_and(|given| text.trim_end().ends_with(&given.ending)) {
            self.give(envelope, call, text, failed, sink);
        }
    }

    /// The event for a command, patch or MCP call that has finished.
    pub fn event(&mut self, what: Action, event: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let call = event.get("call_id").or(event.get("id")).id();
        let is_known = call.is_some_and(|call| sink.state.tool_of(call).is_some());
        let invocation = event.get("invocation").or(event);
        let output = match what {
            Action::Command => {
                if !is_known && event.get("command").exists() {
                    sink.block(envelope, tool_call(0, "exec_command", call, event.get("command")));
                }
                match event.get("aggregated_output").text().filter(|text| !text.is_empty()) {
                    Some(both) => both,
                    None => [event.get("stdout"), event.get("stderr")].map(text_of).concat().into(),
                }
            }
            Action::Patch | Action::Mcp if is_known => return,
            Action::Patch => {
                sink.block(
                    envelope,
                    tool_call_with(0, "apply_patch", call, patch_of(event.get("changes")).into_bytes().into()),
                );
                [event.get("stdout"), event.get("stderr")].map(text_of).concat().into()
            }
            Action::Mcp => {
                let tool = format!("mcp__{}__{}", invocation.get("server").word(), invocation.get("tool").word());
                sink.block(envelope, tool_call(0, &tool, call, invocation.get("arguments")));
                text_of(event.get("result").get("Ok").or(event.get("result")).get("content"))
            }
        };
        let failed =
            matches!(event.get("status").word(), "failed" | "declined") || event.get("success").raw() == b"false";
        let adds_text = self.earlier(call).is_none_or(|given| output.len() > given.length);
        if adds_text && (!output.trim().is_empty() || !is_known) {
            self.give(envelope, call, output, failed, sink);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    Command,
    Patch,
    Mcp,
}

/// A `*_call` item.
pub fn call(item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let name = item.get("name").id().unwrap_or_else(|| item.get("type").word().trim_end_matches("_call"));
    let tool = match item.get("namespace").word() {
        namespace if namespace.starts_with("mcp__") => format!("{}__{name}", namespace.trim_end_matches('_')).into(),
        _ => Cow::from(name),
    };
    let id = item.get("call_id").id();
    let input = item.get("arguments").or(item.get("input")).or(item.get("action")).or(item.get("revised_prompt"));
    sink.block(envelope, tool_call(0, &tool, id, input));
}

/// Newer outputs state their outcome only in their first lines.
fn reports_failure(output: &str) -> bool {
    let refusals = ["apply_patch verification failed", "patch rejected", "exec command rejected", "aborted by user"];
    let exit_code = output
        .lines()
        .take(4)
        .find_map(|line| line.strip_prefix("Process exited with code ").or_else(|| line.strip_prefix("Exit code: ")));
    refusals.iter().any(|refusal| output.starts_with(refusal)) || exit_code.is_some_and(|code| code != "0")
}

/// Writes an event's changes in the form of the patch that the model would have sent.
fn patch_of(changes: Json<'_>) -> String {
    let mut patch = String::new();
    for (path, change) in changes.members() {
        let (kind, change) = match change.get("type").id() {
            Some(kind) => (kind, change),
            None => change.members().next().map_or(("", change), |(kind, inner)| (kind.word(), inner)),
        };
        let verb = match kind {
            "add" => "Add",
            "delete" => "Delete",
            _ => "Update",
        };
        patch.push_str(&format!("*** {verb} File: {}\n", path.text().unwrap_or_default()));
        flatten(change.get("unified_diff").or(change.get("content")), &mut patch);
        patch.push('\n');
    }
    patch
}
