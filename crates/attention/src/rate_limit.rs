//! An agent that has hit its limit can't go on, but its work can, in another harness.

use wb_cli::shell_line;
use wb_core::{Harness, SessionId};

use crate::board::Board;

/// How the harnesses and their providers put it, in lower case.
const PHRASES: [&str; 10] = [
    "rate limit",
    "rate_limit",
    "usage limit",
    "hit your limit",
    "too many requests",
    "http 429",
    "(429)",
    "resource_exhausted",
    "quota exceeded",
    "current quota",
];

pub fn is_reported_by(error: &str) -> bool {
    let error = error.to_lowercase();
    PHRASES.iter().any(|phrase| error.contains(phrase))
}

/// The command that carries a session on in another harness.
pub fn handoff_command(session: &SessionId, board: &Board) -> Option<String> {
    Some(shell_line(["wb", "handoff", &session.to_string(), "--to", successor(session, board)?.as_str()]))
}

/// The other harness that was used last, or else the first that wb knows.
pub fn successor(session: &SessionId, board: &Board) -> Option<&'static Harness> {
    let last_used = |harness: &Harness| {
        let its_sessions = board.sessions.values().filter(|tracked| tracked.place.harness.as_ref() == Some(harness));
        its_sessions.map(|tracked| tracked.step).max()
    };
    wb_harness::launchable().filter(|id| **id != session.harness).min_by_key(|id| std::cmp::Reverse(last_used(id)))
}
