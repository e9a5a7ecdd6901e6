//! The config file's `[dispatch]`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer};
use wb_core::{Harness, Result};
use wb_source::Project;
use wb_store::{Config, Places};

use crate::OnApproval;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The harness when `--to` is left out.
    pub to: Option<Harness>,
    pub on_approval: OnApproval,
    pub timeout: Option<HumanDuration>,
    pub approval_timeout: HumanDuration,
    pub receipt_timeout: HumanDuration,
    pub retry_timeout: HumanDuration,
    pub background_timeout: HumanDuration,
    /// Folders in and below which `--trust-project` is implied.
    pub trusted_projects: Vec<PathBuf>,
    pub agents: BTreeMap<Harness, AgentSettings>,
    pub worktree: WorktreeSettings,
}

/// What a new worktree needs besides the files that Git sees.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorktreeSettings {
    /// Ignored files, folders and globs, from the project's root.
    pub copy: Vec<String>,
    /// A shell command that runs in the worktree's root.
    pub prepare: Option<String>,
    /// Settings that replace these, in and below a folder.
    projects: BTreeMap<PathBuf, Self>,
}

impl WorktreeSettings {
    pub fn for_project(&self, places: &Places, project: &Project) -> &Self {
        let covers = |folder: &PathBuf| project.root().starts_with(folder) || project.identity().starts_with(folder);
        let real =
            self.projects.iter().filter_map(|(folder, own)| Some((places.expand(folder).canonicalize().ok()?, own)));
        let nearest = real.filter(|(folder, _)| covers(folder)).max_by_key(|(folder, _)| folder.as_os_str().len());
        nearest.map_or(self, |(_, own)| own)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentSettings {
    /// The program and its first arguments. For an agent that we don't know, the whole command that speaks ACP.
    pub command: Option<Vec<String>>,
    /// Which of an ACP agent's ways to sign in is taken, if it asks for one.
    pub auth_method: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            to: None,
            on_approval: OnApproval::Wait,
            timeout: None,
            approval_timeout: HumanDuration(Duration::from_hours(1)),
            receipt_timeout: HumanDuration(Duration::from_mins(5)),
            retry_timeout: HumanDuration(Duration::from_mins(10)),
            background_timeout: HumanDuration(Duration::from_mins(10)),
            trusted_projects: Vec::new(),
            agents: BTreeMap::new(),
            worktree: WorktreeSettings::default(),
        }
    }
}

impl Settings {
    pub fn load(config: &Config) -> Result<Self> {
        config.section("dispatch")
    }
}

/// The harness that the user chose for when none is named.
pub fn default_harness(config: &Config) -> Result<Option<Harness>> {
    Ok(Settings::load(config)?.to)
}

/// A duration, written as on the command line.
#[derive(Clone, Copy, Debug)]
pub struct HumanDuration(pub Duration);

impl<'de> Deserialize<'de> for HumanDuration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        wb_cli::when::duration_setting(deserializer).map(Self)
    }
}

impl std::fmt::Display for HumanDuration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.as_millis() {
            0 => f.write_str("0s"),
            millis if millis % 3_600_000 == 0 => write!(f, "{}h", millis / 3_600_000),
            millis if millis % 60_000 == 0 => write!(f, "{}m", millis / 60_000),
            _ => write!(f, "{}s", self.0.as_secs_f64()),
        }
    }
}
