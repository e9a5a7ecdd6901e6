//! The edits behind some lines, as `touched` gives edits.

use std::collections::HashSet;

use wb_core::{Observed, RecordPath};

use super::edits::Edit;
use super::record::Blame;
use crate::{Access, Filter, Touch};

/// Each edit once, newest first. That it wrote these very lines is inferred.
pub fn touches<'a>(runs: impl Iterator<Item = (&'a Blame, &'a Edit)>, filter: &Filter) -> Vec<Touch> {
    let mut seen = HashSet::new();
    let admitted = runs.filter(|(_, edit)| filter.admits_file(&edit.call.file) && filter.admits_time(edit.time));
    let mut touches: Vec<Touch> =
        admitted.filter(|(_, edit)| seen.insert(&edit.call.id)).map(|(run, edit)| touch(run, edit)).collect();
    touches.sort_by_key(|touch| std::cmp::Reverse(touch.time));
    touches
}

fn touch(run: &Blame, edit: &Edit) -> Touch {
    let call = &edit.call;
    let (access, text) = match &edit.file_edit {
        Some(file_edit) => (Access::Edit, file_edit.to_patch()),
        None => (Access::Command, call.text.clone()),
    };
    Touch {
        id: call.id.clone(),
        session: call.id.session.clone(),
        access,
        path: edit.paths.first().map(RecordPath::lossy).unwrap_or_default(),
        tool: call.tool.clone(),
        time: edit.time,
        prompt: run.prompt.clone(),
        prompt_id: run.prompt_id.clone(),
        observed: Observed::heuristic(call.id.source_ref(), run.observed.observed_at)
            .of_text(&call.text)
            .showing(&text),
        text,
    }
}
