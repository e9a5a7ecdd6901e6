//! What `wb doctor` reports of this tool. Nothing here starts a browser or listens to the user.

use wb_core::{Error, Result};
use wb_store::{Config, Places};

use crate::settings::Settings;
use crate::{Library, browser, desktop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Good,
    /// An optional part can't be used on this machine.
    Unavailable,
    Broken,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub name: &'static str,
    pub health: Health,
    pub message: String,
    pub hint: Option<String>,
}

pub fn checks(places: &Places, config: &Config) -> Vec<Finding> {
    let finding = |name, failure, outcome: Result<String>| match outcome {
        Ok(message) => Finding { name, health: Health::Good, message, hint: None },
        Err(error) => Finding { name, health: failure, message: error.message, hint: error.hint },
    };
    let browser = match Settings::load(config) {
        Ok(settings) => finding(
            "record-browser",
            Health::Unavailable,
            browser::locate(places, &settings).map(|path| path.display().to_string()),
        ),
        Err(error) => finding("record-browser", Health::Broken, Err(error)),
    };
    vec![
        browser,
        finding("record-desktop", Health::Unavailable, desktop::examine()),
        finding("record-library", Health::Broken, library(places)),
    ]
}

fn library(places: &Places) -> Result<String> {
    let library = Library::new(places);
    let (recordings, workflows) = (library.manifests()?, library.workflows()?);
    match recordings.damage.iter().chain(&workflows.damage).next() {
        Some(damage) => Err(Error::new("corrupt-state", damage).with_hint("restore the file, or move it away")),
        None => Ok(format!(
            "{}, {}",
            wb_cli::table::count(recordings.items.len(), "recording"),
            wb_cli::table::count(workflows.items.len(), "Workflow")
        )),
    }
}
