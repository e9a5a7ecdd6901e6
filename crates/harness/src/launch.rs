//! How a harness is started with a prompt, and what it can do then.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::RecordPath;
use wb_store::Places;

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// Its name on the PATH.
    pub program: &'static str,
    pub protocol: ProtocolKind,
    /// The arguments that make it speak its protocol.
    pub serve: &'static [&'static str],
    pub abilities: Abilities,
    /// The arguments that open its own interface with a first prompt, if it can be opened so.
    pub interface: Option<fn(&RunOptions<'_>, &str) -> InterfaceArguments>,
    /// It lets the caller choose a new session's id.
    pub takes_session_id: bool,
    pub project_trust: Option<ProjectTrust>,
    pub worktree_trust: Option<WorktreeTrust>,
}

impl Launch {
    /// A harness that only speaks its protocol.
    pub(crate) const fn new(
        program: &'static str,
        protocol: ProtocolKind,
        serve: &'static [&'static str],
        abilities: Abilities,
    ) -> Self {
        Self {
            program,
            protocol,
            serve,
            abilities,
            interface: None,
            takes_session_id: false,
            project_trust: None,
            worktree_trust: None,
        }
    }
}

/// For a harness that asks on its terminal whether to trust a project, but acts on the project's settings unasked when
/// it runs headless. Given the folder to start in, and the paths under which trust in it may be noted, this says what
/// a headless start would risk. It gives `None` if there is no risk, or the user has accepted it.
pub type ProjectTrust = fn(&Places, &Path, &[RecordPath]) -> Option<String>;

/// For a harness that does not extend its trust in a project to that project's worktrees. If it trusts the given folder,
/// this is the variable, with its value, that makes it trust the one in which it starts.
pub type WorktreeTrust = fn(&Places, &Path) -> Option<(&'static str, &'static str)>;

wb_core::string_enum! {
    /// The protocol that a harness speaks on its standard streams.
    #[schemars(rename = "Dialect")]
    pub enum ProtocolKind {
        StreamJson = "stream-json",
        AppServer = "app-server",
        Acp = "acp",
    }
}

wb_core::string_enum! {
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
    pub const fn all(support: Support) -> Self {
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
    pub const fn acp(rest: Support) -> Self {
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

/// Which conversation the prompt goes into. A session is given by its native id, or a unique prefix of that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "mode", content = "session", rename_all = "kebab-case")]
pub enum Start {
    New,
    Resume(String),
    Fork(String),
}

/// The choices for one run that a harness may take on its command line.
#[derive(Clone, Copy, Debug)]
pub struct RunOptions<'a> {
    pub start: &'a Start,
    /// The id that the conversation will have, where [`Launch::takes_session_id`].
    pub session: &'a str,
    pub model: Option<&'a str>,
    pub read_only: bool,
}

impl RunOptions<'_> {
    pub(crate) fn model_flag(&self) -> Option<String> {
        self.model.map(|model| format!("--model={model}"))
    }
}

/// An interface's arguments. Those that the user passes through go between the two parts.
#[derive(Clone, Debug, Default)]
pub struct InterfaceArguments {
    pub first: Vec<String>,
    pub last: Vec<String>,
}
