//! From no browser to one that is ready to record or replay.

use wb_core::Result;

use super::connection::{Browser, Purpose};
use super::listener::Listener;
use super::logins::Start;
use crate::library::Library;
use crate::settings::Settings;

/// Starts a browser with one blank tab.
pub fn start(library: Library, settings: &Settings, purpose: Purpose, start: Start) -> Result<Browser> {
    let mut browser = Browser::launch(library, settings, purpose, start)?;
    let tab = browser.new_tab()?;
    browser.restore_logins(tab)?;
    // Only now, so that the pages which were visited to restore logins are not recorded.
    browser.listener = (purpose == Purpose::Record).then(Listener::default);
    Ok(browser)
}
