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

fn describe(out: &mut Output, found: &[Capabilities]) {
    let (installed, missing): (Vec<_>, Vec<_>) = found.iter().partition(|harness| harness.program.is_some());
    let mut table = Table::new();
    let mut row = |name: &str, cell: &dyn Fn(&Capabilities) -> Line| {
        table.row([Line::new().faint(name)].into_iter().chain(installed.iter().map(|harness| cell(harness))));
    };
    row("", &|harness| Line::new().strong(&harness.id));
    row("version", &|harness| harness.version.as_deref().unwrap_or("unknown").into());
    row("protocol", &|harness| harness.protocol.as_str().into());
    for (index, (name, _)) in Abilities::all(Support::Unknown).named().into_iter().enumerate() {
        row(name, &|harness| {
            let support = harness.abilities.named()[index].1;
            Line::new().toned(if support == Support::Yes { Tone::Plain } else { Tone::Warning }, support)
        });
    }
    if !installed.is_empty() {
        table.print(out);
    }
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter().map(|harness| harness.id.as_str()).collect();
        out.line(Line::new().faint(format_args!("Not installed: {}", names.join(", "))));
    }
}
