use wb_cli::Context;
use wb_core::{Error, ErrorCode, Exit, Result};

use super::{operand, print};
use crate::library::Obstacle;
use crate::model::{Guard, Template};
use crate::{Edit, Library};

/// Make a new version of a Workflow; the old one stays. N is a step's number before the edit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wb-record edit w81c --rename search=customer --drop 4 --optional 2
  wb-record edit w81c --expect '7:Saved {{customer}}' --read 'Invoice {{number}} was created'")]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct Args {
    /// A Workflow's id or file; `-` reads stdin
    workflow: Option<String>,
    /// Give a variable another name
    #[arg(long, value_name = "OLD=NEW", group = "change")]
    rename: Vec<String>,
    /// Store a value for a variable, to use when none is given
    #[arg(long, value_name = "NAME=VALUE", group = "change")]
    default: Vec<String>,
    /// Leave a step out
    #[arg(long, value_name = "N", value_delimiter = ',', group = "change")]
    drop: Vec<usize>,
    /// Skip a step when its control is not there
    #[arg(long, value_name = "N", value_delimiter = ',', group = "change")]
    optional: Vec<usize>,
    /// The page must show this text after step N, or after the last. It may have {{variables}}
    #[arg(long, value_name = "[N:]TEXT", group = "change")]
    expect: Vec<String>,
    /// Find this text after step N, or after the last, and put what stands for a new {{name}} into the result
    #[arg(long, value_name = "[N:]TEXT", group = "change")]
    read: Vec<String>,
    /// Make a step need --allow KIND
    #[arg(long, value_name = "N:KIND", group = "change")]
    guard: Vec<String>,
    /// Make a step no longer need it. Refused inside an agent's shell
    #[arg(long, value_name = "N:KIND", group = "change")]
    unguard: Vec<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    if !args.unguard.is_empty() {
        wb_cli::grant::require_person(&context.config, "lowering a guard")?;
    }
    let text = |given: &String| {
        let (step, text) = numbered(given);
        (step, Template::written(&wb_source::secrets::mask(text)))
    };
    let edit = Edit {
        renames: pairs(&args.rename, "--rename takes OLD=NEW")?,
        defaults: pairs(&args.default, "--default takes NAME=VALUE")?,
        dropped: args.drop.iter().copied().collect(),
        optional: args.optional.iter().copied().collect(),
        expects: args.expect.iter().map(text).collect(),
        reads: args.read.iter().map(text).collect(),
        guarded: guards(&args.guard)?,
        unguarded: guards(&args.unguard)?,
    };
    let workflow = operand::workflow(args.workflow.as_deref(), context)?;
    let edited = Library::new(&context.places).edit_workflow(&workflow, &edit)?;
    print::obstacles(&Obstacle::all_in(&edited.gates, edited.surface));
    print::workflow(&edited, &mut context.out);
    Ok(Exit::Yes)
}

fn pairs(given: &[String], usage: &str) -> Result<Vec<(String, String)>> {
    given.iter().map(|pair| operand::pair(pair, usage)).collect()
}

/// `7:Saved` as its step and its text.
fn numbered(given: &str) -> (Option<usize>, &str) {
    given
        .split_once([':', '='])
        .and_then(|(step, text)| Some((Some(step.parse().ok()?), text)))
        .unwrap_or((None, given))
}

fn guards(given: &[String]) -> Result<Vec<(usize, Guard)>> {
    let guard = |given: &String| match numbered(given) {
        (Some(step), kind) => Ok((step, kind.parse()?)),
        (None, _) => Err(Error::new(ErrorCode::Usage, "a guard is given as N:KIND, such as 4:send")),
    };
    given.iter().map(guard).collect()
}
