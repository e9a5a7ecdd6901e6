//! A digest as text.
//!
//! Packets store its fingerprint, so a change of wording here makes each stored digest stale.

use std::fmt;

use wb_core::{MessageId, text};

use super::{CommandRun, Digest, Ending, FileChange, PlanKind, RunResult, Timeline};
use crate::secrets;

/// Of a long list of requests, this many from the start and from the end are shown.
const FIRST_REQUESTS: usize = 3;
const LAST_REQUESTS: usize = 12;
const FILES_SHOWN: usize = 25;
const COMMITS_SHOWN: usize = 12;
const TESTS_SHOWN: usize = 4;

/// A message is cited by the start of its id, of at least this many characters.
const CITATION_CHARACTERS: usize = 8;
/// An id no longer than this is not cut.
const WHOLE_ID_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Requests,
    Plan,
    Files,
    Commits,
    Failure,
    Tests,
    Reply,
    Ending,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub topic: Topic,
    pub heading: String,
    /// Whole lines, or nothing where the heading says it all.
    pub body: String,
}

/// The body is indented, so that no text in it can pose as a heading.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading)?;
        self.body.lines().try_for_each(|line| if line.is_empty() { writeln!(f) } else { writeln!(f, "  {line}") })
    }
}

impl Digest {
    /// What `history:SESSION#digest` names.
    pub fn text(&self, timeline: &Timeline) -> String {
        let branch = timeline.branch.as_ref().map(|branch| format!(", on the branch {branch}")).unwrap_or_default();
        let place = timeline.cwd.as_ref().map(|cwd| secrets::summary(&format!("In {cwd}{branch}"), 1000) + "\n");
        let sections = self.sections(timeline);
        place.into_iter().chain(sections.iter().map(Section::to_string)).collect::<Vec<_>>().join("\n")
    }

    /// Those that have something to say.
    pub fn sections(&self, timeline: &Timeline) -> Vec<Section> {
        let writer = Writer { digest: self, timeline };
        let work =
            [writer.requests(), writer.plan(), writer.files(), writer.commits(), writer.failure(), writer.tests()];
        work.into_iter().flatten().chain(writer.replies()).chain(writer.ending()).collect()
    }
}

struct Writer<'a> {
    digest: &'a Digest,
    timeline: &'a Timeline,
}

impl Writer<'_> {
    /// `[#9f2c1a0b]`: enough of the id to tell the message from all others of its session.
    fn cite(&self, message: &MessageId) -> String {
        let id = &message.local;
        if id.len() <= WHOLE_ID_BYTES {
            return format!("[#{id}]");
        }
        let (before, from_here) =
            self.timeline.local_ids.split_at(self.timeline.local_ids.partition_point(|other| other < id));
        let shared_with = |other: &String| other.chars().zip(id.chars()).take_while(|(a, b)| a == b).count();
        let shared = before.last().into_iter().chain(from_here.get(1)).map(shared_with).max().unwrap_or(0);
        format!("[#{}]", text::head(id, CITATION_CHARACTERS.max(shared + 1)))
    }

    fn item(&self, text: impl fmt::Display, message: &MessageId) -> String {
        format!("- {text} {}", self.cite(message))
    }

    fn requests(&self) -> Option<Section> {
        let lines = self.digest.requests.iter().map(|request| self.item(&request.text, &request.message));
        list(Topic::Requests, "Requests:", with_gap(lines.collect(), FIRST_REQUESTS, LAST_REQUESTS))
    }

    fn plan(&self) -> Option<Section> {
        let plan = self.digest.plan.as_ref()?;
        let name = match plan.kind {
            PlanKind::Plan => "Plan",
            PlanKind::Proposal => "Plan, proposed and not seen to be approved",
            PlanKind::ToDoList => "To-do list",
        };
        let heading = format!("{name} {}:", self.cite(&plan.message));
        Some(Section { topic: Topic::Plan, heading, body: plan.text.clone() })
    }

    fn files(&self) -> Option<Section> {
        let mut lines = Vec::new();
        for file in &self.digest.files {
            let note = match file.change {
                FileChange::Edited => "",
                FileChange::Removed => " (removed)",
                FileChange::Unconfirmed => " (asked for; no result is recorded)",
            };
            lines.push(self.item(format_args!("{}{note}", file.path), &file.message));
        }
        let mut lines = with_gap(lines, FILES_SHOWN, 0);
        if self.digest.unread_subagent.is_some() && !lines.is_empty() {
            lines.push("- and any that were changed by subagents whose transcripts were not found".to_owned());
        }
        list(Topic::Files, "Files changed:", lines)
    }

    fn commits(&self) -> Option<Section> {
        let mut lines = Vec::new();
        for commit in &self.digest.commits {
            let place = commit.folder.as_ref().map(|folder| format!(" (in {folder})")).unwrap_or_default();
            let hash = commit.hash.as_deref().unwrap_or("(hash not shown)");
            lines.push(self.item(format_args!("{hash} {}{place}", commit.subject), &commit.message));
        }
        list(Topic::Commits, "Commits:", with_gap(lines, 0, COMMITS_SHOWN))
    }

    fn failure(&self) -> Option<Section> {
        let failure = self.digest.last_failure.as_ref()?;
        let command = format!("$ {}", failure.run.command);
        let body = match &failure.succeeded_later {
            Some(later) => format!("{command}\nThe same command succeeded later {}.", self.cite(later)),
            None => format!("{command}\n{}", failure.output),
        };
        let status = failure.run.exit_status.map(|status| format!(", exit {status}")).unwrap_or_default();
        let heading = format!("Last failing command{status} {}:", self.cite(&failure.run.message));
        Some(Section { topic: Topic::Failure, heading, body })
    }

    fn tests(&self) -> Option<Section> {
        let runs = self.digest.tests.iter().map(|run| self.item(describe_test(run), &run.message));
        let mut runs = with_gap(runs.collect(), 0, TESTS_SHOWN);
        if let Some(subagent) = self.digest.unread_subagent.as_ref().filter(|subagent| subagent.is_after_tests) {
            runs.push(self.item("then a subagent ran, and it is not known whether that changed files", &subagent.call));
            return list(Topic::Tests, "Tests:", runs);
        }
        let Some(edit) = self.digest.last_edit.as_ref().map(|edit| self.cite(edit)) else {
            return list(Topic::Tests, "Tests:", runs);
        };
        list(Topic::Tests, &format!("Tested after the last edit {edit}:"), runs).or_else(|| {
            let heading = format!("Not tested: no known test command ran after the last edit {edit}.");
            Some(Section { topic: Topic::Tests, heading, body: String::new() })
        })
    }

    fn replies(&self) -> Vec<Section> {
        let replies = &self.digest.closing_replies;
        let mut sections = Vec::new();
        for (number, reply) in (1..).zip(replies) {
            let name = match self.digest.ending {
                _ if number < replies.len() => "Earlier reply",
                Ending::Replied => "Closing reply",
                Ending::Unanswered | Ending::MidTurn => "Last words",
            };
            let heading = format!("{name} {}:", self.cite(&reply.message));
            sections.push(Section { topic: Topic::Reply, heading, body: reply.text.clone() });
        }
        sections
    }

    fn ending(&self) -> Option<Section> {
        let trouble = self.digest.trouble.as_ref();
        let body = trouble.map(|trouble| format!("{} {}", trouble.text, self.cite(&trouble.message)));
        let heading = match self.digest.ending {
            Ending::Replied if body.is_none() => return None,
            Ending::Replied => "After that reply the harness reported:",
            Ending::Unanswered => "Unfinished: the last request has no reply.",
            Ending::MidTurn => "Unfinished: the transcript stops in the middle of a turn.",
        };
        Some(Section { topic: Topic::Ending, heading: heading.to_owned(), body: body.unwrap_or_default() })
    }
}

fn describe_test(run: &CommandRun) -> String {
    let result = match run.result {
        RunResult::Passed => "passed",
        RunResult::Failed => "failed",
        RunResult::Unknown => "result unknown",
    };
    let end = run.last_line.as_ref().map(|line| format!(" (its output ends: {line})")).unwrap_or_default();
    format!("{result}: {}{end}", run.command)
}

fn list(topic: Topic, heading: &str, lines: Vec<String>) -> Option<Section> {
    (!lines.is_empty()).then(|| Section { topic, heading: heading.to_owned(), body: lines.join("\n") })
}

/// The `first` and the `last` lines, with a count of those between.
fn with_gap(mut lines: Vec<String>, first: usize, last: usize) -> Vec<String> {
    let hidden = lines.len().saturating_sub(first + last);
    if hidden > 1 {
        lines.splice(first..first + hidden, [format!("- ({hidden} more)")]);
    }
    lines
}
