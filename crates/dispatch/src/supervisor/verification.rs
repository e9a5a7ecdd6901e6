//! `--verify`: the command that decides whether a run's work is done.

use wb_cli::markup::fenced;
use wb_core::activity::{ActivityKind, CallRef};
use wb_core::{CommandResult, Result};
use wb_source::secrets::Prompt;
use wb_source::{Project, Resolver, Scope, command};
use wb_store::{Config, unix};

use super::process_tree;
use super::tree_watch::TreeWatch;
use crate::Run;
use crate::runs::{Ending, Event, Journal};

/// Runs the command in the run's folder. `None` if it was stopped.
pub fn run_command(
    run: &Run,
    line: &str,
    journal: &Journal<'_>,
    tree: &mut TreeWatch<'_>,
    mut should_stop: impl Fn() -> bool,
) -> Result<Option<CommandResult>> {
    let plan = run.plan();
    let call = || CallRef { request: None, tool: Some("verify".to_owned()) };
    journal.report_own(Event::new(ActivityKind::ToolStarted(call()), line))?;
    let mut process = plan.shell_command(line);
    process_tree::terminate_with_parent(unix::start_group(&mut process));
    // No setting bears on a tree's fingerprint.
    let config = Config::default();
    let resolver = Resolver::new(run.places(), &config, Project::at(plan.root.as_ref()));
    let dir = plan.binding.cwd.as_ref();
    let result = tree.apart(|| command::run(&resolver, &Scope::everything(), dir, line, process, &mut should_stop))?;
    let text =
        if result.as_ref().is_some_and(CommandResult::passed) { line.to_owned() } else { format!("failed: {line}") };
    journal.report_own(Event::new(ActivityKind::ToolCompleted(call()), text))?;
    Ok(result)
}

pub fn ending(result: &CommandResult) -> Ending {
    match result.exit {
        0 => Ending::Completed,
        exit => Ending::Unverified(format!("the verification failed: `{}` ended with exit {exit}", result.command)),
    }
}

/// What the agent is told of a failure.
pub fn follow_up(result: &CommandResult) -> Result<Prompt> {
    let text = format!(
        "The check of your work failed. Find the cause and fix it; the check will then run again.\n\n{}",
        fenced(&result.text)
    );
    Prompt::new(&text, |_| false)
}
