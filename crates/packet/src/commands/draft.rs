use wb_cli::{Output, warn};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::{rm, view};
use crate::{Draft, Name, Packets};

/// Show a draft, or all of this project's
///
/// Each source is read, and one that has vanished is reported. A draft outlives a freeze, until it is cleared.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-packet draft auth
  wb-packet draft auth --clear")]
pub struct Args {
    name: Option<Name>,
    /// Delete the draft; frozen versions stay
    #[arg(long, requires = "name")]
    clear: bool,
}

pub fn run(args: Args, packets: Packets, out: &mut Output) -> Result<Exit> {
    let drafts = match &args.name {
        Some(name) if args.clear => {
            packets.clear_draft(name)?.then_some(()).ok_or_else(|| missing(name))?;
            rm::report(out, format!("draft:{}/{name}", packets.project()?.key()), format!("the draft {name}"));
            return Ok(Exit::Yes);
        }
        Some(name) => vec![Ok(existing(&packets, name)?)],
        None => packets.drafts()?,
    };
    if drafts.is_empty() && out.is_text() {
        out.line("This project has no drafts. `wb-packet add NAME PATH...` starts one.");
    }
    for draft in drafts {
        match draft {
            Ok(draft) => view::draft(out, &packets.describe_draft(&draft)?),
            Err(error) => warn(error),
        }
    }
    Ok(Exit::Yes)
}

pub fn existing(packets: &Packets, name: &Name) -> Result<Draft> {
    packets.draft(name)?.ok_or_else(|| missing(name))
}

fn missing(name: &Name) -> Error {
    Error::new(ErrorCode::NotFound, format!("this project has no draft {name}"))
        .with_hint(format!("`wb-packet add {name} PATH...` starts it"))
}
