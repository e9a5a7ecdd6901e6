use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::Workspace;

/// Restore manifests, refs and bindings from the logs
///
/// It prints each file that it wrote. Titles and other fields that only those files hold are kept.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread rebuild
  WB_THREAD_ROOT=~/.hal wb-thread rebuild")]
pub(super) struct Args {}

pub(super) fn run(workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let (restored, failure) = workspace.rebuild()?;
    for file in &restored {
        cx.out.emit(file, |out| out.line(Line::new().faint("wrote ").plain(cx.places.abbreviate(&file.path))));
    }
    if restored.is_empty() && failure.is_none() && cx.out.is_text() {
        cx.out.line("Everything agrees with the logs.");
    }
    failure.map_or(Ok(Exit::Yes), Err)
}
