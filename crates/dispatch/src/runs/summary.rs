use schemars::JsonSchema;
use serde::Serialize;
use wb_core::handoff::{Outcome, ReceiptStatus};
use wb_core::{Binding, Grade, Harness, Observed, Record, RecordPath, Result, RunId, SessionId, Time};

use super::{Request, Run};

/// Where a run stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub id: RunId,
    pub harness: Harness,
    pub session: Option<SessionId>,
    pub title: String,
    pub packet: Option<String>,
    pub key: Option<String>,
    pub root: RecordPath,
    pub binding: Binding,
    pub interactive: bool,
    pub started_at: Time,
    /// For a lost run, when it was found so.
    pub ended_at: Option<Time>,
    /// The receipt's, once there is one.
    pub status: Option<ReceiptStatus>,
    /// The result's. It is null while the run goes on.
    pub outcome: Option<Outcome>,
    /// The cause, if the run did not complete.
    pub message: Option<String>,
    /// The approvals and questions that it waits on.
    pub requests: Vec<Request>,
    pub observed: Observed,
}

impl Record for Summary {
    const TYPE: &'static str = "run";
}

impl Run {
    pub fn summary(&self) -> Result<Summary> {
        let plan = self.plan.clone();
        let result = self.result()?;
        let receipt = self.receipt()?;
        Ok(Summary {
            observed: Observed::process(Grade::Observed, plan.intent.source_ref(), wb_store::now()),
            id: plan.intent.id,
            harness: plan.intent.harness,
            session: receipt.as_ref().and_then(|receipt| receipt.session().cloned()),
            title: plan.title,
            packet: plan.intent.packet,
            key: plan.key,
            root: plan.root,
            binding: plan.binding,
            interactive: plan.interactive,
            started_at: plan.intent.created_at,
            ended_at: result.as_ref().map(|result| result.observed.observed_at),
            status: receipt.map(|receipt| receipt.status()),
            outcome: result.as_ref().map(|result| result.outcome),
            requests: if result.is_none() { self.requests()? } else { Vec::new() },
            message: result.and_then(|result| result.message),
        })
    }
}
