use wb_cli::Context;
use wb_core::{Exit, Result};

use wb_store::read;

use crate::library::{FILE_LIMIT, Library};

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
    let text = if args.file.as_os_str() == "-" {
        wb_cli::input::text()?
    } else {
        read::text(&context.path(&args.file), FILE_LIMIT)?
    };
    let imported =
        crate::interchange::import(Library::new(&context.places), &text, args.title.as_deref(), args.keep_values);
    super::print::recording(imported.map_err(|error| error.within(args.file.display()))?, &mut context.out);
    Ok(Exit::Yes)
}
