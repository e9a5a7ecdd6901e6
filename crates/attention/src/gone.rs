//! Finds the sessions whose process or pane has ended. A harness that is killed runs no hook to say so.

use std::collections::BTreeMap;

use wb_store::unix;

use crate::Gone;
use crate::board::{Board, End, Processes};

/// By the keys of the board's sessions. Those that said that they had ended are not looked at.
pub fn find(board: &Board) -> BTreeMap<String, Gone> {
    let machine = unix::host_name();
    let mut found = BTreeMap::new();
    for (key, tracked) in board.sessions.iter().filter(|(_, tracked)| tracked.end != Some(End::Ended)) {
        let processes = tracked.processes.as_ref().filter(|processes| processes.machine == machine);
        found.extend(processes.and_then(what_has_ended).map(|gone| (key.clone(), gone)));
    }
    found
}

fn what_has_ended(processes: &Processes) -> Option<Gone> {
    if processes.harness.as_ref().is_some_and(unix::has_ended) {
        return Some(Gone::Process);
    }
    processes.pane.as_ref().is_some_and(unix::has_ended).then_some(Gone::Pane)
}
