//! The browser as a source of signals.

use std::time::Duration;

use serde_json::json;
use wb_core::{Error, ErrorCode, Result};

use super::connection::{Browser, Purpose};
use super::listener::Listener;
use super::logins::Start;
use crate::backend::{Signal, SignalSource};
use crate::library::Library;
use crate::model::Wanted;
use crate::rules::address;
use crate::rules::login::Account;
use crate::rules::redact::Redactor;
use crate::settings::Settings;

pub struct Capture {
    browser: Browser,
}

impl Capture {
    pub fn start(library: Library, settings: &Settings, url: &str, start: Start) -> Result<Self> {
        let mut browser = super::startup::start(library, settings, Purpose::Record, start)?;
        if let Some(cause) = browser.navigate(0, url)? {
            return Err(Error::new(
                ErrorCode::PageUnreachable,
                format!("{} did not load: {cause}", address::clean(url)),
            )
            .with_hint("check the address"));
        }
        Ok(Self { browser })
    }

    fn listener(&mut self) -> &mut Listener {
        self.browser.listener.get_or_insert_default()
    }

    /// Makes the calls that the listener has asked for.
    fn make_requested_calls(&mut self) {
        for frame in std::mem::take(&mut self.listener().frames_left) {
            self.browser.notify(&frame, "endTyping", &[]);
        }
        for tab in std::mem::take(&mut self.listener().active_tabs) {
            for frame in self.browser.tabs.live_frames(tab) {
                self.browser.notify(&frame, "watch", &[json!({ "value": false })]);
            }
        }
        for (frame, input) in std::mem::take(&mut self.listener().file_inputs) {
            // An input that has gone by now can take no file.
            if let Ok(input) = self.browser.node_argument(&frame, &json!(input)) {
                self.browser.notify(&frame, "watchFileInput", &[input]);
            }
        }
        for frame in std::mem::take(&mut self.listener().frames_to_probe) {
            // The frame may be gone by now. Typing into a root that stayed closed is reported as a gap.
            let _ = self.browser.open_shadow_roots(&frame);
        }
    }
}

impl SignalSource for Capture {
    fn poll(&mut self, timeout: Duration) -> Result<Vec<Signal>> {
        let outcome = self.browser.process_events(timeout);
        self.make_requested_calls();
        let mut signals = std::mem::take(&mut self.listener().signals);
        match outcome {
            // Signals that came before the error are delivered first. The next poll meets it again.
            Err(error) if signals.is_empty() && !self.browser.process.has_quit() => return Err(error),
            Err(_) if signals.is_empty() => signals.push(Signal::Closed),
            _ if self.browser.tabs.list.iter().all(|tab| tab.closed) => signals.push(Signal::Closed),
            _ => {}
        }
        Ok(signals)
    }

    fn finish(&mut self) -> Vec<Signal> {
        for tab in 0..self.browser.tabs.list.len() {
            let known = &self.browser.tabs.list[tab];
            if known.number.is_some()
                && !known.closed
                && let Ok(scene) = self.browser.look(tab, &Wanted::default())
            {
                self.listener().signals.push(Signal::Scene(scene));
            }
        }
        std::mem::take(&mut self.listener().signals)
    }

    fn save_state(&mut self, redactor: &Redactor, accounts: &[Account]) -> Result<()> {
        accounts.iter().for_each(|account| self.browser.profile.note_login(account));
        self.browser.save_logins(redactor)
    }
}
