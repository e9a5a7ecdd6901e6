//! The only way to add to a log: under the session's lock, so that `seq` rises whoever else writes.

use wb_core::{Error, ErrorCode, Result, SessionId, text};
use wb_source::secrets;
use wb_store::{Durability, Lock, Log, atomic};

use super::{Manifest, Running, Session, State, refs};
use crate::log::{Body, Event, Refs, ToolArgs, TurnId};
use crate::{LogEntry, SessionName, Slug, Workspace};

/// In characters. Even when every one needs escaping, the line stays under the log's limit.
const MESSAGE_LIMIT: usize = 2_000_000;

/// Gathers events, then appends them in one write.
pub(crate) struct Writer<'a> {
    workspace: &'a Workspace,
    /// As it will be once the gathered events are written.
    pub session: Session,
    /// The turn that further events belong to.
    pub turn: Option<TurnId>,
    /// The conversation that further events belong to.
    pub conversation: Option<SessionId>,
    events: Vec<Event>,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    /// Refuses a session that has ended, or that is HaL's.
    pub fn open(workspace: &'a Workspace, name: &SessionName) -> Result<Self> {
        let writer = Self::lock(workspace, name)?;
        writer.session.require_writable()?;
        Ok(writer)
    }

    /// For a caller that looks at the session's state itself.
    pub fn lock(workspace: &'a Workspace, name: &SessionName) -> Result<Self> {
        let _lock = workspace.lock(name)?;
        let session = workspace.read_session(name)?;
        Ok(Self { workspace, session, turn: None, conversation: None, events: Vec::new(), _lock })
    }

    pub fn state(&self) -> &State {
        &self.session.state
    }

    pub fn add(&mut self, body: Body) -> Result<()> {
        self.add_with(Refs::default(), body)
    }

    pub fn add_with(&mut self, mut refs: Refs, body: Body) -> Result<()> {
        let state = &mut self.session.state;
        if body.carries_scope() && refs.mounted_threads.is_none() {
            (refs.primary_thread, refs.mounted_threads) = (state.primary.clone(), Some(state.mounted.clone()));
        }
        refs.harness_session.clone_from(&self.conversation);
        let mut event =
            Event::new(&self.session.name, state.last_seq.saturating_add(1), self.turn.clone(), &refs, &body)?;
        // Briefs and models are fed from the log, so no secret gets into it.
        secrets::mask_record(&mut event.payload);
        state.apply(&event);
        self.events.push(event);
        Ok(())
    }

    /// Begins a turn with what the user said.
    pub fn begin_turn(&mut self, request: &str) -> Result<()> {
        self.begin("message", request)
    }

    /// Begins a turn that the harness took by itself, as when a background job ends. The user said nothing.
    pub fn begin_unprompted_turn(&mut self) -> Result<()> {
        self.start_turn("message")
    }

    /// Logs `/brief` or `/drop` as a turn of its own, as HaL does.
    pub fn command_turn(&mut self, command: &str, within: Option<Body>) -> Result<()> {
        self.begin("command", &format!("/{command}"))?;
        within.map_or(Ok(()), |body| self.add(body))?;
        self.add(Body::TurnCompleted { output_chars: None, command: Some(command.to_owned()) })?;
        self.turn = None;
        Ok(())
    }

    fn begin(&mut self, trigger: &str, request: &str) -> Result<()> {
        self.start_turn(trigger)?;
        self.add(Body::UserMessage { content: bounded(request), media_count: 0, origin: "user".to_owned() })
    }

    fn start_turn(&mut self, trigger: &str) -> Result<()> {
        self.turn = Some(format!("t_{:04}", self.state().turn_count + 1));
        self.add(Body::TurnStarted { status: self.state().status.to_string(), trigger: trigger.to_owned() })
    }

    /// Makes further events belong to the dispatched turn whose end is not logged yet.
    pub fn resume_running_turn(&mut self) -> Running {
        let running = self.state().running.clone().unwrap_or_default();
        (self.turn, self.conversation) = (running.turn.clone(), running.conversation.clone());
        running
    }

    pub fn tool_call(&mut self, tool: &str, args: ToolArgs) -> Result<()> {
        let mut edited_threads: Vec<Slug> =
            args.files_changed.iter().filter_map(|path| self.workspace.thread_at(path)).collect();
        edited_threads.dedup();
        let recalled_threads = args.path.iter().filter_map(|path| self.workspace.thread_at(path)).collect();
        let refs = Refs { edited_threads, recalled_threads, ..Refs::default() };
        self.add_with(refs, Body::ToolCall { tool: text::summary(tool, 200), args })
    }

    pub fn complete_turn(&mut self, reply: &str) -> Result<()> {
        if !reply.is_empty() {
            self.add(Body::Reply { content: bounded(reply) })?;
        }
        self.add(Body::TurnCompleted { output_chars: Some(reply.chars().count()), command: None })
    }

    pub fn end_as_briefed(&mut self) -> Result<()> {
        self.add(Body::Ended { reason: "brief_completed".to_owned() })
    }

    /// Appends the gathered events, and gives them back. An error means that none was logged.
    ///
    /// The manifest and refs only repeat the log, so a failure to write them is reported and fails nothing.
    pub fn commit(&mut self, durability: Durability) -> Result<Vec<Event>> {
        let events = std::mem::take(&mut self.events);
        if events.is_empty() {
            return Ok(events);
        }
        let mut lines = Vec::new();
        for event in &events {
            serde_json::to_writer(&mut lines, event).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
            lines.push(b'\n');
        }
        Log::new(self.workspace.log_file(&self.session.name)).append_lines(&lines, durability)?;
        let links_threads = events.iter().any(|event| matches!(&*event.kind, "session.created" | "brief.completed"));
        let outcome = self.write_manifest(durability).and_then(|_| match links_threads {
            true => refs::add_missing(self.workspace, &self.session).map(drop),
            false => Ok(()),
        });
        let outcome = outcome.map_err(|error| error.with_hint("the log is whole, and `wb-thread rebuild` mends this"));
        self.workspace.or_report(&self.workspace.session_dir(&self.session.name), outcome);
        Ok(events)
    }

    pub fn commit_and_show(&mut self, show: &mut dyn FnMut(LogEntry)) -> Result<()> {
        self.commit(Durability::Synced)?.into_iter().for_each(|event| show(LogEntry::of(&self.session.name, event)));
        Ok(())
    }

    /// Says whether the file changed. One that can't be read is left for `rebuild`, which keeps a copy.
    pub(super) fn write_manifest(&mut self, durability: Durability) -> Result<bool> {
        let Session { name, state, manifest: Some(old) } = &mut self.session else { return Ok(false) };
        let new = old.updated(name, state);
        if new == *old {
            return Ok(false);
        }
        let write = if durability == Durability::Synced { atomic::write } else { atomic::write_cache };
        write(&Manifest::file(self.workspace, name), &new.to_bytes())?;
        *old = new;
        Ok(true)
    }
}

fn bounded(message: &str) -> String {
    let message = secrets::mask(message);
    match text::head(&message, MESSAGE_LIMIT) {
        head if head.len() < message.len() => format!("{head}…\n[the rest is over the log's limit]"),
        whole => whole.to_owned(),
    }
}
