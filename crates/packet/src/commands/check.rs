use std::ffi::OsString;

use wb_cli::Output;
use wb_core::{Exit, Result};

use super::{targets, view};
use crate::{Packets, Target, newest, stored};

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
    let targets = if args.all || args.all_projects {
        let versions = if args.all_projects { stored(packets.places)? } else { packets.list()? };
        newest(versions).into_iter().map(|stored| Target::Packet(stored.into())).collect()
    } else {
        targets(&packets, args.packets)?
    };
    if targets.is_empty() {
        wb_cli::warn("there is no packet to check");
    }
    let mut worst = Exit::Yes;
    let mut of_packets = packets.check_all(&Target::packets_among(&targets)).into_iter();
    for target in targets {
        let check = match target {
            Target::Packet(_) => of_packets.next().expect("each packet has a check"),
            Target::Lockfile(path) => packets.check_lockfile(&path),
        };
        view::check(out, &check);
        worst = worst.max(check.validity.exit());
    }
    Ok(worst)
}
