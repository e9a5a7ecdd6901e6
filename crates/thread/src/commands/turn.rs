use std::time::Duration;

use wb_cli::{Context, input, when};
use wb_core::{Error, ErrorCode, Exit, Harness, Result};
use wb_dispatch::OnApproval;

use super::view::WorkLog;
use crate::{Turn, Workspace};

/// Send one turn to a harness, and wait for the reply
///
/// With the same harness as last time it resumes that conversation, and adds only what changed in the context. With
/// another it starts a new one, which gets the whole context and only a digest of the old chat.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread turn auth --to claude 'Find the refresh race'
  wb-thread turn auth 'Now fix it'
  git diff | wb-thread turn auth --to codex - | jq -r 'select(.type == \"result\") | .text'")]
pub(super) struct Args {
    /// A session's id, or a thread's slug; a thread with no open session gets one
    session: String,
    /// What to say, or - to read it from stdin
    text: Option<String>,
    /// The harness [default: that of the latest turn, or `to` under [dispatch] in the config file]
    #[arg(long, value_name = "HARNESS")]
    to: Option<Harness>,
    /// Start a new conversation, even with the same harness
    #[arg(long)]
    fresh: bool,
    /// The model, by the harness's name for it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Stop the run after this long, such as 10m
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    timeout: Option<Duration>,
    /// What becomes of a call that needs approval [default: wait]
    #[arg(long, value_name = "POLICY", value_parser = wb_cli::one_of(OnApproval::ALL))]
    on_approval: Option<OnApproval>,
    /// Run in a project that you have not trusted in that harness
    #[arg(long)]
    trust_project: bool,
    /// Send text that looks like it holds a secret
    #[arg(long)]
    allow_secrets: bool,
}

pub(super) fn run(args: Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let text = match args.text {
        Some(text) if text != "-" => text,
        None if !input::is_piped() => {
            return Err(Error::new(ErrorCode::Usage, "the text is missing").with_hint("give it, or - for stdin"));
        }
        _ => input::text()?,
    };
    let turn = Turn {
        text,
        to: args.to,
        fresh: args.fresh,
        dir: cx.dir.clone(),
        dir_was_chosen: cx.chosen_dir().is_some(),
        model: args.model,
        timeout: args.timeout,
        on_approval: args.on_approval,
        trust_project: args.trust_project,
        allow_secrets: args.allow_secrets,
    };
    let session = workspace.session_for_turn(&cx.config, &args.session, &turn)?;
    let mut view = WorkLog::of_one_turn();
    let result = workspace.turn(&cx.config, &session, &turn, &mut |entry| {
        cx.out.emit(&entry, |out| view.show(out, &entry));
        cx.out.flush();
    })?;
    cx.out.emit(&result, |_| {});
    Ok(result.outcome.exit())
}
