use std::collections::HashSet;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use wb_cli::{Context, when};
use wb_core::handoff::RunResult;
use wb_core::{Error, ErrorCode, Exit, Result, text};

use super::{named_runs, view};
use crate::Run;

/// Wait for runs to end, and print each one's result
///
/// Exit 0: all completed. 1: one failed or was cancelled. 4: one was lost, or the wait timed out.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch wait 3f2a 9c41 --timeout 20m
  wb-dispatch send auth --to codex | wb-dispatch wait | wb-packet freeze review - --task \"Check this work\"")]
pub struct Args {
    /// Run ids or their prefixes; `-` takes receipts from stdin
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// Stop waiting after this long. The runs go on
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    timeout: Option<Duration>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let runs = named_runs(&context.places, args.runs)?;
    let (start, mut exit, mut unfinished) = (Instant::now(), Exit::Yes, Vec::new());
    for run in &runs {
        let Some(result) = with_notices(run, args.timeout.map(|limit| limit.saturating_sub(start.elapsed())))? else {
            unfinished.push(run.id().as_str());
            continue;
        };
        let doubt = run.receipt()?.map(|receipt| receipt.status().exit()).filter(|exit| *exit == Exit::Unknown);
        exit = exit.max(doubt.unwrap_or(result.outcome.exit()));
        context.out.emit(&result, |out| view::result(out, &result));
        context.out.flush();
    }
    if unfinished.is_empty() {
        return Ok(exit);
    }
    Err(Error::new(ErrorCode::TimedOut, format!("still running: {}", unfinished.join(", ")))
        .with_hint(format!("wait again, or see `wb-dispatch show {}`", unfinished[0]))
        .with_exit(Exit::Unknown))
}

/// Waits, and tells a person at the terminal when it is they that the run waits for.
pub fn with_notices(run: &Run, patience: Option<Duration>) -> Result<Option<RunResult>> {
    const ROUND: Duration = Duration::from_millis(500);
    if !std::io::stderr().is_terminal() {
        return run.wait(patience);
    }
    let (start, mut told) = (Instant::now(), HashSet::new());
    loop {
        for request in run.requests()?.into_iter().filter(|request| told.insert(request.id.clone())) {
            let (what, command) =
                (text::summary(&request.text, 200), view::answer_command(run.id(), &request.id, request.kind));
            wb_cli::warn(format_args!("run {} waits for you: {what}\n  {command}", run.id()));
        }
        let left = patience.map_or(ROUND, |patience| patience.saturating_sub(start.elapsed()));
        match run.wait(Some(left.min(ROUND)))? {
            None if !left.is_zero() => {}
            outcome => return Ok(outcome),
        }
    }
}
