//! The command line. `selecting`, `options` and `view` hold what several subcommands share.

mod add;
mod check;
mod diff;
mod draft;
mod drop;
mod freeze;
mod list;
mod options;
mod refresh;
mod render;
mod rm;
mod selecting;
mod show;
mod view;

use std::ffi::OsString;

use clap::{ArgMatches, Command, CommandFactory, Parser};
use wb_cli::{Context, input, value};
use wb_core::{Error, ErrorCode, Exit, Result};

pub use self::render::Rendered;
pub use self::rm::Removed;
pub use self::view::frozen as print_frozen;
use crate::{Located, Packets, Target};

/// Freeze context for an agent, and know when it has gone stale
#[derive(Debug, Parser)]
#[command(after_help = "\
Examples:
  wb-packet freeze auth src/auth.rs:40-90 docs --task \"Fix the refresh race\"
  wb-history search \"refresh token\" -n 3 | wb-packet freeze auth - src/auth.rs
  wb-packet check auth || wb-packet diff auth
  wb-packet refresh auth | wb-dispatch send --to codex")]
enum Subcommand {
    Add(add::Args),
    Drop(drop::Args),
    Draft(draft::Args),
    Freeze(freeze::Args),
    List(list::Args),
    Show(show::Args),
    Render(render::Args),
    Check(check::Args),
    Diff(diff::Args),
    Refresh(refresh::Args),
    Rm(rm::Args),
}

pub fn command() -> Command {
    Subcommand::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    let chosen = context.chosen_dir().map(ToOwned::to_owned);
    let Context { places, config, dir, out, .. } = context;
    let packets = Packets::new(places, config, dir).in_tree(chosen.as_deref());
    match wb_cli::parse(matches)? {
        Subcommand::Add(args) => add::run(args, packets, out),
        Subcommand::Drop(args) => drop::run(args, packets, out),
        Subcommand::Draft(args) => draft::run(args, packets, out),
        Subcommand::Freeze(args) => freeze::run(args, packets, out),
        Subcommand::List(args) => list::run(args, packets, out),
        Subcommand::Show(args) => show::run(args, packets, out),
        Subcommand::Render(args) => render::run(args, packets, out),
        Subcommand::Check(args) => check::run(args, packets, out),
        Subcommand::Diff(args) => diff::run(args, packets, out),
        Subcommand::Refresh(args) => refresh::run(args, packets, out),
        Subcommand::Rm(args) => rm::run(args, packets, out),
    }
}

/// With no operand, a pipe stands in as `-`.
fn or_stdin(operands: Vec<OsString>) -> Result<Vec<OsString>> {
    match operands.is_empty() {
        true if input::is_piped() => Ok(vec!["-".into()]),
        true => Err(Error::new(ErrorCode::Usage, "no packet was named").with_hint("`wb-packet list` shows them")),
        false => Ok(operands),
    }
}

fn piped(packets: &Packets) -> Result<Vec<Target>> {
    input::records("packet record", |record| packets.find_piped(&record))
}

/// The packets that some operands name.
fn located(packets: &Packets, operands: Vec<OsString>) -> Result<Vec<Located>> {
    targets(packets, operands)?.into_iter().map(Target::into_packet).collect()
}

/// The packets and lock files that some operands name.
fn targets(packets: &Packets, operands: Vec<OsString>) -> Result<Vec<Target>> {
    targets_with(packets, operands, piped)
}

/// The same, with `from_stdin` for the operand `-`.
fn targets_with(
    packets: &Packets,
    operands: Vec<OsString>,
    from_stdin: fn(&Packets) -> Result<Vec<Target>>,
) -> Result<Vec<Target>> {
    let mut all = Vec::new();
    for operand in or_stdin(operands)? {
        if operand == "-" {
            all.extend(from_stdin(packets)?);
        } else {
            all.push(packets.find_target(operand)?);
        }
    }
    Ok(all)
}

/// The one packet that an operand names.
fn one_located(packets: &Packets, operand: Option<OsString>) -> Result<Located> {
    value::only_one(located(packets, operand.into_iter().collect())?, "packet")
}
