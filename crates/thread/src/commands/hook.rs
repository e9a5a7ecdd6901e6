use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Exit, Harness, Result};
use wb_harness::hook::{COMMON, Event, Reply};

use crate::{HOOKS, HookRequest, Workspace, binding};

/// Take one event from a harness's hook
///
/// With WB_THREAD set, it binds the conversation to a session, gives the model the context and logs the turns. Without
/// that or an earlier binding it does nothing. Under a server that several terminals share, the variable is ignored. It
/// always exits 0; `wb doctor` shows its failures.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb setup                       # registers it
  wb-thread hook --harness claude < payload.json")]
pub(super) struct Args {
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("The harness that calls it: {}", wb_harness::names_suiting(&HOOKS)))]
    harness: Harness,
}

pub(super) fn run(args: Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    // A harness that we don't know most likely sends the same payloads as the others.
    let dialect = wb_harness::hook_dialect(&args.harness).unwrap_or(&COMMON);
    let wanted = variable("WB_THREAD").map(|value| value.to_string_lossy().into_owned());
    let served_by = wanted.as_ref().and_then(|_| wb_harness::serving_harness());
    let request = HookRequest {
        dialect,
        call: dialect.read(&args.harness, &input::bytes()?)?,
        wanted: wanted.filter(|_| served_by.is_none()),
        dispatched: variable("WB_RUN").is_some(),
    };
    if let Some(injection) = workspace.hook(&cx.config, &request)? {
        cx.out.json(&dialect.write(&request.call.event, Reply::AddContext(&injection)));
    } else if let Some(server) = served_by
        && matches!(request.call.event, Event::SessionStarted { .. })
        && binding::find(workspace, &request.call.session).is_none()
    {
        let notice = format!(
            "wb: this session has no thread. {}'s shared server has WB_THREAD from the terminal that started it, so \
             that is ignored. Use `wb thread open SLUG --to {}`.",
            server.title, args.harness
        );
        cx.out.json(&dialect.write(&request.call.event, Reply::TellUser(&notice)));
    }
    // Nobody reads a hook's stderr, so damage goes to the log of its failures.
    workspace
        .take_problems()
        .first()
        .map_or(Ok(Exit::Yes), |problem| Err(Error::new(ErrorCode::DamagedWorkspace, &problem.message)))
}
