use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::library::{Library, RAW_EVENTS_KEPT};

/// Delete raw events that are over 48 hours old; Histories, Candidates and Workflows stay
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wb-record gc\n  wb-record gc --older-than 0")]
pub struct Args {
    /// Delete them sooner
    #[arg(long, value_name = "DURATION")]
    older_than: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let age = args.older_than.as_deref().map_or(Ok(RAW_EVENTS_KEPT), wb_cli::when::duration)?;
    let report = Library::new(&context.places).collect_garbage(age.min(RAW_EVENTS_KEPT))?;
    let count = wb_cli::table::count(report.expired.len(), "recording");
    context.out.emit(&report, |out| out.line(format!("Deleted the raw events of {count}.")));
    Ok(Exit::Yes)
}
