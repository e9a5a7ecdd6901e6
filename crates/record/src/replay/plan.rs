//! What is settled before the first step: which gates, which grants, which values.

use std::collections::BTreeSet;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use super::GateStatus;
use super::gate::Verdict;
use crate::library::Workflow;
use crate::model::{Action, Effect, Guard, Node, Step, Values};
use crate::rules::steps::{self, Variable};
use crate::rules::{address, guard};

#[derive(Clone, Default)]
pub struct Options {
    pub values: Values,
    /// Only a person may fill this: see `wb_cli::grant`.
    pub allow: BTreeSet<Guard>,
    pub until: Option<usize>,
    /// Start here instead of where the recording did.
    pub url: Option<String>,
    pub headless: bool,
    /// How long to wait for a target, and then for an effect.
    pub timeout: Option<Duration>,
}

pub struct Plan {
    pub workflow: Workflow,
    pub options: Options,
    pub(super) steps: Vec<Step>,
}

/// `WB_VAR_USER_NAME` for `user_name`.
pub fn variable_in_environment(name: &str) -> String {
    format!("WB_VAR_{}", name.to_uppercase())
}

impl Plan {
    /// Values come from the options, else the environment, else the Workflow's defaults.
    pub fn new(workflow: Workflow, mut options: Options) -> Result<Self> {
        let known = steps::variables(&workflow.gates);
        if options.values.keys().any(|name| known.iter().all(|variable| variable.name != *name)) {
            // The name is not repeated: it may be a value that was put in the wrong place.
            let names: Vec<_> = known.iter().map(|variable| variable.name.as_str()).collect();
            let hint = if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
            return Err(Error::new(
                ErrorCode::UnknownVariable,
                "a variable was given that this Workflow does not have",
            )
            .with_hint(hint));
        }
        for Variable { name, default, .. } in known {
            let listed =
                workflow.variables.iter().find(|listed| listed.name == name).and_then(|listed| listed.default.clone());
            if let Some(value) = std::env::var(variable_in_environment(&name)).ok().or(listed).or(default) {
                options.values.entry(name).or_insert(value);
            }
        }
        let mut steps: Vec<Step> = workflow.gates.iter().take(options.until.unwrap_or(usize::MAX)).cloned().collect();
        if steps.is_empty() {
            return Err(Error::refused(ErrorCode::NoSteps, format!("the Workflow {} has no gates", workflow.id)));
        }
        for step in &mut steps {
            // A file that was edited or made elsewhere does not get to say that "Delete" is harmless.
            let labelled = step
                .target
                .as_ref()
                .filter(|target| !target.name.is_empty() && target.name.variables().next().is_none());
            let node = labelled.map(|target| Node::new(&target.role, &target.name.fixed_text()));
            step.guards.extend(guard::of(&step.action, node.as_ref()));
        }
        if let Some(url) = &mut options.url {
            *url = address::parse(url)?.into();
            move_start(&mut steps, url)?;
        }
        Ok(Self { workflow, options, steps })
    }

    /// The variables without a value, of the gates that can be reached.
    pub fn missing(&self) -> Vec<Variable> {
        let reachable = self.steps.iter().position(|step| self.barrier(step).is_some()).unwrap_or(self.steps.len());
        let mut variables = steps::variables(&self.steps[..reachable]);
        variables.retain(|variable| !self.options.values.contains_key(&variable.name));
        variables
    }

    pub(super) fn require_values(&self) -> Result<()> {
        let missing: Vec<_> = self.missing().into_iter().map(|variable| variable.name).collect();
        let Some(first) = missing.first() else { return Ok(()) };
        Err(Error::new(ErrorCode::MissingVariable, format!("no value was given for {}", missing.join(", "))).with_hint(
            format!(
                "pass --var {first}=VALUE, or set {}; an agent should ask the user",
                variable_in_environment(first)
            ),
        ))
    }

    /// Why a step can't be tried unattended, whatever is on the screen.
    pub(super) fn barrier(&self, step: &Step) -> Option<Verdict> {
        match &step.action {
            Action::Gap { .. } if self.workflow.surface != crate::model::Surface::Macos => {
                Some(Verdict::stop(GateStatus::NotRecorded, "the recording has a gap here, so the rest is up to you"))
            }
            _ => self.ungranted(&step.guards),
        }
    }

    pub(super) fn ungranted(&self, guards: &BTreeSet<Guard>) -> Option<Verdict> {
        let lacking = guard::list(guards.difference(&self.options.allow), ",");
        (!lacking.is_empty()).then(|| Verdict::stop(GateStatus::NeedsAllow, format!("it needs --allow {lacking}")))
    }
}

fn move_start(steps: &mut [Step], url: &str) -> Result<()> {
    let Some(old) = steps.first().filter(|step| step.action == Action::Open).map(|step| step.location.url.to_string())
    else {
        return Err(
            Error::new(ErrorCode::Usage, "this Workflow does not start by opening a page").with_hint("leave out --url")
        );
    };
    for step in steps {
        step.location.url = address::rebase(&step.location.url, &old, url);
        if let Some(target) = step.target.as_mut().filter(|target| Some(&target.frame) == address::host(&old).as_ref())
        {
            target.frame = address::host(url).unwrap_or_default();
        }
        for effect in &mut step.effects {
            if let Effect::Page { url: page } = effect {
                *page = address::rebase(page, &old, url);
            }
        }
    }
    Ok(())
}
