use wb_cli::Context;
use wb_core::{Exit, Result};

use super::view;
use crate::Workspace;

/// Take threads out of a session's context
///
/// The model is told so with the next turn. The primary thread always stays.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread unmount auth sso")]
pub(super) struct Args {
    /// A session's id, or the slug of a thread with one open session
    session: String,
    /// The threads to take out
    #[arg(required = true, value_name = "SLUG")]
    threads: Vec<String>,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    view::scope(&mut cx.out, &workspace.unmount(&workspace.find_session(&args.session)?, &args.threads)?);
    Ok(Exit::Yes)
}
