//! Carrying a thread through a conversation that the user runs in their harness as usual.

use wb_core::{Error, Result, SessionId};
use wb_harness::hook::{Dialect, Event, HookCall, Prompt, StartCause, Subscription, ToolOutcome, ToolUse, Trigger};
use wb_harness::tool::Action;
use wb_source::secrets;
use wb_store::{Config, Durability};

use crate::context::{Route, inject};
use crate::log::{Body, ToolArgs};
use crate::session::{Target, Writer};
use crate::settings::Settings;
use crate::{NewSession, SessionName, Workspace, binding};

/// The calls that `wb-thread hook` needs.
pub const HOOKS: Subscription = Subscription {
    tool: "thread",
    triggers: &[
        Trigger::SessionStart,
        Trigger::Compaction,
        Trigger::Prompt,
        Trigger::ToolEnd,
        Trigger::Stop,
        Trigger::TurnFailure,
        Trigger::Interrupt,
    ],
    follows_sessions: true,
    tool_prefix: None,
};

/// The bytes of a harness's limit on context that are left for the line about what was withdrawn.
const WITHDRAWAL_ROOM: usize = 1000;

/// One call of the hook, with what its environment says.
#[derive(Debug)]
pub struct HookRequest {
    pub dialect: &'static Dialect,
    pub call: HookCall,
    /// `WB_THREAD`: a thread's slug or a session's id.
    pub wanted: Option<String>,
    /// The harness runs under `wb-dispatch`, so whoever sent the prompt logs the turn.
    pub dispatched: bool,
}

impl HookRequest {
    fn is_start(&self) -> bool {
        matches!(self.call.event, Event::SessionStarted { .. } | Event::Compacted)
    }

    fn may_bind(&self) -> bool {
        !self.dispatched && (self.is_start() || matches!(self.call.event, Event::Prompt(_)))
    }

    fn has_lost_context(&self) -> bool {
        matches!(self.call.event, Event::Compacted | Event::SessionStarted { cause: StartCause::Cleared, .. })
    }

    fn concerns_thread(&self) -> bool {
        // A subagent's prompts and replies are not the user's turns, but its edits are the session's.
        let is_subagent_talk = self.call.agent.is_some() && !matches!(self.call.event, Event::ToolEnded(..));
        !is_subagent_talk && (!self.dispatched || self.has_lost_context())
    }

    /// The name under which context in the reply is logged. `None` if the model would not get it.
    fn context_source(&self) -> Option<&'static str> {
        match self.call.event {
            Event::Prompt(_) => Some("prompt"),
            _ if !self.is_start() || !self.dialect.takes_context_at_start => None,
            _ if self.has_lost_context() => Some("compaction"),
            _ => Some("session_start"),
        }
    }
}

impl Workspace {
    /// Logs what happened, and gives the text to put before the model, if there is any.
    pub fn hook(&self, config: &Config, request: &HookRequest) -> Result<Option<String>> {
        if !request.concerns_thread() {
            return Ok(None);
        }
        let call = &request.call;
        let Some(mut writer) = self.writer_for(request, &call.session)? else { return Ok(None) };
        writer.conversation = Some(call.session.clone());
        let known = writer.state().conversations.get(&call.session).cloned();
        if known.as_ref().is_none_or(|known| known.cwd.is_none() && call.cwd.is_some()) {
            writer.add(Body::Bound { cwd: call.cwd.clone() })?;
        }
        let known = known.unwrap_or_default();
        writer.turn = known.turn.filter(|_| !request.is_start());
        log_event(&mut writer, request)?;

        let mut injection = None;
        if let Some(source) = request.context_source() {
            let held = known.held.filter(|_| !request.has_lost_context());
            let byte_limit = request.dialect.context_limit.map(|limit| limit - WITHDRAWAL_ROOM);
            injection = inject(self, &mut writer, held, Settings::load(config, None)?, Route { source, byte_limit })?;
        }
        // The record of an injection is worth a wait for the disk. The harness's transcript has the rest too.
        writer.commit(if injection.is_some() { Durability::Synced } else { Durability::Unsynced })?;
        Ok(injection)
    }

    /// The session that the conversation is bound to, after binding it if `WB_THREAD` asks for that.
    fn writer_for(&self, request: &HookRequest, conversation: &SessionId) -> Result<Option<Writer<'_>>> {
        let wanted = request.wanted.as_deref().filter(|_| request.may_bind());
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
    pub(crate) fn join(&self, target: Target) -> Result<SessionName> {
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

fn log_event(writer: &mut Writer<'_>, request: &HookRequest) -> Result<()> {
    let failure = |cause: &str| Body::TurnFailed { error: secrets::summary(cause, 500), undelivered: false };
    match &request.call.event {
        _ if request.has_lost_context() => writer.add(Body::Compacted {}),
        Event::Prompt(Prompt::Typed(text)) => writer.begin_turn(text),
        Event::Prompt(Prompt::Machine) => writer.begin_unprompted_turn(),
        Event::ToolEnded(tool, ToolOutcome::Succeeded) => {
            writer.tool_call(&tool.name, tool_args(tool, request.call.cwd.as_deref()))
        }
        Event::Stopping { reply, .. } => writer.complete_turn(reply.as_deref().unwrap_or_default()),
        Event::TurnFailed { error, .. } => writer.add(failure(error.as_deref().unwrap_or("the harness gave no cause"))),
        Event::Interrupted => writer.add(failure("interrupted")),
        _ => Ok(()),
    }
}

fn tool_args(tool: &ToolUse, cwd: Option<&str>) -> ToolArgs {
    let call = tool.typed();
    let cwd = std::path::Path::new(cwd.unwrap_or_default());
    ToolArgs {
        command: if let Action::Command(command) = &call.action { Some(secrets::summary(command, 200)) } else { None },
        path: call.path.as_deref().map(|path| secrets::summary(path, 4096)),
        files_changed: call.edited_paths().map(|path| cwd.join(path).display().to_string()).collect(),
    }
}
