use std::path::PathBuf;

use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::commands::report_recovery;
use crate::profile;

/// Say where an imported project, or one of the overlay's, lies on this machine
///
/// The folder must prove to be that project: by a remote, a commit, its files, or the overlay's canonical file. The
/// imported drafts that waited for it then move in, and so do those of the folder where it was.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb profile rebind tidepool ~/src/tidepool
  wb profile rebind tidepool --forget")]
pub struct Args {
    /// The project's id, or a unique prefix
    project: String,
    /// Its folder here
    #[arg(required_unless_present = "forget", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
    /// Unbind it, and drop the imported drafts that still wait for it
    #[arg(long, conflicts_with = "dir")]
    forget: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let places = &context.places;
    let config = &context.config;
    let recovered = |recovery: &_| report_recovery(recovery, "import");
    let rebound = match args.dir {
        Some(dir) => profile::rebind(places, config, &args.project, &context.path(dir), recovered)?,
        None => profile::forget(places, config, &args.project, recovered)?,
    };
    context.out.emit(&rebound, |out| {
        let id = Line::new().strong(&rebound.id);
        out.line(match rebound.root.as_ref().zip(rebound.evidence.as_ref()) {
            Some((root, evidence)) => id.plain(format!(" is at {}: {evidence}.", places.abbreviate(root))),
            None => id.plain(" is forgotten."),
        });
        if !rebound.drafts.is_empty() {
            let names: Vec<_> = rebound.drafts.iter().map(wb_packet::Name::as_str).collect();
            out.line(format!("Drafts {}: {}", if args.forget { "dropped" } else { "moved in" }, names.join(", ")));
        }
    });
    Ok(Exit::Yes)
}
