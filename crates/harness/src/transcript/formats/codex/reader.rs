use serde::{Deserialize, Serialize};
use wb_core::history::{Kind, Role, Usage};

use super::ids_in_name;
use super::pairs::{Side, UnpairedMessages};
use super::prompt::{is_by_machine, is_prompt, split_app_context, split_editor_context};
use super::tools::{self, EventKind, RecentOutputs};
use super::usage::{UsageCounter, note_quotas};
use crate::transcript::formats::content::{PREAMBLE, inside, opening_tag, parts, text_of};
use crate::transcript::formats::{Layout, Reader};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};
use crate::transcript::{ResponseUsage, Transcript, repository_name};

/// Line types that hold nothing of the conversation, or only a second copy of it.
const BOOKKEEPING: &[&str] = &[
    "world_state",
    "retained_context",
    "inter_agent_communication",
    "inter_agent_communication_metadata",
    "realtime_item",
    "dynamic_tools_updated",
    "security_risk_score",
];

/// The same among the response items.
const SILENT_ITEMS: &[&str] = &[
    "additional_tools",
    "compaction",
    "compaction_summary",
    "compaction_trigger",
    "configuration_update",
    "context_compaction",
    "ghost_snapshot",
    "other",
    "tool_search_output",
];

pub struct CodexReader {
    transcript: Transcript,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The id in the latest header. In a fork's copied lines that is the original thread's.
    thread: Option<String>,
    turn: Option<String>,
    model: Option<String>,
    /// Where a subagent's own lines start, if its header says.
    first_own_ordinal: Option<u64>,
    /// The present turn began before this thread did, so it was copied.
    turn_is_inherited: bool,
    /// It is a subagent, a reviewer or another thread that Codex started, in which no person types.
    is_subagent: bool,
    /// While a review runs: what the user asked to have reviewed.
    review: Option<String>,
    /// A fork that copies no lines may still repeat its parent's last count, until it has a reply of its own.
    has_parents_count: bool,
    is_fast: bool,
    unpaired: UnpairedMessages,
    outputs: RecentOutputs,
    usage: UsageCounter,
}

impl CodexReader {
    pub fn new(transcript: &Transcript) -> Self {
        Self { transcript: transcript.clone(), state: State::default() }
    }

    fn header(&mut self, header: Json<'_>, sink: &mut Sink<'_>) {
        let Some(id) = header.get("id").string() else { return };
        if self.state.thread.replace(id.clone()).is_some() {
            // A later header is a repeat of the first, or the parent's at the start of the copied lines.
            sink.facts().has_copies |= sink.state.facts.native_id != Some(id);
            return;
        }
        let spawn = header.get("source").get("subagent").get("thread_spawn");
        let is_subagent = header.get("source").get("subagent").exists();
        let root_thread = header.get("session_id").string().filter(|root| is_subagent && *root != id);
        let facts = sink.facts();
        facts.native_id = Some(id);
        facts.parent = header.get("parent_thread_id").or(spawn.get("parent_thread_id")).string().or(root_thread);
        facts.repository = header.get("git").get("repository_url").text().map(|url| repository_name(&url));
        self.state.is_subagent = is_subagent || facts.parent.is_some();
        self.state.has_parents_count = header.get("history_base").exists();
        facts.forked_from = header.get("forked_from_id").string();
        facts.has_copies = facts.forked_from.is_some();
        self.state.first_own_ordinal = header.get("subagent_history_start_ordinal").number();
        sink.time(header.get("timestamp").time());
        sink.cwd(header.get("cwd").text());
        sink.branch(header.get("git").get("branch").text());
    }

    /// Ids hold their time, so a turn that is older than its thread was copied from another.
    fn begin_turn(&mut self, turn: Json<'_>, sink: &mut Sink<'_>) {
        if let Some(turn) = turn.id() {
            let facts = sink.facts();
            let times = uuid7_time(turn).zip(facts.native_id.as_deref().and_then(uuid7_time));
            self.state.turn_is_inherited = facts.has_copies && times.is_some_and(|(turn, thread)| turn < thread);
            self.state.turn = Some(turn.to_owned());
        }
    }

    /// A `response_item`: what the model saw or said.
    fn item(&mut self, item: Json<'_>, envelope: Envelope<'_>, sink: &mut Sink<'_>) {
        let envelope = &Envelope { id: item.get("id").or(item.get("call_id")).id(), ..envelope };
        let kind = item.get("type").word();
        if !SILENT_ITEMS.contains(&kind) {
            sink.expect_message();
        }
        if item.get("role").word() == "assistant" || kind == "reasoning" || kind.ends_with("_call") {
            self.state.has_parents_count = false;
        }
        match kind {
            "message" => self.response_message(item, envelope, sink),
            "reasoning" => self.thinking(Side::Response, envelope, [item.get("summary"), item.get("content")], sink),
            "agent_message" => {
                sink.block(envelope, Block::new(Role::User, Kind::Injected, 0, text_of(item.get("content"))))
            }
            kind if kind.ends_with("_call") => tools::call(item, envelope, sink),
            kind if kind.ends_with("_call_output") => self.state.outputs.response(item, envelope, sink),
            kind if SILENT_ITEMS.contains(&kind) => {}
            other => sink.unknown_type(other),
        }
    }

    /// The user's role also carries what Codex injects, block by block.
    fn response_message(&mut self, item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let labels = item.get("internal_chat_message_metadata_passthrough").get("content_item_kinds");
        for (index, block) in parts(item.get("content")) {
            let text = text_of(block);
            match (item.get("role").word(), labels.items().nth(index).map(Json::word)) {
                ("assistant", _) => self.add_unless_repeat(
                    Side::Response,
                    envelope,
                    Block::new(Role::Assistant, Kind::Text, index, text),
                    sink,
                ),
                ("user", _) if matches!(opening_tag(&text), Some("image")) || text == "</image>" => {}
                ("user", label) if is_prompt(&text, label) => self.prompt(Side::Response, envelope, index, &text, sink),
                ("user", _) => {
                    if sink.facts().cwds.is_empty() {
                        sink.cwd(inside(&text, "cwd").map(Into::into));
                    }
                    if let Some(command) = inside(&text, "user_shell_command").and_then(|run| inside(run, "command")) {
                        sink.offer_title(&format!("!{}", command.trim()));
                    }
                    sink.block(envelope, Block::new(Role::User, Kind::Injected, index, text));
                }
                _ => sink.block(envelope, Block::new(Role::System, Kind::Injected, index, text)),
            }
        }
    }

    /// An `event_msg`: what Codex showed its user. Most repeat a response item.
    fn event(&mut self, event: Json<'_>, envelope: Envelope<'_>, sink: &mut Sink<'_>) {
        let event = if event.get("type").word() == "item_completed" { event.get("item") } else { event };
        let envelope = &Envelope { id: event.get("id").or(event.get("call_id")).id(), ..envelope };
        let content = event.get("content").or(event.get("message")).or(event.get("text"));
        match event.get("type").word() {
            "user_message" | "UserMessage" => {
                for (index, text) in parts(content).map(|(index, block)| (index, text_of(block))) {
                    // The earliest events repeat injected text too.
                    if is_prompt(&text, None) {
                        self.prompt(Side::Event, envelope, index, &text, sink);
                    }
                }
            }
            "agent_message" | "AgentMessage" => {
                for (index, block) in parts(content) {
                    self.add_unless_repeat(
                        Side::Event,
                        envelope,
                        Block::new(Role::Assistant, Kind::Text, index, text_of(block)),
                        sink,
                    );
                }
            }
            "agent_reasoning" | "agent_reasoning_raw_content" => {
                self.thinking(Side::Event, envelope, [content, Json::ABSENT], sink)
            }
            "Reasoning" => {
                self.thinking(Side::Event, envelope, [event.get("summary_text"), event.get("raw_content")], sink)
            }
            "exec_command_end" | "CommandExecution" => {
                self.state.outputs.event(EventKind::Command, event, envelope, sink)
            }
            "patch_apply_end" | "FileChange" => self.state.outputs.event(EventKind::Patch, event, envelope, sink),
            "mcp_tool_call_end" | "McpToolCall" => self.state.outputs.event(EventKind::Mcp, event, envelope, sink),
            "token_count" => {
                let scope = envelope.lineage.unwrap_or_default();
                let response = self.state.usage.count(event.get("info"), scope);
                self.count_response(response.filter(|_| !self.state.has_parents_count), envelope, sink);
                // A fork stamps the lines that it copies with its own time.
                if let Some(time) = envelope.time.filter(|_| !envelope.inherited) {
                    note_quotas(event.get("rate_limits"), time, &mut sink.facts().quotas);
                }
            }
            "thread_settings_applied" => {
                let tier = event.get("thread_settings").get("service_tier");
                self.state.is_fast = matches!(tier.word(), "priority" | "fast");
            }
            "thread_goal_updated" if !envelope.inherited => sink.prompt(&text_of(event.get("goal").get("objective"))),
            "entered_review_mode" | "EnteredReviewMode" => {
                let subject = event.get("target").get("instructions").or(event.get("user_facing_hint"));
                let subject = subject.string().unwrap_or_default();
                if !envelope.inherited {
                    sink.prompt(&format!("/review {subject}"));
                }
                self.state.review = Some(subject);
            }
            "exited_review_mode" | "ExitedReviewMode" => self.state.review = None,
            "thread_name_updated" => sink.name_by_user(event.get("thread_name").string()),
            "task_started" => self.begin_turn(event.get("turn_id"), sink),
            "task_complete" | "turn_aborted" => {
                self.state.unpaired.end_turn();
                self.state.usage.end_turn();
                self.state.review = None;
                sink.block(
                    envelope,
                    Block::new(Role::System, Kind::Injected, 0, text_of(event.get("error").get("message"))),
                );
            }
            _ => {}
        }
    }

    fn prompt(&mut self, side: Side, envelope: &Envelope<'_>, index: usize, text: &str, sink: &mut Sink<'_>) {
        if self.state.unpaired.is_repeat(side, Role::User, Kind::Text, text) {
            return;
        }
        let from_app = || split_app_context(text).inspect(|_| sink.formerly(envelope, index, text));
        let (context, typed) = split_editor_context(text).or_else(from_app).unwrap_or(("", text));
        sink.block(envelope, Block::new(Role::User, Kind::Injected, PREAMBLE + index, context));

        let is_reviewers_prompt = self.state.review.as_ref().is_some_and(|asked| asked.trim() != typed.trim());
        let by_machine = is_by_machine(typed) || is_reviewers_prompt;
        if by_machine {
            let request = ["objective", "untrusted_objective", "instructions", "input"].map(|tag| inside(typed, tag));
            sink.offer_title(request.into_iter().flatten().next().unwrap_or_default());
        } else if !envelope.inherited {
            sink.prompt(typed);
        }
        // A subagent's prompts come from the agent that started it.
        let kind =
            if by_machine || (self.state.is_subagent && !envelope.inherited) { Kind::Injected } else { Kind::Text };
        sink.block(envelope, Block::new(Role::User, kind, index, typed));
    }

    fn thinking(&mut self, side: Side, envelope: &Envelope<'_>, lists: [Json<'_>; 2], sink: &mut Sink<'_>) {
        for (index, (_, block)) in lists.into_iter().flat_map(parts).enumerate() {
            self.add_unless_repeat(
                side,
                envelope,
                Block::new(Role::Assistant, Kind::Thinking, index, text_of(block)),
                sink,
            );
        }
    }

    fn add_unless_repeat(&mut self, side: Side, envelope: &Envelope<'_>, block: Block<'_>, sink: &mut Sink<'_>) {
        if !self.state.unpaired.is_repeat(side, block.role, block.kind, &block.text) {
            sink.block(envelope, block);
        }
    }

    fn count_response(&self, response: Option<(u64, Usage)>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        if let Some((key, usage)) = response.filter(|_| !envelope.inherited) {
            let response = ResponseUsage::new(key, envelope.time, self.state.model.as_deref(), usage);
            sink.count(ResponseUsage { is_fast: self.state.is_fast, ..response });
        }
    }
}

impl Reader for CodexReader {
    fn layout(&self) -> Layout {
        if self.transcript.file_name().ends_with(".json") { Layout::Document } else { Layout::Lines }
    }

    fn start(&mut self, sink: &mut Sink<'_>) {
        if let Some((thread, rollout)) = ids_in_name(&self.transcript) {
            // The name serves until the header is read, and in its place if that is damaged.
            sink.facts().native_id.get_or_insert_with(|| thread.to_owned());
            sink.ordinal_prefix = rollout.map(|rollout| format!("{rollout}-")).unwrap_or_default();
        }
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let kind = line.get("type").word();
        let payload = line.get("payload");
        // A fork's copy of a message has a new time and ordinal, but stays in the same turn.
        let lineage = self.state.turn.clone().or_else(|| self.state.thread.clone());
        let inherited = match self.state.first_own_ordinal.zip(line.get("ordinal").number()) {
            Some((first_own, ordinal)) => ordinal < first_own,
            None => self.state.turn_is_inherited,
        };
        let time = line.get("timestamp").time().or(sink.facts().started);
        let envelope = Envelope { id: None, time, lineage: lineage.as_deref(), inherited };
        match kind {
            "session_meta" => self.header(payload, sink),
            "response_item" => self.item(payload, envelope, sink),
            "event_msg" => self.event(payload, envelope, sink),
            "turn_context" => {
                self.begin_turn(payload.get("turn_id"), sink);
                self.state.model = payload.get("model").string().or(self.state.model.take());
                sink.cwd(payload.get("cwd").text());
            }
            "token_usage_record" => {
                let response = self.state.usage.record(payload, envelope.lineage.unwrap_or_default());
                self.count_response(Some(response), &envelope, sink);
            }
            "compacted" => {
                sink.block(&envelope, Block::new(Role::System, Kind::Injected, 0, text_of(payload.get("message"))))
            }
            // The first generation is one document, and the second has a bare header and bare items.
            "" if line.get("items").is_array() => {
                self.header(line.get("session"), sink);
                for item in line.get("items").items() {
                    sink.ordinal += 1;
                    self.item(item, Envelope { time: sink.facts().started, ..envelope }, sink);
                }
            }
            "" if line.get("id").exists() || line.get("record_type").exists() => self.header(line, sink),
            other if BOOKKEEPING.contains(&other) => {}
            _ if !payload.exists() => self.item(line, envelope, sink),
            other => sink.unknown_type(other),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.state).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|state| self.state = state)
    }
}

/// The milliseconds in a version 7 UUID.
fn uuid7_time(id: &str) -> Option<u64> {
    let digits = [id.get(..8)?, id.get(9..13)?].concat();
    u64::from_str_radix(&digits, 16).ok().filter(|_| id.get(13..15) == Some("-7"))
}
