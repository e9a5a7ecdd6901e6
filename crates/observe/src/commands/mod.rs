mod check;
mod collisions;
mod files;
mod git;
mod graph;
mod overlay;
mod overlay_text;
mod run;
mod watch;

use clap::{ArgMatches, Command, CommandFactory, Parser};
use wb_cli::Context;
use wb_core::{Exit, Result};
use wb_source::{Project, Resolver};
use wb_store::{Config, Places};

/// Print facts about a project, each with its source and a fingerprint, and check whether they still hold
#[derive(Parser)]
#[command(after_help = "\
Examples:
  wb-observe git --diff | wb-packet add review -
  wb-observe files src > seen.jsonl
  wb-observe check - < seen.jsonl
  wb-observe collisions")]
enum Cli {
    Git(git::Args),
    Files(files::Args),
    Overlay(overlay::Args),
    Run(run::Args),
    Check(check::Args),
    Watch(watch::Args),
    Collisions(collisions::Args),
    Graph(graph::Args),
}

pub fn command() -> Command {
    Cli::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    match wb_cli::parse(matches)? {
        Cli::Git(args) => git::run(&args, context),
        Cli::Files(args) => files::run(&args, context),
        Cli::Overlay(args) => overlay::run(&args, context),
        Cli::Run(args) => run::run(&args, context),
        Cli::Check(args) => check::run(&args, context),
        Cli::Watch(args) => watch::run(&args, context),
        Cli::Collisions(args) => collisions::run(&args, context),
        Cli::Graph(args) => graph::run(&args, context),
    }
}

fn resolver<'a>(places: &'a Places, config: &'a Config, dir: &std::path::Path, outside: bool) -> Result<Resolver<'a>> {
    let mut resolver = Resolver::new(places, config, Project::around(dir)?);
    resolver.outside = outside;
    Ok(resolver)
}
