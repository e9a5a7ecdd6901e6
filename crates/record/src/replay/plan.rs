//! What is settled before the first step: which gates, which grants, which values.

use std::collections::BTreeSet;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use super::gate::GateOutcome;
use super::{Gate, GateStatus};
use crate::library::{Workflow, observed_by_us};
use crate::model::{Action, Effect, Guard, Node, Step, Values};
use crate::rules::steps::{self, Variable};
use crate::rules::{address, effect, guard};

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
        require_known_names(&options.values, &known)?;
        fill_in_values(&mut options.values, known, &workflow);
        let mut steps: Vec<Step> = workflow.gates.iter().take(options.until.unwrap_or(usize::MAX)).cloned().collect();
        if steps.is_empty() {
            return Err(Error::refused(ErrorCode::NoSteps, format!("the Workflow {} has no gates", workflow.id)));
        }
        steps.iter_mut().for_each(add_guards_of_label);
        if let Some(url) = &mut options.url {
            *url = address::parse(url)?.into();
            move_start(&mut steps, url)?;
        }
        Ok(Self { workflow, options, steps })
    }

    /// The variables without a value, of the gates that can be reached.
    pub fn missing(&self) -> Vec<Variable> {
        let reachable = self.steps.iter().position(|step| self.blocker(step).is_some()).unwrap_or(self.steps.len());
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

    /// The record of how the step at `index` ended.
    pub(super) fn gate(&self, replay: &str, index: usize, outcome: GateOutcome) -> Gate {
        let step = &self.steps[index];
        let id = format!("{replay}#{}", index + 1);
        let text = step.to_string();
        Gate {
            observed: observed_by_us(outcome.grade, &id, wb_store::now()).of_text(&text),
            id,
            replay: replay.to_owned(),
            workflow: self.workflow.id.clone(),
            gate: index + 1,
            of: self.steps.len(),
            status: outcome.status,
            text,
            place: step.location.to_string(),
            expect: effect::expectation(step),
            found: outcome.found,
            guards: step.guards.clone(),
        }
    }

    /// Why a step can't be tried unattended, whatever is on the screen.
    pub(super) fn blocker(&self, step: &Step) -> Option<GateOutcome> {
        match &step.action {
            Action::Gap { .. } if self.workflow.surface != crate::model::Surface::Macos => Some(GateOutcome::stop(
                GateStatus::NotRecorded,
                "the recording has a gap here, so the rest is up to you",
            )),
            _ => self.missing_grants(&step.guards),
        }
    }

    pub(super) fn missing_grants(&self, guards: &BTreeSet<Guard>) -> Option<GateOutcome> {
        let lacking = guard::list(guards.difference(&self.options.allow), ",");
        (!lacking.is_empty()).then(|| GateOutcome::stop(GateStatus::NeedsAllow, format!("it needs --allow {lacking}")))
    }
}

fn require_known_names(values: &Values, known: &[Variable]) -> Result<()> {
    let names: Vec<_> = known.iter().map(|variable| variable.name.as_str()).collect();
    if values.keys().all(|name| names.contains(&name.as_str())) {
        return Ok(());
    }
    // The unknown name is not repeated: it may be a value that was put in the wrong place.
    let hint = if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
    Err(Error::new(ErrorCode::UnknownVariable, "a variable was given that this Workflow does not have").with_hint(hint))
}

/// For each variable without a value: the environment's, else the Workflow's default, else the text kept in its step.
fn fill_in_values(values: &mut Values, known: Vec<Variable>, workflow: &Workflow) {
    for Variable { name, default: kept, .. } in known {
        let listed = workflow.variables.iter().find(|listed| listed.name == name);
        let default = listed.and_then(|listed| listed.default.clone());
        if let Some(value) = std::env::var(variable_in_environment(&name)).ok().or(default).or(kept) {
            values.entry(name).or_insert(value);
        }
    }
}

/// Guards are derived again, so that a Workflow which was edited or made elsewhere can't call "Delete" harmless.
fn add_guards_of_label(step: &mut Step) {
    let labelled =
        step.target.as_ref().filter(|target| !target.name.is_empty() && target.name.variables().next().is_none());
    let node = labelled.map(|target| Node::new(&target.role, &target.name.fixed_text()));
    step.guards.extend(guard::of(&step.action, node.as_ref()));
}

/// Rewrites the steps' addresses for a replay that starts at `url`, such as a staging copy of the site.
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
