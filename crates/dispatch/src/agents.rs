//! The harnesses that we can start, their command lines, and what each is known to do.

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, Harness, Result};
use wb_store::Places;

use crate::Start;
use crate::runs::Plan;
use crate::settings::Settings;

wb_core::words! {
    /// The protocol that a harness speaks on its standard streams.
    pub enum Dialect {
        StreamJson = "stream-json",
        AppServer = "app-server",
        Acp = "acp",
    }
}

wb_core::words! {
    pub enum Support {
        Yes = "yes",
        No = "no",
        Unknown = "unknown",
    }
}

/// What a harness can do when we drive it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Abilities {
    pub send: Support,
    /// It acknowledges a prompt. Without that, the receipt waits for the agent's first work.
    pub acknowledge: Support,
    pub approvals: Support,
    pub questions: Support,
    pub cancel: Support,
    pub resume: Support,
    pub fork: Support,
    pub model: Support,
    pub read_only: Support,
    pub interactive: Support,
    pub tool_events: Support,
    pub file_events: Support,
    pub usage: Support,
}

impl Abilities {
    pub(crate) const fn all(support: Support) -> Self {
        Self {
            send: support,
            acknowledge: support,
            approvals: support,
            questions: support,
            cancel: support,
            resume: support,
            fork: support,
            model: support,
            read_only: support,
            interactive: support,
            tool_events: support,
            file_events: support,
            usage: support,
        }
    }

    /// What ACP itself rules out, and `rest` for the others.
    const fn acp(rest: Support) -> Self {
        Self { acknowledge: Support::No, questions: Support::No, read_only: Support::No, ..Self::all(rest) }
    }

    /// Each with its name for people.
    pub fn named(self) -> [(&'static str, Support); 13] {
        [
            ("send", self.send),
            ("acknowledge", self.acknowledge),
            ("approvals", self.approvals),
            ("questions", self.questions),
            ("cancel", self.cancel),
            ("resume", self.resume),
            ("fork", self.fork),
            ("model", self.model),
            ("read-only", self.read_only),
            ("interactive", self.interactive),
            ("tool events", self.tool_events),
            ("file events", self.file_events),
            ("usage", self.usage),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct Agent {
    pub harness: Harness,
    pub dialect: Dialect,
    /// The program and its first arguments. It is never empty.
    pub command: Vec<String>,
    /// The arguments that make it speak its protocol.
    pub serve: &'static [&'static str],
    pub abilities: Abilities,
    /// We know it only from the config file.
    pub custom: bool,
}

/// The built-in harnesses, then those that the config file adds.
pub fn all(places: &Places, settings: &Settings) -> Result<Vec<Agent>> {
    use Support::{No, Unknown, Yes};
    let known = |harness, dialect, program: &str, serve, abilities| Agent {
        harness,
        dialect,
        command: vec![program.to_owned()],
        serve,
        abilities,
        custom: false,
    };
    let acp = Abilities::acp(Yes);
    let deepseek = Abilities { fork: No, interactive: No, file_events: No, usage: No, ..acp };
    let mut agents = vec![
        known(Harness::CLAUDE, Dialect::StreamJson, "claude", &[][..], Abilities::all(Yes)),
        known(Harness::CODEX, Dialect::AppServer, "codex", &["app-server"], Abilities::all(Yes)),
        known(Harness::DEEPSEEK, Dialect::Acp, "dsh", &["--profile", "acp"], deepseek),
        known(Harness::GEMINI, Dialect::Acp, "gemini", &["--acp"], Abilities { fork: No, ..acp }),
        known(Harness::OPENCODE, Dialect::Acp, "opencode", &["acp"], acp),
    ];
    for (harness, configured) in &settings.agents {
        let mut command = configured.command.clone();
        let Some(program) = command.first_mut() else {
            return Err(Error::new("bad-config", format!("[dispatch.agents.{harness}]: `command` is empty"))
                .within(places.config_file.display())
                .with_hint("give the program and its arguments"));
        };
        if program.contains('/') {
            *program = places.expand(program.as_ref()).display().to_string();
        }
        match agents.iter_mut().find(|agent| agent.harness == *harness) {
            Some(agent) => agent.command = command,
            None => {
                let abilities = Abilities { interactive: No, ..Abilities::acp(Unknown) };
                let harness = harness.clone();
                agents.push(Agent { harness, dialect: Dialect::Acp, command, serve: &[], abilities, custom: true });
            }
        }
    }
    Ok(agents)
}

pub fn named(agents: &[Agent], harness: &Harness) -> Result<Agent> {
    agents.iter().find(|agent| agent.harness == *harness).cloned().ok_or_else(|| {
        let names: Vec<_> = agents.iter().map(|agent| agent.harness.as_str()).collect();
        Error::new("unknown-harness", format!("there is no harness `{harness}`")).with_hint(format!(
            "choose one of {}, or give its ACP `command` under [dispatch.agents.{harness}] in the config file",
            names.join(", ")
        ))
    })
}

/// Claude Code's flags for a plan, with or without its interface. `session` is the id that the conversation will have.
pub fn claude_arguments(plan: &Plan, session: &str) -> Vec<String> {
    let mut words = match &plan.start {
        Start::New => vec![format!("--session-id={session}")],
        Start::Resume(old) => vec![format!("--resume={old}")],
        Start::Fork(old) => vec![format!("--resume={old}"), "--fork-session".into(), format!("--session-id={session}")],
    };
    words.extend(plan.model.iter().map(|model| format!("--model={model}")));
    if plan.read_only {
        words.extend(["--tools=Read,Grep,Glob".into(), "--strict-mcp-config".into()]);
    }
    words
}
