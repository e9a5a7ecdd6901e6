use std::ffi::OsString;

use schemars::JsonSchema;
use serde::Serialize;
use wb_cli::{Line, Output};
use wb_core::{Error, ErrorCode, Exit, Grade, Observed, Record, Result, Scheme, SourceRef};

use super::located;
use crate::Packets;

/// Delete a frozen version
///
/// NAME means the newest version. A deleted version's number is never given again, and the draft stays.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet rm auth@1
  wb-packet rm auth --all-versions")]
pub struct Args {
    /// NAME, NAME@2 or an id; `-` takes packet records from stdin
    #[arg(value_name = "PACKET", required = true)]
    packets: Vec<OsString>,
    /// Delete every version of these packets
    #[arg(long)]
    all_versions: bool,
}

/// A version or a draft that was deleted.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Removed {
    id: String,
    /// The id of what was deleted.
    subject: String,
    title: String,
    observed: Observed,
}

impl Record for Removed {
    const TYPE: &'static str = "packet.removed";
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let mut unwanted = Vec::new();
    for located in located(&packets, args.packets)? {
        let stored = located.stored().ok_or_else(|| {
            Error::new(ErrorCode::NotStored, format!("{} is not in the store", located.path().display()))
                .with_hint("delete it as you would any file")
        })?;
        unwanted.extend(if args.all_versions { stored.version_dir().versions()? } else { vec![stored.clone()] });
    }
    unwanted.sort_by(|a, b| (&a.project, &a.name, a.version).cmp(&(&b.project, &b.name, b.version)));
    unwanted.dedup();
    packets.remove(&unwanted, |stored| report(out, stored.id.clone(), stored.title()))?;
    for versions in unwanted.chunk_by(|a, b| (&a.project, &a.name) == (&b.project, &b.name)) {
        if let Some(newest) = versions[0].version_dir().versions()?.pop().filter(|_| out.is_text()) {
            out.line(Line::new().faint(format_args!("The newest version of {} is {}.", newest.name, newest.title())));
        }
    }
    Ok(Exit::Yes)
}

pub fn report(out: &mut Output, subject: String, title: String) {
    let id = format!("removed:{subject}");
    let observed = Observed::process(Grade::Verified, SourceRef::new(Scheme::Event, &id), wb_store::now());
    let removed = Removed { id, subject, title, observed };
    out.emit(&removed, |out| out.line(Line::new().plain("Deleted ").strong(&removed.title)));
}
