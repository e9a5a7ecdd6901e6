//! Flags that grant something are for people. This guards against accidents and is no sandbox.

use serde::Deserialize;
use wb_core::{Error, ErrorCode, Result};
use wb_store::Config;

/// The config file's `[agents]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Agents {
    may_grant: bool,
}

/// The variable that shows this process to be in an agent's shell: that of our own runs, or one of a harness.
pub fn agent_variable() -> Option<&'static str> {
    let mut variables = std::iter::once("WB_RUN").chain(wb_harness::shell_variables());
    variables.find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

pub fn check_settings(config: &Config) -> Result<()> {
    config.section::<Agents>("agents").map(drop)
}

/// Refuses `what`, such as `--allow-secrets`, inside an agent's shell, unless the config file permits it.
pub fn require_person(config: &Config, what: &str) -> Result<()> {
    match agent_variable() {
        Some(variable) if !config.section::<Agents>("agents")?.may_grant => Err(Error::refused(
            ErrorCode::AgentMayNotGrant,
            format!("{what} is refused inside an agent's shell ({variable} is set)"),
        )
        .with_hint("ask the user to run it in their own terminal")),
        _ => Ok(()),
    }
}
