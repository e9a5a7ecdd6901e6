use wb_cli::table::Table;
use wb_cli::{Context, Line, Tone, warn, when};
use wb_core::Exit;

use super::text;
use crate::failure::Result;
use crate::{Control, Execution, MirrorState, Step};

/// Show the open tasks and windows, or one task's steps
///
/// It touches no phone and renews no lease.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone status
  wb-phone status --all
  wb-phone status 3f9a | jq -r 'select(.type == \"phone.step\").path // empty'")]
pub struct Args {
    /// The task's id
    task: Option<String>,
    /// Also the tasks and windows that have ended
    #[arg(long, conflicts_with = "task")]
    all: bool,
}

pub fn run(args: Args, control: &Control, context: &mut Context) -> Result<Exit> {
    if let Some(task) = &args.task {
        return steps(task, control, context);
    }
    let out = &mut context.out;
    let tasks = control.tasks(args.all)?.report(warn);
    for task in &tasks {
        out.emit(task, |out| text::task(out, task));
    }
    if tasks.is_empty() && out.is_text() {
        out.line(if args.all { "No task is kept." } else { "No task is open." });
    }
    for mirror in control.mirrors()?.iter().filter(|mirror| args.all || mirror.state != MirrorState::Ended) {
        text::emit_mirror(out, mirror);
    }
    Ok(Exit::Yes)
}

fn steps(task: &str, control: &Control, Context { out, places, .. }: &mut Context) -> Result<Exit> {
    let task = control.task(task)?;
    out.emit(&task, |out| {
        text::task(out, &task);
        out.line(Line::new().faint(format!("  Pictures are in {}", places.abbreviate(&task.path))));
        out.blank();
    });
    let mut table = Table::new();
    for step in control.steps(&task)? {
        match step {
            Ok(step) => out.emit(&step, |_| table.row(row(&step, task.devices.len() > 1))),
            Err(damage) => warn(damage),
        }
    }
    table.print(out);
    Ok(Exit::Yes)
}

fn row(step: &Step, names_phone: bool) -> [Line; 5] {
    let result = match (step.execution, step.code, step.changed) {
        (Execution::OutcomeUnknown, ..) => Line::new().toned(Tone::Bad, "outcome unknown"),
        (Execution::Executed, Some(code), _) => Line::new().toned(Tone::Warning, format!("ran, then {code}")),
        (_, Some(code), _) => Line::new().toned(Tone::Warning, format!("not done: {code}")),
        (_, None, Some(changed)) => Line::new().plain(if changed { "screen changed" } else { "no change" }),
        (_, None, None) => Line::new(),
    };
    [
        Line::new().faint(when::local(step.time).strftime("%H:%M:%S")),
        Line::new().plain(if names_phone { &step.device } else { "" }),
        Line::new().plain(&step.action),
        result,
        Line::new().faint(step.observation.as_deref().unwrap_or_default()),
    ]
}
