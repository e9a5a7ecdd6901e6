use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wb_cli::{Context, when};
use wb_core::{Error, ErrorCode, Result};
use wb_store::{document, unix};

use super::{FilterArgs, render};
use crate::{Item, Watcher};

const PAUSE: Duration = Duration::from_millis(250);

/// Print each item as it appears, or pass it to a command
///
/// It starts with the items that are open, and runs until it is interrupted. A failure that only repeats is not
/// announced again.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention watch
  wb-attention watch --level action --exec 'notify-send wb \"$(jq -r .text)\"'
  wb-attention watch --only-new --here | head -1      wait until something here needs me")]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
    /// Run this with `sh -c` for each item, instead of printing it. The item is on its stdin, as one record
    #[arg(long, value_name = "CMD")]
    exec: Option<String>,
    /// End a command that takes longer than this
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = when::duration, requires = "exec")]
    exec_timeout: Duration,
    /// Leave out the items that are open at the start
    #[arg(long)]
    only_new: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut watcher = Watcher::new(&context.places, &context.config, args.filter.filter(context))?;
    if args.only_new {
        watcher.skip_open()?;
    }
    loop {
        for item in &watcher.poll()?.report(wb_cli::warn) {
            if let Some(command) = &args.exec {
                // One notification that fails must not cost all later ones.
                execute(command, item, args.exec_timeout).unwrap_or_else(|error| wb_cli::warn(error.within("--exec")));
            } else {
                context.out.emit(item, |out| {
                    render::item(item, &context.places, out);
                    out.blank();
                });
            }
        }
        context.out.flush();
        if context.out.reader_has_gone() {
            return Ok(());
        }
        std::thread::sleep(PAUSE);
    }
}

fn execute(command: &str, item: &Item, timeout: Duration) -> Result<()> {
    let record = document::to_line(item)?;
    let mut child = unix::start_group(Command::new("sh").args(["-c", command]).stdin(Stdio::piped())).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A command that only rings a bell need not read it.
        std::thread::spawn(move || stdin.write_all(&record));
    }
    let start = Instant::now();
    while start.elapsed() < timeout {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(Error::new(ErrorCode::ExecFailed, format!("the command ended with {status}"))),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    unix::kill_group(&child)?;
    child.wait()?;
    Err(Error::new(ErrorCode::ExecFailed, format!("the command was ended after {timeout:?}")))
}
