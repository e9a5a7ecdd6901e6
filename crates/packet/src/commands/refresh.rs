use std::ffi::OsString;

use wb_cli::{Output, warn};
use wb_core::{Exit, Result};

use super::options::Options;
use super::{targets, view};
use crate::{Overrides, Packets, Relocation, Target};

/// Freeze the same selection anew, or bring a lock file up to date
///
/// Globs are expanded again and lines are followed. The task, the budget and the other options stay unless they are
/// given here; --allow-secrets must be given each time.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet refresh auth
  wb-packet refresh auth --task \"Now add a test\" | wb-dispatch send --to codex
  wb-packet refresh docs/store.lock --prune
  wb-packet check --all | wb-packet refresh -")]
pub struct Args {
    /// NAME, NAME@2, an id, a frozen file or a lock file; `-` takes packet or check records from stdin
    #[arg(value_name = "PACKET")]
    packets: Vec<OsString>,
    #[command(flatten)]
    options: Options,
    /// Say where a range is now, as in src/a.rs:40-42=57-59 (repeatable)
    #[arg(long = "lines", value_name = "OLD=NEW")]
    relocations: Vec<Relocation>,
    /// Allow paths outside the project
    #[arg(long)]
    outside: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let packets = packets.outside(args.outside);
    let overrides = Overrides { relocations: args.relocations, ..args.options.overrides(packets.config)? };
    let targets = targets(&packets, args.packets)?;
    if targets.len() > 1 {
        packets.preload_present_messages(&Target::packets_among(&targets));
    }
    let mut refreshed = Vec::new();
    let outcome = targets.iter().try_fold(Exit::Yes, |worst, target| match target {
        Target::Packet(located) => {
            let frozen = packets.refresh(located, overrides.clone())?;
            view::frozen(out, &frozen);
            refreshed.push(frozen.located);
            Ok(worst)
        }
        Target::Lockfile(path) => {
            packets.refresh_lockfile(path, &overrides)?.iter().for_each(warn);
            let check = packets.check_lockfile(path);
            view::check(out, &check);
            Ok(worst.max(check.validity.exit()))
        }
    });
    packets.record_as_current(&refreshed);
    outcome
}
