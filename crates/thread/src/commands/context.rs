use wb_cli::Context;
use wb_cli::table::count;
use wb_core::{Exit, Result, text};

use crate::Workspace;

/// Compile a session's working set from the present files
///
/// It holds the goals and briefs of the mounted threads, pinned memory, the latest episode, the titles of recent ones,
/// and the digest of each session that is not briefed yet. Piped, it is records that a packet takes and can check.
/// Nothing is logged or sent.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread context auth
  wb-thread context auth --budget 1500 | wb-packet freeze auth - --task 'Review the plan'")]
pub(super) struct Args {
    /// A session's id, or a thread's slug
    session: String,
    /// The most tokens that it may take, such as 1500 or 8k [default: 4000, or `budget` in [thread]]
    #[arg(long, value_name = "TOKENS", value_parser = wb_cli::value::amount)]
    budget: Option<usize>,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let set = workspace.working_set(&cx.config, &args.session, args.budget)?;
    if cx.out.is_text() {
        cx.out.exact(&set.text);
        cx.out.blank();
    } else {
        set.items.iter().for_each(|item| cx.out.record(item));
    }
    cx.out.flush();
    for item in set.items.iter().filter(|item| item.truncated) {
        wb_cli::warn(format!("{} was cut short to fit the budget", item.title));
    }
    if !set.omitted.is_empty() {
        let number = count(set.omitted.len(), "item");
        let titles = text::summary(&set.omitted.join("; "), 200);
        wb_cli::warn(format!("the budget had no room for {number}: {titles}"));
    }
    Ok(Exit::yes_if(!set.items.is_empty()))
}
