use wb_cli::{Output, input};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::selecting::Selecting;
use super::view;
use crate::{Entry, Name, Packets, State};

/// Stage items in a draft
///
/// A draft holds locators and decisions; sources are read when it is frozen. Adding an item again, by its path, title
/// or number, includes it with the flags given now.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet add auth src/auth.rs:40-90 --pin
  wb-packet add auth 'docs/**/*.md' --ref
  wb-observe overlay --here | wb-packet add auth -
  gh issue view 12 | wb-packet add auth --stdin-text \"Issue 12\"
  rg -n refresh_token | wb-packet add auth --files-from - --context 10")]
pub struct Args {
    name: Name,
    #[command(flatten)]
    selecting: Selecting,
    /// Stage these items without including them yet
    #[arg(long, conflicts_with = "pin")]
    available: bool,
    /// Take the pin off these items
    #[arg(long, conflicts_with = "pin")]
    unpin: bool,
    /// What the agent is to do
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task: Option<String>,
}

pub fn run(mut args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    if args.selecting.is_empty() && args.task.is_none() {
        if !input::is_piped() {
            return Err(
                Error::new(ErrorCode::Usage, "there is nothing to add").with_hint("give a path, `-`, --text or --task")
            );
        }
        args.selecting.operands.push("-".into());
    }
    let packets = packets.outside(args.selecting.outside);
    let before = packets.draft(&args.name)?;
    let entries = args.selecting.entries(&packets, |operand| {
        // A path is selected afresh, so that its lines are fingerprinted as they are now.
        let Some(draft) = before.as_ref().filter(|_| packets.entry_for_operand(operand).is_err()) else {
            return Ok(None);
        };
        Ok(packets.entry_in(draft, operand)?.map(|index| draft.entries[index].clone()))
    })?;
    let state = if args.available { State::Available } else { State::Included };
    let entries: Vec<_> = entries.into_iter().map(|entry| Entry { state, ..entry }).collect();
    let draft = packets.edit_draft(&args.name, |draft| {
        draft.add(entries.clone());
        if args.unpin || args.available {
            let given = draft.entries.iter_mut().filter(|old| entries.iter().any(|new| new.key() == old.key()));
            given.for_each(|entry| entry.pinned = false);
        }
        draft.task = args.task.or(draft.task.take());
        Ok(())
    })?;
    view::draft(out, &packets.describe_draft(&draft)?);
    Ok(Exit::Yes)
}
