use wb_cli::Context;
use wb_core::{Exit, Result};

use std::io::Write;

use clap::builder::TypedValueParser;
use wb_cli::{input, when};
use wb_store::unix;

use super::{operand, print};
use crate::model::Guard;
use crate::replay::each::Batch;
use crate::replay::step::{self, Evidence};
use crate::replay::{self, Gate, Options, Plan, rows};
use crate::{Library, Variable};

/// Replay a Workflow gate by gate; exit 1 at a gate that fails, 4 if its outcome is unknown
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wb-record replay w81c --var month=March --dry-run
  WB_VAR_PASSWORD=$(pass show work) wb-record replay w81c --allow credentials,login --headless
  wb-record replay w81c --each people.csv --allow save --headless
  wb-record replay w81c --from 5 --trace
  wb-record replay w81c --step
  read-screen | wb-record replay p07d --step --gate 1 --evidence -")]
pub struct Args {
    /// A Workflow's id or file; `-` reads stdin. With --step, also a replay to go on with
    workflow: Option<String>,
    /// A variable's value; WB_VAR_NAME in the environment does the same
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Allow steps of this kind; none implies another
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(Guard::ALL.iter().map(|guard| guard.as_str())).try_map(|word| word.parse::<Guard>()))]
    allow: Vec<Guard>,
    /// Replay once for each row of a CSV or JSONL file, and print a result for each; `-` reads stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["step", "from", "until"])]
    each: Option<std::path::PathBuf>,
    /// With --each, also do the rows that have passed or whose outcome is unknown
    #[arg(long, requires = "each")]
    again: bool,
    /// Go on at gate N, on its page. The form before it is filled in again
    #[arg(long, value_name = "N", conflicts_with = "gate")]
    from: Option<usize>,
    /// Stop after gate N
    #[arg(long, value_name = "N")]
    until: Option<usize>,
    /// List the gates, and do nothing
    #[arg(long, conflicts_with = "step")]
    dry_run: bool,
    /// Show no browser window
    #[arg(long)]
    headless: bool,
    /// Start logged out
    #[arg(long, conflicts_with = "step")]
    fresh: bool,
    /// Keep a redacted outline of the page after each gate, for 48 hours
    #[arg(long, conflicts_with = "step")]
    trace: bool,
    /// Start at this page, such as a staging copy, instead of the recorded one
    #[arg(long, conflicts_with = "step")]
    url: Option<String>,
    /// How long to wait for each target, and for each effect [default: 10s]
    #[arg(long, value_name = "DURATION")]
    timeout: Option<String>,
    /// Hand out one gate at a time, for an agent with its own computer-use tools
    #[arg(long)]
    step: bool,
    /// The gate that the evidence is for
    #[arg(long, value_name = "N", requires_all = ["step", "evidence"])]
    gate: Option<usize>,
    /// The text on the screen after doing the gate; `-` reads stdin
    #[arg(long, value_name = "TEXT", requires = "gate")]
    evidence: Option<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    if !args.allow.is_empty() {
        wb_cli::grant::require_person(&context.config, "--allow")?;
    }
    let values = operand::values(&args.variables)?;
    let timeout = args.timeout.as_deref().map(when::duration).transpose()?;
    let options = Options {
        values,
        allow: args.allow.into_iter().collect(),
        from: args.from,
        until: args.until,
        fresh: args.fresh,
        trace: args.trace,
        url: args.url,
        headless: args.headless,
        timeout,
    };
    let library = Library::new(&context.places);
    if let Some(file) = &args.each {
        let workflow = operand::workflow(args.workflow.as_deref(), context)?;
        let table = operand::text(file, context)?;
        let batch = rows::parse(&table).and_then(|rows| Batch::new(library, workflow.clone(), options.clone(), rows));
        let batch = batch.map_err(|error| error.within(file.display()))?;
        batch
            .unused
            .iter()
            .for_each(|column| wb_cli::warn(format!("the column {column} is no variable, and is left out")));
        if !args.dry_run {
            return batch.run(library, &context.config, args.again, |row| print::row(row, &mut context.out));
        }
        return Ok(print_gates(&Plan::new(workflow, options)?.dry_run(), &mut context.out));
    }
    let id = args.workflow.as_deref().unwrap_or_default();
    let names_a_replay = id.starts_with('p') && !id.contains(['/', '.']);
    let gates = if args.gate.is_some() || (args.step && names_a_replay) {
        let text = args.evidence.map(|text| if text == "-" { input::text() } else { Ok(text) }).transpose()?;
        step::advance(library, id, options, args.gate.zip(text.as_deref()).map(|(gate, text)| Evidence { gate, text }))?
    } else {
        let mut plan = Plan::new(operand::workflow(args.workflow.as_deref(), context)?, options)?;
        if !input::is_piped() && !args.dry_run {
            let missing = if args.step { plan.missing_for_agent() } else { plan.missing() };
            ask_for_values(missing, &mut plan)?;
        }
        if args.dry_run {
            plan.missing().iter().for_each(|variable| wb_cli::warn(format!("{} has no value yet", variable.name)));
            plan.dry_run()
        } else if args.step {
            vec![step::begin(library, &plan)?]
        } else {
            return Ok(replay::run(library, &context.config, &plan, |gate| print::gate(gate, &mut context.out))?.exit());
        }
    };
    Ok(print_gates(&gates, &mut context.out))
}

/// Gives the worst of their outcomes.
fn print_gates(gates: &[Gate], out: &mut wb_cli::Output) -> Exit {
    gates.iter().for_each(|gate| print::gate(gate, out));
    gates.iter().map(|gate| gate.status.exit()).max().unwrap_or_default()
}

fn ask_for_values(missing: Vec<Variable>, plan: &mut Plan) -> Result<()> {
    for variable in missing {
        if let Some(value) = ask(&variable)? {
            plan.options.values.insert(variable.name, value);
        }
    }
    Ok(())
}

/// Asks on the terminal, without echo for a secret. `None` at the end of input.
fn ask(variable: &Variable) -> Result<Option<String>> {
    let read_answer = || {
        write!(std::io::stderr(), "{}: ", wb_cli::neutralise(&variable.name))?;
        std::io::stdin().lines().next().transpose()
    };
    let answer = if variable.field.is_secret() {
        unix::without_echo(unix::UnreadInput::Keep, read_answer)
    } else {
        read_answer()
    };
    Ok(answer?)
}
