use wb_cli::Context;
use wb_core::{Exit, Result};

use super::view;
use crate::Workspace;

/// Add threads to a session's context, from its next turn on
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread mount auth sso
  wb-thread mount s_20260304 sso billing")]
pub(super) struct Args {
    /// A session's id, or the slug of a thread with one open session
    session: String,
    /// The threads to add
    #[arg(required = true, value_name = "SLUG")]
    threads: Vec<String>,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let session = workspace.find_session(&args.session)?;
    view::scope(&mut cx.out, &workspace.mount(&session, &super::find_threads(workspace, &args.threads)?)?);
    Ok(Exit::Yes)
}
