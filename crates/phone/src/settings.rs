use std::num::NonZeroU16;
use std::time::Duration;

use serde::Deserialize;

/// The config file's `[phone]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub capture: Capture,
    /// Whether opening a task shows the phones.
    pub mirror: bool,
    /// Whether an MCP call must carry the token that our hook adds.
    pub require_hook: bool,
    keep_days: u16,
    command_seconds: NonZeroU16,
    reconnect_seconds: u16,
    elements_seconds: NonZeroU16,
}

/// How a frame travels. Raw pixels spare the phone its slow PNG encoder, but are too many for Wi-Fi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Capture {
    Auto,
    Raw,
    Png,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            capture: Capture::Auto,
            mirror: true,
            require_hook: true,
            keep_days: 7,
            command_seconds: const { NonZeroU16::new(15).expect("it is not zero") },
            reconnect_seconds: 30,
            elements_seconds: const { NonZeroU16::new(8).expect("it is not zero") },
        }
    }
}

impl Settings {
    pub fn retention(&self) -> Duration {
        Duration::from_secs(u64::from(self.keep_days) * 24 * 3600)
    }

    pub fn command_timeout(&self) -> Duration {
        Duration::from_secs(self.command_seconds.get().into())
    }

    pub fn reconnect_timeout(&self) -> Duration {
        Duration::from_secs(self.reconnect_seconds.into())
    }

    pub fn elements_timeout(&self) -> Duration {
        Duration::from_secs(self.elements_seconds.get().into())
    }
}
