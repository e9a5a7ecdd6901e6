//! A replay by an agent with its own computer-use tools. It gets one gate at a time, and the next only on evidence.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Grade, Record, Result};
use wb_store::{Lock, document};

use super::gate::GateOutcome;
use super::gate_log::log_gate;
use super::{Gate, GateStatus, Options, Plan};
use crate::library::{Library, Workflow, new_id};
use crate::model::{Action, Effect, Guard, Step, Template, Values, letters};
use crate::rules::proof::{self, Proof};

/// How far a stepwise replay has come. It holds neither values nor evidence.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    pub id: String,
    pub workflow: Workflow,
    pub allow: BTreeSet<Guard>,
    pub until: Option<usize>,
    /// How many gates have passed.
    pub passed: usize,
}

impl Record for Progress {
    const TYPE: &'static str = "record.progress";
}

/// What the agent read from the screen after doing a gate.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub gate: usize,
    pub text: &'a str,
}

/// Begins a stepwise replay, and gives its first gate.
pub fn begin(library: Library, plan: &Plan) -> Result<Gate> {
    plan.require_values(plan.route.start, false)?;
    let workflow = plan.workflow.clone();
    let Options { allow, until, .. } = plan.options.clone();
    let progress = Progress { id: new_id('p'), workflow, allow, until, passed: plan.route.start };
    document::write(&library.path("replays").join(&progress.id).join("progress.json"), &progress)?;
    open_next_gate(library, plan, &progress)
}

/// Judges the evidence, if there is any, and gives the gate that is open now, if one is. `options` may add grants.
pub fn advance(library: Library, replay: &str, mut options: Options, evidence: Option<Evidence>) -> Result<Vec<Gate>> {
    let folder = library.path("replays").join(library.replay_id(replay)?);
    let _lock = Lock::acquire(&folder.join("lock"))?;
    let file = folder.join("progress.json");
    let mut progress: Progress = document::read(&file)?.ok_or_else(|| {
        Error::refused(ErrorCode::NotStepwise, format!("the replay {replay} was unattended"))
            .with_hint("begin one with `wb-record replay WORKFLOW --step`")
    })?;
    if !options.allow.is_subset(&progress.allow) {
        progress.allow.append(&mut options.allow);
        document::write(&file, &progress)?;
    }
    let plan = Plan::new(
        progress.workflow.clone(),
        Options { allow: progress.allow.clone(), until: progress.until, ..options },
    )?;
    let Some(step) = plan.steps.get(progress.passed) else {
        return Err(Error::refused(ErrorCode::ReplayFinished, format!("every gate of {} has passed", progress.id)));
    };
    let Some(evidence) = evidence.filter(|_| plan.missing_grants(step, &step.guards).is_none()) else {
        return Ok(vec![open_next_gate(library, &plan, &progress)?]);
    };
    if evidence.gate != progress.passed + 1 {
        return Err(Error::refused(
            ErrorCode::WrongGate,
            format!("the evidence is for gate {}, but gate {} is the open one", evidence.gate, progress.passed + 1),
        ));
    }
    let outcome = judge(step, evidence.text, &plan.options.values)?;
    let mut gates = vec![plan.gate(&progress.id, progress.passed, outcome)];
    if gates[0].status == GateStatus::Passed {
        progress.passed += 1;
        document::write(&file, &progress)?;
    }
    log_gate(library, &plan, &gates[0])?;
    if gates[0].status == GateStatus::Passed && progress.passed < plan.steps.len() {
        gates.push(open_next_gate(library, &plan, &progress)?);
    }
    Ok(gates)
}

fn open_next_gate(library: Library, plan: &Plan, progress: &Progress) -> Result<Gate> {
    let step = &plan.steps[progress.passed];
    let refusal = plan.missing_grants(step, &step.guards);
    let gate = plan.gate(
        &progress.id,
        progress.passed,
        refusal.unwrap_or(GateOutcome::plain(GateStatus::Open, Grade::Inferred)),
    );
    if gate.status != GateStatus::Open {
        log_gate(library, plan, &gate)?;
    }
    Ok(gate)
}

/// Whether the text occurs anywhere in the evidence.
fn shows(evidence: &str, text: &Template, values: &Values) -> bool {
    !text.is_empty() && text.anywhere().matches(evidence, values)
}

/// Whether the evidence names the step's control, page or app.
fn is_of_right_place(evidence: &str, step: &Step, values: &Values) -> bool {
    let name = step.target.as_ref().map(|target| target.name.clone()).unwrap_or_default();
    let app = Template::literal(step.location.app.rsplit('.').next().unwrap_or_default());
    let names: Vec<_> =
        [&name, &step.location.title, &step.location.url, &app].into_iter().filter(|text| !text.is_empty()).collect();
    !letters(evidence).is_empty() && (names.is_empty() || names.iter().any(|text| shows(evidence, text, values)))
}

/// The evidence must show the effect that was recorded. If text can't show that effect, the evidence must at least be
/// of the right app or control.
fn judge(step: &Step, evidence: &str, values: &Values) -> Result<GateOutcome> {
    let shows = |text: &Template| shows(evidence, text, values);
    let is_in_place = is_of_right_place(evidence, step, values);
    let proof = Proof::of(step);
    let typed = match &step.action {
        Action::Type { variable, field, .. } if !field.is_secret() => Some(Template::variable(variable)),
        Action::PickDate { variable } => Some(Template::variable(variable)),
        Action::Select { option, .. } => Some(option.clone()),
        Action::Click if step.is_pick() => step.target.as_ref().map(|option| option.name.clone()),
        _ => None,
    };
    let texts =
        typed.iter().chain(proof.all.iter().chain(&proof.any).filter_map(|effect| effect.text())).chain(&step.expects);
    if let Some(name) = texts.flat_map(Template::variables).find(|name| !values.contains_key(*name)) {
        return Err(Error::new(ErrorCode::MissingVariable, format!("the evidence can't be judged without {name}"))
            .with_hint("values are never stored, so give them with each call"));
    }
    let happened = |effect: &Effect| match effect {
        Effect::Gone { text } => is_in_place && !shows(text),
        Effect::Address { .. } => is_in_place,
        effect => effect.text().map_or(is_in_place, shows),
    };
    let holds = match typed {
        Some(typed) => shows(&typed),
        None if proof.is_empty() => is_in_place,
        None => proof.holds(happened),
    };
    Ok(if holds && step.expects.iter().all(shows) {
        GateOutcome::plain(GateStatus::Passed, Grade::Inferred)
    } else {
        let wanted = Some(proof::expectation(step, usize::MAX))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| format!("this is {}", step.location));
        GateOutcome::stop(
            GateStatus::NoEffect,
            format!("the evidence does not show that {wanted}; look again, but don't act again"),
        )
    })
}
