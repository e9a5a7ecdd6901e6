mod act;
mod apps;
mod close;
mod devices;
mod hook;
mod logs;
mod mirror;
mod observe;
mod open;
mod status;
mod stop;
mod text;
mod wall;

use clap::{ArgMatches, CommandFactory, Parser, Subcommand};
use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::{Control, Execution, Failure, host};

/// Let an agent drive Android phones, without ever acting blind or twice
///
/// A task locks some phones. Each picture of a phone permits one action, which gives the next picture.
#[derive(Debug, Parser)]
#[command(after_help = "Examples:
  task=$(wb-phone open --objective 'Turn on dark mode' | jq -r .id)
  seen=$(wb-phone observe $task | jq -r .id)
  seen=$(wb-phone act $task --seen $seen tap 288 640 | jq -r .id)
  wb-phone close $task --outcome completed --evidence $seen
  wb-phone stop --all")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Devices(devices::Args),
    Apps(apps::Args),
    Open(open::Args),
    Observe(observe::Args),
    Act(act::Args),
    Logs(logs::Args),
    Status(status::Args),
    Close(close::Args),
    Stop(stop::Args),
    Mirror(mirror::Args),
    Wall(wall::Args),
    Hook(hook::Args),
}

pub(crate) fn command() -> clap::Command {
    Cli::command()
}

pub(crate) fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    let control = Control::new(&context.places, &context.config, host::shell_caller());
    let outcome = match wb_cli::parse::<Cli>(matches)?.command {
        Command::Devices(args) => devices::run(args, &control?, context),
        Command::Apps(args) => apps::run(args, &control?, context),
        Command::Logs(args) => logs::run(args, &control?, context),
        Command::Open(args) => open::run(args, &control?, context),
        Command::Observe(args) => observe::run(args, &control?, context),
        Command::Act(args) => act::run(args, &control?, context),
        Command::Status(args) => status::run(args, &control?, context),
        Command::Close(args) => close::run(args, &control?, context),
        // A mistake in the settings must not keep a user from stopping an agent.
        Command::Stop(args) => stop::run(args, &Control::for_stopping(&context.places), context),
        Command::Mirror(args) => mirror::run(args, &control?, context),
        Command::Wall(args) => return wall::run(args, &control?, context),
        Command::Hook(args) => return hook::run(args, context),
    };
    match outcome {
        Err(failure) if context.out.is_text() => Err(as_terminal_error(failure)),
        Err(failure) => {
            context.out.record(&failure);
            Ok(failure.exit())
        }
        Ok(exit) => Ok(exit),
    }
}

fn as_terminal_error(mut failure: Failure) -> wb_core::Error {
    if failure.execution == Execution::OutcomeUnknown {
        failure.message.insert_str(0, "the action may or may not have run: ");
    }
    failure.into()
}
