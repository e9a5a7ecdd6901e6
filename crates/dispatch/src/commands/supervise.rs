use std::path::PathBuf;

use wb_cli::Context;
use wb_core::{Error, ErrorCode, Exit, Result, RunId};
use wb_store::Places;

use crate::{Run, supervisor};

/// Carry out a run. Only `send` starts this, with the run's lock as its stdin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  wb-dispatch send auth --to codex")]
pub struct Args {
    /// The state folder
    state: PathBuf,
    /// The run's id
    run: RunId,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    wb_source::secrets::purged::watch(&args.state);
    let run = Run::open(&Places { state: args.state, ..context.places.clone() }, &args.run)?;
    if !run.supervisor().is_this_process() {
        return Err(
            Error::new(ErrorCode::Usage, "only `send` starts a supervisor").with_hint("a run is never sent twice")
        );
    }
    supervisor::supervise(&run, &mut || {
        context.out.blank();
        context.out.flush();
    })?;
    Ok(Exit::Yes)
}
