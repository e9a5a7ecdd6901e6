use wb_cli::{Context, Line, Tone};
use wb_core::Exit;

use crate::control::DEFAULT_LOG_LINES;
use crate::failure::Result;
use crate::{Control, LogKind, Logs};

/// Print the recent log and crashes of the app in front
///
/// Crashes of apps that the task has seen earlier are printed too. Secrets are masked.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone logs 3f9a
  wb-phone logs 3f9a --package org.example.shop | wb-packet freeze crash -")]
pub struct Args {
    /// The task's id
    task: String,
    /// One of its phones, if it has several
    #[arg(long, value_name = "ID")]
    device: Option<String>,
    /// Only this app, in front or not
    #[arg(long)]
    package: Option<String>,
    /// The most lines of the log: 1 to 1000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LOG_LINES)]
    lines: usize,
}

pub fn run(Args { task, device, package, lines }: Args, control: &Control, context: &mut Context) -> Result<Exit> {
    for log in control.logs(&Logs { task, device, package, lines })? {
        context.out.emit(&log, |out| {
            let tone = if log.kind == LogKind::Crash { Tone::Bad } else { Tone::Plain };
            out.line(Line::new().toned(tone, &log.title).faint(if log.truncated { "  shortened" } else { "" }));
            log.text.lines().for_each(|line| out.line(format!("  {}", line.replace('\t', "  "))));
        });
    }
    Ok(Exit::Yes)
}
