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
    let start = Instant::now();
    let mut exit = Exit::Yes;
    let mut unfinished = Vec::new();
    let mut notices = Notices::of(&runs);
    for run in &runs {
        let time_left = args.timeout.map(|limit| limit.saturating_sub(start.elapsed()));
        let Some(result) = notices.wait(run, time_left)? else {
            unfinished.push(run.id().as_str());
            continue;
        };
        let is_receipt_unknown = run.receipt()?.is_some_and(|receipt| receipt.status().exit() == Exit::Unknown);
        exit = exit.max(if is_receipt_unknown { Exit::Unknown } else { result.outcome.exit() });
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

/// Announces on a terminal each approval or question that any of some runs stops at, while one of them is awaited.
pub struct Notices<'a> {
    runs: &'a [Run],
    announced: HashSet<String>,
}

impl<'a> Notices<'a> {
    pub fn of(runs: &'a [Run]) -> Self {
        Self { runs, announced: HashSet::new() }
    }

    pub fn wait(&mut self, run: &Run, timeout: Option<Duration>) -> Result<Option<RunResult>> {
        const NOTICE_INTERVAL: Duration = Duration::from_millis(500);
        if !std::io::stderr().is_terminal() {
            return run.wait(timeout);
        }
        if let Some(result) = run.result()? {
            return Ok(Some(result));
        }
        let start = Instant::now();
        loop {
            self.announce()?;
            let left = timeout.map_or(NOTICE_INTERVAL, |timeout| timeout.saturating_sub(start.elapsed()));
            match run.wait(Some(left.min(NOTICE_INTERVAL)))? {
                None if !left.is_zero() => {}
                outcome => return Ok(outcome),
            }
        }
    }

    fn announce(&mut self) -> Result<()> {
        for run in self.runs {
            for request in run.requests()?.into_iter().filter(|request| self.announced.insert(request.id.clone())) {
                let what = text::summary(&request.text, 200);
                let command = view::answer_command(run.id(), &request.id, request.kind);
                wb_cli::warn(format_args!("run {} waits for you: {what}\n  {command}", run.id()));
            }
        }
        Ok(())
    }
}
