//! What `wb setup` registered, and whether it runs.

use std::time::Duration;

use wb_cli::table::count;
use wb_cli::{shell_line, when};
use wb_core::Result;
use wb_store::{Places, hook_failures};

use super::{Finding, Status};
use crate::setup::{self, Target, obstacles, program};
use crate::transaction::Transaction;

/// Older failures have been cured or forgotten.
const RECENT: Duration = Duration::from_secs(3 * 24 * 3600);

pub fn check(places: &Places) -> Vec<Finding> {
    let (mut findings, mut any_set_up) = (Vec::new(), false);
    if Transaction::was_interrupted(&setup::folder(places)) {
        let finding = Finding::new("setup.journal", Status::Fail, "a set-up was cut short");
        findings.push(finding.with_hint("run `wb setup`, which first undoes it"));
    }
    for target in Target::found(places) {
        let id = format!("setup.{}", target.installation.name);
        match setup::is_set_up(places, &target) {
            Ok(true) => {
                any_set_up = true;
                findings.push(entries(places, &target, &id).unwrap_or_else(|error| Finding::failed(&id, &error)));
                findings.extend(trust(places, &target, &format!("{id}.trust")));
                findings.extend(shared_server(places, &target, &format!("{id}.daemon")));
                if let Some(side) = obstacles::side_effect(places, &target) {
                    findings.push(Finding::new(&format!("{id}.hooks"), Status::Warn, side.effect).with_hint(side.cure));
                }
            }
            Ok(false) => {
                let parts = if target.harness.hooks.is_some() { "hooks and MCP server are" } else { "MCP server is" };
                let finding = Finding::new(&id, Status::Warn, format!("wb's {parts} not registered"));
                findings.push(finding.with_hint("run `wb setup`"));
            }
            Err(error) => findings.push(Finding::failed(&id, &error)),
        }
    }
    if any_set_up {
        findings.push(build(places).unwrap_or_else(|error| Finding::failed("setup.program", &error)));
    }
    findings.push(failures(places).unwrap_or_else(|error| Finding::failed("hooks.failures", &error)));
    findings
}

fn entries(places: &Places, target: &Target, id: &str) -> Result<Finding> {
    let outdated: Vec<_> = setup::outdated_parts(places, target)?.iter().map(|part| part.as_str()).collect();
    if !outdated.is_empty() {
        let message = format!("missing or out of date: {}", outdated.join(", "));
        return Ok(Finding::new(id, Status::Warn, message).with_hint("run `wb setup`"));
    }
    if let Some(hooks) = &target.installation.hooks
        && let Some(off) = obstacles::switched_off(places, hooks)?
    {
        let file = places.abbreviate(hooks.switches().location.path(places));
        let message = format!("`{}` is set, so {}", off.setting, off.effect);
        return Ok(Finding::new(id, Status::Warn, message).with_hint(format!("change it in {file}")));
    }
    Ok(Finding::new(id, Status::Pass, format!("registered in {}", places.abbreviate(&target.folder))))
}

/// `None` for a harness that runs hooks without being told to trust them.
fn trust(places: &Places, target: &Target, id: &str) -> Option<Finding> {
    let harness = target.harness.title;
    Some(match obstacles::trust(places, target).transpose()? {
        Ok(trust) if trust.skipped == 0 => {
            Finding::new(id, Status::Pass, format!("{harness} skips none of wb's hooks"))
        }
        Ok(trust) => {
            let hooks = count(trust.skipped, "hook");
            let message = format!("{harness} skips {hooks} of wb's: untrusted, changed or switched off");
            Finding::new(id, Status::Warn, message).with_hint(trust.how_to_give)
        }
        Err(error) => Finding::failed(id, &error),
    })
}

/// `None` for a harness that has no shared server, or whose server leaves no sign.
fn shared_server(places: &Places, target: &Target, id: &str) -> Option<Finding> {
    let program = target.harness.hooks?.program?;
    let server = program.shared_server?;
    let harness = target.harness.title;
    if !program.is_serving(places)? {
        return Some(Finding::new(id, Status::Pass, format!("{harness}'s shared daemon is not running")));
    }
    let message = format!("{harness}'s shared daemon is running, and sessions in it get no WB_THREAD and no tmux pane");
    let alone = shell_line([program.name].into_iter().chain(server.flag_to_avoid));
    let hint = format!(
        "start it with `{alone}` or `wb thread open SLUG --to {}`; or {}",
        target.harness.id, server.how_to_turn_off
    );
    Some(Finding::new(id, Status::Warn, message).with_hint(hint))
}

fn build(places: &Places) -> Result<Finding> {
    let (id, running) = ("setup.program", program::running_build(places)?);
    Ok(match program::installed_build(places) {
        Some(installed) if installed == running => {
            Finding::new(id, Status::Pass, format!("harnesses run wb {running}"))
        }
        Some(installed) => {
            Finding::new(id, Status::Warn, format!("harnesses run wb {installed}, but this is {running}"))
                .with_hint("run `wb setup` to switch them to this one")
        }
        None => {
            Finding::new(id, Status::Fail, format!("{} is missing", places.abbreviate(program::stable_path(places))))
                .with_hint("run `wb setup`")
        }
    })
}

fn failures(places: &Places) -> Result<Finding> {
    let (id, now) = ("hooks.failures", wb_store::now());
    let mut recent = hook_failures::read(places)?;
    recent.retain(|failure| now.since(failure.time) < RECENT);
    let Some(last) = recent.last() else { return Ok(Finding::new(id, Status::Pass, "none in the last 3 days")) };
    let (times, ago) = (count(recent.len(), "failure"), when::ago(last.time, now));
    let log = places.abbreviate(places.state.join("hook-failures.jsonl"));
    Ok(Finding::new(id, Status::Warn, format!("{times}, the last in wb-{} {ago}: {}", last.tool, last.message))
        .with_hint(format!("all are in {log}; delete it once they are cured")))
}
