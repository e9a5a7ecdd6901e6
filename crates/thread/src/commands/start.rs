use wb_cli::Context;
use wb_core::{Exit, Result};

use super::view;
use crate::{Channel, NewSession, Workspace};

/// Open a session on a thread
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread start auth --mount sso
  session=$(wb-thread start auth | jq -r .id)
  wb-thread start auth --channel telegram:4200117")]
pub(super) struct Args {
    /// The primary thread
    slug: String,
    /// Put another thread in the context too; can be repeated
    #[arg(long, value_name = "SLUG")]
    mount: Vec<String>,
    /// Record the chat that a bridge routes to this session; `list --channel` finds it again
    #[arg(long, value_name = "NAME:CHAT")]
    channel: Option<Channel>,
    /// What the session is about [default: its first request]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub(super) fn run(args: Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let primary = workspace.find_thread(&args.slug)?;
    let mounted = super::find_threads(workspace, &args.mount)?;
    let session = workspace.start_session(NewSession { primary, mounted, channel: args.channel, title: args.title })?;
    view::scope(&mut cx.out, &session);
    Ok(Exit::Yes)
}
