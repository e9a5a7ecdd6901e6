mod dismiss;
mod hook;
mod list;
mod render;
mod sessions;
mod status;
mod top;
mod watch;

use clap::{ArgMatches, CommandFactory};
use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::{Filter, Level};

/// Know which agent needs you, from what protocols and hooks have said
#[derive(Debug, clap::Parser)]
#[command(
    arg_required_else_help = true,
    after_help = "\
Examples:
  wb-attention list                        who needs me?
  wb-attention top                         the same, live, with keys to answer
  wb-attention status                      the same in one line, for a prompt or tmux
  wb-attention watch --exec ./notify.sh    tell me when that changes

Runs sent with wb-dispatch show by themselves. Sessions that you start show once `wb setup` has added the hooks."
)]
enum Command {
    List(list::Args),
    Top(top::Args),
    Status(status::Args),
    Sessions(sessions::Args),
    Watch(watch::Args),
    Dismiss(dismiss::Args),
    Hook(hook::Args),
}

pub fn command() -> clap::Command {
    Command::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    match wb_cli::parse(matches)? {
        Command::List(args) => list::run(&args, context),
        Command::Top(args) => top::run(&args, context),
        Command::Status(args) => status::run(&args, context),
        Command::Sessions(args) => sessions::run(&args, context),
        Command::Watch(args) => watch::run(&args, context),
        Command::Dismiss(args) => dismiss::run(args, context),
        Command::Hook(args) => hook::run(&args, context),
    }?;
    Ok(Exit::Yes)
}

#[derive(Debug, clap::Args)]
struct FilterArgs {
    /// Only this level and the more urgent ones
    #[arg(long, value_parser = wb_cli::one_of(Level::ALL))]
    level: Option<Level>,
    /// Only this project, with all its worktrees
    #[arg(long)]
    here: bool,
}

impl FilterArgs {
    fn filter(&self, context: &Context) -> Filter {
        Filter { level: self.level, project: self.here.then(|| context.dir.clone()), dismissed: false }
    }
}
