//! The operations, for the command line and MCP alike.

mod act;
mod apps;
mod close;
mod fill;
mod look;
mod mirror;
mod observe;
mod open;
mod operation;
mod plan;
mod report;
mod seek;

use std::path::PathBuf;

pub use act::Act;
pub(crate) use apps::DEFAULT_LOG_LINES;
pub use apps::Logs;
pub use close::{Close, Stop};
pub use open::Open;
use wb_core::{ErrorCode, by_prefix};
use wb_store::{Config, Places};

use crate::adb::{ListedDevice, Server};
use crate::failure::{Code, Failure, Result};
use crate::settings::Settings;
use crate::task::Ledger;
use crate::{Caller, Observation};

/// The most characters in an objective, a success criterion or a summary.
const TEXT_LIMIT: usize = 2000;

/// An observation with its picture.
#[derive(Clone, Debug)]
pub struct ObservationWithPicture {
    pub observation: Observation,
    pub jpeg: Vec<u8>,
}

/// The phone operations, on behalf of one caller.
#[derive(Clone, Debug)]
pub struct Control {
    pub(crate) ledger: Ledger,
    pub(crate) server: Server,
    pub(crate) settings: Settings,
    pub(crate) caller: Caller,
    /// The id of the MCP server process, if the caller came through one. Only that process may act on its observations.
    viewer: Option<String>,
    /// Where the caller's harness notes an interrupt of which it tells no hook.
    pub(crate) transcript: Option<PathBuf>,
}

impl Control {
    pub fn new(places: &Places, config: &Config, caller: Caller) -> wb_core::Result<Self> {
        let settings: Settings = config.section("phone")?;
        let server = Server::from_env(settings.command_timeout())?;
        Ok(Self { ledger: Ledger::new(places), server, settings, caller, viewer: None, transcript: None })
    }

    /// Stopping speaks to no phone, so it needs no settings.
    pub(crate) fn for_stopping(places: &Places) -> Self {
        let settings = Settings::default();
        let server = Server { port: 0, timeout: settings.command_timeout() };
        Self { ledger: Ledger::new(places), server, settings, caller: Caller::Person, viewer: None, transcript: None }
    }

    pub(crate) fn with_viewer(self, viewer: &str) -> Self {
        Self { viewer: Some(viewer.to_owned()), ..self }
    }

    fn task_id(&self, prefix: &str) -> Result<String> {
        self.ledger.task_id(prefix).map_err(|error| match error.code {
            ErrorCode::NotFound | ErrorCode::AmbiguousId => {
                Failure::invalid(error).with_hint("`wb-phone status --all` lists the tasks")
            }
            _ => error.into(),
        })
    }
}

/// The phones that `prefixes` names, each once. All of them must be ready.
fn pick(listed: &[ListedDevice], prefixes: &[String]) -> Result<Vec<ListedDevice>> {
    let mut picked: Vec<ListedDevice> = Vec::new();
    for prefix in prefixes {
        let phone = by_prefix(prefix, "phone", listed, |phone| phone.serial.clone()).map_err(|error| {
            let code = if error.code == ErrorCode::NotFound { Code::DeviceOffline } else { Code::InvalidArguments };
            Failure::new(code, error).with_hint("`wb-phone devices` lists the phones")
        })?;
        phone.why_not_ready().map_or(Ok(()), Err)?;
        if !picked.contains(phone) {
            picked.push(phone.clone());
        }
    }
    Ok(picked)
}

/// The phones that are ready, of which there must be one.
fn ready(listed: &[ListedDevice]) -> Result<Vec<ListedDevice>> {
    let ready: Vec<_> = listed.iter().filter(|phone| phone.is_ready()).cloned().collect();
    if !ready.is_empty() {
        return Ok(ready);
    }
    Err(listed.iter().find_map(ListedDevice::why_not_ready).unwrap_or_else(|| {
        Failure::new(Code::DeviceOffline, "no phone is connected")
            .with_hint("turn on USB debugging in the phone's developer options, and plug it in")
    }))
}
