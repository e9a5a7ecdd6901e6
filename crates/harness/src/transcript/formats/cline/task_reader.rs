//! Reads an exported task. Its messages are Anthropic's, but a model without native tools calls them by XML in its text,
//! and gets their results as text in the user's role.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde_json::Value;
use wb_core::history::{Kind, Role, Usage};
use wb_core::{Harness, Time};

use super::task_tools::{self, Piece};
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{inside, opening_tag, parts, text_of, tool_result};
use crate::transcript::formats::editing::{call_with_input, understood_as};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// The tags that what a person typed is wrapped in.
const TYPED: &[&str] = &["task", "feedback", "answer", "user_message"];

/// How the extension's own words to the model begin.
const NOTICES: &[&str] = &[
    "[ERROR]",
    "[TASK RESUMPTION]",
    "[NOTE]",
    "Skipping tool",
    "Tool [",
    "[Response interrupted",
    "# TODO LIST",
    "# task_progress",
];

pub struct TaskReader {
    harness: &'static Harness,
    time: Option<Time>,
    model: Option<String>,
    /// The request whose tokens are counted once its message has named the model.
    request: Option<Usage>,
    /// The id and tool of each call in the latest reply that has no result yet.
    open_calls: VecDeque<(String, String)>,
    /// How many blocks the present message has given.
    blocks: usize,
}

impl Reader for TaskReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        match line.get("table").word() {
            "session" => {
                sink.facts().native_id = row.get("id").string();
                sink.facts().parent = data.get("parentTaskId").string();
                sink.cwd(data.get("workspace").or(data.get("cwdOnTaskInitialization")).text());
                self.model = data.get("modelId").string();
                // Cline's id for a task is the time at which it began.
                self.time =
                    row.get("id").word().parse().ok().filter(|id| *id > 1_000_000_000_000).and_then(Time::from_millis);
            }
            "request" => {
                self.count_request(sink);
                self.time = row.get("time").time().or(self.time);
                self.model = row.get("model").string().or(self.model.take());
                self.request = Some(self.usage_in(row));
            }
            _ => self.message(data, sink),
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.count_request(sink);
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

impl TaskReader {
    pub fn new(harness: &'static Harness) -> Self {
        Self { harness, time: None, model: None, request: None, open_calls: VecDeque::new(), blocks: 0 }
    }

    fn usage_in(&self, request: Json<'_>) -> Usage {
        let count = |key| request.get(key).number().unwrap_or(0);
        let cached = count("cacheReads").saturating_add(count("cacheWrites"));
        // Roo Code counts cached input in `tokensIn` too: for OpenAI's protocol, and in later releases for every one.
        let includes_cached = *self.harness != Harness::CLINE && request.get("apiProtocol").exists();
        let without_cached = count("tokensIn").checked_sub(cached).filter(|_| includes_cached);
        Usage {
            input: without_cached.unwrap_or(count("tokensIn")),
            output: count("tokensOut"),
            cache_read: count("cacheReads"),
            cache_write: count("cacheWrites"),
        }
    }

    fn count_request(&mut self, sink: &mut Sink<'_>) {
        if let Some(usage) = self.request.take() {
            let key = hash(&format!("{:?} {} {usage:?}", sink.state.facts.native_id, sink.state.responses.len()));
            sink.count_response(key, self.time, self.model.as_deref(), usage);
        }
    }

    fn add(&mut self, block: Block<'_>, sink: &mut Sink<'_>) {
        if !block.text.trim().is_empty() || block.kind == Kind::ToolResult {
            sink.block(&Envelope { time: self.time, ..Envelope::default() }, Block { index: self.blocks, ..block });
            self.blocks += 1;
        }
    }

    fn message(&mut self, message: Json<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        self.blocks = 0;
        self.time = message.get("ts").time().or(self.time);
        self.model = message.get("modelInfo").get("modelId").string().or(self.model.take());
        let content = message.get("content");
        if message.get("isSummary").is_true() || message.get("isTruncationMarker").is_true() {
            self.add(Block::new(Role::System, Kind::Injected, 0, text_of(content)), sink);
        } else if message.get("role").word() == "user" {
            self.sent(content, sink);
        } else {
            self.open_calls.clear();
            parts(content).for_each(|(_, part)| self.replied(part, sink));
        }
    }

    fn replied(&mut self, part: Json<'_>, sink: &mut Sink<'_>) {
        match part.get("type").word() {
            "tool_use" => {
                self.call(part.get("id").string(), part.get("name").word(), &part.get("input").to_value(), sink)
            }
            "thinking" | "reasoning" => {
                self.add(Block::new(Role::Assistant, Kind::Thinking, 0, text_of(part.get("thinking").or(part))), sink);
            }
            _ => {
                for piece in task_tools::pieces(&text_of(part)) {
                    match piece {
                        Piece::Said(kind, text) => self.add(Block::new(Role::Assistant, kind, 0, text.trim()), sink),
                        Piece::Call(tool, input) => self.call(None, tool, &input, sink),
                    }
                }
            }
        }
    }

    fn call(&mut self, id: Option<String>, tool: &str, input: &Value, sink: &mut Sink<'_>) {
        let id = id.unwrap_or_else(|| format!("{}.{}", sink.ordinal, self.blocks));
        let block = match task_tools::words_to_user(tool, input) {
            Some(words) => Block::new(Role::Assistant, Kind::Text, 0, words),
            None => understood_as(call_with_input(0, tool, Some(&id), input), &task_tools::plain_input(input)),
        };
        self.add(block, sink);
        self.open_calls.push_back((id, tool.to_owned()));
    }

    fn sent(&mut self, content: Json<'_>, sink: &mut Sink<'_>) {
        let mut parts = parts(content).map(|(_, part)| part).peekable();
        while let Some(part) = parts.next() {
            let is_native = part.get("type").word() == "tool_result";
            let text = text_of(if is_native { part.get("content") } else { part });
            let heading = task_tools::result_heading(&text);
            if !is_native && heading.is_none() {
                self.prompt_or_context(&text, sink);
                continue;
            }
            let place = self.open_calls.iter().position(|(id, tool)| match heading {
                Some((named, _)) if !is_native => tool == named,
                _ => id == part.get("tool_use_id").word(),
            });
            let call = place.and_then(|place| self.open_calls.remove(place));
            let mut output = Cow::from(heading.map_or(&*text, |(_, output)| output));
            // The output may be the block after its heading.
            if output.is_empty() && !is_native {
                let is_output = |next: &Json<'_>| opening_tag(&text_of(*next)) != Some("environment_details");
                output = parts.next_if(is_output).map(text_of).unwrap_or_default();
            }
            self.result(call, &output, part.get("is_error").is_true(), sink);
        }
    }

    fn result(&mut self, call: Option<(String, String)>, output: &str, is_marked: bool, sink: &mut Sink<'_>) {
        let (id, tool) = call.unwrap_or_default();
        if task_tools::speaks_to_user(&tool) {
            let typed = typed_in(output).map(|(_, typed)| typed);
            return self.add(Block::new(Role::User, Kind::Text, 0, typed.unwrap_or_default()), sink);
        }
        // Only here are the tags the extension's. Elsewhere they would be some file's.
        let feedback = typed_in(output).filter(|_| output.starts_with("The user "));
        let outcome = task_tools::outcome(&tool, output, is_marked);
        let text = feedback.as_ref().map_or(output, |(rest, _)| rest);
        let result = tool_result(0, Some(&id), text, outcome == crate::tool::Outcome::Failed);
        self.add(Block { outcome, ..result }, sink);
        self.add(Block::new(Role::User, Kind::Text, 0, feedback.as_ref().map_or("", |(_, typed)| typed)), sink);
    }

    fn prompt_or_context(&mut self, text: &str, sink: &mut Sink<'_>) {
        let text = text.trim();
        let is_environment = opening_tag(text) == Some("environment_details");
        if is_environment {
            self.model = inside(text, "model").map(str::to_owned).or(self.model.take());
            if sink.facts().cwds.is_empty() {
                sink.cwd(folder_in(text).map(Into::into));
            }
        }
        match typed_in(text).filter(|_| !is_environment) {
            Some((context, typed)) => {
                self.add(Block::new(Role::User, Kind::Text, 0, typed), sink);
                self.add(Block::new(Role::User, Kind::Injected, 0, context), sink);
            }
            None => {
                let is_notice = NOTICES.iter().any(|start| text.starts_with(start));
                // What follows a result or a prompt in one message is the extension's.
                let is_typed = !is_notice && !text.starts_with('<') && self.blocks == 0;
                self.add(Block::new(Role::User, if is_typed { Kind::Text } else { Kind::Injected }, 0, text), sink);
            }
        }
    }
}

/// The text round a person's words, and those words.
fn typed_in(text: &str) -> Option<(String, &str)> {
    let openings = TYPED.iter().filter_map(|tag| Some((tag, text.split_once(&format!("<{tag}>"))?)));
    let (tag, (before, rest)) = openings.min_by_key(|(_, (before, _))| before.len())?;
    // The files that a prompt mentions follow it, and may have such tags too.
    let end_of_prompt = rest.find("\n\n<file_content path=").unwrap_or(rest.len());
    let closing = format!("</{tag}>");
    let end = rest[..end_of_prompt].rfind(&closing).or_else(|| rest.rfind(&closing))?;
    Some(([before, &rest[end + closing.len()..]].concat().trim().to_owned(), rest[..end].trim()))
}

/// From the heading `# Current Working Directory (/orchard) Files`.
fn folder_in(environment: &str) -> Option<&str> {
    let heading = environment.lines().find(|line| line.starts_with("# Current Work") && line.ends_with(") Files"))?;
    heading.split_once(" Directory (")?.1.strip_suffix(") Files")
}
