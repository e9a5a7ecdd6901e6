use std::path::PathBuf;

use wb_cli::{Output, input, warn};
use wb_core::{Exit, Result};

use super::options::Options;
use super::selecting::Selecting;
use super::view;
use crate::{Lockfile, Name, Packets, Request};

/// Write the next immutable version of a packet
///
/// It takes the draft of that name, if there is one, and then the operands. A piped excerpt is expanded to its whole
/// text. Content equal to the newest version gives that version back.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet freeze auth src/auth.rs:40-90 'tests/auth*' --task \"Fix the refresh race\"
  wb-history search \"refresh token\" -n 3 | wb-packet freeze auth - src/auth.rs
  git diff --name-only main | wb-packet freeze review --files-from - --budget 50k
  wb-packet freeze design src/store --lock docs/store.lock")]
pub struct Args {
    name: Name,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    options: Options,
    /// Also write a file to commit, with the repository's sourceRefs and fingerprints and no text
    #[arg(long, value_name = "FILE")]
    lock: Option<PathBuf>,
}

pub fn run(mut args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let packets = packets.outside(args.selecting.outside);
    let overrides = args.options.overrides(packets.config)?;
    let draft = packets.draft(&args.name)?;
    if draft.is_none() && args.selecting.is_empty() && overrides.task.is_none() && input::is_piped() {
        args.selecting.operands.push("-".into());
    }
    if draft.is_none() && args.name.as_str().contains('.') && packets.dir.join(args.name.as_str()).is_file() {
        warn(format_args!("{} is taken as the packet's name, and not as a file to freeze", args.name));
    }
    let selected = args.selecting.entries(&packets, |_| Ok(None))?;
    let (task, mut entries) = match draft {
        Some(mut draft) => {
            draft.add(selected);
            (draft.task, draft.entries)
        }
        None => (None, selected),
    };
    let lock = args.lock.map(|path| Lockfile::prepare(&packets.dir.join(path), &packets.project()?, &mut entries));
    let lock = lock.transpose()?;

    let mut frozen = packets.freeze(overrides.apply(Request::new(args.name, task, entries)))?;
    if let Some(path) = lock {
        let (lockfile, notice) = Lockfile::of(&frozen.manifest);
        lockfile.write(&path)?;
        frozen.notices.extend(notice);
    }
    if frozen.manifest.items.is_empty() {
        warn("the packet holds only its task; the operand `-` takes piped records");
    }
    view::frozen(out, &frozen);
    Ok(Exit::Yes)
}
