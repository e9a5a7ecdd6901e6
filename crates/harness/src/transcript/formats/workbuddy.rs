//! WorkBuddy: one JSONL file for each session or subagent, whose lines are items of OpenAI's Agents SDK.

use std::path::Path;

use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{
    after_elements, attached, flatten, labelled_exit_status, opening_tag, parts, text_of, tool_call, tool_result,
};
use super::{Format, Reader};
use crate::transcript::database::{Database, text};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, Root, Transcript};

/// The app puts these elements before what was typed, or sends them alone.
const CONTEXT_TAGS: &[&str] = &[
    "additional_data",
    "current_time",
    "identity_context",
    "memory_and_skills_reminder",
    "project_context",
    "project_layout",
    "system-reminder",
    "system_reminder",
    "user_info",
];

/// A text that opens with one of these is the app's throughout, whatever it quotes.
const NOTICE_TAGS: &[&str] = &[
    "cb_summary",
    "conversation_history_summary",
    "local-command-stdout",
    "task-notification",
    "teammate-message",
    "user-prompt-submit-hook",
];

/// Any of these in a message's `providerData` marks it as the app's own.
const INTERNAL_FLAGS: &[&str] = &["isAdditionalData", "isCompactInternal", "isCompacted", "isMeta", "skipRun"];

/// Items of one response share its id, so its reasoning needs an index that its text does not have.
const REASONING: usize = 100;

/// The word for its store, if it is not the main edition.
#[derive(Debug)]
pub struct WorkBuddy(pub Option<&'static str>);

impl Format for WorkBuddy {
    fn harness(&self) -> Harness {
        Harness::WORKBUDDY
    }

    fn store(&self) -> Option<&'static str> {
        self.0
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &["memory", "tool-results"], &|name| native_id(name).is_some());
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(WorkBuddyReader { native_id: native_id(&transcript.name) })
    }

    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        native_id.split_once('/').map_or(native_id, |(_, agent)| agent)
    }

    fn is_named_for(&self, transcript: &Transcript, id: &str) -> bool {
        native_id(&transcript.name).is_some_and(|named| named == id)
    }

    /// A name given in the app's sidebar is only in its database.
    fn names(&self, root: &Root) -> Vec<(String, String)> {
        let names = Database::read(&root.path.with_file_name("workbuddy.db"), |database| {
            let mut names = Vec::new();
            database.each_row("SELECT id, custom_title FROM sessions WHERE custom_title != ''", [], |row| {
                names.extend(text(row, 0).zip(text(row, 1)));
                Ok(())
            })?;
            Ok(names)
        });
        names.unwrap_or_default()
    }
}

/// From `<id>.jsonl` or `<id>/subagents/agent-<agent>.jsonl`.
fn native_id(name: &Path) -> Option<String> {
    let stem = name.file_name()?.to_str()?.strip_suffix(".jsonl")?;
    match name.parent().filter(|folder| folder.ends_with("subagents")).and_then(|folder| folder.parent()?.file_name()) {
        Some(session) => Some(format!("{}/{}", session.to_str()?, stem.strip_prefix("agent-").unwrap_or(stem))),
        None => Some(stem.to_owned()),
    }
}

struct WorkBuddyReader {
    native_id: Option<String>,
}

impl Reader for WorkBuddyReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        let facts = sink.facts();
        facts.native_id.clone_from(&self.native_id);
        facts.parent = self.native_id.as_deref().and_then(|id| Some(id.split_once('/')?.0.to_owned()));
    }

    fn record(&mut self, item: Json<'_>, sink: &mut Sink<'_>) {
        let call = item.get("callId").id();
        // Parallel calls share an id too.
        let id = item.get("id").id().map(|id| match call {
            Some(call) => format!("{id}-{:04x}", hash(call) as u16),
            None => id.to_owned(),
        });
        let time = item.get("timestamp").time();
        let lineage = id.as_ref().map(|id| format!("{id} {:?}", item.get("timestamp").number()));
        let envelope = &Envelope { id: id.as_deref(), time, lineage: lineage.as_deref(), inherited: false };
        sink.cwd(item.get("cwd").text());
        match item.get("type").word() {
            "message" => message(item, envelope, sink),
            "reasoning" => {
                let raw = text_of(item.get("rawContent"));
                let thought = if raw.is_empty() { text_of(item.get("content")) } else { raw };
                sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, REASONING, thought));
            }
            "function_call" => sink.block(envelope, tool_call(0, item.get("name").word(), call, item.get("arguments"))),
            "function_call_result" => return result(item, call, envelope, sink),
            "ai-title" => sink.name_session(item.get("aiTitle").string()),
            "custom-title" => sink.name_by_user(item.get("customTitle").string()),
            "file-history-snapshot" | "resend-fork-notice" | "session-meta" | "summary" | "topic" | "turn-metrics" => {}
            other => sink.unknown_type(other),
        }
        count(item, envelope, sink);
    }
}

fn message(item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let provider = item.get("providerData");
    let is_internal =
        INTERNAL_FLAGS.iter().any(|flag| provider.get(flag).is_true()) || provider.get("agent").word() == "compact";
    for (index, part) in parts(item.get("content")) {
        let text = text_of(part);
        match item.get("role").word() {
            "user" if is_internal => sink.block(envelope, Block::new(Role::User, Kind::Injected, index, text)),
            "user" => {
                let (context, typed) = split_prompt(&text);
                attached(envelope, index, context.trim(), typed.trim(), sink);
            }
            "assistant" if !is_internal => sink.block(envelope, Block::new(Role::Assistant, Kind::Text, index, text)),
            _ => sink.block(envelope, Block::new(Role::System, Kind::Injected, index, text)),
        }
    }
}

/// What the app added, and what was typed. Either may hold the tag that is put round the latter.
fn split_prompt(text: &str) -> (String, &str) {
    const OPEN: &str = "<user_query>";
    let is_notice = |text: &str| opening_tag(text).is_some_and(|tag| NOTICE_TAGS.contains(&tag));
    let rest = after_elements(text, CONTEXT_TAGS);
    let before = &text[..text.len() - rest.len()];
    let is_wrapped = !before.is_empty() || opening_tag(rest).is_some();
    let query = rest.split_once(OPEN).filter(|_| is_wrapped);
    let (context, typed) = match query.and_then(|(more, query)| Some((more, query.rsplit_once("</user_query>")?))) {
        Some((more, (typed, after))) => ([before, more, after].concat(), typed),
        None => (before.to_owned(), rest),
    };
    if is_notice(rest) || is_notice(typed) { (text.to_owned(), "") } else { (context, typed) }
}

fn result(item: Json<'_>, call: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let mut output = text_of(item.get("output")).into_owned();
    if output.is_empty() && item.get("output").is_object() && !item.get("output").get("type").exists() {
        flatten(item.get("output"), &mut output);
    }
    // The status says only that the tool returned.
    let is_error = !matches!(item.get("status").word(), "" | "completed" | "success")
        || item.get("providerData").get("toolResult").get("error").exists()
        || output.starts_with("Error");
    let outcome = match labelled_exit_status(&output) {
        _ if !sink.state.is_command(call) => None,
        None if is_error => None,
        status => Some(status.unwrap_or_default()),
    };
    let block = tool_result(1, call, output, is_error).with_outcome(outcome);
    sink.block(envelope, Block { tool: item.get("name").id(), ..block });
}

/// A response's usage is on one of its items, or on several. The input includes what was cached.
fn count(item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let provider = item.get("providerData");
    let raw = provider.get("rawUsage");
    let counts = provider.get("usage").or(item.get("message").get("usage"));
    // Where a provider has several names for one count, it leaves some of them at zero.
    let largest = |values: &[Json<'_>]| values.iter().filter_map(|value| value.number()).max().unwrap_or(0);
    let details = counts.get("inputTokensDetails").items().next().unwrap_or(Json::ABSENT);
    let cache_read = largest(&[
        raw.get("prompt_cache_hit_tokens"),
        raw.get("prompt_tokens_details").get("cached_tokens"),
        raw.get("cache_read_input_tokens"),
        details.get("cached_tokens"),
        counts.get("cache_read_input_tokens"),
    ]);
    let cache_write = largest(&[raw.get("prompt_cache_write_tokens"), raw.get("cache_creation_input_tokens")]);
    let prompt = largest(&[raw.get("prompt_tokens"), counts.get("inputTokens"), counts.get("input_tokens")]);
    let usage = Usage {
        input: prompt.saturating_sub(cache_read).saturating_sub(cache_write),
        output: largest(&[raw.get("completion_tokens"), counts.get("outputTokens"), counts.get("output_tokens")]),
        cache_read,
        cache_write,
    };
    if let Some(response) = provider.get("messageId").or(item.get("id")).id() {
        let model = provider.get("model").or(provider.get("requestModelId")).id();
        sink.count_response(hash(response), envelope.time, model, usage);
    }
}
