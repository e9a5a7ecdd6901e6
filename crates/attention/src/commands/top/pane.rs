//! Going to a session's tmux pane.

use std::process::{Command, Stdio};

use wb_cli::screen::Screen;
use wb_core::{Error, ErrorCode, Result};

use super::rows::Row;

/// Outside tmux this attaches, and returns when the user detaches.
pub fn jump(row: &Row, screen: &mut Screen) -> Result<()> {
    let Some(pane) = row.pane() else { return Ok(()) };
    require_same_pane(row, pane)?;
    tmux(&["select-window", "-t", pane, ";", "select-pane", "-t", pane])?;
    if is_set("TMUX") {
        return tmux(&["switch-client", "-t", pane]).map(drop);
    }
    let status = screen.lend(|| Command::new("tmux").args(["attach-session", "-t", pane]).status())??;
    if status.success() { Ok(()) } else { Err(Error::new(ErrorCode::ExecFailed, format!("tmux ended with {status}"))) }
}

/// A popup belongs to no pane, and would go on covering the one that was jumped to.
pub fn is_in_popup() -> bool {
    is_set("TMUX") && !is_set("TMUX_PANE")
}

/// Each tmux server numbers its panes from 0, so the id alone may name a pane of another.
fn require_same_pane(row: &Row, pane: &str) -> Result<()> {
    let recorded = row.tracked.as_ref().and_then(|tracked| tracked.processes.as_ref()?.pane.as_ref());
    let found = tmux(&["display-message", "-p", "-t", pane, "#{pane_pid}"])?;
    if found.is_empty() || recorded.is_some_and(|recorded| recorded.pid.to_string() != found) {
        return Err(Error::new(ErrorCode::NotFound, format!("its pane {pane} is not in this tmux server")));
    }
    Ok(())
}

fn tmux(arguments: &[&str]) -> Result<String> {
    let output = Command::new("tmux").args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::from(error).within("tmux"))?;
    if !output.status.success() {
        return Err(Error::new(ErrorCode::ExecFailed, String::from_utf8_lossy(&output.stderr).trim()).within("tmux"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}
