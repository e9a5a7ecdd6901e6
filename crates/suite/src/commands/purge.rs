use std::ffi::OsString;
use std::io::{self, Write};

use wb_cli::table::{Table, count};
use wb_cli::{Context, Line, input, warn};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_source::secrets::Secret;
use wb_store::unix::{self, UnreadInput};

use crate::purge::{self, Place, Report, Store};

/// Find a leaked secret in wb's stores, and remove it
///
/// The secret comes on stdin, never as an argument. Without --apply nothing changes. A packet that held the secret
/// becomes INVALID. The harnesses' own files are listed and never edited. It exits 1 if the secret is nowhere, and
/// 4 if it was not found but some files can't be searched.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb purge
  printenv LEAKED_TOKEN | wb purge --apply
  wb purge --apply < leaked-key.pem")]
pub struct Args {
    /// Remove it from every store, for good
    #[arg(long)]
    apply: bool,

    /// Taken only so that the refusal does not repeat it
    #[arg(hide = true)]
    misplaced_secret: Vec<OsString>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    if !args.misplaced_secret.is_empty() {
        return Err(Error::new(ErrorCode::Usage, "the secret comes on stdin, never as an argument")
            .with_hint("run `wb purge` and type it; your shell's history may have it now too"));
    }
    let text = if input::is_piped() { input::text()? } else { ask_unseen()? };
    if text.trim().is_empty() {
        return Err(Error::refused(ErrorCode::NoInput, "stdin holds no secret")
            .with_hint("pipe it in, or run `wb purge` and type it"));
    }
    let mut report = purge::run(&context.places, &context.config, &Secret::new(&text)?, args.apply);
    if context.out.is_text() {
        describe(&report, args.apply, context);
    } else {
        report.places.iter().for_each(|place| context.out.record(place));
        for skipped in &report.skipped {
            warn(format_args!("{} was not searched: {}", skipped.path.display(), skipped.cause));
        }
    }
    context.out.flush();
    let last = report.failures.pop();
    report.failures.iter().for_each(warn);
    match last {
        Some(failure) => Err(failure),
        None if report.places.is_empty() && !report.skipped.is_empty() => Ok(Exit::Unknown),
        None => Ok(Exit::yes_if(!report.places.is_empty())),
    }
}

fn ask_unseen() -> Result<String> {
    let mut line = String::new();
    // The further lines of a pasted key must not reach the shell and its history.
    unix::without_echo(UnreadInput::Discard, || {
        io::stderr().write_all(b"Secret (not shown): ")?;
        io::stdin().read_line(&mut line)
    })?;
    Ok(line)
}

fn describe(report: &Report, apply: bool, context: &mut Context) {
    let places = report.places.as_slice();
    let of = |wanted: fn(&Place) -> bool| places.iter().filter(|place| wanted(place)).collect::<Vec<_>>();
    let held = of(|place| !place.removed && place.store != Store::Foreign);
    for (heading, group) in [
        ("Removed from", &of(|place| place.removed)),
        (if apply { "Could not be removed from" } else { "In wb's stores" }, &held),
        ("Still in other programs' files, which purge leaves alone", &of(|place| place.store == Store::Foreign)),
    ] {
        if group.is_empty() {
            continue;
        }
        context.out.line(Line::new().strong(heading));
        for place in group {
            let times = place.count.map(|times| format!("  {}", count(times, "time"))).unwrap_or_default();
            context.out.line(Line::from(format!("  {}", context.places.abbreviate(&place.path))).faint(times));
        }
        context.out.blank();
    }
    describe_skipped(report, context);
    let searched_all = report.skipped.is_empty() && report.failures.is_empty();
    context.out.line(match places {
        [] if searched_all => Line::from("It is in none of wb's stores, and in no harness's files."),
        [] => Line::from("It was not found, but it may be in what could not be searched."),
        _ if !apply && !held.is_empty() => Line::from("Nothing was changed. ").accent("--apply").plain(" removes it."),
        _ => Line::from("Revoke the secret as well: whatever is in a transcript has been sent to a model."),
    });
}

fn describe_skipped(report: &Report, context: &mut Context) {
    if report.skipped.is_empty() {
        return;
    }
    context.out.line(Line::new().strong("Not searched"));
    let mut table = Table::new();
    for skipped in &report.skipped {
        let path = format!("  {}", context.places.abbreviate(&skipped.path));
        table.row([Line::from(path), Line::new().faint(skipped.cause)]);
    }
    table.print(&mut context.out);
    context.out.blank();
}
