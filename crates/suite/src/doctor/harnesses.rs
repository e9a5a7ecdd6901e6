//! The harnesses' programs.

use wb_dispatch::Capabilities;
use wb_store::{Config, Places};

use super::{Finding, Status};
use crate::setup::{self, Target};

pub fn check(places: &Places, config: &Config) -> Vec<Finding> {
    // Agents that the config file adds are left out: only starting one would tell its version.
    let ids: Vec<_> = wb_harness::launchable().cloned().collect();
    match wb_dispatch::capabilities(places, config, &ids) {
        Ok(all) => {
            let none_installed = all.iter().all(|harness| harness.program.is_none());
            all.iter().filter_map(|harness| describe(places, harness, none_installed)).collect()
        }
        Err(error) => vec![Finding::failed("harness", &error)],
    }
}

/// Few people use every harness, so one that is missing is a fault only if all are, or if it has been used here.
fn describe(places: &Places, harness: &Capabilities, none_installed: bool) -> Option<Finding> {
    let id = format!("harness.{}", harness.id);
    let Some(program) = harness.program.as_ref().map(|program| places.abbreviate(program)) else {
        let can_be_set_up = setup::harnesses().any(|known| *known.id == harness.id);
        let was_used = Target::found(places).iter().any(|target| *target.harness.id == harness.id);
        return (was_used || (can_be_set_up && none_installed)).then(|| {
            Finding::new(&id, Status::Warn, "its program is not on the PATH, so nothing can be sent to it")
                .with_hint("install it, or give its `command` in the config file's [dispatch.agents]")
        });
    };
    Some(match &harness.version {
        Some(version) => Finding::new(&id, Status::Pass, format!("{version}, at {program}")),
        None => Finding::new(&id, Status::Unknown, format!("{program} did not tell its version"))
            .with_hint("run it with --version to see why"),
    })
}
