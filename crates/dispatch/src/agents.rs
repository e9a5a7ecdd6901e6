//! The harnesses that we can start: those whose description says how, and those that the config file adds.

use wb_core::{Error, ErrorCode, Harness, Result};
use wb_harness::Description;
use wb_harness::launch::{Abilities, ProtocolKind, Support};
use wb_store::{Config, Places};

use crate::settings::Settings;

#[derive(Clone, Debug)]
pub struct Agent {
    pub harness: Harness,
    pub protocol: ProtocolKind,
    /// The program and its first arguments. It is never empty.
    pub command: Vec<String>,
    /// The arguments that make it speak its protocol.
    pub serve: &'static [&'static str],
    pub abilities: Abilities,
    /// We know it only from the config file.
    pub custom: bool,
}

impl Agent {
    fn described(harness: &Description) -> Option<Self> {
        let launch = harness.launch?;
        Some(Self {
            harness: harness.id.clone(),
            protocol: launch.protocol,
            command: vec![launch.program.to_owned()],
            serve: launch.serve,
            abilities: launch.abilities,
            custom: false,
        })
    }

    fn custom(harness: Harness, command: Vec<String>) -> Self {
        let abilities = Abilities { interactive: Support::No, ..Abilities::acp(Support::Unknown) };
        Self { harness, protocol: ProtocolKind::Acp, command, serve: &[], abilities, custom: true }
    }
}

/// The built-in harnesses, then those that the config file adds.
pub fn all(places: &Places, settings: &Settings) -> Result<Vec<Agent>> {
    let mut agents: Vec<_> = wb_harness::ALL.iter().copied().filter_map(Agent::described).collect();
    for (harness, configured) in &settings.agents {
        if configured.command.is_none() && agents.iter().any(|agent| agent.harness == *harness) {
            continue;
        }
        let mut command = configured.command.clone().unwrap_or_default();
        let Some(program) = command.first_mut() else {
            return Err(Error::new(ErrorCode::BadConfig, format!("[dispatch.agents.{harness}]: `command` is empty"))
                .within(places.config_file.display())
                .with_hint("give the program and its arguments"));
        };
        if program.contains('/') {
            *program = places.expand(program.as_ref()).display().to_string();
        }
        match agents.iter_mut().find(|agent| agent.harness == *harness) {
            Some(agent) => agent.command = command,
            None => agents.push(Agent::custom(harness.clone(), command)),
        }
    }
    Ok(agents)
}

pub fn named(agents: &[Agent], harness: &Harness) -> Result<Agent> {
    agents.iter().find(|agent| agent.harness == *harness).cloned().ok_or_else(|| {
        let names: Vec<_> = agents.iter().map(|agent| agent.harness.as_str()).collect();
        Error::new(ErrorCode::UnknownHarness, format!("there is no harness `{harness}`")).with_hint(format!(
            "choose one of {}, or give its ACP `command` under [dispatch.agents.{harness}] in the config file",
            names.join(", ")
        ))
    })
}

/// The program and first arguments of a built-in harness, which the config file may have changed.
pub fn built_in_command(places: &Places, config: &Config, harness: &Harness) -> Result<Option<Vec<String>>> {
    let mut agents = all(places, &Settings::load(config)?)?.into_iter();
    Ok(agents.find(|agent| agent.harness == *harness && !agent.custom).map(|agent| agent.command))
}

/// The built-in harnesses, for a message.
pub fn built_in_names() -> String {
    wb_harness::names_where(|harness| harness.launch.is_some())
}
