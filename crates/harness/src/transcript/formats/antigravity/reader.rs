//! Reads an exported conversation.

use serde_json::Value;
use wb_core::ProblemKind;
use wb_core::history::{Kind, Role, Usage};

use crate::tool::Outcome;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{attached, text_of, tool_call, tool_call_with, tool_result};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// Stands where the short log left out the rest of a text.
const CUT: &str = "\n<truncated ";

pub(super) struct AntigravityReader {
    native_id: String,
    /// The latest step whose tokens came from the database. Newer logs repeat them, without the model.
    counted_step: Option<u64>,
}

impl AntigravityReader {
    pub fn new(native_id: String) -> Self {
        Self { native_id, counted_step: None }
    }

    fn count(&self, counts: Json<'_>, sink: &mut Sink<'_>) {
        let tokens = |key| counts.get(key).number().unwrap_or(0);
        let usage = Usage {
            input: tokens("input_tokens"),
            output: tokens("output_tokens"),
            cache_read: tokens("cache_read_tokens"),
            cache_write: tokens("cache_write_tokens"),
        };
        let time = counts.get("created_at").time();
        let step = || format!("{} {} {time:?}", self.native_id, tokens("step_index"));
        let key = hash(&counts.get("response").string().unwrap_or_else(step));
        sink.count_response(key, time, counts.get("model").id(), usage);
    }
}

impl Reader for AntigravityReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.facts().native_id = Some(self.native_id.clone());
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        match line.get("table").word() {
            "conversation" => {
                sink.facts().parent = row.get("parent").string();
                sink.cwd(row.get("folder").text());
                sink.branch(row.get("branch").text());
                sink.name_session(row.get("title").string());
            }
            "usage" => {
                self.counted_step = row.get("step_index").number();
                self.count(row, sink);
            }
            "step" => {
                let data = line.get("data");
                if data.get("step_index").number() != self.counted_step {
                    self.count(data, sink);
                }
                step(data, sink);
            }
            "problem" => sink.damage(ProblemKind::Unreadable, text_of(row.get("cause"))),
            other => sink.unknown_type(other),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.counted_step).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|step| self.counted_step = step)
    }
}

fn step(step: Json<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let index = step.get("step_index").number();
    let id = index.map(|index| format!("s{index}"));
    let envelope = &Envelope { id: id.as_deref(), time: step.get("created_at").time(), ..Envelope::default() };
    let content = text_of(step.get("content").or(step.get("error")));
    match (step.get("source").word(), step.get("type").word()) {
        ("USER_EXPLICIT", "USER_INPUT") => prompt(&content, envelope, sink),
        (_, "PLANNER_RESPONSE") => {
            sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, 1, text_of(step.get("thinking"))));
            sink.block(envelope, Block::new(Role::Assistant, Kind::Text, 0, content));
            calls(step.get("tool_calls"), index, envelope, sink);
        }
        // Each tool has a type of its own, or `GENERIC`.
        ("MODEL", _) => {
            let output = without_times(&content);
            let tool = id.as_deref().and_then(|call| sink.state.tool_of(call));
            let outcome = outcome_of(step, tool, output);
            sink.block(envelope, Block { outcome, ..tool_result(0, id.as_deref(), output, outcome.failed()) });
        }
        (_, kind) => {
            if kind == "USER_INPUT" {
                sink.offer_title(split_prompt(&content).1);
            }
            sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, content));
        }
    }
}

fn prompt(content: &str, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let (context, typed) = split_prompt(content);
    attached(envelope, 0, context.trim(), typed, sink);
}

/// What Antigravity added, such as the open files, and what was typed.
fn split_prompt(content: &str) -> (String, &str) {
    let Some((before, rest)) = content.split_once("<USER_REQUEST>") else { return (String::new(), content) };
    let (typed, after) = rest.rsplit_once("</USER_REQUEST>").unwrap_or((rest, ""));
    ([before, after].concat(), typed.trim())
}

/// Calls have no ids. Each is carried out by a step of its own, and those follow the reply in order.
fn calls(calls: Json<'_>, reply_index: Option<u64>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    for (nth, call) in calls.items().enumerate() {
        let id = reply_index.map(|index| format!("s{}", index.saturating_add(1 + nth as u64)));
        let name = call.get("name").word();
        let block = match decode_twice(call.get("args")) {
            Some(arguments) => tool_call_with(2 + nth, name, id.as_deref(), arguments.to_string().into_bytes().into()),
            None => tool_call(2 + nth, name, id.as_deref(), call.get("args")),
        };
        if sink.facts().cwds.is_empty() {
            sink.cwd(folder_of(&block).map(Into::into));
        }
        sink.block(envelope, block);
    }
}

/// Where nothing else names the conversation's folder, that of its first command stands in.
fn folder_of(call: &Block<'_>) -> Option<String> {
    let folder = Parser::default().whole(call.arguments.as_deref()?)?.get("Cwd").string()?;
    // Without a project, commands run in a scratch folder of Antigravity's own.
    (folder.starts_with('/') && !folder.contains("/.gemini/")).then_some(folder)
}

/// In the short log each argument is a string that holds JSON. `None` for arguments that are not like that.
fn decode_twice(arguments: Json<'_>) -> Option<Value> {
    let mut parser = Parser::default();
    let mut decode = |(key, value): (Json<'_>, Json<'_>)| {
        let encoded = value.text()?;
        let decoded = match (parser.whole(encoded.as_bytes()).map(Json::to_value), encoded.split_once(CUT)) {
            (Some(whole), _) => whole,
            (None, Some((start, rest))) => {
                let closed = format!("{}\"", start.trim_end_matches('\\'));
                let start = parser.whole(closed.as_bytes()).and_then(Json::string).unwrap_or_else(|| start.to_owned());
                format!("{start}{CUT}{rest}").into()
            }
            (None, None) => return None,
        };
        Some((key.string()?, decoded))
    };
    arguments.is_object().then(|| arguments.members().map(&mut decode).collect())?
}

/// A result begins with lines that say when it was made.
fn without_times(mut result: &str) -> &str {
    while result.starts_with("Created At: ") || result.starts_with("Completed At: ") {
        result = result.split_once('\n').map_or("", |(_, rest)| rest);
    }
    result.trim()
}

fn outcome_of(step: Json<'_>, tool: Option<&str>, output: &str) -> Outcome {
    let first_line = output.lines().next().unwrap_or_default();
    match step.get("status").word() {
        "ERROR" | "CANCELED" | "INTERRUPTED" | "INVALID" => return Outcome::Failed,
        _ if step.get("error").exists() || first_line.starts_with("Encountered error") => return Outcome::Failed,
        "DONE" => {}
        _ => return Outcome::Unknown,
    }
    match tool {
        Some("run_command") => {
            let stated = step.get("exit_code").integer().map(Outcome::Exited);
            stated.or_else(|| exit_status_in(first_line)).unwrap_or_default()
        }
        // A call is paired with its step only by counting, so an edit has happened only if the step says so.
        Some("write_to_file" | "replace_file_content" | "multi_replace_file_content") => {
            let is_made =
                ["Created file", "The following changes were made"].iter().any(|said| output.starts_with(said));
            if is_made { Outcome::Succeeded } else { Outcome::Unknown }
        }
        _ => Outcome::Succeeded,
    }
}

fn exit_status_in(line: &str) -> Option<Outcome> {
    if line == "The command completed successfully." {
        return Some(Outcome::Exited(0));
    }
    let openings =
        ["The command exited with code ", "Command exited with code ", "The command failed with exit code: "];
    let status = openings.iter().find_map(|opening| line.strip_prefix(opening))?;
    Outcome::from_exit_status(status.split('.').next()?)
}
