use wb_cli::table::Table;
use wb_cli::{Context, Line, Output, Tone};
use wb_core::{Exit, Harness, Result};

use crate::{Abilities, Capabilities, Support};

/// Show which harnesses are installed, and what each can do
///
/// Exit 1 if a harness that you name is not installed.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch capabilities
  wb-dispatch capabilities gemini | jq -r .abilities.fork")]
pub struct Args {
    /// Only these
    #[arg(value_name = "HARNESS")]
    harnesses: Vec<Harness>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let found = crate::capabilities(&context.places, &context.config, &args.harnesses)?;
    match context.out.is_text() {
        true => describe(&mut context.out, &found),
        false => found.iter().for_each(|harness| context.out.record(harness)),
    }
    Ok(Exit::yes_if(args.harnesses.is_empty() || found.iter().all(|harness| harness.program.is_some())))
}

/// A label, and then one cell for each harness.
fn row(label: &str, harnesses: &[&Capabilities], cell: impl Fn(&Capabilities) -> Line) -> Vec<Line> {
    let mut row = vec![Line::new().faint(label)];
    row.extend(harnesses.iter().map(|harness| cell(harness)));
    row
}

fn support_cell(support: Support) -> Line {
    Line::new().toned(if support == Support::Yes { Tone::Plain } else { Tone::Warning }, support)
}

fn describe(out: &mut Output, found: &[Capabilities]) {
    let (installed, missing): (Vec<_>, Vec<_>) = found.iter().partition(|harness| harness.program.is_some());
    let mut table = Table::new();
    table.row(row("", &installed, |harness| Line::new().strong(&harness.id)));
    table.row(row("version", &installed, |harness| harness.version.as_deref().unwrap_or("unknown").into()));
    table.row(row("protocol", &installed, |harness| harness.protocol.as_str().into()));
    for (index, (name, _)) in Abilities::all(Support::Unknown).named().into_iter().enumerate() {
        table.row(row(name, &installed, |harness| support_cell(harness.abilities.named()[index].1)));
    }
    if !installed.is_empty() {
        table.print(out);
    }
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter().map(|harness| harness.id.as_str()).collect();
        out.line(Line::new().faint(format_args!("Not installed: {}", names.join(", "))));
    }
}
