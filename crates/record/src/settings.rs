use std::path::PathBuf;

use serde::Deserialize;
use wb_core::Result;
use wb_store::Config;

use crate::rules::scope::Scope;

/// The config file's `[record]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub browser: Option<PathBuf>,
    pub browser_args: Vec<String>,
    pub time_limit: Option<String>,
    /// Domains whose logins are kept even if they spell out typed text, such as the user's name. Secrets never are.
    pub login_domains: Vec<String>,
    allow_apps: Vec<String>,
    block_apps: Vec<String>,
    allow_domains: Vec<String>,
    block_domains: Vec<String>,
}

impl Settings {
    pub fn load(config: &Config) -> Result<Self> {
        config.section("record")
    }

    /// Also reads the values that only some commands do.
    pub fn check(config: &Config) -> Result<()> {
        let time_limit = Self::load(config)?.time_limit.as_deref().map(wb_cli::when::duration).transpose();
        time_limit.map(drop).map_err(|error| error.within("time_limit under [record]"))
    }

    /// Allow lists from flags replace those of the file. Block lists add up.
    pub fn scope(&self, flags: Scope) -> Scope {
        let or = |flag: Vec<String>, file: &[String]| if flag.is_empty() { file.to_vec() } else { flag };
        Scope {
            allow_apps: or(flags.allow_apps, &self.allow_apps),
            allow_domains: or(flags.allow_domains, &self.allow_domains),
            block_apps: [flags.block_apps, self.block_apps.clone()].concat(),
            block_domains: [flags.block_domains, self.block_domains.clone()].concat(),
        }
    }
}
