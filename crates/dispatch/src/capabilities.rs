//! What is installed, and what it can do.

use std::process::Command;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use wb_core::{Grade, Harness, Observed, Record, RecordPath, Result, Scheme, SourceRef};
use wb_store::{Config, Places};

use crate::agents::{self, Agent};
use crate::protocol::acp::{AgentCapabilities, initialize_params};
use crate::runs::POLL;
use crate::settings::Settings;
use crate::supervisor::harness_process::{HarnessProcess, ProcessOutput};
use crate::{Abilities, ProtocolKind, Support};

const PROBE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Capabilities {
    /// The harness.
    pub id: Harness,
    pub protocol: ProtocolKind,
    /// Null if it is not installed.
    pub program: Option<RecordPath>,
    pub version: Option<String>,
    pub abilities: Abilities,
    pub observed: Observed,
}

impl Record for Capabilities {
    const TYPE: &'static str = "capabilities";
}

/// Asks these harnesses, or else all, for their versions. No prompt is sent.
pub fn capabilities(places: &Places, config: &Config, harnesses: &[Harness]) -> Result<Vec<Capabilities>> {
    let mut agents = agents::all(places, &Settings::load(config)?)?;
    if !harnesses.is_empty() {
        agents = harnesses.iter().map(|harness| agents::named(&agents, harness)).collect::<Result<_>>()?;
    }
    Ok(std::thread::scope(|scope| {
        let probes: Vec<_> = agents.iter().map(|agent| scope.spawn(|| probe(places, agent))).collect();
        probes.into_iter().map(|probe| probe.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    }))
}

fn probe(places: &Places, agent: &Agent) -> Capabilities {
    let program = wb_cli::process::find_on_path(&agent.command[0]);
    let known = program.as_ref().and_then(|program| {
        let mut command = Command::new(program);
        // Not in the project, whose own settings a harness might act on.
        command.args(&agent.command[1..]).current_dir(&places.home);
        if agent.custom {
            by_handshake(command, agent.abilities)
        } else {
            Some((Some(version(command)?), agent.abilities))
        }
    });
    let send = if program.is_some() { Support::Unknown } else { Support::No };
    let (version, abilities) = known.unwrap_or((None, Abilities { send, ..Abilities::all(Support::Unknown) }));
    let source = SourceRef::new(Scheme::Event, format!("capabilities/{}", agent.harness));
    Capabilities {
        id: agent.harness.clone(),
        protocol: agent.protocol,
        program: program.map(RecordPath::lossy),
        version,
        abilities,
        observed: Observed::process(Grade::Observed, source, wb_store::now()),
    }
}

fn version(mut command: Command) -> Option<String> {
    command.arg("--version");
    first_heard(HarnessProcess::start(command).ok()?, |heard| {
        let ProcessOutput::Invalid(line) = heard else { return None };
        line.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(str::to_owned)
    })
}

fn by_handshake(command: Command, assumed: Abilities) -> Option<(Option<String>, Abilities)> {
    let process = HarnessProcess::start(command).ok()?;
    process.send(&json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": initialize_params()}));
    let capabilities = first_heard(process, |heard| {
        let ProcessOutput::Message(message) = heard else { return None };
        message.get("result").map(AgentCapabilities::of)
    })?;
    let support = |offered| if offered { Support::Yes } else { Support::No };
    let speaks = support(capabilities.protocol == 1);
    let (resume, fork) = (support(capabilities.resumes || capabilities.loads), support(capabilities.forks));
    Some((capabilities.version, Abilities { send: speaks, cancel: speaks, resume, fork, ..assumed }))
}

fn first_heard<T>(mut process: HarnessProcess, pick: impl Fn(ProcessOutput) -> Option<T>) -> Option<T> {
    let (start, mut found) = (Instant::now(), None);
    while found.is_none() && start.elapsed() < PROBE_TIMEOUT {
        match process.receive(POLL) {
            ProcessOutput::Ended(_) => break,
            heard => found = pick(heard),
        }
    }
    process.abort();
    found
}
