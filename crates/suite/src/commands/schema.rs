use wb_cli::table::Table;
use wb_cli::{Context, Line};
use wb_core::{Exit, Result, by_prefix};

use crate::schemas::{self, RecordType};

/// List the record types, or print one's JSON Schema
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb schema
  wb schema history.message
  wb schema receipt | jq .required")]
pub struct Args {
    /// What a record has as its `type`
    #[arg(value_name = "TYPE")]
    name: Option<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let all = schemas::all();
    let out = &mut context.out;
    if let Some(name) = args.name {
        let schema = by_prefix(&name, "record type", all, |schema| schema.name)
            .map_err(|error| error.with_hint("`wb schema` lists them"))?;
        if out.is_text() {
            out.exact(&format!("{:#}\n", schema.document));
        } else {
            out.json(&schema.document);
        }
        return Ok(Exit::Yes);
    }
    let mut table = Table::new().elastic(1);
    for kind in all.iter().map(RecordType::from) {
        out.emit(&kind, |_| table.row([Line::new().accent(&kind.id), Line::from(&kind.description)]));
    }
    table.print(out);
    Ok(Exit::Yes)
}
