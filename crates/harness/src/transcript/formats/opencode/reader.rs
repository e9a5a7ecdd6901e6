use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::history::{Kind, Role, Usage};

use crate::tool::Outcome;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{text_of, tool_call, tool_result};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// Reads an exported session.
#[derive(Default)]
pub struct OpenCodeReader {
    message: Message,
}

/// The message whose parts follow.
#[derive(Default, Serialize, Deserialize)]
struct Message {
    id: String,
    is_users: bool,
    /// The model wrote it when the conversation was compacted, and for itself.
    is_summary: bool,
    time: Option<Time>,
    model: Option<String>,
    /// Its own count of tokens, which stands only if none of its steps has one. It is that of the last step, and in
    /// older releases a message had many.
    usage: Usage,
}

impl Message {
    fn count(&self, usage: Usage, sink: &mut Sink<'_>) {
        let lineage = self.time.map_or_else(|| self.id.clone(), |time| time.to_string());
        sink.count_response(hash(&format!("{lineage} {usage:?}")), self.time, self.model.as_deref(), usage);
    }
}

/// A session is called so until a model has named it.
const UNNAMED: [&str; 2] = ["New session - ", "Child session - "];

impl Reader for OpenCodeReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        let id = row.get("id").id();
        let time = data.get("time").get("created").or(row.get("time_created")).time();
        // A fork gives its copies new ids, but keeps their times.
        let lineage = |time: Option<Time>| time.map(|time| time.to_string());
        let own_lineage = lineage(time);
        let envelope = &Envelope { id, time, lineage: own_lineage.as_deref(), inherited: false };
        match line.get("table").word() {
            "session" | "session_v2" => {
                sink.facts().native_id = id.map(str::to_owned);
                sink.facts().parent = row.get("parent_id").or(data.get("parentID")).string();
                sink.name_session(
                    row.get("title")
                        .or(data.get("title"))
                        .string()
                        .filter(|title| !UNNAMED.iter().any(|start| title.starts_with(start))),
                );
                sink.cwd(row.get("directory").or(data.get("directory")).text());
                sink.time(time);
            }
            "message" => self.begin_message(data, envelope, sink),
            "part" => {
                let message = &mut self.message;
                let lineage = lineage(message.time);
                let envelope = &Envelope { time: message.time, lineage: lineage.as_deref(), ..*envelope };
                match data.get("type").word() {
                    "step-finish" if usage_of(data).total() > 0 => {
                        message.usage = Usage::default();
                        message.count(usage_of(data), sink);
                    }
                    "text" if message.is_summary => {
                        sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(data)));
                    }
                    _ => part(0, if message.is_users { Role::User } else { Role::Assistant }, data, envelope, sink),
                }
            }
            _ => {
                self.begin_message(data, envelope, sink);
                version_2_message(row.get("type").word(), data, envelope, sink);
            }
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.message.count(self.message.usage, sink);
    }

    /// Tokens that were counted for a message could not be taken back when its steps come.
    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.message).ok().filter(|_| self.message.usage.total() == 0)
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|message| self.message = message)
    }
}

impl OpenCodeReader {
    fn begin_message(&mut self, data: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        self.finish(sink);
        self.message = Message {
            id: envelope.id.unwrap_or_default().to_owned(),
            is_users: data.get("role").word() == "user",
            is_summary: data.get("summary").is_true(),
            time: envelope.time,
            model: data.get("modelID").or(data.get("model").get("id")).or(data.get("model").get("modelID")).string(),
            usage: usage_of(data),
        };
    }
}

/// From version 2 a message is one row, with its parts inside it.
fn version_2_message(kind: &str, data: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    match kind {
        "user" => sink.block(envelope, Block::new(Role::User, Kind::Text, 0, text_of(data))),
        "assistant" => {
            data.get("content")
                .items()
                .enumerate()
                .for_each(|(index, block)| part(index * 2, Role::Assistant, block, envelope, sink));
        }
        "shell" => {
            sink.block(envelope, Block { role: Role::User, ..tool_call(0, "shell", envelope.id, data.get("command")) });
            let output = text_of(data.get("output").get("output").or(data.get("output")));
            let outcome = data.get("exit").integer().map_or(Outcome::Unknown, Outcome::Exited);
            sink.block(envelope, Block { outcome, ..tool_result(1, envelope.id, output, false) });
        }
        _ => sink.block(
            envelope,
            Block::new(Role::System, Kind::Injected, 0, text_of(data.get("text").or(data.get("summary")))),
        ),
    }
}

fn part(index: usize, role: Role, part: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    match part.get("type").word() {
        // A command that runs in a subagent leaves nothing else in the user's message.
        "subtask" => {
            let name = part.get("command").string().map(|command| format!("/{command}"));
            sink.prompt(&name.or(part.get("description").string()).unwrap_or_default());
            sink.block(envelope, Block::new(role, Kind::Injected, index, text_of(part.get("prompt"))));
        }
        "text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {
            sink.block(envelope, Block::new(role, Kind::Injected, index, text_of(part)))
        }
        "text" => sink.block(envelope, Block::new(role, Kind::Text, index, text_of(part))),
        "reasoning" => sink.block(envelope, Block::new(role, Kind::Thinking, index, text_of(part))),
        "tool" => {
            let state = part.get("state");
            let call = part.get("callID").or(part.get("id")).id();
            sink.block(
                envelope,
                tool_call(index, part.get("tool").or(part.get("name")).word(), call, state.get("input")),
            );
            let output = state
                .get("output")
                .or(state.get("content"))
                .or(state.get("error").get("message"))
                .or(state.get("error"));
            let exit_status = state.get("metadata").or(state.get("structured")).get("exit").integer();
            let outcome = match state.get("status").word() {
                "error" => Outcome::Failed,
                // A command that was stopped is `completed` too, with no status.
                "completed" if sink.state.is_command(call) => exit_status.map_or(Outcome::Unknown, Outcome::Exited),
                "completed" => Outcome::Succeeded,
                _ => Outcome::Unknown,
            };
            let result = tool_result(index + 1, call, text_of(output), outcome == Outcome::Failed);
            sink.block(envelope, Block { outcome, ..result });
        }
        "step-start" | "step-finish" | "file" | "patch" | "snapshot" | "agent" | "retry" | "compaction" => {}
        other => sink.unknown_type(other),
    }
}

fn usage_of(message_or_step: Json<'_>) -> Usage {
    let tokens = message_or_step.get("tokens");
    let count = |number: Json<'_>| number.number().unwrap_or(0);
    let mut usage = Usage {
        input: count(tokens.get("input")),
        output: count(tokens.get("output")),
        cache_read: count(tokens.get("cache").get("read")),
        cache_write: count(tokens.get("cache").get("write")),
    };
    // Some releases counted reasoning as a part of the output too. The total tells.
    if tokens.get("total").number() != Some(usage.total()) {
        usage.output = usage.output.saturating_add(count(tokens.get("reasoning")));
    }
    usage
}
