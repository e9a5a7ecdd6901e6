//! The log of each replay's gates.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wb_core::activity::{ActivityKind, CallRef, Stoppage};
use wb_core::{Exit, Result};
use wb_store::{Durability, Log};

use super::{Gate, Plan};
use crate::library::{Library, Workflow};

pub(super) fn log(library: Library, replay: &str) -> Log {
    Log::new(library.path("replays").join(replay).join("gates.jsonl"))
}

/// Logs a gate, and tells wb-attention of a replay that stopped or came through.
pub(super) fn log_gate(library: Library, plan: &Plan, gate: &Gate) -> Result<()> {
    let workflow = &plan.workflow;
    let found = gate.found.as_deref().map(|found| without_new_quotations(found, workflow));
    let gate = &Gate { found, ..gate.clone() };
    log(library, &gate.replay).append(gate, Durability::Synced)?;
    if gate.status.exit() != Exit::Yes {
        let text = format!("The replay of “{}” stopped at {}", workflow.title, gate.summary());
        let command = Some(wb_cli::shell_line(["wb-record", "show", &gate.replay]));
        let stoppage = Stoppage { request: workflow.id.clone(), command };
        library.report(ActivityKind::ReplayStopped(stoppage), Some(&workflow.title), &text)
    } else if gate.gate == gate.of {
        let resolved = ActivityKind::RequestResolved(CallRef { request: Some(workflow.id.clone()), tool: None });
        library.report(resolved, None, &format!("Replayed “{}”", workflow.title))
    } else {
        Ok(())
    }
}

/// A page may show what was typed in an earlier run, which this run can't recognise. So its texts are only printed.
fn without_new_quotations(found: &str, workflow: &Workflow) -> String {
    static QUOTATION: LazyLock<Regex> = LazyLock::new(|| crate::pattern("“(.*?)(”( |,|;|$)|$)"));
    let known = serde_json::json!(workflow.gates).to_string();
    let keep_if_known = |quotation: &Captures| {
        let is_known = quotation[1].split(" · ").all(|text| known.contains(&serde_json::json!(text).to_string()));
        if is_known { quotation[0].to_owned() } else { format!("“…{}", &quotation[2]) }
    };
    QUOTATION.replace_all(found, keep_if_known).into_owned()
}

impl Library<'_> {
    /// The id of a replay of the last two days, by a prefix.
    pub(crate) fn replay_id(&self, wanted: &str) -> Result<String> {
        wb_core::by_prefix(wanted, "replay", wb_store::read::names_in(&self.path("replays"))?, String::clone)
    }

    /// How each gate of a replay ended.
    pub fn gates(&self, replay: &str) -> Result<Vec<Gate>> {
        // A gate that stopped and then passed repeats its id, which a log's reader would take for damage.
        let text =
            wb_store::read::text_if_exists(log(*self, &self.replay_id(replay)?).path(), crate::library::FILE_LIMIT)?;
        Ok(text
            .unwrap_or_default()
            .lines()
            .filter_map(|line| wb_store::document::parse(line.as_bytes()).ok())
            .collect())
    }
}
