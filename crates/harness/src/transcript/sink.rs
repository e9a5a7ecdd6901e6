//! What is the same for every harness: ids, repeats, tool names and the session's facts.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use wb_core::history::{Kind, Role, Usage};
use wb_core::{ProblemKind, Time, text};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Damage, Facts, Outcomes, ResponseUsage, own_text};
use crate::tool::{self, Outcome, ToolCall};

const TITLE_CHARACTERS: usize = 100;

/// What wb put into a prompt becomes a message of its own, whose index is the prompt's plus this.
const OWN_TEXT: usize = 5000;

/// These lists only describe a session, so a strange file must not make them grow without end.
const LIST_LIMIT: usize = 32;
const DAMAGE_LIMIT: usize = 1000;
const OPEN_CALL_LIMIT: usize = 256;

/// One content block, as a format's reader finds it.
///
/// Its text and index should follow from its record alone, so that [`super::reread`] need not read the whole file.
#[derive(Clone, Debug)]
pub(super) struct Block<'a> {
    pub role: Role,
    pub kind: Kind,
    pub text: Cow<'a, str>,
    /// Tells it from the other blocks of its message.
    pub index: usize,
    pub tool: Option<&'a str>,
    /// Ties a tool call to its result.
    pub call: Option<&'a str>,
    /// A tool call's input, as the harness wrote it.
    pub arguments: Option<Cow<'a, [u8]>>,
    /// The harness marks this result as an error. Such a result is a message even if it has no text.
    pub is_error: bool,
    /// What a result says of how its call ended.
    pub outcome: Outcome,
}

impl<'a> Block<'a> {
    pub fn new(role: Role, kind: Kind, index: usize, text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            role,
            kind,
            text: text.into(),
            index,
            tool: None,
            call: None,
            arguments: None,
            is_error: false,
            outcome: Outcome::Unknown,
        }
    }

    /// The same result, where the harness says more of the outcome than whether it is an error.
    pub fn with_outcome(self, outcome: Option<Outcome>) -> Self {
        Self { outcome: outcome.unwrap_or(self.outcome), ..self }
    }
}

/// What the blocks of one message share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Envelope<'a> {
    /// The harness's own id. Without one, the message is known by its record's ordinal.
    pub id: Option<&'a str>,
    pub time: Option<Time>,
    /// What stays the same when a fork copies this message into another session.
    pub lineage: Option<&'a str>,
    /// It is known to be such a copy.
    pub inherited: bool,
}

/// Where an entry lies in its transcript: enough to read it again, and to know that it is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Of its record, in the decompressed bytes.
    pub offset: u64,
    /// Of its record, from 0.
    pub ordinal: u32,
    /// Among the transcript's entries, from 0.
    pub sequence: u32,
    pub block: u16,
    /// A hash of its text.
    pub check: u32,
    /// Its usual id was already taken by other text, so its id does not follow from its record alone.
    pub renamed: bool,
}

/// One message of a transcript.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The part of the message id after `#`.
    pub local_id: &'a str,
    pub position: Position,
    pub role: Role,
    pub kind: Kind,
    pub time: Option<Time>,
    /// Without a BOM, and with LF endings.
    pub text: &'a str,
    pub tool: Option<&'a str>,
    /// Ties a tool call to its result.
    pub call: Option<&'a str>,
    /// A tool call's input as the harness wrote it: JSON, or free text such as a patch.
    pub arguments: Option<&'a [u8]>,
    /// Tells a message from all others, and is the same for its copies in other files, such as a fork's.
    pub dedup_key: u64,
    /// It is known to have been copied from another session.
    pub inherited: bool,
    /// It is a call of one of our own tools, or what that printed.
    pub is_own_output: bool,
    /// The working directory at that moment.
    pub cwd: Option<&'a str>,
}

impl Entry<'_> {
    /// What the entry asks for, if it is a tool call. [`Outcomes`] says how that ended.
    pub fn tool_call(&self) -> Option<ToolCall> {
        Some(ToolCall::from_arguments(self.tool?, self.arguments?))
    }
}

/// What must be remembered between one reading of a file and the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SinkState {
    pub responses: Vec<ResponseUsage>,
    pub damage: Vec<Damage>,
    pub facts: Facts,
    /// The hash of each id given out, and of its text.
    seen: HashMap<u64, u32>,
    calls: VecDeque<Call>,
    cwd: Option<String>,
    #[serde(skip)]
    pub outcomes: Outcomes,
    /// By local id. See [`Sink::formerly`].
    #[serde(skip)]
    pub former_texts: HashMap<String, Vec<String>>,
}

/// A recent tool call, whose result may still come.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Call {
    id: u64,
    tool: String,
    is_ours: bool,
}

impl SinkState {
    /// Drops what only a further reading of the same file needs.
    pub fn forget_progress(&mut self) {
        self.seen = HashMap::new();
        self.calls = VecDeque::new();
    }

    /// The tool of a recent call.
    pub fn tool_of(&self, call: &str) -> Option<&str> {
        self.call(call).map(|call| call.tool.as_str())
    }

    /// Whether a recent call ran a shell command, so that its result may state an exit status.
    pub fn is_command(&self, call: Option<&str>) -> bool {
        call.and_then(|call| self.tool_of(call)).is_some_and(tool::is_shell)
    }

    fn remember_call(&mut self, id: &str, tool: &str, is_ours: bool) {
        if self.calls.len() == OPEN_CALL_LIMIT {
            self.calls.pop_front();
        }
        self.calls.push_back(Call { id: hash(id), tool: tool.to_owned(), is_ours });
    }

    fn call(&self, id: &str) -> Option<&Call> {
        let id = hash(id);
        self.calls.iter().rev().find(|call| call.id == id)
    }
}

/// Takes what a reader finds, and passes finished entries on.
pub(super) struct Sink<'a> {
    pub state: SinkState,
    /// The record being read.
    pub offset: u64,
    pub ordinal: u32,
    pub line: u64,
    /// Goes before ordinals where one session has several files.
    pub ordinal_prefix: String,
    response_index: HashMap<u64, usize>,
    local_id: String,
    consumer: &'a mut dyn FnMut(&Entry<'_>),
}

pub(super) fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

impl<'a> Sink<'a> {
    pub fn new(state: SinkState, consumer: &'a mut dyn FnMut(&Entry<'_>)) -> Self {
        let response_index =
            state.responses.iter().enumerate().map(|(index, response)| (response.key, index)).collect();
        Self {
            state,
            offset: 0,
            ordinal: 0,
            line: 0,
            ordinal_prefix: String::new(),
            response_index,
            local_id: String::new(),
            consumer,
        }
    }

    pub fn facts(&mut self) -> &mut Facts {
        &mut self.state.facts
    }

    /// Gives the session this id, unless it has one already.
    pub fn id_if_none(&mut self, id: Option<String>) {
        self.state.facts.native_id = self.state.facts.native_id.take().or(id);
    }

    /// Makes an entry of a block and passes it on, unless it is empty or an exact repeat.
    ///
    /// A prompt that holds one of our packets or a thread's context gives two: that text, and what the user typed.
    pub fn block(&mut self, envelope: &Envelope<'_>, block: Block<'_>) {
        let is_prompt = (block.role, block.kind) == (Role::User, Kind::Text);
        let Some(parts) = is_prompt.then(|| own_text::split(&text::normalise(&block.text))).flatten() else {
            return self.add(envelope, block);
        };
        self.offer_title(&parts.subject.unwrap_or_default());
        if parts.typed.is_empty() {
            return self.add(envelope, Block { kind: Kind::Injected, ..block });
        }
        self.formerly(envelope, block.index, &block.text);
        self.add(envelope, Block::new(Role::User, Kind::Injected, OWN_TEXT + block.index, parts.context));
        self.add(envelope, Block { text: parts.typed.into(), ..block });
    }

    /// Notes the text that an earlier release gave for this block, which has since been parted or found to be a copy.
    /// It is no message, but a packet that quotes it is still current.
    pub fn formerly(&mut self, envelope: &Envelope<'_>, index: usize, text: &str) {
        let local_id = match envelope.id {
            Some(native) => format!("{native}.{index}"),
            None => format!("{}{}.{index}", self.ordinal_prefix, self.ordinal),
        };
        self.state.former_texts.entry(local_id).or_default().push(text::normalise(text).into_owned());
    }

    /// Says that the present record is of a kind that holds a message. See [`Facts::is_not_understood`].
    pub fn expect_message(&mut self) {
        self.state.facts.expects_messages = true;
    }

    fn add(&mut self, envelope: &Envelope<'_>, block: Block<'_>) {
        let is_ours = block.kind == Kind::ToolCall && calls_wb(&block.text);
        if let (Kind::ToolCall, Some(call), Some(tool)) = (block.kind, block.call, block.tool) {
            self.state.remember_call(call, tool, is_ours);
        }
        if block.kind == Kind::ToolResult {
            self.outcome(block.call, block.outcome);
        }
        let text = text::normalise(&block.text);
        // An empty result is still worth keeping when it says that the call failed.
        if text.trim().is_empty() && !block.is_error {
            return;
        }
        let text_hash = hash(&text);
        let Some(renamed) = self.assign_id(envelope.id, block.index, text_hash as u32) else { return };

        let sequence = self.state.facts.messages as u32;
        self.state.facts.messages += 1;
        self.time(envelope.time.filter(|_| !envelope.inherited));
        match (block.role, block.kind) {
            (Role::User, Kind::Text) if envelope.inherited => self.offer_title(&text),
            (Role::User, Kind::Text) => self.prompt(&text),
            _ => {}
        }
        let dedup_key = self.dedup_key(envelope, &block, text_hash);
        if let (Kind::ToolCall, Some(call)) = (block.kind, block.call) {
            self.state.outcomes.open(call, dedup_key);
        }
        let state = &self.state;
        let answered = block.call.filter(|_| block.kind == Kind::ToolResult).and_then(|call| state.call(call));
        (self.consumer)(&Entry {
            local_id: &self.local_id,
            position: Position {
                offset: self.offset,
                ordinal: self.ordinal,
                sequence,
                block: block.index as u16,
                check: text_hash as u32,
                renamed,
            },
            role: block.role,
            kind: block.kind,
            time: envelope.time,
            text: &text,
            tool: block.tool.or(answered.map(|call| call.tool.as_str())),
            call: block.call,
            arguments: block.arguments.as_deref(),
            dedup_key,
            inherited: envelope.inherited,
            is_own_output: is_ours || answered.is_some_and(|call| call.is_ours),
            cwd: state.cwd.as_deref(),
        });
    }

    /// Without a lineage, a message is the same only as one with its id in another file of its session. One record
    /// may make the same call twice, so the call's id counts too.
    fn dedup_key(&self, envelope: &Envelope<'_>, block: &Block<'_>, text_hash: u64) -> u64 {
        let session = self.state.facts.native_id.as_deref().unwrap_or_default();
        let lineage = envelope.lineage.map_or_else(|| hash(&self.local_id) ^ hash(session).rotate_left(1), hash);
        xxh3_64_with_seed(&text_hash.to_le_bytes(), lineage ^ block.kind as u64 ^ block.call.map_or(0, hash))
    }

    /// Notes how a call ended. A result's block does this by itself.
    pub fn outcome(&mut self, call: Option<&str>, outcome: Outcome) {
        if let Some(call) = call {
            self.state.outcomes.report(call, outcome);
        }
    }

    /// Sets the local id, and says whether the usual one had to be given up. `None` for an exact repeat.
    fn assign_id(&mut self, native: Option<&str>, index: usize, check: u32) -> Option<bool> {
        self.local_id.clear();
        if let Some(native) = native {
            let _ = write!(self.local_id, "{native}.{index}");
            match self.state.seen.get(&hash(&self.local_id)) {
                Some(earlier) if *earlier == check => return None,
                Some(_) => self.local_id.clear(),
                None => {
                    self.state.seen.insert(hash(&self.local_id), check);
                    return Some(false);
                }
            }
        }
        let _ = write!(self.local_id, "{}{}.{index}", self.ordinal_prefix, self.ordinal);
        // A native id may be a number too, and in a message of very many blocks two may have one index.
        let mut renamed = native.is_some();
        while self.state.seen.contains_key(&hash(&self.local_id)) {
            self.local_id.insert(0, '0');
            renamed = true;
        }
        self.state.seen.insert(hash(&self.local_id), check);
        Some(renamed)
    }

    /// Offers a text as the title. The first counts.
    pub fn prompt(&mut self, text: &str) {
        if self.state.facts.first_prompt.is_none() {
            let parts = own_text::split(text);
            self.state.facts.first_prompt = title_from(parts.as_ref().map_or(text, |parts| &parts.typed));
        }
    }

    /// Offers a title for a session in which nobody types a prompt. The first counts.
    pub fn offer_title(&mut self, text: &str) {
        if self.state.facts.fallback_title.is_none() {
            self.state.facts.fallback_title = title_from(text);
        }
    }

    /// Gives the session the name that its harness made. The last counts, unless the user has named it.
    pub fn name_session(&mut self, name: Option<String>) {
        let facts = &mut self.state.facts;
        let name = name.filter(|name| !facts.is_named_by_user && !own_text::opens(name));
        facts.name = name.as_deref().and_then(title_from).or(facts.name.take());
    }

    /// Gives the session the name that the user chose. The last counts.
    pub fn name_by_user(&mut self, name: Option<String>) {
        if let Some(name) = name.as_deref().and_then(title_from) {
            (self.state.facts.name, self.state.facts.is_named_by_user) = (Some(name), true);
        }
    }

    pub fn time(&mut self, time: Option<Time>) {
        let facts = &mut self.state.facts;
        facts.started = facts.started.into_iter().chain(time).min();
        facts.updated = facts.updated.max(time);
    }

    pub fn cwd(&mut self, cwd: Option<Cow<'_, str>>) {
        if let Some(cwd) = cwd.filter(|cwd| !cwd.is_empty() && self.state.cwd.as_deref() != Some(cwd)) {
            add_once(&mut self.state.facts.cwds, &cwd);
            self.state.cwd = Some(cwd.into_owned());
        }
    }

    pub fn branch(&mut self, branch: Option<Cow<'_, str>>) {
        let branches = &mut self.state.facts.branches;
        if let Some(branch) =
            branch.filter(|branch| !branch.is_empty() && branches.last().is_none_or(|last| last != branch))
        {
            branches.retain(|known| *known != branch);
            branches.drain(..branches.len().saturating_sub(LIST_LIMIT));
            branches.push(branch.into_owned());
        }
    }

    pub fn unknown_type(&mut self, name: &str) {
        self.expect_message();
        if !name.is_empty() {
            add_once(&mut self.state.facts.unknown_types, text::head(name, 64));
        }
    }

    /// Counts one model response. A response that is reported again counts once, at its largest.
    pub fn count_response(&mut self, key: u64, time: Option<Time>, model: Option<&str>, usage: Usage) {
        self.count(ResponseUsage::new(key, time, model, usage));
    }

    /// The same, where the transcript says more of what the response cost.
    pub fn count(&mut self, response: ResponseUsage) {
        let responses = &mut self.state.responses;
        match self.response_index.get(&response.key).map(|index| &mut responses[*index]) {
            _ if response.usage.total() == 0 => {}
            Some(first) if first.usage.output <= response.usage.output => {
                *first = ResponseUsage {
                    time: first.time,
                    model: first.model.take().or(response.model),
                    branch: first.branch.take(),
                    web_searches: first.web_searches.max(response.web_searches),
                    ..response
                };
            }
            Some(_) => {}
            None => {
                self.response_index.insert(response.key, responses.len());
                responses.push(ResponseUsage { branch: self.state.facts.branches.last().cloned(), ..response });
            }
        }
    }

    /// Says that everything so far was inherited: its tokens and its first prompt are another session's.
    pub fn mark_all_inherited(&mut self) {
        self.state.responses.clear();
        self.response_index.clear();
        let facts = &mut self.state.facts;
        facts.has_copies = true;
        facts.fallback_title = facts.first_prompt.take().or(facts.fallback_title.take());
    }

    /// Reports damage on the present line.
    pub fn damage(&mut self, kind: ProblemKind, cause: impl ToString) {
        let damage = &mut self.state.damage;
        let cause = match damage.len() {
            0..DAMAGE_LIMIT => cause.to_string(),
            DAMAGE_LIMIT => "this line is damaged too, and later ones are not listed".to_owned(),
            _ => return,
        };
        damage.push(Damage { kind, line: Some(self.line + 1), cause });
    }
}

/// Whether a tool call's text is that of one of our MCP tools, or of a command that runs one of our readers.
fn calls_wb(call: &str) -> bool {
    let runs_wb = |command: &str| {
        let words = command.split([' ', '/', '|', ';', '&', '(']);
        words.clone().zip(words.skip(1)).any(|(word, next)| {
            let tool = if word == "wb" { Some(next) } else { word.strip_prefix("wb-") };
            matches!(tool, Some("history" | "memory" | "packet" | "thread"))
        })
    };
    let mut commands = text::head(call, 1000)
        .lines()
        .filter(|line| ["command:", "cmd:", "CommandLine:"].iter().any(|key| line.starts_with(key)));
    call.starts_with("mcp__wb__") || commands.any(runs_wb)
}

fn add_once(list: &mut Vec<String>, item: &str) {
    if list.len() < LIST_LIMIT && !list.iter().any(|known| known == item) {
        list.push(item.to_owned());
    }
}

fn title_from(text: &str) -> Option<String> {
    Some(wb_secrets::summary(text, TITLE_CHARACTERS)).filter(|title| !title.is_empty())
}
