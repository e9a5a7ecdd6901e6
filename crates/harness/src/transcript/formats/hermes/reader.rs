//! Reads an exported session. Its messages are those of OpenAI's Chat Completions.

use std::borrow::Cow;

use wb_core::Time;
use wb_core::history::{Kind, Role, Usage};

use super::prompt::{Prompt, after_note, is_summary};
use crate::tool::Outcome;
use crate::transcript::ResponseUsage;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{attached, flatten, text_of, tool_call, tool_result};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// What the user types during a turn is added to the next result, between these.
const STEERING: (&str, &str) = ("\n[OUT-OF-BAND USER MESSAGE", "[/OUT-OF-BAND USER MESSAGE]");

pub(super) struct HermesReader;

impl Reader for HermesReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        match line.get("table").word() {
            "session" => session(row, sink),
            "message" => message(row, sink),
            "usage" => usage(row, sink),
            other => sink.unknown_type(other),
        }
    }
}

/// Times are seconds, with a fraction.
fn time_of(seconds: Json<'_>) -> Option<Time> {
    Time::from_millis((seconds.to_value().as_f64()? * 1000.0) as i64)
}

fn session(row: Json<'_>, sink: &mut Sink<'_>) {
    let parent = row.get("parent_session_id").string();
    let facts = sink.facts();
    facts.native_id = row.get("id").string();
    match row.get("relation").word() {
        "subagent" => facts.parent = parent,
        "fork" => facts.forked_from = parent,
        _ => {}
    }
    sink.name_session(row.get("title").string());
    sink.time(time_of(row.get("started_at")));
    sink.cwd(row.get("cwd").text());
    sink.branch(row.get("git_branch").text());
}

fn message(row: Json<'_>, sink: &mut Sink<'_>) {
    let id = row.get("position").number().map(|position| format!("m{position}"));
    let envelope = &Envelope { id: id.as_deref(), time: time_of(row.get("timestamp")), ..Envelope::default() };
    let text = content_of(row.get("content"));
    let role = row.get("role").word();
    // A gateway's list of tools.
    if role == "session_meta" {
        return;
    }
    sink.expect_message();
    match role {
        "tool" => result(row, &text, envelope, sink),
        "user" if !is_summary(&text) => {
            let prompt = Prompt::of(&text);
            if prompt.typed.is_empty() {
                // Such as the task of a scheduled job.
                sink.offer_title(after_note(&text));
            }
            attached(envelope, 0, &prompt.context, &prompt.typed, sink);
        }
        "assistant" => reply(row, &text, envelope, sink),
        _ => sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text)),
    }
}

/// Content with images is stored as JSON, after a mark.
fn content_of(content: Json<'_>) -> Cow<'_, str> {
    let text = text_of(content);
    let mut parser = Parser::default();
    match text.strip_prefix("\0json:").and_then(|parts| parser.whole(parts.as_bytes())) {
        Some(parts) => text_of(parts.get("content").or(parts)).into_owned().into(),
        None => text,
    }
}

fn reply(row: Json<'_>, text: &str, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, 1, text_of(row.get("reasoning"))));
    if is_summary(text) || text == "(empty)" {
        sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text));
    } else {
        sink.block(envelope, Block::new(Role::Assistant, Kind::Text, 0, text));
    }
    let calls = text_of(row.get("tool_calls"));
    let mut parser = Parser::default();
    for (index, call) in parser.whole(calls.as_bytes()).unwrap_or(Json::ABSENT).items().enumerate() {
        let function = call.get("function").or(call);
        let name = function.get("name").word();
        let id = call.get("id");
        let mut block = tool_call(2 + index, name, id.id(), function.get("arguments"));
        block.arguments = with_path(&block, row.get("edited_paths").get(id.word())).map(Into::into).or(block.arguments);
        sink.block(envelope, block);
    }
}

/// A call's arguments, with the path that its result gave in place of the one that it asked for.
fn with_path(call: &Block<'_>, path: Json<'_>) -> Option<Vec<u8>> {
    let path = path.string()?;
    let mut arguments = Parser::default().whole(call.arguments.as_deref()?)?.to_value();
    *arguments.get_mut("path")? = path.into();
    Some(arguments.to_string().into_bytes())
}

/// A result is JSON, which hints to the model may follow.
fn result(row: Json<'_>, text: &str, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let steering = text.strip_suffix(STEERING.1).and_then(|text| text.rsplit_once(STEERING.0));
    let (text, typed) = steering.map_or((text, ""), |(text, note)| (text, after_note(note)));

    let mut parser = Parser::default();
    let report = parser.prefix(text.as_bytes()).ok().filter(|report| report.is_object()).unwrap_or(Json::ABSENT);
    let mut output = lines_read(report).unwrap_or_else(|| {
        let mut members = String::new();
        flatten(report, &mut members);
        members
    });
    output.push_str(text.trim_start().get(report.raw().len()..).unwrap_or_default());

    let outcome = outcome_of(report);
    let block = tool_result(0, row.get("tool_call_id").id(), output, outcome.failed());
    sink.block(envelope, Block { tool: row.get("tool_name").id(), outcome, ..block });
    sink.block(envelope, Block::new(Role::User, Kind::Text, 1, typed.trim()));
}

/// The numbered lines in the report of a read.
fn lines_read(report: Json<'_>) -> Option<String> {
    let content = report.get("content").text().filter(|text| !text.is_empty() && report.get("total_lines").exists())?;
    // Hermes also numbers the nothing that follows the last newline.
    let is_bare_number = |line: &str| line.trim().strip_suffix('|').is_some_and(|number| number.parse::<u64>().is_ok());
    let lines =
        content.rsplit_once('\n').filter(|(_, last)| is_bare_number(last)).map_or(&*content, |(lines, _)| lines);
    let note = if report.get("truncated").is_true() { "\n\n(truncated)" } else { "" };
    Some([lines, note].concat())
}

fn outcome_of(report: Json<'_>) -> Outcome {
    let is_pending = matches!(report.get("status").word(), "approval_required" | "pending_approval");
    // Starting a command in the background reports a status of 0.
    let is_in_background = report.get("pid").exists() && report.get("session_id").exists();
    let has_failed = report.get("error").string().is_some() || report.get("success").raw() == b"false";
    match report.get("exit_code").integer() {
        _ if !report.exists() || is_pending || is_in_background => Outcome::Unknown,
        Some(status) if status > 0 => Outcome::Exited(status),
        _ if has_failed => Outcome::Failed,
        Some(0) => Outcome::Exited(0),
        Some(_) => Outcome::Failed,
        None => Outcome::Succeeded,
    }
}

/// Hermes keeps only sums, which all count for the moment of the last request.
fn usage(row: Json<'_>, sink: &mut Sink<'_>) {
    let tokens = |key| row.get(key).number().unwrap_or(0);
    let usage = Usage {
        input: tokens("input_tokens"),
        output: tokens("output_tokens"),
        cache_read: tokens("cache_read_tokens"),
        cache_write: tokens("cache_write_tokens"),
    };
    let facts = sink.facts();
    let purpose = ["model", "task", "billing_provider", "first_seen"].map(|key| row.get(key).to_value());
    let key = hash(&format!("{:?} {purpose:?}", facts.native_id));
    let time = time_of(row.get("last_seen")).or(facts.updated);
    sink.count(ResponseUsage { is_sum: true, ..ResponseUsage::new(key, time, row.get("model").id(), usage) });
}
