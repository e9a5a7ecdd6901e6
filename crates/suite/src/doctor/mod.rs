//! `wb doctor`: what is wrong with an installation, and the cure. It only reads, and every check is bounded.

mod harnesses;
mod history;
mod projects;
mod registration;
mod state;

pub use wb_cli::doctor::{Finding, Status};
use wb_core::text;
use wb_source::secrets;
use wb_store::{Config, Places};

use crate::setup::{self, Extra};

/// Messages quote other programs and other people's files.
fn without_secrets(finding: Finding) -> Finding {
    let message = text::summary(&secrets::mask(&finding.message), 500);
    // A hint may be a command, whose spaces count, so it is not summarised.
    let hint = finding.hint.map(|hint| secrets::mask(&hint).into_owned());
    Finding { message, hint, ..finding }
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
    findings.extend(wanted.into_iter().flat_map(|extra| match extra {
        Extra::Phone => wb_phone::doctor::checks(places, config),
        Extra::Record => wb_record::doctor::checks(places, config),
    }));
    findings.into_iter().map(without_secrets).collect()
}
