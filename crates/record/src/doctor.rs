//! What `wb doctor` reports of this tool. Nothing here starts a browser or listens to the user.

use wb_cli::doctor::{Finding, Status};
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Config, Places};

use crate::settings::Settings;
use crate::{Library, browser, desktop};

pub fn checks(places: &Places, config: &Config) -> Vec<Finding> {
    let browser = match Settings::load(config) {
        Ok(settings) => {
            optional("record.browser", browser::locate(places, &settings).map(|path| path.display().to_string()))
        }
        Err(error) => Finding::failed("record.browser", &error),
    };
    let library = match library(places) {
        Ok(summary) => Finding::new("record.library", Status::Pass, summary),
        Err(error) => Finding::failed("record.library", &error),
    };
    vec![browser, optional("record.desktop", desktop::check_available()), library]
}

/// A part that not every machine has.
fn optional(id: &str, outcome: Result<String>) -> Finding {
    match outcome {
        Ok(summary) => Finding::new(id, Status::Pass, summary),
        Err(error) => Finding::unavailable(id, &error, error.hint.as_deref()),
    }
}

fn library(places: &Places) -> Result<String> {
    let library = Library::new(places);
    let recordings = library.manifests()?;
    let workflows = library.workflows()?;
    match recordings.warnings.iter().chain(&workflows.warnings).next() {
        Some(damage) => Err(Error::new(ErrorCode::CorruptState, damage).with_hint("restore the file, or move it away")),
        None => Ok(format!(
            "{}, {}",
            wb_cli::table::count(recordings.value.len(), "recording"),
            wb_cli::table::count(workflows.value.len(), "Workflow")
        )),
    }
}
