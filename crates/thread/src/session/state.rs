//! What a log says about its session: a pure fold over its events.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, RunId, SessionId, text};

use crate::Slug;
use crate::local_time::LocalTime;
use crate::log::Held;
use crate::log::{Body, Event, Refs, TurnId};

/// The `engine` in the first event of our own sessions.
pub(super) const ENGINE: &str = "wb";

wb_core::string_enum! {
    /// What a thread is to a session, strongest first.
    pub enum Role {
        /// Chosen at the start. It counts as mounted, and stays so.
        Primary = "primary",
        Mounted = "mounted",
        /// In scope during a turn, or reached by a file tool.
        Touched = "touched",
        /// One step from a touched thread through `related_threads`: only a candidate for a brief.
        Related = "related",
    }
}

wb_core::string_enum! {
    #[derive(Default)]
    pub enum SessionStatus {
        #[default]
        Active = "active",
        /// HaL is writing its brief.
        Briefing = "briefing",
        Ended = "ended",
        Dropped = "dropped",
    }
}

impl SessionStatus {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Active | Self::Briefing)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    pub is_ours: bool,
    pub status: SessionStatus,
    pub created_at: Option<LocalTime>,
    pub updated_at: Option<LocalTime>,
    pub ended_at: Option<LocalTime>,
    pub briefed_at: Option<LocalTime>,
    pub channel: Option<String>,
    pub chat_id: Option<String>,
    pub title: Option<String>,
    pub first_request: Option<String>,
    pub primary: Option<Slug>,
    /// The primary thread counts as mounted.
    pub mounted: BTreeSet<Slug>,
    pub mounted_at_creation: BTreeSet<Slug>,
    pub touched: BTreeSet<Slug>,
    /// Each brief as the session last saw it.
    pub briefs: BTreeMap<Slug, Option<Fingerprint>>,
    /// As HaL counts and numbers them, with `/brief` and `/drop`.
    pub turn_count: u64,
    /// The turns that were such commands, and went to no agent.
    pub command_count: u64,
    pub last_seq: u64,
    pub conversations: BTreeMap<SessionId, Conversation>,
    /// The conversation of the latest turn that reached a harness.
    pub current: Option<SessionId>,
    /// A dispatched turn whose end is not logged yet.
    pub running: Option<Running>,
}

/// A harness's conversation, as far as it took part in the session.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Conversation {
    pub cwd: Option<String>,
    /// Its latest turn.
    pub turn: Option<TurnId>,
    pub held: Option<Held>,
    /// What it will hold once the injection is logged too. A kill can come between the two lines.
    offered: Option<Held>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Running {
    pub turn: Option<TurnId>,
    /// Known, like the conversation, once a harness has taken the prompt.
    pub run: Option<RunId>,
    pub conversation: Option<SessionId>,
    /// How many of its tool calls are logged.
    pub calls: usize,
    /// What the conversation will hold if it takes the prompt.
    offered: Option<Held>,
    /// What it held before.
    held_before: Option<Held>,
}

impl State {
    /// The primary thread, then the other mounted ones.
    pub fn scope(&self) -> Vec<Slug> {
        let others = self.mounted.iter().filter(|slug| Some(*slug) != self.primary.as_ref());
        self.primary.iter().chain(others).cloned().collect()
    }

    /// Whether a thread is related depends on other threads' files, so that is not found here.
    pub fn role_of(&self, slug: &Slug) -> Option<Role> {
        let roles = [
            (Role::Primary, self.primary.as_ref() == Some(slug)),
            (Role::Mounted, self.mounted.contains(slug)),
            (Role::Touched, self.touched.contains(slug)),
        ];
        roles.into_iter().find_map(|(role, holds)| holds.then_some(role))
    }

    pub fn apply(&mut self, event: &Event) {
        self.last_seq = self.last_seq.max(event.seq);
        self.created_at.get_or_insert(event.ts);
        self.updated_at = Some(event.ts);
        let Some(body) = event.body() else { return };
        let Refs { primary_thread, mounted_threads, recalled_threads, edited_threads, harness_session } = event.refs();
        if let Some(mounted) = mounted_threads.filter(|_| body.carries_scope()) {
            self.mounted = mounted.into_iter().chain(primary_thread.clone()).collect();
            self.primary = primary_thread;
        }
        self.touched.extend(recalled_threads.into_iter().chain(edited_threads));
        if let Some(id) = &harness_session {
            self.apply_to_conversation(id, event, &body);
        }
        self.apply_to_running(harness_session.as_ref(), event, &body);
        match body {
            Body::Created { channel, chat_id, engine, title, briefs, .. } => {
                self.is_ours = engine.as_deref() == Some(ENGINE);
                (self.channel, self.chat_id, self.title, self.briefs) = (channel, chat_id, title, briefs);
                self.mounted_at_creation = self.mounted.clone();
            }
            Body::ScopeUpdated { briefs, .. } => self.briefs.extend(briefs),
            Body::TurnStarted { trigger, .. } => {
                self.turn_count += 1;
                if self.is_ours && harness_session.is_none() && trigger != "command" {
                    self.running = Some(Running { turn: event.turn_id.clone(), ..Running::default() });
                }
                if trigger == "command" {
                    self.command_count += 1;
                } else {
                    self.touched.extend(self.mounted.clone());
                }
            }
            Body::UserMessage { content, .. } if self.first_request.is_none() && !content.starts_with('/') => {
                self.first_request = Some(text::summary(&content, 80));
            }
            Body::Compiled { working_set: Some(held), .. } => self.briefs.extend(held.briefs),
            // Our own tool calls name the threads that they reached in their refs.
            Body::ToolCall { args, .. } if !self.is_ours => {
                self.touched.extend(args.path.as_deref().and_then(Slug::in_path))
            }
            // We log a brief's start together with its end, so one that stands alone was killed and undone.
            Body::BriefStarted { .. } if self.status.is_open() && !self.is_ours => {
                self.status = SessionStatus::Briefing
            }
            Body::BriefCompleted { .. } => self.briefed_at = Some(event.ts),
            Body::Ended { reason } => {
                let dropped = matches!(reason.as_str(), "user_drop" | "dropped");
                self.status = if dropped { SessionStatus::Dropped } else { SessionStatus::Ended };
                self.ended_at = Some(event.ts);
            }
            _ => {}
        }
    }

    fn apply_to_conversation(&mut self, id: &SessionId, event: &Event, body: &Body) {
        let conversation = self.conversations.entry(id.clone()).or_default();
        match body {
            Body::Bound { cwd } => conversation.cwd.clone_from(cwd),
            Body::Compacted {} => conversation.held = None,
            Body::Compiled { working_set, message_injects: 0 } => conversation.held.clone_from(working_set),
            Body::Compiled { working_set, .. } => conversation.offered.clone_from(working_set),
            Body::Injected { .. } => conversation.held = conversation.offered.take().or(conversation.held.take()),
            Body::TurnStarted { .. } | Body::Dispatched { .. } => {
                conversation.turn.clone_from(&event.turn_id);
                self.current = Some(id.clone());
            }
            _ => {}
        }
    }

    fn apply_to_running(&mut self, conversation: Option<&SessionId>, event: &Event, body: &Body) {
        let Some(running) = self.running.as_mut().filter(|running| running.turn == event.turn_id) else { return };
        // A harness accepts a prompt that a hook then blocks, or that is too long. Its context must be given again.
        if let (Body::TurnFailed { .. }, Some(id), 0) = (body, &running.conversation, running.calls)
            && let Some(conversation) = self.conversations.get_mut(id).filter(|known| known.held.is_some())
        {
            conversation.held = running.held_before.take();
        }
        match body {
            Body::Compiled { working_set, .. } => running.offered.clone_from(working_set),
            Body::Dispatched { run } => {
                (running.run, running.conversation) = (Some(run.clone()), conversation.cloned());
                if let Some(conversation) = conversation.and_then(|id| self.conversations.get_mut(id)) {
                    running.held_before.clone_from(&conversation.held);
                    conversation.held = running.offered.take().or(conversation.held.take());
                }
            }
            Body::ToolCall { .. } => running.calls += 1,
            Body::TurnCompleted { .. } | Body::TurnFailed { .. } => self.running = None,
            _ => {}
        }
    }
}
