use wb_cli::{Context, Line, input};
use wb_core::{Error, ErrorCode, Record, Result};

use crate::Item;

/// Hide items until something newer happens to them
///
/// It answers nothing: a dismissed approval still waits. `list --all` shows what is hidden.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention dismiss 3f9a
  wb-attention dismiss --all
  wb-attention list | jq -c 'select(.level == \"review\")' | wb-attention dismiss -")]
pub struct Args {
    /// An item's id or a unique prefix of it, or `-` for the items on stdin
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Dismiss every item
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

pub fn run(Args { mut ids, all }: Args, context: &mut Context) -> Result<()> {
    if ids.is_empty() && !all && !input::is_piped() {
        return Err(
            Error::new(ErrorCode::Usage, "no item is named").with_hint("give an id from `wb-attention list`, or --all")
        );
    }
    if !all && (ids.is_empty() || ids.iter().any(|id| id == "-")) {
        ids.retain(|id| id != "-");
        ids.extend(input::records("attention item", |record| {
            Ok(record.id().filter(|_| record.kind() == Some(Item::TYPE)).map(str::to_owned))
        })?);
    }
    for item in crate::dismiss(&context.places, &context.config, (!all).then_some(&ids))? {
        context.out.emit(&item, |out| {
            out.line(Line::from(format!("Dismissed {}: ", item.kind.label())).faint(&item.text).fit(out.width()));
        });
    }
    Ok(())
}
