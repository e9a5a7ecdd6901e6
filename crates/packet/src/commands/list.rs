use wb_cli::table::{self, Table};
use wb_cli::{Line, Output, Tone, when};
use wb_core::{ErrorCode, Exit, Problem, ProblemKind, Result, text};

use crate::check::unreadable;
use crate::{Name, PacketRecord, Packets, Stored, newest, stored};

/// List this project's packets, without reading or checking their text
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet list
  wb-packet list auth
  wb-packet list --newest --all-projects | wb-packet check -")]
pub struct Args {
    /// Only this packet's versions
    name: Option<Name>,
    /// Only the newest version of each name
    #[arg(long)]
    newest: bool,
    /// Every project's packets
    #[arg(long)]
    all_projects: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let mut versions = if args.all_projects { stored(packets.places)? } else { packets.list()? };
    versions.retain(|stored| args.name.as_ref().is_none_or(|name| *name == stored.name));
    if args.newest {
        versions = newest(versions);
    }
    let mut rows = Table::new().right([2, 3]).elastic(7);
    for stored in &versions {
        match (stored.record(), out.is_text()) {
            (Ok(record), true) => {
                rows.row(row(&record, args.all_projects.then(|| packets.places.abbreviate(&record.root))))
            }
            (Ok(record), false) => out.record(&record),
            (Err(error), true) => rows.row(damaged_row(stored, &unreadable(&stored.path, &error).message)),
            (Err(error), false) => {
                let kind =
                    if error.code == ErrorCode::VersionTooNew { ProblemKind::TooNew } else { ProblemKind::Malformed };
                let reason = unreadable(&stored.path, &error);
                let message = format!("{} is INVALID: {}", stored.title(), reason.message);
                out.record(&Problem::new(kind, reason.source_ref, message, wb_store::now()));
            }
        }
    }
    if out.is_text() && versions.is_empty() {
        match &args.name {
            Some(name) => out.line(format!("No packet is named {name}. `wb-packet list` shows them all.")),
            None => out.line("No packets here. `wb-packet freeze NAME PATH...` makes one."),
        }
    }
    rows.print(out);
    if versions.is_empty() && !args.all_projects {
        for root in packets.former_roots()? {
            wb_cli::warn(format_args!("packets were left behind in {}; see `wb-packet check --all`", root.display()));
        }
    }
    Ok(Exit::yes_if(args.name.is_none() || !versions.is_empty()))
}

fn row(record: &PacketRecord, root: Option<String>) -> [Line; 8] {
    [
        Line::new().strong(record.title()),
        Line::new().plain(if record.kept { "kept" } else { "" }),
        Line::new().plain(table::count(record.items.len(), "item")),
        Line::new().plain(format_args!("{} tokens", table::compact(record.tokens as u64))),
        Line::new().faint(when::ago(record.frozen_at, wb_store::now())),
        Line::new().accent(if root.is_some() { &record.id } else { "" }),
        Line::new().faint(root.unwrap_or_default()),
        Line::new().plain(text::summary(record.task.as_deref().unwrap_or_default(), 200)),
    ]
}

fn damaged_row(stored: &Stored, cause: &str) -> [Line; 8] {
    let mut cells: [Line; 8] = Default::default();
    cells[0] = Line::new().strong(stored.title());
    cells[7] = Line::new().toned(Tone::Bad, "INVALID").plain(format_args!(" {cause}"));
    cells
}
