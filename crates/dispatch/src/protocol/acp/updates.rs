//! Gathers a turn's chunks into messages, and its partial updates into tool calls.

use std::collections::HashMap;

use agent_client_protocol_schema::v1::{
    ContentBlock, MessageId, SessionUpdate, ToolCallContent, ToolCallId, ToolCallStatus, ToolCallUpdate,
    ToolCallUpdateFields, ToolKind,
};
use serde_json::{Value, json};

use crate::proposed_edit::ProposedEdit;
use crate::protocol::{Call, HarnessRequest, LenientJson, Steps, push_message, summarize_input};

/// Whether only a prompt could have caused this. Agents also announce commands, modes and usage on their own.
pub fn is_work(update: &SessionUpdate) -> bool {
    use SessionUpdate::{AgentMessageChunk, AgentThoughtChunk, Plan, ToolCall};
    matches!(update, AgentMessageChunk(_) | AgentThoughtChunk(_) | ToolCall(_) | Plan(_))
}

#[derive(Default)]
pub struct Turn {
    message: String,
    /// The message's id, and the subagent that writes it.
    author: (Option<MessageId>, Option<String>),
    calls: HashMap<ToolCallId, PartialCall>,
}

/// What is known of a tool call so far.
#[derive(Default)]
struct PartialCall {
    /// Agents title a call by its tool at first, and later by what it does.
    first_title: Option<String>,
    fields: ToolCallUpdateFields,
    /// Its start was logged.
    announced: bool,
}

impl Turn {
    pub fn update(&mut self, update: SessionUpdate, agent: Option<String>, steps: &mut Steps) {
        match update {
            SessionUpdate::AgentMessageChunk(chunk) => {
                let author = (chunk.message_id, agent);
                if author != self.author {
                    self.end_message(steps);
                    self.author = author;
                }
                if let ContentBlock::Text(content) = chunk.content {
                    self.message.push_str(&content.text);
                }
            }
            SessionUpdate::ToolCall(call) => self.update_call(call.into(), agent, steps),
            SessionUpdate::ToolCallUpdate(update) => self.update_call(update, agent, steps),
            _ => {}
        }
    }

    pub fn end_message(&mut self, steps: &mut Steps) {
        push_message(self.author.1.clone(), &std::mem::take(&mut self.message), steps);
    }

    /// Describes the call that a permission request is about. The request itself may give no more than its id.
    pub fn ask(&mut self, update: ToolCallUpdate, agent: Option<String>, steps: &mut Steps) -> HarnessRequest {
        self.end_message(steps);
        let partial = self.calls.entry(update.tool_call_id).or_default();
        partial.merge(update.fields);
        let detail = partial.fields.raw_input.as_ref().map(Value::to_string);
        let call = partial.call(agent);
        let edits = partial.edits();
        HarnessRequest {
            agent: call.agent,
            tool: call.tool,
            text: call.text,
            detail,
            edits,
            ..HarnessRequest::default()
        }
    }

    fn update_call(&mut self, update: ToolCallUpdate, agent: Option<String>, steps: &mut Steps) {
        self.end_message(steps);
        let status = update.fields.status.unwrap_or_default();
        let partial = self.calls.entry(update.tool_call_id.clone()).or_default();
        partial.merge(update.fields);
        // A pending call may not have its input yet.
        if status != ToolCallStatus::Pending && !std::mem::replace(&mut partial.announced, true) {
            steps.push(partial.call(agent.clone()).started());
        }
        if matches!(status, ToolCallStatus::Completed | ToolCallStatus::Failed) {
            partial.call(agent).ended(status == ToolCallStatus::Completed, steps);
            self.calls.remove(&update.tool_call_id);
        }
    }
}

impl PartialCall {
    fn merge(&mut self, new: ToolCallUpdateFields) {
        self.first_title = self.first_title.take().or_else(|| new.title.clone());
        let old = &mut self.fields;
        old.kind = new.kind.or(old.kind);
        old.name = new.name.or(old.name.take());
        old.title = new.title.or(old.title.take());
        old.raw_input = new.raw_input.or(old.raw_input.take());
        old.locations = new.locations.filter(|locations| !locations.is_empty()).or(old.locations.take());
        old.content = new.content.or(old.content.take());
    }

    fn call(&self, agent: Option<String>) -> Call {
        let fields = &self.fields;
        let kind = fields.kind.unwrap_or_default();
        let kind_name = json!(kind).owned().filter(|_| kind != ToolKind::Other);
        let tool = fields.name.clone().or(kind_name).or_else(|| self.first_title.clone()).unwrap_or_default();
        // ACP does not give the tool's name.
        let text = fields
            .raw_input
            .as_ref()
            .map(|input| summarize_input("", input))
            .or_else(|| fields.title.clone())
            .unwrap_or_default();
        Call { agent, tool, text, paths: self.changed_paths() }
    }

    fn edits(&self) -> Vec<ProposedEdit> {
        let edit = |content: &ToolCallContent| match content {
            ToolCallContent::Diff(diff) => Some(ProposedEdit::Texts {
                path: diff.path.display().to_string(),
                old: diff.old_text.clone(),
                new: Some(diff.new_text.clone()),
            }),
            _ => None,
        };
        self.fields.content.iter().flatten().filter_map(edit).collect()
    }

    fn changed_paths(&self) -> Vec<String> {
        let fields = &self.fields;
        let kind = fields.kind.unwrap_or_default();
        let diffs = fields.content.iter().flatten().filter_map(|content| match content {
            ToolCallContent::Diff(diff) => Some(&diff.path),
            _ => None,
        });
        let changes_files = matches!(kind, ToolKind::Edit | ToolKind::Delete | ToolKind::Move);
        let locations = fields.locations.iter().flatten().filter(|_| changes_files).map(|location| &location.path);
        let mut paths: Vec<_> = diffs.chain(locations).map(|path| path.display().to_string()).collect();
        paths.sort();
        paths.dedup();
        paths
    }
}
