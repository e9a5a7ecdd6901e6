use wb_cli::{Context, Line};
use wb_core::Result;

use super::{FilterArgs, render};
use crate::Filter;

/// Show what needs you, most urgent first
///
/// Each item says where it came from, and the command that deals with it. Packets that are still meant for use are
/// checked again.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention list
  wb-attention list --here --level action
  wb-attention list | jq -r 'select(.kind == \"approval-required\") | .command'")]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
    /// Show dismissed items too
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let filter = Filter { dismissed: args.all, ..args.filter.filter(context) };
    let items = crate::list(&context.places, &context.config, &filter)?.report(wb_cli::warn);
    if items.is_empty() && context.out.is_text() {
        context.out.line(Line::new().faint("Nothing needs you."));
    }
    for (index, item) in items.iter().enumerate() {
        context.out.emit(item, |out| {
            if index > 0 {
                out.blank();
            }
            render::item(item, &context.places, out);
        });
    }
    Ok(())
}
