//! What a tool offers to `wb doctor`, which masks the secrets in it before it prints.

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, Grade, Observed, Record, Scheme, SourceRef};

wb_core::string_enum! {
    /// Best first.
    pub enum Status {
        Pass = "PASS",
        /// It could not be checked, or there is nothing to check.
        Unknown = "UNKNOWN",
        Warn = "WARN",
        Fail = "FAIL",
    }
}

/// The outcome of one of the doctor's checks.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    /// Such as `setup.codex`.
    pub id: String,
    pub status: Status,
    pub message: String,
    /// The cure.
    pub hint: Option<String>,
    pub observed: Observed,
}

impl Record for Finding {
    const TYPE: &'static str = "doctor.check";
}

impl Finding {
    pub fn new(id: &str, status: Status, message: impl ToString) -> Self {
        let source = SourceRef::new(Scheme::Event, format!("doctor/{id}"));
        let observed = Observed::process(Grade::Observed, source, wb_store::now());
        Self { id: id.to_owned(), status, message: message.to_string(), hint: None, observed }
    }

    pub fn failed(id: &str, error: &Error) -> Self {
        Self::new(id, Status::Fail, error).with_hint(error.hint.as_deref().unwrap_or("correct it, then check again"))
    }

    /// An optional part can't be used. With no cure to name, as when no phone is plugged in, that is not a warning.
    pub fn unavailable(id: &str, message: impl ToString, cure: Option<&str>) -> Self {
        match cure {
            Some(cure) => Self::new(id, Status::Warn, message).with_hint(cure),
            None => Self::new(id, Status::Unknown, message),
        }
    }

    #[must_use]
    pub fn with_hint(self, hint: impl ToString) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}
