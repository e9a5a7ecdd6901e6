//! Giving a run a worktree of its own.

use wb_core::{Error, ErrorCode, Exit, Result};
use wb_source::command::{self, Captured};
use wb_source::{Project, secrets};
use wb_store::Config;

use super::guards;
use crate::runs::{Ending, Plan};
use crate::settings::WorktreeSettings;
use crate::worktree::Worktree;
use crate::{Run, SendRequest};

/// How many of a failed command's last lines its message has.
const LINES_SHOWN: usize = 5;

/// Why a run did not start.
pub struct Obstacle {
    pub ending: Ending,
    pub exit: Exit,
}

/// The same plan, in the same folder of the worktree.
pub fn moved_into(worktree: &Worktree, mut plan: Plan) -> Plan {
    let root = &worktree.state.root;
    let below_root = plan.binding.cwd.strip_prefix(&plan.root).ok().filter(|below| !below.as_str().is_empty());
    plan.binding.cwd = below_root.map_or_else(|| root.clone(), |below| root.join(below).into());
    plan.binding.worktree = Some(root.clone());
    plan.binding.branch = Some(worktree.branch());
    plan.origin = Some(std::mem::replace(&mut plan.root, root.clone()));
    plan
}

/// Makes and prepares the worktree, and checks the packet there.
pub fn set_up(
    run: &Run,
    mut worktree: Worktree,
    config: &Config,
    settings: &WorktreeSettings,
    request: &SendRequest,
) -> Result<(), Obstacle> {
    let settings = settings.for_project(run.places(), &Project::at(worktree.state.origin.as_ref()));
    let failed = |error: Error| {
        let hint = error.hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        let cause = format!("the worktree could not be made: {}{hint}", error.message);
        Obstacle { ending: if run.should_cancel() { Ending::Cancelled } else { Ending::Failed(cause) }, exit: Exit::No }
    };
    make(run, &mut worktree, settings).map_err(failed)?;
    let packet = request.content.packet().map(|packet| packet.checked_in_copy(run.places(), config, worktree.root()));
    match packet.and_then(|packet| guards::outdated_packet(&packet, request.allow_stale)) {
        Some(rejection) => {
            let cause = format!(
                "in the new worktree, which has no ignored file unless `copy` under [dispatch.worktree] names it, {}",
                rejection.message
            );
            Err(Obstacle { ending: Ending::Rejected(cause), exit: rejection.exit })
        }
        None => Ok(()),
    }
}

fn make(run: &Run, worktree: &mut Worktree, settings: &WorktreeSettings) -> Result<()> {
    worktree.create(&settings.copy)?;
    if let Some(line) = &settings.prepare {
        let mut process = run.plan().shell_command(line);
        process.current_dir(worktree.root()).env("PWD", worktree.root());
        match command::capture(process, &mut || run.should_cancel())? {
            Some(Captured { exit: 0, .. }) => {}
            Some(Captured { exit, output }) => {
                let lines: Vec<_> = output.lines().collect();
                let last = secrets::summary(&lines[lines.len().saturating_sub(LINES_SHOWN)..].join(" "), 600);
                return Err(Error::new(ErrorCode::ExecFailed, format!("`{line}` ended with exit {exit}: {last}")));
            }
            None => return Err(Error::new(ErrorCode::ExecFailed, format!("`{line}` was stopped"))),
        }
    }
    // Git makes no folder that is empty or ignored.
    fs_err::create_dir_all(&run.plan().binding.cwd)?;
    worktree.mark_ready()
}
