use std::ffi::OsString;

use wb_cli::Output;
use wb_core::{Error, ErrorCode, Exit, Result};

use super::{draft, view};
use crate::{Draft, Entry, Name, Packets, State};

/// Exclude items from a draft
///
/// An excluded item stays in the draft, and keeps its files out of any folder or glob there. `add` includes it again.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet drop auth src/generated.rs 'src/**/*.snap'
  wb-packet drop auth 3 --forget")]
pub struct Args {
    name: Name,
    /// A path or a glob, or an item's number, title or sourceRef
    #[arg(value_name = "ITEM", required = true)]
    items: Vec<OsString>,
    /// Take the items out of the draft altogether
    #[arg(long)]
    forget: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    draft::existing(&packets, &args.name)?;
    let draft = packets.edit_draft(&args.name, |draft| {
        // Numbers mean what was shown, so all are looked up before anything moves.
        let dropped =
            args.items.iter().map(|item| find(&packets, draft, item, args.forget)).collect::<Result<Vec<_>>>()?;
        if args.forget {
            draft.entries.retain(|entry| !dropped.contains(entry));
        } else {
            draft.add(
                dropped.into_iter().map(|entry| Entry { state: State::Excluded, pinned: false, ..entry }).collect(),
            );
        }
        Ok(())
    })?;
    view::draft(out, &packets.describe_draft(&draft)?);
    Ok(Exit::Yes)
}

fn find(packets: &Packets, draft: &Draft, wanted: &OsString, forget: bool) -> Result<Entry> {
    let staged = packets.entry_in(draft, wanted)?.map(|index| draft.entries[index].clone());
    let may_be_in_a_glob = !forget && draft.entries.iter().any(Entry::is_glob);
    let in_a_glob = || packets.entry_for_operand(wanted).ok().filter(|entry| may_be_in_a_glob && !entry.has_lines());
    staged.or_else(in_a_glob).ok_or_else(|| {
        Error::refused(ErrorCode::NoMatch, format!("the draft {} has no item {}", draft.name, wanted.display()))
            .with_hint(format!("`wb-packet draft {}` shows its items and their numbers", draft.name))
    })
}
