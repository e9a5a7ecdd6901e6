use std::ffi::OsString;

use wb_cli::{Line, Output, table, when};
use wb_core::{Exit, Result};

use super::{located, view};
use crate::{PacketRecord, Packets};

/// Show what a packet holds: its task, and each item with its tokens
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet show auth
  wb-packet show auth@1 | jq -r '.items[].sourceRef'
  wb-packet show auth | wb-dispatch send --to claude")]
pub struct Args {
    /// NAME, NAME@2, an id or a frozen file; `-` takes packet records from stdin
    #[arg(value_name = "PACKET")]
    packets: Vec<OsString>,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    for located in located(&packets, args.packets)? {
        let record = located.load()?.record();
        out.emit(&record, |out| describe(out, &record, &packets.places.abbreviate(&record.root)));
    }
    Ok(Exit::Yes)
}

fn describe(out: &mut Output, record: &PacketRecord, root: &str) {
    out.line(view::headline(record));
    let time = when::minute(record.frozen_at);
    let size = table::bytes(record.bytes);
    out.line(Line::new().faint(format_args!("Frozen {time} in {root}, {size}")));
    if let Some(task) = &record.task {
        out.blank();
        let width = out.width();
        task.lines().flat_map(|line| Line::new().plain(line).wrap(width)).for_each(|line| out.line(line));
    }
    if !record.items.is_empty() {
        out.blank();
    }
    view::items(out, record.items.iter());
    for glob in &record.globs {
        out.line(Line::new().faint(format_args!("A new file in {} makes it stale.", glob.source_ref.path_text())));
    }
}
