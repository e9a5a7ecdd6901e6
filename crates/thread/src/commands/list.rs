use wb_cli::table::Table;
use wb_cli::{Context, Line, when};
use wb_core::{Exit, Result};

use super::view;
use crate::{Channel, Workspace};

/// List threads, or sessions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread list
  wb-thread list --open
  wb-thread list --open --channel telegram:4200117 | jq -r .id")]
pub(super) struct Args {
    /// List sessions, newest first
    #[arg(long)]
    sessions: bool,
    /// List the sessions that have not ended
    #[arg(long)]
    open: bool,
    /// List the sessions that are routed to this chat
    #[arg(long, value_name = "NAME:CHAT")]
    channel: Option<Channel>,
    /// List sessions, with those that were archived in HaL
    #[arg(long)]
    archived: bool,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let of_sessions = args.sessions || args.open || args.archived || args.channel.is_some();
    if of_sessions { sessions(args, workspace, cx) } else { threads(workspace, cx) }
}

fn threads(workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let threads = workspace.threads()?;
    let now = wb_store::now();
    if !cx.out.is_text() {
        threads.iter().for_each(|thread| cx.out.record(thread));
    } else if threads.is_empty() {
        cx.out.line(Line::from("No threads yet. Make one with ").accent("wb-thread new SLUG --goal TEXT"));
    } else {
        let mut table = Table::new().elastic(3);
        for thread in &threads {
            table.row([
                Line::new().accent(&thread.id),
                Line::new().faint(view::standing(thread)),
                Line::new().faint(thread.updated_at.map(|time| when::ago(time, now)).unwrap_or_default()),
                Line::from(&thread.goal),
            ]);
        }
        table.print(&mut cx.out);
    }
    Ok(Exit::Yes)
}

fn sessions(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let mut sessions = workspace.sessions(args.open)?;
    sessions.retain(|session| {
        (args.archived || !session.archived) && (args.channel.is_none() || session.channel == args.channel)
    });
    if !cx.out.is_text() {
        sessions.iter().for_each(|session| cx.out.record(session));
    } else if sessions.is_empty() {
        cx.out.line("No sessions.");
    } else {
        view::sessions(&mut cx.out, &sessions);
    }
    // Only a search can fail to match.
    Ok(Exit::yes_if(!sessions.is_empty() || !(args.open || args.channel.is_some())))
}
