use wb_cli::Context;
use wb_core::{Exit, Result};

use super::operand;
use crate::interchange;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Chrome DevTools Recorder JSON, which @puppeteer/replay also runs
    Recorder,
    /// A test for @playwright/test
    Playwright,
}

/// Write a browser Workflow for another program, which knows no guards; exit 1 at a step that it can't carry
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wb-record export w81c --var month=March > flow.json
  wb-record export w81c --to playwright > report.spec.js")]
pub struct Args {
    /// A Workflow's id or file; `-` reads stdin
    workflow: Option<String>,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "recorder")]
    to: Format,
    /// Put this value in. Without one, Recorder JSON has {{NAME}}, and a test reads WB_VAR_NAME
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let workflow = operand::workflow(args.workflow.as_deref(), context)?;
    let values = workflow.under_present_names(operand::values(&args.variables)?)?;
    let text = match args.to {
        Format::Playwright => interchange::export_test(&workflow, values)?,
        Format::Recorder => {
            let flow = interchange::export(&workflow, values.clone())?;
            let variables = workflow.variables_with_defaults().into_iter();
            for open in variables.filter(|variable| variable.default.is_none() && !values.contains_key(&variable.name))
            {
                wb_cli::warn(format!(
                    "{0} has no value: replace {{{{{0}}}}} before you run the flow, or pass --var",
                    open.name
                ));
            }
            format!("{flow:#}\n")
        }
    };
    context.out.exact(&text);
    Ok(Exit::Yes)
}
