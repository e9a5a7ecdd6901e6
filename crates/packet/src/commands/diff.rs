use std::ffi::OsString;

use wb_cli::Output;
use wb_core::{Exit, Result};

use super::one_located;
use crate::{Difference, Packets};

/// Show what changed since the freeze, or between two versions, as a unified diff
///
/// It exits 0 if nothing differs, 1 if something does, and 3 if a source is gone.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet diff auth
  wb-packet diff auth@1 auth@2
  wb-packet diff auth --format text > moved-on.patch
  wb-packet diff auth | wb-packet freeze catch-up - --task \"This changed since you looked\"")]
pub struct Args {
    /// NAME, NAME@2, an id or a frozen file; `-` takes a packet record from stdin
    packet: Option<OsString>,
    /// Compare with this packet, and not with the sources
    later: Option<OsString>,
    /// Let a frozen file name paths outside its project
    #[arg(long)]
    outside: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let packets = packets.outside(args.outside);
    let load = |operand: Option<OsString>| one_located(&packets, operand)?.load();
    let packet = load(args.packet)?;
    let differences = match args.later {
        Some(later) => packet.diff_to(&load(Some(later))?),
        None => packets.diff(&packet)?,
    };
    if out.is_text() && !differences.is_empty() {
        out.page();
    }
    for difference in &differences {
        out.emit(difference, |out| {
            out.diff(&difference.text);
        });
    }
    Ok(differences.iter().map(Difference::exit).max().unwrap_or_default())
}
