use std::path::Path;

use wb_cli::{Context, input};
use wb_core::{Exit, Result};

use super::{Refresh, with_history};
use crate::sessions::LAST;
use crate::view;

/// Say which files have changed since a session read or wrote them
///
/// The session's own later edits don't count, and a part of a file is compared as a part. What can't be compared, such
/// as a read through the shell, is listed as unchecked. Exits 1 if a file has changed, and 3 if one is gone or
/// nothing that it saw can be compared.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history check
  wb-history check 5b1e -C ../another-clone
  wb-history list --here -n 5 | wb-history check -")]
pub struct Args {
    /// A session or message id, a unique prefix, or - for the records on stdin
    #[arg(value_name = "SESSION", default_value = LAST)]
    session: String,

    /// Don't fold long diffs
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    refresh: Refresh,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let wanted = match args.session.as_str() {
        "-" => input::records("session or message", |record| {
            Ok(record
                .string("session")
                .filter(|id| id.contains(':'))
                .or(super::show::id_in(&record))
                .map(str::to_owned))
        })?,
        id => vec![id.to_owned()],
    };
    let tree = context.chosen_dir().map(Path::to_owned);
    with_history(context, args.refresh, |history, out| {
        let mut sessions = Vec::new();
        for id in &wanted {
            let session = history.find_session(id.split_once('#').map_or(id, |(session, _)| session))?;
            if !sessions.contains(&session) {
                sessions.push(session);
            }
        }
        let short_ids = view::ShortIds::of_all(history)?;
        let mut worst = wb_core::Validity::Current;
        for session in &sessions {
            let check = history.check(session, tree.as_deref())?;
            let record = check.to_record();
            worst = worst.max(record.validity);
            out.emit(&record, |out| view::check::print(&check, &short_ids.of(session), args.full, out));
        }
        Ok(worst.exit())
    })
}
