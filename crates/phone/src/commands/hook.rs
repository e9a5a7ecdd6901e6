use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Exit, Harness, Result};

use crate::{host, setup};

/// Handle a harness's hook call, read from stdin
///
/// `wb setup --with phone` installs it. It ties each phone call to its session, sends an agent back to a task that it
/// left open, and ends the task with the session. It always exits 0.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  echo '{\"hook_event_name\":\"Stop\",\"session_id\":\"5b1e\"}' | wb-phone hook --harness claude")]
pub struct Args {
    #[arg(long, value_name = "NAME", help = wb_harness::names_suiting(&setup::HOOKS))]
    harness: Harness,
}

pub fn run(Args { harness }: Args, context: &mut Context) -> Result<Exit> {
    let Some(dialect) = wb_harness::hook_dialect(&harness) else {
        return Err(Error::new(ErrorCode::Usage, format!("there are no phone hooks for `{harness}`"))
            .with_hint(format!("give {}", wb_harness::names_suiting(&setup::HOOKS))));
    };
    if let Some(reply) = host::hook(&context.places, &harness, dialect, &input::bytes()?)? {
        context.out.json(&reply);
    }
    Ok(Exit::Yes)
}
