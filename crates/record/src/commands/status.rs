use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::Library;

/// Say whether something is being recorded; exit 1 if not
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wb-record status\n  wb-record status >/dev/null && echo REC")]
pub struct Args {}

pub fn run(context: &mut Context) -> Result<Exit> {
    let live = Library::new(&context.places).active()?.pop();
    let exit = Exit::yes_if(live.is_some());
    match live {
        Some(recording) => super::print::recording(recording, &mut context.out),
        None if context.out.is_text() => context.out.line("Nothing is being recorded."),
        None => {}
    }
    Ok(exit)
}
