use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::handoff::{Dispatched, Draft, Intent};
use wb_core::{Binding, Record, RecordPath, SessionId};
use wb_harness::launch::RunOptions;
use wb_store::Cursor;

use crate::{OnApproval, ProtocolKind, Start, Verify};

/// All that a supervisor needs to carry out a run, with the settings already applied.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    #[serde(flatten)]
    pub intent: Intent<Draft>,
    pub title: String,
    /// The project's root.
    pub root: RecordPath,
    pub binding: Binding,
    pub key: Option<String>,
    /// A thread's files name it.
    #[serde(default, skip_serializing_if = "wb_core::is_false")]
    pub for_thread: bool,
    /// The run's events lie after this place in the activity log.
    #[schemars(with = "std::collections::BTreeMap<String, u64>")]
    pub cursor: Cursor,
    pub dialect: ProtocolKind,
    /// The program and its first arguments.
    pub command: Vec<String>,
    pub harness_arguments: Vec<String>,
    /// How an ACP agent is to sign in, if it asks to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth_method: Option<String>,
    pub start: Start,
    pub model: Option<String>,
    pub on_approval: OnApproval,
    pub read_only: bool,
    pub interactive: bool,
    pub trust_project: bool,
    /// The harness trusts the project if it trusts one of these folders.
    pub trust_paths: Vec<RecordPath>,
    pub limits: Limits,
    /// The root of the tree from which the run's own worktree is made, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<RecordPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verify: Option<Verify>,
    /// Variables for the harness, unless the user has set them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
}

impl Record for Plan {
    const TYPE: &'static str = "dispatch.plan";
}

/// How long a run waits for each thing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Limits {
    pub run: Option<Duration>,
    pub receipt: Duration,
    pub approval: Duration,
    /// For a harness that keeps failing to reach its model.
    pub retry: Duration,
    /// For the background jobs of an agent that has nothing else to do.
    #[serde(default, skip_serializing_if = "Duration::is_zero")]
    pub background: Duration,
}

impl Plan {
    pub fn program(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    /// What a harness may need on its command line. `session` is the id that the conversation will have.
    pub fn options<'a>(&'a self, session: &'a str) -> RunOptions<'a> {
        RunOptions { start: &self.start, session, model: self.model.as_deref(), read_only: self.read_only }
    }

    /// A user's command line, marked as the run's so that what the agent wrote can grant nothing through it.
    pub fn shell_command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).stdin(Stdio::null()).env("WB_RUN", self.intent.id.as_str());
        command.envs(self.origin.as_ref().map(|origin| ("WB_ORIGIN", origin.as_str())));
        command
    }

    /// The harness's command, with `arguments` before the user's own.
    pub fn harness_command(&self, arguments: &[String]) -> Command {
        let mut command = Command::new(self.program());
        command.args(self.command.iter().skip(1).chain(arguments).chain(&self.harness_arguments));
        command
            .current_dir(&self.binding.cwd)
            .env("PWD", self.binding.cwd.as_str())
            .env("WB_RUN", self.intent.id.as_str());
        command.envs(self.environment.iter().filter(|(name, _)| std::env::var_os(name).is_none()));
        // These would make the new agent take itself for the one whose shell started it.
        for name in wb_harness::shell_variables().chain(["WB_THREAD"]) {
            command.env_remove(name);
        }
        command
    }
}

/// The mark that sending may have begun. Without it, the prompt is known not to have left.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Dispatch {
    #[serde(flatten)]
    pub intent: Intent<Dispatched>,
    /// The session that the prompt was addressed to, if that was known.
    pub session: Option<SessionId>,
}

impl Record for Dispatch {
    const TYPE: &'static str = "dispatch.sent";
}
