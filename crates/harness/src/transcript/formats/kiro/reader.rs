//! Reads the export of any of Kiro's stores. Kiro bills in credits, and records no tokens.

use serde_json::json;
use wb_core::Time;
use wb_core::history::{Kind, Role};

use crate::tool::Outcome;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{text_of, tool_call, tool_result};
use crate::transcript::formats::editing::{readable, understood_as};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};

#[derive(Default)]
pub struct KiroReader {
    /// The latest time that was stated. Mostly only prompts have one.
    time: Option<Time>,
}

impl Reader for KiroReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let data = line.get("data");
        match line.get("table").word() {
            "session" => {
                sink.facts().native_id = line.get("row").get("id").string();
                sink.facts().parent = data.get("parent_session_id").string();
                sink.name_session(data.get("title").string().filter(|title| title != "New Session"));
                sink.cwd(data.get("cwd").or(data.get("workspaceDirectory")).text());
                data.get("workspacePaths").items().for_each(|folder| sink.cwd(folder.text()));
                self.time = data.get("created_at").or(data.get("createdAt")).or(line.get("row").get("time")).time();
            }
            "exchange" => self.exchange(data, sink),
            "history" => {
                let message = data.get("message");
                let role = if message.get("role").word() == "user" { Role::User } else { Role::Assistant };
                sink.block(
                    &self.envelope(None, None),
                    Block::new(role, Kind::Text, 0, text_of(message.get("content"))),
                );
            }
            _ if data.get("payload").exists() => self.editor_event(data, sink),
            _ => self.cli_event(data, sink),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.time).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|time| self.time = time)
    }
}

impl KiroReader {
    fn envelope<'a>(&mut self, id: Option<&'a str>, time: Option<Time>) -> Envelope<'a> {
        self.time = time.or(self.time);
        Envelope { id, time: self.time, ..Envelope::default() }
    }

    fn cli_event(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let message = event.get("data");
        let seconds = message.get("meta").get("timestamp").number();
        let time = seconds.and_then(|seconds| Time::from_millis(i64::try_from(seconds).ok()?.checked_mul(1000)?));
        let envelope = &self.envelope(message.get("message_id").id(), time);
        let role = match event.get("kind").word() {
            "Prompt" => Role::User,
            "AssistantMessage" | "ToolResults" => Role::Assistant,
            "Compaction" => {
                return sink
                    .block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(message.get("summary"))));
            }
            "Clear" | "ResetTo" | "CancelledPrompt" => return,
            other => return sink.unknown_type(other),
        };
        for (index, part) in message.get("content").items().enumerate() {
            let data = part.get("data");
            let id = data.get("toolUseId").id();
            let block = match part.get("kind").word() {
                "text" => Block::new(role, Kind::Text, index, text_of(data)),
                "thinking" => Block::new(role, Kind::Thinking, index, text_of(data)),
                "toolUse" => call(index, data.get("name").word(), id, data.get("input")),
                "toolResult" => result(index, id, data, sink),
                _ => continue,
            };
            sink.block(envelope, block);
        }
    }

    fn editor_event(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        let envelope = &self.envelope(event.get("id").id(), event.get("timestamp").time());
        let payload = event.get("payload");
        let id = payload.get("toolCallId").id();
        let text = text_of(payload.get("content"));
        let block = match (payload.get("type").word(), payload.get("operationType").word()) {
            ("user", _) => {
                sink.expect_message();
                Block::new(Role::User, Kind::Text, 0, text)
            }
            // Reasoning that the model does not show is three dots.
            ("assistant", "Reasoning" | "Think") if text == "..." => return,
            ("assistant", "Reasoning" | "Think") => Block::new(Role::Assistant, Kind::Thinking, 0, text),
            ("assistant", "Summary") => Block::new(Role::System, Kind::Injected, 0, text),
            ("assistant", _) => Block::new(Role::Assistant, Kind::Text, 0, text),
            ("tool_call", _) => call(0, payload.get("toolName").word(), id, payload.get("args")),
            ("tool_result", _) => {
                let outcome = match payload.get("success").raw() {
                    b"false" => Outcome::Failed,
                    b"true" if !sink.state.is_command(id) => Outcome::Succeeded,
                    _ => Outcome::Unknown,
                };
                Block { outcome, ..tool_result(0, id, readable(payload.get("content")), outcome == Outcome::Failed) }
            }
            ("sub_agent_complete", _) => Block::new(Role::System, Kind::Injected, 0, text_of(payload.get("response"))),
            _ => return,
        };
        sink.block(envelope, block);
    }

    /// What was sent to the model, and its answer: an object of the two, or in the first releases a pair.
    fn exchange(&mut self, exchange: Json<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let half = |key, place| exchange.get(key).or(exchange.items().nth(place).unwrap_or(Json::ABSENT));
        let user = half("user", 0);
        let envelope = &self.envelope(None, user.get("timestamp").time());
        let sent = user.get("content").members().next().map_or(Json::ABSENT, |(_, variant)| variant);
        let answer = half("assistant", 1).get("ToolUse").or(half("assistant", 1).get("Response"));

        let mut index = 2..;
        for (stored, index) in sent.get("tool_use_results").items().zip(&mut index) {
            let block = result(index, stored.get("tool_use_id").id(), stored, sink);
            sink.block(envelope, block);
        }
        sink.block(envelope, Block::new(Role::User, Kind::Text, 0, text_of(sent.get("prompt"))));
        sink.block(envelope, Block::new(Role::Assistant, Kind::Text, 1, text_of(answer.get("content"))));
        for (asked, index) in answer.get("tool_uses").items().zip(index) {
            sink.block(envelope, call(index, asked.get("name").word(), asked.get("id").id(), asked.get("args")));
        }
    }
}

/// `read` takes a list of things to read, and `write` has several jobs.
fn call<'a>(index: usize, tool: &'a str, id: Option<&'a str>, input: Json<'a>) -> Block<'a> {
    let block = tool_call(index, tool, id, input);
    let first_read = input.get("operations").items().find(|operation| operation.get("mode").word() == "Line");
    if let Some(read) = first_read {
        // Its offset counts the lines to skip.
        let first_line = read.get("offset").number().map(|skipped| skipped.saturating_add(1));
        let input =
            json!({ "path": read.get("path").text(), "offset": first_line, "limit": read.get("limit").number() });
        return understood_as(block, &input);
    }
    match (tool, input.get("text").text()) {
        ("todo_list", _) => understood_as(block, &json!({})),
        ("fs_write", Some(text)) => {
            understood_as(block, &json!({ "command": "create", "path": input.get("path").text(), "content": text }))
        }
        _ => block,
    }
}

/// The content's parts are `{kind, data}`, or in the database `{"Text": …}` and `{"Json": …}`.
fn result<'a>(index: usize, id: Option<&'a str>, stored: Json<'_>, sink: &Sink<'_>) -> Block<'a> {
    let parts = stored.get("content").items().filter(|part| part.get("kind").word() != "image");
    let parts: Vec<_> = parts.map(|part| part.get("data").or(part.get("Text")).or(part.get("Json"))).collect();
    let exit_status = parts.iter().find_map(|part| part.get("exit_status").id()).filter(|_| sink.state.is_command(id));
    let exited = exit_status.and_then(|status| Outcome::from_exit_status(status.trim_start_matches("exit status:")));
    let otherwise = match stored.get("status").word() {
        "error" | "Error" => Outcome::Failed,
        "success" | "Success" if !sink.state.is_command(id) => Outcome::Succeeded,
        _ => Outcome::Unknown,
    };
    let text = parts.into_iter().map(readable).collect::<Vec<_>>().join("\n");
    Block { outcome: exited.unwrap_or(otherwise), ..tool_result(index, id, text, otherwise == Outcome::Failed) }
}
