//! A session's digest: what was asked, what was done, and where it stopped. No model takes part.
//!
//! It is a source like any other. `history:SESSION#digest` is made anew from the transcripts whenever it is read, so
//! what cites it goes stale when the session goes on. A [`Timeline`] is read first, and the [`Digest`] is drawn from that.

mod closing;
mod commands;
mod plan;
mod sections;
mod subagents;
mod timeline;

use std::collections::HashMap;
use std::path::Path;

pub use closing::{closing_count, closing_text};
use schemars::JsonSchema;
pub use sections::{Section, Topic};
use serde::Serialize;
pub use timeline::{Call, Deed, Event, Timeline, What};
use wb_core::{MessageId, SessionId, SourceRef};
use wb_harness::tool::Outcome;

use crate::secrets;

const FRAGMENT: &str = "digest";

/// In characters.
const REQUEST_LIMIT: usize = 240;

pub fn source_ref(session: &SessionId) -> SourceRef {
    session.source_ref().with_fragment(FRAGMENT)
}

pub fn is_named_by(source: &SourceRef) -> bool {
    source.fragment().is_some_and(|fragment| fragment == FRAGMENT)
}

/// The parts of a digest. Texts are shortened, and their secrets masked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    /// What the user typed, with their answers to questions and their reasons for refusing a call.
    pub requests: Vec<Quote>,
    /// The latest plan or to-do list.
    pub plan: Option<PlanNote>,
    /// What it and its subagents changed with editing tools or plain writes in the shell, the latest first.
    pub files: Vec<ChangedFile>,
    pub commits: Vec<Commit>,
    pub last_failure: Option<Failure>,
    /// Whether a test command ran after the last edit, whatever came of it. Null if no edit was seen, or if a subagent
    /// whose edits are not known ran after the tests.
    pub tested_after_last_edit: Option<bool>,
    /// The last run of each test command since the last edit.
    pub tests: Vec<CommandRun>,
    /// The last edit, by an editing tool or a plain write in the shell.
    pub last_edit: Option<MessageId>,
    /// How many subagents it started.
    pub subagents: usize,
    /// The last call that started one, if the transcripts of some were not found.
    #[serde(skip)]
    unread_subagent: Option<UnreadSubagent>,
    /// The last reply, after those before it if it says little.
    pub closing_replies: Vec<Quote>,
    pub ending: Ending,
    /// An error or interruption that the harness reported after the model's last work.
    pub trouble: Option<Quote>,
}

#[derive(Clone, Debug)]
struct UnreadSubagent {
    call: MessageId,
    is_after_tests: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Quote {
    pub message: MessageId,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PlanNote {
    pub message: MessageId,
    pub kind: PlanKind,
    pub text: String,
}

wb_core::string_enum! {
    pub enum PlanKind {
        Plan = "plan",
        /// A plan that the user is not known to have approved.
        Proposal = "proposal",
        ToDoList = "to-do-list",
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChangedFile {
    /// Relative to the folder in which the session began, if it lies there.
    pub path: String,
    pub change: FileChange,
    /// The last call that changed it.
    pub message: MessageId,
}

wb_core::string_enum! {
    pub enum FileChange {
        Edited = "edited",
        Removed = "removed",
        /// An edit was asked for, and no result says whether it was made.
        Unconfirmed = "unconfirmed",
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Commit {
    /// As Git abbreviated it. Null if Git did not print it.
    pub hash: Option<String>,
    pub subject: String,
    /// Where the command line went first, if that may lie outside the session's folder.
    pub folder: Option<String>,
    pub message: MessageId,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandRun {
    pub command: String,
    pub result: RunResult,
    pub exit_status: Option<i32>,
    /// The last line of its output, where the result is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_line: Option<String>,
    pub message: MessageId,
}

wb_core::string_enum! {
    #[schemars(rename = "CommandResult")]
    pub enum RunResult {
        Passed = "passed",
        Failed = "failed",
        /// No result is recorded, the exit status is another command's, or the output belies it.
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    #[serde(flatten)]
    pub run: CommandRun,
    pub output: String,
    /// A later run of the same command line that succeeded.
    pub succeeded_later: Option<MessageId>,
}

wb_core::string_enum! {
    /// Where the transcript stops.
    pub enum Ending {
        Replied = "replied",
        /// The model has done nothing since the last request.
        Unanswered = "unanswered",
        /// The model's last act is a tool call.
        MidTurn = "mid-turn",
    }
}

impl Digest {
    pub fn of(timeline: &Timeline) -> Self {
        let id_at = |place: usize| timeline.message_id(&timeline.events[place].local_id);
        let (last_edit, tests_count_from) = match (commands::last_edit(timeline), subagents::last_edit(timeline)) {
            (own, Some(delegated)) if own < Some(delegated.next) => (Some(delegated.call), delegated.next),
            (own, _) => (own, own.unwrap_or(0)),
        };
        let tests = commands::tests_from(timeline, tests_count_from);
        let unread_subagent = subagents::last_unread(timeline).map(|place| UnreadSubagent {
            call: id_at(place),
            is_after_tests: !tests.is_empty() && commands::tests_from(timeline, place).is_empty(),
        });
        let tests_may_be_outdated = unread_subagent.as_ref().is_some_and(|subagent| subagent.is_after_tests);
        Self {
            requests: requests(timeline),
            plan: plan::latest(timeline),
            files: changed_files(timeline),
            commits: commands::commits(timeline),
            last_failure: commands::last_failure(timeline),
            tested_after_last_edit: last_edit.filter(|_| !tests_may_be_outdated).map(|_| !tests.is_empty()),
            tests,
            last_edit: last_edit.map(id_at),
            subagents: subagents::starts(timeline).count(),
            unread_subagent,
            closing_replies: closing::replies(timeline),
            ending: closing::ending(timeline),
            trouble: closing::trouble(timeline),
        }
    }
}

fn calls(timeline: &Timeline) -> impl DoubleEndedIterator<Item = (MessageId, &Call)> {
    timeline.events.iter().filter_map(|event| match &event.what {
        What::Call(call) => Some((timeline.message_id(&event.local_id), &**call)),
        _ => None,
    })
}

fn requests(timeline: &Timeline) -> Vec<Quote> {
    let quote = |event: &Event| match &event.what {
        What::Request(text) | What::Answer(text) => {
            Some(Quote { message: timeline.message_id(&event.local_id), text: secrets::summary(text, REQUEST_LIMIT) })
        }
        _ => None,
    };
    timeline.events.iter().filter_map(quote).collect()
}

/// The session's calls, and among them its subagents' edits, which are cited by the call that started the subagent.
fn calls_with_subagents(timeline: &Timeline) -> Vec<(MessageId, &Call)> {
    let own = timeline.events.iter().enumerate().map(|(place, event)| (place, place, event));
    let delegated = subagents::changes(timeline).map(|(edit, event)| (edit.next - 1, edit.call, event));
    let mut all: Vec<_> = own.chain(delegated).collect();
    all.sort_by_key(|(place, ..)| *place);
    let cited_calls = all.into_iter().filter_map(|(_, cited, event)| match &event.what {
        What::Call(call) => Some((timeline.message_id(&timeline.events[cited].local_id), &**call)),
        _ => None,
    });
    cited_calls.collect()
}

fn changed_files(timeline: &Timeline) -> Vec<ChangedFile> {
    let mut files: Vec<ChangedFile> = Vec::new();
    let mut places = HashMap::new();
    for (message, call) in calls_with_subagents(timeline).into_iter().rev().filter(|(_, call)| !call.outcome.failed()) {
        let is_command = matches!(call.deed, Deed::Command(_));
        for (path, change) in
            call.changes().iter().filter(|(path, _)| !is_command || !commands::is_scratch(timeline, path))
        {
            let inside = timeline.cwd.as_ref().and_then(|cwd| Path::new(path).strip_prefix(cwd).ok()?.to_str());
            let change = if call.outcome == Outcome::Unknown { FileChange::Unconfirmed } else { *change };
            let file =
                ChangedFile { path: secrets::summary(inside.unwrap_or(path), 1000), change, message: message.clone() };
            let place = *places.entry(path).or_insert(files.len());
            match files.get_mut(place) {
                None => files.push(file),
                Some(later) if later.change == FileChange::Unconfirmed && change != later.change => *later = file,
                Some(_) => {}
            }
        }
    }
    files
}
