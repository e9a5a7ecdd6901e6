//! What `wb setup` registered, and whether it runs.

use std::time::Duration;

use wb_cli::table::count;
use wb_cli::when;
use wb_core::{Harness, Result};
use wb_store::{Places, hook_failures, read};

use super::{Finding, Status};
use crate::setup::{self, Target, program, trust};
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
        let id = format!("setup.{}", target.name());
        match setup::is_set_up(places, &target) {
            Ok(true) => {
                any_set_up = true;
                findings.push(entries(places, &target, &id).unwrap_or_else(|error| Finding::failed(&id, &error)));
                findings.extend(target.is_codex().then(|| codex_trust(&target)));
            }
            Ok(false) => findings.push(
                Finding::new(&id, Status::Warn, "wb's hooks and MCP server are not registered")
                    .with_hint("run `wb setup`"),
            ),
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
    Ok(if !outdated.is_empty() {
        Finding::new(id, Status::Warn, format!("missing or out of date: {}", outdated.join(", ")))
            .with_hint("run `wb setup`")
    } else if target.harness == Harness::CLAUDE && all_hooks_are_off(target) {
        Finding::new(id, Status::Warn, "`disableAllHooks` is set, so no hook runs")
            .with_hint(format!("remove it from {}", places.abbreviate(&target.hooks_file)))
    } else {
        Finding::new(id, Status::Pass, format!("registered in {}", places.abbreviate(&target.folder)))
    })
}

fn all_hooks_are_off(claude: &Target) -> bool {
    let settings = read::text(&claude.hooks_file, 16 << 20).unwrap_or_default();
    serde_json::from_str::<serde_json::Value>(&settings).is_ok_and(|settings| settings["disableAllHooks"] == true)
}

fn codex_trust(codex: &Target) -> Finding {
    let id = "setup.codex.trust";
    match trust::skipped_hooks(codex) {
        Ok(0) => Finding::new(id, Status::Pass, "Codex skips none of wb's hooks"),
        Ok(skipped) => {
            let message = format!("Codex skips {} of wb's: untrusted, changed or switched off", count(skipped, "hook"));
            Finding::new(id, Status::Warn, message).with_hint(trust::HOW_TO_TRUST)
        }
        Err(error) => Finding::failed(id, &error),
    }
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
