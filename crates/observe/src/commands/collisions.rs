use std::time::Duration;

use wb_cli::table::{Table, count};
use wb_cli::{Context, Line, Output, Tone, warn, when};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_store::Places;

use crate::{Collision, CollisionKind, Scope};

/// Warn of live runs that write to one worktree or file
#[derive(clap::Args)]
#[command(after_help = "\
Nothing is locked or stopped. It exits 0 whether or not there is a collision.

Examples:
  wb-observe collisions
  wb-observe collisions --shared --within 2h
  wb-observe collisions | jq -r '.files[]'")]
pub struct Args {
    /// Also report runs that only share a worktree: writes by shell commands are not seen
    #[arg(long)]
    shared: bool,
    /// How long a session seen only by hooks counts as live after its last event, up to 24h
    #[arg(long, value_name = "DURATION", default_value = "1h", value_parser = within)]
    within: Duration,
}

fn within(text: &str) -> Result<Duration> {
    Some(when::duration(text)?)
        .filter(|it| *it <= Scope::LONGEST)
        .ok_or_else(|| Error::new(ErrorCode::Usage, "the most is 24h"))
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let Context { places, out, .. } = context;
    let collisions = crate::collisions(places, Scope { within: args.within, shared: args.shared })?.report(warn);
    for (index, collision) in collisions.iter().enumerate() {
        out.emit(collision, |out| {
            if index > 0 {
                out.blank();
            }
            show(out, places, collision);
        });
    }
    if collisions.is_empty() && out.is_text() {
        out.line(Line::new().faint("No collisions."));
    }
    Ok(Exit::Yes)
}

fn show(out: &mut Output, places: &Places, collision: &Collision) {
    let (tone, heading) = match collision.kind {
        CollisionKind::File => (Tone::Bad, "Writing the same files"),
        CollisionKind::Worktree => (Tone::Warning, "Writing to one worktree"),
        CollisionKind::Shared => (Tone::Plain, "Sharing a worktree"),
    };
    let root = collision.root.as_ref().map(|root| format!("  {}", places.abbreviate(root)));
    out.line(Line::new().toned(tone, heading).strong(root.unwrap_or_default()));
    for file in collision.files.iter().map(|file| file.as_std_path()) {
        let below = collision.root.as_ref().and_then(|root| file.strip_prefix(root).ok());
        out.line(Line::new().plain(format!("  {}", places.abbreviate(below.unwrap_or(file)))));
    }
    let (mut table, now) = (Table::new().elastic(4), wb_store::now());
    for run in &collision.runs {
        let life =
            if run.confirmed { "running".to_owned() } else { format!("seen {}", when::ago(run.last_seen_at, now)) };
        table.row([
            Line::new().plain("  ").accent(run.name()),
            Line::new().faint(life),
            Line::new().faint(format!("wrote {}", count(run.files_written, "file"))),
            Line::new().faint(run.pane.as_deref().unwrap_or_default()),
            Line::new().plain(run.title.as_deref().unwrap_or_default()),
        ]);
    }
    table.print(out);
}
