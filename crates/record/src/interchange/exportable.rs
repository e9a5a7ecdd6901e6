//! What every export begins with.

use wb_core::{Error, ErrorCode, Result};

use crate::library::Workflow;
use crate::model::{Step, Surface, Values};

/// The values that were given, and the defaults of the other variables.
pub(super) fn values_for(workflow: &Workflow, mut values: Values) -> Result<Values> {
    if workflow.surface != Surface::Browser {
        let message = format!("{} is of a desktop, and an export is for pages", workflow.id);
        return Err(Error::refused(ErrorCode::NotABrowserWorkflow, message));
    }
    for variable in workflow.variables_with_defaults() {
        if let Some(default) = variable.default {
            values.entry(variable.name).or_insert(default);
        }
    }
    Ok(values)
}

/// A flow without the step would run to its end and do something else, so there is none.
pub(super) fn refusal(format: &str, index: usize, step: &Step, what: &str) -> Error {
    Error::refused(
        ErrorCode::NotExportable,
        format!("{format} can't carry step {} ({step}), which has {what}", index + 1),
    )
}
