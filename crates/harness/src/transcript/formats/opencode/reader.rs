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
    /// The role and time of the message whose parts follow.
    message: Option<(Role, Option<Time>)>,
}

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
                        .filter(|title| !title.starts_with("New session - ")),
                );
                sink.cwd(row.get("directory").or(data.get("directory")).text());
                sink.time(time);
            }
            "message" => {
                self.message =
                    Some((if data.get("role").word() == "user" { Role::User } else { Role::Assistant }, time));
                count_response(data, envelope, sink);
            }
            "part" => {
                let (role, time) = self.message.unwrap_or((Role::Assistant, time));
                part(0, role, data, &Envelope { time, lineage: lineage(time).as_deref(), ..*envelope }, sink);
            }
            _ => version_2_message(row.get("type").word(), data, envelope, sink),
        }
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
            count_response(data, envelope, sink);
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
        "text" if part.get("synthetic").is_true() => {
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
        _ => {}
    }
}

fn count_response(message: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let tokens = message.get("tokens");
    let count = |number: Json<'_>| number.number().unwrap_or(0);
    let usage = Usage {
        input: count(tokens.get("input")),
        output: count(tokens.get("output")).saturating_add(count(tokens.get("reasoning"))),
        cache_read: count(tokens.get("cache").get("read")),
        cache_write: count(tokens.get("cache").get("write")),
    };
    let model = message.get("modelID").or(message.get("model").get("id")).or(message.get("model").get("modelID"));
    let key = hash(&format!("{} {usage:?}", envelope.lineage.or(envelope.id).unwrap_or_default()));
    sink.count_response(key, envelope.time, model.id(), usage);
}
