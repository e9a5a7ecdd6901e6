//! How threads, sessions and logs read on a terminal.

use wb_cli::table::{Table, count};
use wb_cli::{Line, Output, Tone, when};

use crate::names::listed;
use crate::{LogEntry, Role, SessionStatus, SessionSummary, ThreadSummary};

/// What is worth saying of a thread's status: nothing, for an active one.
pub(super) fn standing(thread: &ThreadSummary) -> String {
    match (thread.is_active(), thread.pinned) {
        (true, _) => String::new(),
        (false, true) => format!("{}, pinned", thread.status),
        (false, false) => thread.status.clone(),
    }
}

/// Prints text to the right of a label, wrapped so that it stays there.
pub(super) fn hanging(out: &mut Output, label: Line, text: &str) {
    hanging_toned(out, label, Tone::Plain, text);
}

fn hanging_toned(out: &mut Output, label: Line, tone: Tone, text: &str) {
    let indent = label.width();
    let mut label = Some(label);
    let columns = out.width().saturating_sub(indent).max(10);
    for line in text.trim_end().split('\n').flat_map(|line| Line::new().toned(tone, line).wrap(columns)) {
        out.line(label.take().unwrap_or_else(|| Line::from(" ".repeat(indent))).join(line));
    }
}

/// A session and the threads in its context.
pub(super) fn scope(out: &mut Output, session: &SessionSummary) {
    let others = listed(session.mounted.iter().filter(|slug| Some(*slug) != session.primary.as_ref()));
    let line = Line::new().accent(&session.id).plain(" is open on ").strong(listed(&session.primary));
    out.emit(session, |out| out.line(if others.is_empty() { line } else { line.plain(format!(", with {others}")) }));
}

pub(super) fn sessions(out: &mut Output, sessions: &[SessionSummary]) {
    let mut table = Table::new().right([3]).elastic(5);
    let now = wb_store::now();
    for session in sessions {
        let status = match session.status {
            _ if session.read_only => Line::new().toned(Tone::Warning, "open in HaL"),
            SessionStatus::Active => Line::new().toned(Tone::Good, "open"),
            status => Line::new().faint(status),
        };
        let thread = match session.role {
            None => listed(&session.primary),
            Some(Role::Primary) => String::new(),
            Some(role) => role.to_string(),
        };
        table.row([
            Line::new().accent(&session.id),
            status,
            Line::from(thread),
            Line::new().faint(count(session.turns, "turn")),
            Line::new().faint(session.updated_at.map(|time| when::ago(time, now)).unwrap_or_default()),
            Line::from(session.title.as_deref().unwrap_or_default()),
        ]);
    }
    table.print(out);
}

/// Prints events as a diary of the work: who asked, what was done and what came of it.
#[derive(Debug, Default)]
pub(super) struct WorkLog {
    day: Option<jiff::civil::Date>,
    /// The final reply repeats the last thing that was shown live.
    last_chunk: Option<String>,
    hides_requests: bool,
}

/// HaL's bookkeeping and ours, which only the records show.
const QUIET: &[&str] = &[
    "turn.completed",
    "context.compiled",
    "brief.started",
    "loop.started",
    "loop.iteration_started",
    "llm.request_started",
    "llm.response_completed",
    "tool.call_started",
    "assistant.message_started",
];

impl WorkLog {
    /// For the person who has just typed the request.
    pub fn of_one_turn() -> Self {
        Self { day: Some(when::local(wb_store::now()).date()), last_chunk: None, hides_requests: true }
    }

    pub fn show(&mut self, out: &mut Output, entry: &LogEntry) {
        if QUIET.contains(&entry.kind.as_str()) {
            return;
        }
        let time = when::local(entry.time);
        if self.day.replace(time.date()) != Some(time.date()) {
            out.line(Line::new().strong(time.date()));
        }
        let text = entry.text.as_deref().unwrap_or(&entry.kind);
        let agent = entry.conversation.as_ref().map_or("agent", |conversation| conversation.harness.as_str());
        let (who, tone, text) = match entry.kind.as_str() {
            "turn.started" | "user.message" if self.hides_requests => return,
            "turn.started" => return out.blank(),
            "user.message" => ("you", Tone::Strong, text.to_owned()),
            LogEntry::STATUS => ("", Tone::Warning, text.to_owned()),
            LogEntry::CHUNK => (agent, Tone::Plain, self.last_chunk.insert(text.to_owned()).clone()),
            "assistant.message_completed"
                if self.last_chunk.take().is_some_and(|chunk| chunk.trim() == text.trim()) =>
            {
                return;
            }
            "assistant.message_completed" => (agent, Tone::Plain, text.to_owned()),
            "turn.failed" => ("failed", Tone::Bad, text.to_owned()),
            "tool.call_completed" => ("tool", Tone::Faint, text.to_owned()),
            LogEntry::INJECTED => (
                "context",
                Tone::Faint,
                format!("{}, {}", what_was_injected(entry), count(text.lines().count(), "line")),
            ),
            _ => ("", Tone::Faint, text.to_owned()),
        };
        hanging_toned(out, Line::new().faint(time.strftime("%H:%M ")).accent(format!("{who:8} ")), tone, &text);
    }

    /// An injection, word for word, below a line that says when it was given and to whom.
    pub fn show_exactly(&mut self, out: &mut Output, entry: &LogEntry) {
        if self.day.replace(when::local(entry.time).date()).is_some() {
            out.blank();
        }
        let to = entry.conversation.as_ref().map(|conversation| format!(" to {conversation}")).unwrap_or_default();
        out.line(Line::new().faint(format!("--- {}{to}", when::minute(entry.time))));
        out.exact(entry.text.as_deref().unwrap_or_default());
        out.blank();
    }
}

fn what_was_injected(entry: &LogEntry) -> String {
    entry.payload["kind"].as_str().unwrap_or("text").replace('_', " ")
}
