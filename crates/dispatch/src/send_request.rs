//! What a caller asks for.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Check, Exit, Harness, Result, Scheme};
use wb_harness::launch::Start;
use wb_packet::{Located, Markup, Packets};
use wb_store::{Config, Places};

/// One prompt for one harness. What is `None` comes from the config file.
#[derive(Clone, Debug)]
pub struct SendRequest {
    pub harness: Harness,
    pub content: Content,
    /// What the run is about, in place of the packet's name or the start of the text.
    pub title: Option<String>,
    pub start: Start,
    /// A paragraph of ours that follows the content.
    pub postscript: Option<String>,
    pub model: Option<String>,
    /// For the whole run.
    pub timeout: Option<Duration>,
    pub on_approval: Option<OnApproval>,
    pub approval_timeout: Option<Duration>,
    pub background_timeout: Option<Duration>,
    /// The agent may read but not write, and whatever needs approval is denied.
    pub read_only: bool,
    /// Opens the harness's own interface on the terminal. Sending then returns only when that is closed.
    pub interactive: bool,
    /// The agent works in a new worktree, which starts from the present tree.
    pub worktree: bool,
    pub verify: Option<Verify>,
    pub trust_project: bool,
    pub allow_stale: bool,
    pub allow_secrets: bool,
    /// If this project has used the key before, nothing is sent and the earlier receipt is returned.
    pub key: Option<String>,
    pub retry_failed: bool,
    /// The key names a job whose text may change, so a repeat with other text is no conflict.
    pub any_content: bool,
    /// More words for the harness's command line.
    pub harness_arguments: Vec<String>,
    /// A thread will name the run in its log, so removing old runs must leave its receipt and result.
    pub for_thread: bool,
}

impl SendRequest {
    /// A new session, with the user's own settings and nothing granted.
    pub fn new(harness: Harness, content: Content) -> Self {
        Self {
            harness,
            content,
            title: None,
            start: Start::New,
            postscript: None,
            model: None,
            timeout: None,
            on_approval: None,
            approval_timeout: None,
            background_timeout: None,
            read_only: false,
            interactive: false,
            worktree: false,
            verify: None,
            trust_project: false,
            allow_stale: false,
            allow_secrets: false,
            key: None,
            retry_failed: false,
            any_content: false,
            harness_arguments: Vec::new(),
            for_thread: false,
        }
    }

    /// All that the harness is given.
    pub(crate) fn whole_text(&self) -> Cow<'_, str> {
        match &self.postscript {
            Some(postscript) => format!("{}\n\n{postscript}", self.content.text().trim_end()).into(),
            None => self.content.text().into(),
        }
    }
}

/// A command that must pass before a run counts as completed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Verify {
    /// For a shell, in the run's folder.
    pub command: String,
    /// How often its failure may be sent back to the agent.
    pub attempts: u32,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text(String),
    Packet(Box<RenderedPacket>),
}

impl Content {
    /// Exactly what the harness is given.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Packet(packet) => &packet.text,
        }
    }

    pub fn packet(&self) -> Option<&RenderedPacket> {
        match self {
            Self::Text(_) => None,
            Self::Packet(packet) => Some(packet),
        }
    }
}

/// A packet, rendered and checked.
#[derive(Clone, Debug)]
pub struct RenderedPacket {
    /// Such as `auth@2`.
    pub label: String,
    pub task: Option<String>,
    pub text: String,
    /// Its subject is the packet's id.
    pub check: Check,
    /// The tree that it was checked in, where its run belongs. A damaged packet has none.
    pub root: Option<PathBuf>,
    /// This user froze it, and so has allowed any credential that it holds.
    pub is_own: bool,
    located: Located,
}

impl RenderedPacket {
    /// Loads the packet once, so that what is checked is what is sent. A damaged one is `INVALID`, not an error.
    pub fn load(packets: &Packets<'_>, located: &Located) -> Result<Self> {
        let (check, packet) = match located.load() {
            Ok(packet) => (packets.check_loaded(&packet), Some(packet)),
            Err(error) if error.exit == Exit::Invalid => (packets.check(located), None),
            Err(error) => return Err(error),
        };
        Ok(Self {
            label: check.title.clone().unwrap_or_else(|| located.id()),
            task: packet.as_ref().and_then(|packet| packet.manifest.task.clone()),
            text: packet.as_ref().map(|packet| packet.render(Markup::Markdown)).unwrap_or_default(),
            // What --redact left in an older packet was never allowed: the scan of that time did not know it.
            is_own: located.stored().is_some() && packet.as_ref().is_some_and(|packet| !packet.manifest.rules.redact),
            root: packet.map(|packet| packets.root_of(&packet)).transpose()?,
            check,
            located: located.clone(),
        })
    }

    /// The same packet, checked in a worktree that was just made from the tree where it was checked before.
    pub(crate) fn checked_in_copy(&self, places: &Places, config: &Config, root: &Path) -> Self {
        // Whatever lies outside the project has passed or failed the first check, which had the user's own leave or none.
        let there = Packets::new(places, config, root).in_tree(Some(root)).outside(true).check(&self.located);
        // The worktree has a branch of its own, which is no news about the project.
        let reasons = there.reasons.into_iter().filter(|reason| reason.source_ref.scheme() != Some(Scheme::Git));
        Self { check: Check::new(&self.check.subject, reasons.collect(), wb_store::now()), ..self.clone() }
    }
}

wb_core::string_enum! {
    /// What becomes of a call that needs approval. Questions wait only with `wait`, and are otherwise declined.
    #[derive(Default)]
    pub enum OnApproval {
        #[default]
        Wait = "wait",
        Deny = "deny",
        Allow = "allow",
    }
}
