use wb_cli::Context;
use wb_core::{Exit, Result};

use super::operand;

/// Write a browser Workflow as Chrome DevTools Recorder JSON, which has no guards
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wb-record export w81c --var month=March > flow.json")]
pub struct Args {
    /// A Workflow's id or file; `-` reads stdin
    workflow: Option<String>,
    /// Put this value in, instead of {{NAME}}
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let workflow = operand::workflow(args.workflow.as_deref(), context)?;
    let flow = crate::interchange::export(&workflow, operand::values(&args.variables)?)?;
    if flow["steps"].as_array().into_iter().flatten().any(|step| step["type"] == "customStep") {
        wb_cli::warn("gaps, and steps in dialogs, frames or other tabs, are written as a customStep to do by hand");
    }
    context.out.exact(&format!("{flow:#}\n"));
    Ok(Exit::Yes)
}
