//! What is settled before the first step: which gates, which grants, which values.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Result};

use super::gate::GateOutcome;
use super::relocate::{move_start, resume_at, take_values_from};
use super::{Gate, GateStatus, resume};
use crate::library::{Workflow, observed_by_us};
use crate::model::{Action, FieldKind, Guard, Node, Scene, Step, Surface, Values, Variable, figure};
use crate::rules::login::{self, Login};
use crate::rules::redact::Redactor;
use crate::rules::{address, guard, proof};

#[derive(Clone, Default)]
pub struct Options {
    pub values: Values,
    /// Only a person may fill this: see `wb_cli::grant`.
    pub allow: BTreeSet<Guard>,
    pub from: Option<usize>,
    pub until: Option<usize>,
    /// Start here instead of where the recording did.
    pub url: Option<String>,
    pub headless: bool,
    /// Start logged out.
    pub fresh: bool,
    pub trace: bool,
    /// How long to wait for a target, and then for an effect.
    pub timeout: Option<Duration>,
}

#[derive(Clone)]
pub struct Plan {
    pub workflow: Workflow,
    pub options: Options,
    /// All of the Workflow's, with their defaults.
    pub(super) variables: Vec<Variable>,
    pub(super) steps: Vec<Step>,
    /// The steps to go through.
    pub(super) route: Range<usize>,
    /// Opens the page on which a route begins that does not begin at the first step.
    pub(super) opening: Option<Step>,
    pub(super) logins: Vec<Login>,
}

/// `WB_VAR_USER_NAME` for `user_name`.
pub fn variable_in_environment(name: &str) -> String {
    format!("WB_VAR_{}", name.to_uppercase())
}

impl Plan {
    /// Values come from the options, else the environment, else the Workflow's defaults.
    pub fn new(workflow: Workflow, mut options: Options) -> Result<Self> {
        let variables = workflow.variables_with_defaults();
        options.values = workflow.under_present_names(options.values)?;
        for Variable { name, default, .. } in &variables {
            if let Some(value) = std::env::var(variable_in_environment(name)).ok().or(default.clone()) {
                options.values.entry(name.clone()).or_insert(value);
            }
        }
        let mut steps: Vec<Step> = workflow.gates.iter().take(options.until.unwrap_or(usize::MAX)).cloned().collect();
        if steps.is_empty() {
            return Err(Error::refused(ErrorCode::NoSteps, format!("the Workflow {} has no gates", workflow.id)));
        }
        let from = options.from.unwrap_or(1);
        if !(1..=steps.len()).contains(&from) {
            return Err(Error::new(ErrorCode::Usage, format!("--from must be a gate from 1 to {}", steps.len())));
        }
        steps.iter_mut().for_each(add_guards_of_label);
        options.url = options.url.as_deref().map(address::parse).transpose()?.map(String::from);
        let is_in_browser = workflow.surface == Surface::Browser;
        let first = if is_in_browser { resume::first_step(&steps, from - 1)? } else { from - 1 };
        let mut opening = None;
        if let Some(url) = &options.url {
            take_values_from(url, &steps[first], &mut options.values);
        }
        if first > 0 && is_in_browser {
            opening = resume_at(&mut steps, first, options.url.as_deref())?;
        } else if let Some(url) = &options.url {
            move_start(&mut steps, url)?;
        }
        let logins = if is_in_browser { login::find(&steps) } else { Vec::new() };
        Ok(Self { workflow, options, variables, route: first..steps.len(), steps, opening, logins })
    }

    pub(super) fn redactor(&self) -> Redactor {
        let kind_of = |name: &str| {
            self.variables.iter().find(|known| known.name == name).map_or(FieldKind::Text, |known| known.field)
        };
        Redactor::knowing(&self.options.values, kind_of)
    }

    /// Whether the variable is typed into a field, and not picked or put into an address.
    pub(super) fn is_typed(&self, variable: &str) -> bool {
        self.workflow.gates.iter().any(|step| step.action.is_typing() && step.action.variable() == Some(variable))
    }

    pub(super) fn begins_login(&self, step: &Step) -> bool {
        self.logins.iter().any(|login| self.steps[login.steps.start] == *step)
    }

    fn is_of_login(&self, index: usize) -> bool {
        self.logins.iter().any(|login| login.steps.contains(&index))
    }

    pub(super) fn login_variables(&self) -> impl Iterator<Item = &str> {
        self.logins.iter().flat_map(|login| &self.steps[login.steps.clone()]).filter_map(|step| step.action.variable())
    }

    /// A page may greet its user by a name that nobody has given, because the login is skipped. Any name will do then.
    pub(super) fn without_unknown_accounts(&self) -> Self {
        let mut plan = self.clone();
        for name in self.login_variables().filter(|name| !self.options.values.contains_key(*name)) {
            for template in plan.steps.iter_mut().flat_map(Step::templates_mut) {
                *template = template.replacing(name, None);
            }
        }
        plan
    }

    /// The first gate that is sure to stop a replay.
    pub(super) fn first_blocked_gate(&self, may_be_logged_in: bool) -> Option<Gate> {
        let is_needed =
            |index: &usize| !(self.steps[*index].optional || (may_be_logged_in && self.is_of_login(*index)));
        self.route
            .clone()
            .filter(is_needed)
            .find_map(|index| Some(self.gate("", index, self.blocker(&self.steps[index])?)))
    }

    /// Why a login that has turned out to be needed can't even be begun.
    pub(super) fn blocker_of_login(&self, login: &Login) -> Option<GateOutcome> {
        let steps = &self.steps[login.steps.clone()];
        let lacks_value = steps[0].action.variable().is_some_and(|name| !self.options.values.contains_key(name));
        let guards = steps.iter().flat_map(|step| &step.guards).copied().collect();
        self.missing_grants(&steps[0], &guards).filter(|_| lacks_value)
    }

    /// The variables without a value, of these steps.
    fn missing_in(&self, indices: impl Iterator<Item = usize>) -> Vec<Variable> {
        let used: BTreeSet<_> =
            indices.map(|index| &self.steps[index]).chain(&self.opening).flat_map(Step::variables).collect();
        let is_missing = |variable: &&Variable| {
            used.contains(variable.name.as_str()) && !self.options.values.contains_key(&variable.name)
        };
        self.variables.iter().filter(is_missing).cloned().collect()
    }

    /// The variables to ask for: those of the gates that can be reached, if need be by skipping a login.
    pub fn missing(&self) -> Vec<Variable> {
        let plan = self.without_unknown_accounts();
        let end = plan.first_blocked_gate(true).map_or(self.route.end, |gate| gate.gate - 1);
        let is_allowed =
            |login: &Login| self.steps[login.steps.clone()].iter().all(|step| self.blocker(step).is_none());
        let is_reached =
            |index: &usize| self.logins.iter().all(|login| !login.steps.contains(index) || is_allowed(login));
        plan.missing_in((self.route.start..end).filter(is_reached))
    }

    /// The same for a replay by an agent, which skips no login.
    pub fn missing_for_agent(&self) -> Vec<Variable> {
        self.missing_in(self.reached_from(self.route.start))
    }

    fn reached_from(&self, first: usize) -> impl Iterator<Item = usize> {
        let is_open = |index: &usize| self.steps[*index].optional || self.blocker(&self.steps[*index]).is_none();
        (first..self.route.end).take_while(is_open)
    }

    /// Checks the values of the gates from `first` on that are sure to be reached.
    pub(super) fn require_values(&self, first: usize, may_be_logged_in: bool) -> Result<()> {
        let reached = self.reached_from(first);
        self.require_values_of(reached.filter(|index| !(may_be_logged_in && self.is_of_login(*index))))
    }

    /// The same for every gate, whatever is allowed.
    pub(super) fn require_all_values(&self, may_be_logged_in: bool) -> Result<()> {
        self.require_values_of(self.route.clone().filter(|index| !(may_be_logged_in && self.is_of_login(*index))))
    }

    fn require_values_of(&self, indices: impl Iterator<Item = usize>) -> Result<()> {
        let missing: Vec<_> = self.missing_in(indices).into_iter().map(|variable| variable.name).collect();
        let Some(first) = missing.first() else {
            return self.variables.iter().try_for_each(|variable| check_value(variable, &self.options.values));
        };
        let hint = format!(
            "pass --var {first}=VALUE, or set {}; an agent should ask the user",
            variable_in_environment(first)
        );
        Err(Error::new(ErrorCode::MissingVariable, format!("no value was given for {}", missing.join(", ")))
            .with_hint(hint))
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
            expect: proof::expectation(step, usize::MAX),
            found: outcome.found,
            guards: step.guards.clone(),
            read: Values::new(),
            trace: None,
        }
    }

    /// Why a step can't be tried unattended, whatever is on the screen.
    pub(super) fn blocker(&self, step: &Step) -> Option<GateOutcome> {
        match &step.action {
            Action::Gap { .. } if self.workflow.surface != Surface::Macos => Some(GateOutcome::stop(
                GateStatus::NotRecorded,
                "the recording has a gap here, so the rest is up to you",
            )),
            _ => self.missing_grants(step, &step.guards),
        }
    }

    /// `guards` are the step's, as recorded or as the live page gives them.
    pub(super) fn missing_grants(&self, step: &Step, guards: &BTreeSet<Guard>) -> Option<GateOutcome> {
        let lacking =
            guard::list(guards.difference(&self.options.allow).filter(|guard| !step.waived.contains(guard)), ",");
        (!lacking.is_empty()).then(|| GateOutcome::stop(GateStatus::NeedsAllow, format!("it needs --allow {lacking}")))
    }
}

/// The value is not repeated in an error.
fn check_value(Variable { name, field, .. }: &Variable, values: &Values) -> Result<()> {
    match (field, values.get(name)) {
        (FieldKind::Date, Some(day)) if figure::date(day).is_none() => {
            Err(Error::new(ErrorCode::Usage, format!("{name} is not a day that can be read in only one way"))
                .with_hint("write it like 2027-03-05"))
        }
        (FieldKind::File, Some(paths))
            if paths.is_empty() || !paths.lines().all(|path| std::path::Path::new(path).is_file()) =>
        {
            Err(Error::new(ErrorCode::NotFound, format!("{name} is not the path of a file")))
        }
        _ => Ok(()),
    }
}

/// Guards are derived again, so that a Workflow which was edited or made elsewhere can't call "Delete" harmless.
fn add_guards_of_label(step: &mut Step) {
    let labelled = step
        .target
        .as_ref()
        .filter(|target| !target.name.is_empty() && !target.name.has_variable() && !target.shows_value);
    let node = labelled.map(|target| {
        let name = target.name.fixed_text();
        Node { choice: if target.pick { name.clone() } else { String::new() }, ..Node::new(&target.role, &name) }
    });
    let of_label = guard::of(&step.action, node.as_ref(), &Scene::default());
    // The question that a “Confirm” answers has said what it does.
    let is_answer = step.guards.iter().any(|guard| matches!(guard, Guard::Delete | Guard::Buy | Guard::Pay));
    step.guards.extend(
        of_label.into_iter().filter(|guard| !(step.waived.contains(guard) || (is_answer && *guard == Guard::Send))),
    );
}
