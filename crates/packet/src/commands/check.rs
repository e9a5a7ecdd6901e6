use std::ffi::OsString;

use wb_cli::{Output, input};
use wb_core::{Check, Exit, Result};

use super::{targets_with, view};
use crate::{Located, Packets, Target, newest, stored};

/// Compare packets with their sources: CURRENT (exit 0), STALE (1) or INVALID (3), and why
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet check auth
  wb-packet check --all
  wb-packet check docs/*.lock
  wb-packet check auth -C ../other-worktree")]
pub struct Args {
    /// NAME, NAME@2, an id, a frozen file or a lock file; `-` takes packet records from stdin
    #[arg(value_name = "PACKET", conflicts_with_all = ["all", "all_projects"])]
    packets: Vec<OsString>,
    /// The newest version of each of this project's packets
    #[arg(long)]
    all: bool,
    /// The same for every project, each in its own tree
    #[arg(long)]
    all_projects: bool,
    /// Let a frozen file or a lock file name paths outside its project
    #[arg(long)]
    outside: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let packets = Packets { chosen: packets.chosen && !args.all_projects, ..packets }.outside(args.outside);
    let checks = if args.all_projects {
        packets.check_all(&newest(stored(packets.places)?).into_iter().map(Located::from).collect::<Vec<_>>())
    } else if args.all {
        packets.check_project()?
    } else {
        check_targets(&packets, &targets_with(&packets, args.packets, piped_or_damaged)?)
    };
    if checks.is_empty() {
        wb_cli::warn("there is no packet to check; `wb-packet list --all-projects` shows any of other folders");
    }
    checks.iter().for_each(|check| view::check(out, check));
    Ok(checks.iter().map(|check| check.validity.exit()).max().unwrap_or_default())
}

/// Passing over a damaged packet would vouch for a list that holds one.
fn piped_or_damaged(packets: &Packets) -> Result<Vec<Target>> {
    input::records("packet record", |record| Ok(packets.find_piped(&record)?.or_else(|| packets.find_damaged(&record))))
}

fn check_targets(packets: &Packets, targets: &[Target]) -> Vec<Check> {
    let mut of_packets = packets.check_all(&Target::packets_among(targets)).into_iter();
    let check = |target: &Target| match target {
        Target::Packet(_) => of_packets.next(),
        Target::Lockfile(path) => Some(packets.check_lockfile(path)),
    };
    targets.iter().filter_map(check).collect()
}
