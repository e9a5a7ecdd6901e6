//! Keys, which make sending safe to repeat.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::handoff::Outcome;
use wb_core::{Error, ErrorCode, Exit, Fingerprint, Record, Result, RunId};
use wb_source::Project;
use wb_store::{Lock, Places, document};

use crate::runs::Plan;
use crate::{Run, SendRequest};

/// The latest run under a key. It has used the key up only if it got as far as its dispatch.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KeyUse {
    pub key: String,
    pub run: RunId,
    /// A run that failed and is being retried. It still binds the key, unless `run` was dispatched.
    pub retries: Option<RunId>,
}

impl Record for KeyUse {
    const TYPE: &'static str = "dispatch.key";
}

/// One project's key. While this is held, no other process decides about it.
pub struct Key<'a> {
    places: &'a Places,
    name: &'a str,
    path: PathBuf,
    /// The run that was dispatched under this key, if any.
    used_by: Option<Run>,
    _lock: Lock,
}

impl<'a> Key<'a> {
    pub fn lock(places: &'a Places, project: &Project, name: &'a str) -> Result<Self> {
        let file = Fingerprint::of_bytes(name.as_bytes()).hex();
        let path = places.state.join("dispatch/keys").join(project.key()).join(file).with_extension("json");
        let lock = Lock::acquire(&path.with_extension("lock"))?;
        let mut key = Self { places, name, path, used_by: None, _lock: lock };
        key.used_by = key.find_dispatched_run()?;
        Ok(key)
    }

    fn find_dispatched_run(&self) -> Result<Option<Run>> {
        let Some(stored) = document::read::<KeyUse>(&self.path)? else { return Ok(None) };
        for id in [stored.run].into_iter().chain(stored.retries) {
            let run = Run::open(self.places, &id).map_err(|error| {
                Error::new(
                    ErrorCode::KeyUsed,
                    format!("the key `{}` belongs to run {id}, which can't be read: {error}", self.name),
                )
                .with_hint("use another key")
                .with_exit(Exit::Unknown)
            })?;
            // One that is still starting may yet fail without sending.
            if run.dispatch()?.is_none() {
                run.wait_for_receipt()?;
            }
            if run.dispatch()?.is_some() {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// The earlier run whose receipt answers this plan too. `None` if the plan is to be sent.
    pub fn earlier_run(&self, plan: &Plan, request: &SendRequest) -> Result<Option<Run>> {
        let Some(run) = &self.used_by else { return Ok(None) };
        let earlier = run.plan();
        let command_of = |plan: &Plan| plan.verify.as_ref().map(|verify| verify.command.clone());
        let difference = [
            (earlier.intent.prompt != plan.intent.prompt && !request.any_content, "other content"),
            (earlier.intent.harness != plan.intent.harness, "another harness"),
            (earlier.start != plan.start, "another session"),
            (earlier.origin.is_some() != request.worktree, "another tree"),
            (command_of(earlier) != command_of(plan), "another verification"),
        ];
        if let Some((_, what)) = difference.iter().find(|(differs, _)| *differs) {
            return Err(Error::new(
                ErrorCode::KeyConflict,
                format!("run {} used the key `{}` for {what}", run.id(), self.name),
            )
            .with_hint("use another key; or --any-content, if only the text of one job has changed"));
        }
        // With an UNKNOWN receipt the prompt may have been acted on, however the run ended.
        let is_known = run.receipt()?.is_some_and(|receipt| receipt.status().exit() != Exit::Unknown);
        let has_failed = is_known && run.result()?.is_some_and(|result| result.outcome == Outcome::Failed);
        Ok((!(request.retry_failed && has_failed)).then(|| run.clone()))
    }

    pub fn assign(self, plan: &Plan) -> Result<()> {
        let retries = self.used_by.map(|run| run.id().clone());
        document::write(&self.path, &KeyUse { key: self.name.to_owned(), run: plan.intent.id.clone(), retries })
    }
}
