//! `wb doctor`: what is wrong with an installation, and the cure. It only reads, and every check is bounded.

mod extras;
mod harnesses;
mod history;
mod projects;
mod registration;
mod state;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, Observed, Record, text};
use wb_source::secrets;
use wb_store::{Config, Places};

use crate::setup::{self, Extra};

wb_core::words! {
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
    fn new(id: &str, status: Status, message: impl ToString) -> Self {
        let observed = crate::observed_now(&format!("doctor/{id}"));
        Self { id: id.to_owned(), status, message: safe(&message.to_string()), hint: None, observed }
    }

    fn failed(id: &str, error: &Error) -> Self {
        Self::new(id, Status::Fail, error).with_hint(error.hint.as_deref().unwrap_or("correct it, then check again"))
    }

    fn with_hint(self, hint: impl ToString) -> Self {
        // It may be a command, whose spaces count.
        Self { hint: Some(secrets::mask(&hint.to_string()).into_owned()), ..self }
    }
}

/// Messages quote other programs and other people's files.
fn safe(words: &str) -> String {
    text::summary(&secrets::mask(words), 500)
}

/// ` (and 3 more)`, after the first of several.
fn and_more(all: usize) -> String {
    if all > 1 { format!(" (and {} more)", all - 1) } else { String::new() }
}

/// The phone and the recorder are examined if they are set up, or among `extras`.
pub fn examine(places: &Places, config: &Config, extras: &[Extra]) -> Vec<Finding> {
    let mut findings = [
        harnesses::check(places, config),
        registration::check(places),
        history::check(places, config),
        state::check(places, config),
        projects::check(places, config),
    ]
    .concat();
    let mut wanted = setup::extras(places);
    wanted.extend(extras);
    findings.extend(wanted.into_iter().flat_map(|extra| extras::check(places, config, extra)));
    findings
}
