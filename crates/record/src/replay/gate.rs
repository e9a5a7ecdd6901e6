use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Exit, Grade, Observed, Record, RecordPath};

use crate::model::{Guard, Values};

wb_core::string_enum! {
    pub enum GateStatus {
        Passed = "passed",
        /// It was not needed: the user is logged in already, or it is optional and its target is not there.
        Skipped = "skipped",
        /// A dry run would try it.
        Planned = "planned",
        /// It is the agent's turn to do it.
        Open = "open",
        NeedsAllow = "needs-allow",
        NotFound = "not-found",
        Ambiguous = "ambiguous",
        Covered = "covered",
        Disabled = "disabled",
        /// The recording has a gap here.
        NotRecorded = "not-recorded",
        /// It was done, and what the recording saw did not follow.
        NoEffect = "no-effect",
        /// It may or may not have happened. It is never tried again.
        Unknown = "unknown",
    }
}

impl GateStatus {
    pub fn exit(self) -> Exit {
        match self {
            Self::Passed | Self::Skipped | Self::Planned | Self::Open => Exit::Yes,
            Self::Unknown => Exit::Unknown,
            _ => Exit::No,
        }
    }
}

/// One step of one replay. It never holds a variable's value.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    pub id: String,
    pub replay: String,
    pub workflow: String,
    /// Counted from 1.
    pub gate: usize,
    pub of: usize,
    pub status: GateStatus,
    /// What to do.
    pub text: String,
    /// The app or page to do it in.
    pub place: String,
    /// What must be seen afterwards. Empty if the recording saw nothing follow.
    pub expect: String,
    /// What was found instead.
    pub found: Option<String>,
    pub guards: BTreeSet<Guard>,
    /// What the replay has read from the page so far. It is printed, and never stored.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub read: Values,
    /// With `--trace`, the file that has an outline of the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<RecordPath>,
    /// `VERIFIED` if we saw the effect ourselves; `INFERRED` if there was none to see, or an agent reported it.
    pub observed: Observed,
}

impl Record for Gate {
    const TYPE: &'static str = "record.gate";
}

/// How a gate ended.
#[derive(Clone, Debug)]
pub(super) struct GateOutcome {
    pub status: GateStatus,
    pub grade: Grade,
    pub found: Option<String>,
    pub read: Values,
    /// Doing the step again might do something twice.
    pub may_have_changed: bool,
}

impl GateOutcome {
    pub fn plain(status: GateStatus, grade: Grade) -> Self {
        Self { status, grade, found: None, read: Values::new(), may_have_changed: status == GateStatus::Unknown }
    }

    pub fn passed(grade: Grade) -> Self {
        Self::plain(GateStatus::Passed, grade)
    }

    pub fn stop(status: GateStatus, found: impl Into<String>) -> Self {
        Self::plain(status, if status == GateStatus::Unknown { Grade::Unknown } else { Grade::Observed }).saying(found)
    }

    pub fn saying(self, found: impl Into<String>) -> Self {
        Self { found: Some(found.into()), ..self }
    }
}

impl Gate {
    pub fn summary(&self) -> String {
        format!(
            "gate {} of {} ({}): {}",
            self.gate,
            self.of,
            self.text,
            self.found.as_deref().unwrap_or(self.status.as_str())
        )
    }
}
