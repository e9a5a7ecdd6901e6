use std::time::Duration;

use serde::Deserialize;
use wb_core::Result;
use wb_store::Config;

/// The config file's `[attention]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How long a session may say nothing before its state is unknown.
    #[serde(deserialize_with = "wb_cli::when::duration_setting")]
    pub silent_after: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { silent_after: Duration::from_secs(3600) }
    }
}

impl Settings {
    pub fn load(config: &Config) -> Result<Self> {
        config.section("attention")
    }
}
