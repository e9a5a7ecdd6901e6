//! Carrying a thread through a conversation that the user runs in their harness as usual.

use wb_core::{Error, Harness, Result, SessionId};
use wb_harness::hook::{Event, Payload};
use wb_harness::tool::Action;
use wb_source::secrets;
use wb_store::{Config, Durability};

use crate::context::{Route, inject};
use crate::log::{Body, ToolArgs};
use crate::session::{Target, Writer};
use crate::settings::Settings;
use crate::{NewSession, SessionName, Workspace, binding};

/// The events for which `wb-thread hook --harness NAME` must be registered, with no matcher.
pub const HOOK_EVENTS: &[(Harness, &[Event])] = &[
    (
        Harness::CLAUDE,
        &[Event::SessionStart, Event::UserPromptSubmit, Event::PostToolUse, Event::Stop, Event::StopFailure],
    ),
    (
        Harness::CODEX,
        &[Event::SessionStart, Event::UserPromptSubmit, Event::PostToolUse, Event::Stop, Event::Interrupt],
    ),
];

/// Past 10,000 characters Claude Code, and past about 10,000 bytes Codex, gives the model a preview and a file's name
/// in place of a hook's text. The difference leaves room for the line about what was withdrawn.
const BYTE_LIMIT: usize = 9000;

/// One call of the hook.
#[derive(Debug)]
pub struct HookCall {
    pub harness: Harness,
    pub payload: Payload,
    /// `WB_THREAD`: a thread's slug or a session's id.
    pub wanted: Option<String>,
    /// The harness runs under `wb-dispatch`, so whoever sent the prompt logs the turn.
    pub dispatched: bool,
}

impl HookCall {
    fn may_bind(&self) -> bool {
        matches!(self.payload.event, Event::SessionStart | Event::UserPromptSubmit) && !self.dispatched
    }

    fn follows_compaction(&self) -> bool {
        self.payload.event == Event::SessionStart && matches!(self.payload.source.as_deref(), Some("compact" | "clear"))
    }
}

impl Workspace {
    /// Logs what happened, and gives the text to put before the model, if there is any.
    pub fn hook(&self, config: &Config, call: &HookCall) -> Result<Option<String>> {
        let payload = &call.payload;
        // A subagent's prompts and replies are not the user's turns, but its edits are the session's.
        let is_subagent_talk = payload.agent_id.is_some() && payload.event != Event::PostToolUse;
        if is_subagent_talk || (call.dispatched && !call.follows_compaction()) {
            return Ok(None);
        }
        let conversation = payload.session(&call.harness);
        let Some(mut writer) = self.writer_for(call, &conversation)? else { return Ok(None) };
        writer.conversation = Some(conversation.clone());
        let known = writer.state().conversations.get(&conversation).cloned();
        if known.as_ref().is_none_or(|known| known.cwd.is_none() && payload.cwd.is_some()) {
            writer.add(Body::Bound { cwd: payload.cwd.clone() })?;
        }
        let known = known.unwrap_or_default();
        let give = |writer: &mut Writer, held, source| {
            inject(self, writer, held, Settings::load(config, None)?, Route { source, byte_limit: Some(BYTE_LIMIT) })
        };
        writer.turn = known.turn.filter(|_| payload.event != Event::SessionStart);

        let mut injection = None;
        match payload.event {
            Event::SessionStart if call.follows_compaction() => {
                writer.add(Body::Compacted {})?;
                injection = give(&mut writer, None, "compaction")?;
            }
            Event::SessionStart => injection = give(&mut writer, known.held, "session_start")?,
            Event::UserPromptSubmit => {
                writer.begin_turn(payload.prompt.as_deref().unwrap_or_default())?;
                injection = give(&mut writer, known.held, "prompt")?;
            }
            Event::PostToolUse => {
                writer.tool_call(payload.tool_name.as_deref().unwrap_or("tool"), tool_args(payload))?
            }
            Event::Stop => writer.complete_turn(payload.last_assistant_message.as_deref().unwrap_or_default())?,
            Event::StopFailure | Event::Interrupt => {
                let cause = if payload.event == Event::Interrupt { "interrupted" } else { "the harness gave no cause" };
                let error = secrets::summary(payload.error.as_deref().unwrap_or(cause), 500);
                writer.add(Body::TurnFailed { error, undelivered: false })?;
            }
            _ => {}
        }
        // The record of an injection is worth a wait for the disk. The harness's transcript has the rest too.
        writer.commit(if injection.is_some() { Durability::Synced } else { Durability::Unsynced })?;
        Ok(injection)
    }

    /// The session that the conversation is bound to, after binding it if `WB_THREAD` asks for that.
    fn writer_for(&self, call: &HookCall, conversation: &SessionId) -> Result<Option<Writer<'_>>> {
        let wanted = call.wanted.as_deref().filter(|_| call.may_bind());
        let target =
            wanted.map(|wanted| self.find_target(wanted).map_err(|error| error.within("WB_THREAD"))).transpose()?;
        if let Some(name) = binding::find(self, conversation) {
            let writer = Writer::lock(self, &name)?;
            let is_wanted = match &target {
                None => true,
                Some(Target::Session(wanted)) => *wanted == name,
                Some(Target::Thread(slug)) => writer.state().primary.as_ref() == Some(slug),
            };
            if is_wanted && writer.session.is_writable() {
                return Ok(Some(writer));
            }
        }
        let Some(target) = target else { return Ok(None) };
        let writer = Writer::open(self, &self.join(target)?).map_err(|error: Error| error.within("WB_THREAD"))?;
        binding::set(self, conversation, &writer.session.name)?;
        Ok(Some(writer))
    }

    /// For a thread, its newest open session that no chat is routed to, or else a new one.
    fn join(&self, target: Target) -> Result<SessionName> {
        let primary = match target {
            Target::Session(name) => return Ok(name),
            Target::Thread(slug) => slug,
        };
        // Harnesses that start at the same moment must end up in one session.
        let _lock = self.lock("join")?;
        match self.open_sessions_of(&primary)?.into_iter().find(|session| session.state.channel.is_none()) {
            Some(session) => Ok(session.name),
            None => Ok(self.start_session(NewSession { primary, mounted: Vec::new(), channel: None, title: None })?.id),
        }
    }
}

fn tool_args(payload: &Payload) -> ToolArgs {
    let call = payload.tool_call();
    let cwd = std::path::Path::new(payload.cwd.as_deref().unwrap_or_default());
    ToolArgs {
        command: if let Action::Command(command) = &call.action { Some(secrets::summary(command, 200)) } else { None },
        path: call.path.as_deref().map(|path| secrets::summary(path, 4096)),
        files_changed: call.edited_paths().map(|path| cwd.join(path).display().to_string()).collect(),
    }
}
