//! A session as the few kinds of thing that happen in it, without the bulk of its tool output.

use std::collections::{BTreeMap, HashMap, HashSet};

use wb_core::history::{Kind, Role};
use wb_core::{Error, ErrorCode, MessageId, Result, SessionId, Time, text};
use wb_harness::tool::{Action, EditKind, Outcome, Plan, starts_subagent};
use wb_harness::transcript::{self, Entry, Facts, Transcript};

use super::FileChange;
use crate::shell::CommandLine;

/// How much of each end of a command's output is kept.
const OUTPUT_BYTES: usize = 4096;

/// How a result says that the user refused the call, and what comes before any words that they typed with that.
const REFUSAL: &str = "The user doesn't want to proceed";
const BEFORE_USERS_WORDS: &str = "the user said:\n";

/// How a message begins that stands for earlier work: a harness's summary at a compaction, or a packet.
const BACKGROUND_OPENINGS: &[&str] =
    &["This session is being continued", "Another language model started", "# Task\n", "# Context\n"];

/// A harness's short note with one of these words may be why a session stopped.
const TROUBLE_WORDS: &[&str] = &["error", "limit", "quota", "429", "overloaded", "interrupted", "aborted", "too long"];
const TROUBLE_BYTES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Timeline {
    pub session: SessionId,
    pub events: Vec<Event>,
    /// The folder in which it began.
    pub cwd: Option<String>,
    pub branch: Option<String>,
    /// The part after `#` of every message's id, sorted.
    pub(super) local_ids: Vec<String>,
    /// Those whose transcripts are filed under the session's id.
    pub(super) subagents: Vec<Timeline>,
}

#[derive(Clone, Debug)]
pub struct Event {
    /// The part of its message's id after `#`.
    pub local_id: String,
    pub time: Option<Time>,
    pub what: What,
    dedup_key: u64,
}

#[derive(Clone, Debug)]
pub enum What {
    /// A prompt that the user typed.
    Request(String),
    /// What the user said in answer to a tool call: a question, or a call that they refused.
    Answer(String),
    Reply(String),
    Call(Box<Call>),
    /// A summary of earlier work, which the session was given.
    Background,
    /// The harness reports an error or an interruption.
    Trouble(String),
    /// Something else woke the model, such as the end of a background task.
    Notification,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    pub deed: Deed,
    pub outcome: Outcome,
    /// The user did not let it run.
    pub is_refused: bool,
    /// The local id of its result.
    pub result_id: Option<String>,
    /// Both ends of its result, for a command or a plan.
    pub(super) output: String,
    /// The files that its command line plainly writes.
    written_by_shell: Vec<(String, FileChange)>,
}

/// What a call asks for.
#[derive(Clone, Debug)]
pub enum Deed {
    Read,
    /// Each path, made absolute if the transcript allows.
    Edit(Vec<(String, FileChange)>),
    Command(String),
    Plan(Plan),
    Question,
    Subagent,
    Other,
}

impl Timeline {
    /// Reads a session from the transcripts that may hold it.
    pub fn read(session: &SessionId, candidates: &[Transcript]) -> Result<Self> {
        let mut candidates = candidates.to_vec();
        transcript::drop_lesser_copies(&mut candidates);
        let mut parts = Vec::new();
        for candidate in &candidates {
            match Part::read(candidate) {
                Ok(part) if part.facts.native_id.as_ref() == Some(&session.native) => parts.push(part),
                Ok(_) => {}
                // Without one of the harness's own files, the rest would pass for the whole session.
                Err(error) if !candidate.archived || parts.is_empty() => return Err(error.into()),
                Err(_) => {}
            }
        }
        if parts.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, format!("the transcript of {session} is gone")));
        }
        Ok(Self { subagents: Self::read_subagents(session, &candidates), ..Self::join(session, parts) })
    }

    /// One that can't be read is left out, and the digest then says that a subagent's edits are not known.
    fn read_subagents(session: &SessionId, transcripts: &[Transcript]) -> Vec<Self> {
        let files = transcripts.iter().flat_map(|transcript| transcript.format.subagent_files(transcript));
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for part in files.filter_map(|file| Part::read(&file).ok()) {
            if let Some(native) = part.facts.native_id.clone() {
                parts.entry(SessionId::new(session.harness.clone(), native)).or_default().push(part);
            }
        }
        parts.into_iter().map(|(subagent, parts)| Self::join(&subagent, parts)).collect()
    }

    fn join(session: &SessionId, mut parts: Vec<Part>) -> Self {
        // An archived copy that is longer than the harness's file holds what that has lost, and so comes first.
        parts.sort_by_key(|part| (part.facts.started, std::cmp::Reverse(part.facts.messages)));
        let mut timeline = Self {
            session: session.clone(),
            events: Vec::new(),
            cwd: None,
            branch: None,
            local_ids: Vec::new(),
            subagents: Vec::new(),
        };
        for mut part in parts {
            let known: HashSet<u64> = timeline.events.iter().map(|event| event.dedup_key).collect();
            timeline.events.extend(part.events.into_iter().filter(|event| !known.contains(&event.dedup_key)));
            timeline.local_ids.append(&mut part.local_ids);
            timeline.cwd = timeline.cwd.or(part.facts.cwds.into_iter().next());
            timeline.branch = part.facts.branches.pop().or(timeline.branch);
        }
        timeline.local_ids.sort_unstable();
        timeline.local_ids.dedup();
        timeline.drop_housekeeping();
        timeline
    }

    pub fn message_id(&self, local_id: &str) -> MessageId {
        MessageId { session: self.session.clone(), local: local_id.to_owned() }
    }

    /// Whether the reply at this place is the last thing that the model did before it waited for the user.
    pub fn ends_turn(&self, place: usize) -> bool {
        let next = self.events[place + 1..].iter().find(|event| !matches!(event.what, What::Reply(_)));
        matches!(self.events[place].what, What::Reply(_))
            && !next.is_some_and(|next| matches!(next.what, What::Call(_)))
    }

    /// Takes out commands such as `/exit` and `/model`, which are for the harness and never reach the model.
    fn drop_housekeeping(&mut self) {
        let mut reached_model = false;
        let mut kept = Vec::with_capacity(self.events.len());
        for event in self.events.drain(..).rev() {
            match &event.what {
                What::Request(text) if is_command(text) && !std::mem::take(&mut reached_model) => continue,
                What::Request(_) | What::Background => reached_model = false,
                What::Reply(_) | What::Call(_) | What::Trouble(_) => reached_model = true,
                What::Answer(_) | What::Notification => {}
            }
            kept.push(event);
        }
        kept.reverse();
        self.events = kept;
    }
}

fn is_command(request: &str) -> bool {
    let name = request.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    request.starts_with('!') || name.is_some_and(|name| !name.contains(['/', '.']))
}

/// What one transcript holds of a session.
#[derive(Default)]
struct Part {
    events: Vec<Event>,
    local_ids: Vec<String>,
    facts: Facts,
    /// The place in `events` of each call, by the id that ties it to its result.
    open_calls: HashMap<String, usize>,
}

impl Part {
    fn read(transcript: &Transcript) -> std::io::Result<Self> {
        let mut part = Self::default();
        let bookmark = transcript::read(transcript, &mut |entry| part.add(entry))?;
        for event in &mut part.events {
            if let What::Call(call) = &mut event.what {
                call.outcome = bookmark.outcomes().of(event.dedup_key);
            }
        }
        Ok(Self { facts: bookmark.facts().clone(), ..part })
    }

    fn add(&mut self, entry: &Entry<'_>) {
        self.local_ids.push(entry.local_id.to_owned());
        let what = match (entry.kind, entry.role) {
            (Kind::Text, Role::User) => Some(What::Request(entry.text.to_owned())),
            (Kind::Text, Role::Assistant) => Some(What::Reply(entry.text.to_owned())),
            (Kind::ToolCall, _) => {
                self.open_calls.extend(entry.call.map(|id| (id.to_owned(), self.events.len())));
                Some(What::Call(Box::new(Call::of(entry))))
            }
            (Kind::ToolResult, _) => self.add_result(entry).map(What::Answer),
            (Kind::Thinking, _) => None,
            (Kind::Text | Kind::Injected, _) => injected(entry),
        };
        self.events.extend(what.map(|what| Event {
            local_id: entry.local_id.to_owned(),
            time: entry.time,
            what,
            dedup_key: entry.dedup_key,
        }));
    }

    /// Joins a result to its call, and gives the user's words if it holds any.
    fn add_result(&mut self, result: &Entry<'_>) -> Option<String> {
        let What::Call(call) = &mut self.events[*self.open_calls.get(result.call?)?].what else { return None };
        call.result_id = Some(result.local_id.to_owned());
        call.is_refused = result.text.starts_with(REFUSAL);
        match call.deed {
            _ if call.is_refused => return Some(result.text.split_once(BEFORE_USERS_WORDS)?.1.to_owned()),
            Deed::Question => return Some(result.text.to_owned()),
            Deed::Command(_) | Deed::Plan(_) => call.output = ends_of(result.text),
            _ => {}
        }
        None
    }
}

fn injected(entry: &Entry<'_>) -> Option<What> {
    let is_trouble = || {
        let start = text::head(entry.text, 100).to_lowercase();
        entry.text.len() <= TROUBLE_BYTES && TROUBLE_WORDS.iter().any(|word| start.contains(word))
    };
    if BACKGROUND_OPENINGS.iter().any(|opening| entry.text.starts_with(opening)) {
        Some(What::Background)
    } else if !entry.text.starts_with('<') && is_trouble() {
        Some(What::Trouble(entry.text.to_owned()))
    } else {
        (entry.role == Role::User).then_some(What::Notification)
    }
}

/// Whole lines from both ends. A line that was cut could hold a piece of a secret, which nothing would recognise.
fn ends_of(output: &str) -> String {
    if output.len() <= 2 * OUTPUT_BYTES {
        return output.to_owned();
    }
    let head = &output[..output.floor_char_boundary(OUTPUT_BYTES)];
    let tail = &output[output.ceil_char_boundary(output.len() - OUTPUT_BYTES)..];
    let head = head.rsplit_once('\n').map_or("", |(lines, _)| lines);
    let tail = tail.split_once('\n').map_or("", |(_, lines)| lines);
    format!("{head}\n…\n{tail}")
}

impl Call {
    fn of(entry: &Entry<'_>) -> Self {
        let tool = entry.tool.unwrap_or_default();
        let (action, folder) = entry.tool_call().map_or((Action::Other, None), |call| (call.action, call.cwd));
        let absolute = |path: &str| {
            let steps = [entry.cwd, folder.as_deref(), Some(path)];
            steps.into_iter().flatten().collect::<std::path::PathBuf>().components().as_path().display().to_string()
        };
        let written_by_shell = match &action {
            Action::Command(line) => CommandLine::parse(line).written_files(),
            _ => Vec::new(),
        };
        let written_by_shell = written_by_shell.iter().map(|path| (absolute(path), FileChange::Edited)).collect();
        let deed = match action {
            Action::Read(_) => Deed::Read,
            Action::Edit(edits) => {
                let mut changes = Vec::new();
                for edit in edits {
                    let is_gone = edit.kind == EditKind::Delete || edit.moved_to.is_some();
                    changes
                        .push((absolute(&edit.path), if is_gone { FileChange::Removed } else { FileChange::Edited }));
                    changes.extend(edit.moved_to.map(|path| (absolute(&path), FileChange::Edited)));
                }
                Deed::Edit(changes)
            }
            Action::Command(line) => Deed::Command(line),
            Action::Plan(plan) => Deed::Plan(plan),
            Action::Ask { waits: true, .. } => Deed::Question,
            _ if starts_subagent(tool) => Deed::Subagent,
            _ => Deed::Other,
        };
        Self {
            tool: tool.to_owned(),
            deed,
            outcome: Outcome::Unknown,
            is_refused: false,
            result_id: None,
            output: String::new(),
            written_by_shell,
        }
    }

    /// Each file that it asks to change, by an editing tool or plainly in the shell.
    pub(super) fn changes(&self) -> &[(String, FileChange)] {
        match &self.deed {
            Deed::Edit(changes) => changes,
            _ => &self.written_by_shell,
        }
    }
}
