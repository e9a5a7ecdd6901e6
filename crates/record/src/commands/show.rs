use wb_cli::Context;
use wb_core::{ErrorCode, Exit, Result};

use super::{operand, print};
use crate::Library;

/// Show a recording's History, a Workflow, or how a replay went
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wb-record show r3f9\n  wb-record show r3f9 --events | jq .action\n  wb-record show r3f9 | wb-packet add notes -"
)]
pub struct Args {
    /// A recording, Workflow or replay; `-` reads a recording from stdin
    id: Option<String>,
    /// Show the raw events, while they last
    #[arg(long, conflicts_with = "candidate")]
    events: bool,
    /// Show the Workflow Candidate
    #[arg(long)]
    candidate: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let library = Library::new(&context.places);
    let out = &mut context.out;
    let id = operand::recording(args.id.as_deref())?;
    if id.starts_with('w') {
        let workflow = library.workflow(&id)?;
        out.emit(&workflow, |out| out.exact(&workflow.text));
    } else if id.starts_with('p') {
        library.gates(&id)?.iter().for_each(|gate| print::gate(gate, out));
    } else if args.candidate {
        let candidate = library.candidate(&id)?;
        out.emit(&candidate, |out| out.exact(&candidate.text));
    } else if args.events {
        let recording = library.recording(&id)?;
        if !recording.raw_events {
            return Err(wb_core::Error::refused(
                ErrorCode::NoEvents,
                format!("{} has no raw events; they expire after 48 hours", recording.id),
            )
            .with_hint("leave out --events to see its History"));
        }
        for event in library.events(&recording.id)?.report(wb_cli::warn) {
            out.emit(&event, |out| out.line(wb_cli::Line::new().faint(event.time).plain("  ").plain(&event.text)));
        }
    } else {
        let recording = library.recording(&id)?;
        out.emit(&recording, |out| out.exact(&recording.text));
    }
    Ok(Exit::Yes)
}
