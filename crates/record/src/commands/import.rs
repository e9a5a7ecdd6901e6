use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::library::Library;

/// Read Chrome DevTools Recorder JSON or Memmy's events.jsonl as a recording
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wb-record import flow.json | wb-record workflow -\n  wb-record import ~/.memmy/computer-history/recordings/ID/events.jsonl"
)]
pub struct Args {
    /// `-` reads stdin
    file: std::path::PathBuf,
    /// Keep typed values as their variables' defaults; secrets never are
    #[arg(long)]
    keep_values: bool,
    /// Instead of the file's own title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let text = super::operand::text(&args.file, context)?;
    let imported =
        crate::interchange::import(Library::new(&context.places), &text, args.title.as_deref(), args.keep_values);
    let recording = imported.map_err(|error| error.within(args.file.display()))?;
    super::print::obstacles(&recording.obstacles);
    super::print::recording(recording, &mut context.out);
    Ok(Exit::Yes)
}
