use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::Workspace;

/// End a session and keep only its log
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread drop auth
  wb-thread drop s_20260304")]
pub(super) struct Args {
    /// A session's id, or the slug of a thread with one open session
    session: String,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let session = workspace.drop_session(&workspace.find_session(&args.session)?)?;
    cx.out.emit(&session, |out| out.line(Line::from("Dropped ").accent(&session.id).plain(". Its log stays.")));
    Ok(Exit::Yes)
}
