//! Sessions: finding and reading them here, writing to them through a [`Writer`].

mod checkpoint;
mod lifecycle;
mod manifest;
mod rebuild;
mod refs;
mod state;
mod summary;
mod writer;

use std::io::{BufReader, Read};

use wb_core::{Error, ErrorCode, Result, by_prefix};
use wb_store::read;

pub(crate) use self::checkpoint::Checkpoint;
pub use self::lifecycle::NewSession;
use self::manifest::Manifest;
pub use self::rebuild::Restored;
pub use self::state::{Role, SessionStatus};
pub(crate) use self::state::{Running, State};
pub use self::summary::SessionSummary;
pub(crate) use self::writer::Writer;
use crate::names::listed;
use crate::{SessionName, Slug, Workspace};

#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub name: SessionName,
    pub state: State,
    /// `None` if the file is there but can't be read.
    manifest: Option<Manifest>,
}

impl Session {
    pub fn is_archived(&self) -> bool {
        self.manifest.as_ref().is_some_and(Manifest::is_archived)
    }

    /// HaL takes no lock that we could see, so every open session that we did not start counts as in its hands.
    pub fn is_open_in_hal(&self) -> bool {
        !self.state.is_ours && self.state.status.is_open()
    }

    pub fn is_writable(&self) -> bool {
        self.state.is_ours && self.state.status.is_open()
    }

    pub fn require_writable(&self) -> Result<()> {
        let again = format!("`wb-thread start {}`", self.state.primary.as_ref().map_or("SLUG", Slug::as_str));
        if self.is_open_in_hal() {
            return Err(Error::refused(ErrorCode::SessionReadOnly, format!("HaL has the session {} open", self.name))
                .with_hint(format!("end it in HaL, or open one of your own with {again}")));
        }
        if !self.is_writable() {
            return Err(Error::refused(ErrorCode::SessionEnded, format!("the session {} has ended", self.name))
                .with_hint(format!("open another with {again}")));
        }
        Ok(())
    }
}

impl Workspace {
    pub(crate) fn read_session(&self, name: &SessionName) -> Result<Session> {
        Ok(self.with_manifest(name, checkpoint::fold(self, name)?))
    }

    fn with_manifest(&self, name: &SessionName, mut state: State) -> Session {
        let manifest = self.or_report(&Manifest::file(self, name), Manifest::read(self, name).map(Some));
        if let Some(manifest) = &manifest {
            manifest.complete(&mut state);
        }
        Session { name: name.clone(), state, manifest }
    }

    /// A process that died before the end of its first line leaves a folder that is no session.
    fn session_names(&self) -> Result<Vec<SessionName>> {
        let has_line = |name: &SessionName| {
            let Ok((log, _)) = read::open_regular(&self.log_file(name)) else { return self.log_file(name).exists() };
            BufReader::new(log).bytes().map_while(Result::ok).any(|byte| byte == b'\n')
        };
        let names = self.names("sessions")?.into_iter();
        Ok(names.filter(|name| Manifest::file(self, name).exists() || has_line(name)).collect())
    }

    /// Newest first. One that can't be read is reported and left out.
    pub(crate) fn read_sessions(&self, only_open: bool) -> Result<Vec<Session>> {
        let mut sessions: Vec<Session> = (self.session_names()?.iter())
            .filter(|name| !(only_open && Manifest::read(self, name).is_ok_and(|manifest| manifest.says_closed())))
            .filter_map(|name| self.or_report(&self.log_file(name), self.read_session(name).map(Some)))
            .filter(|session| !only_open || session.state.status.is_open())
            .collect();
        sessions.sort_by(|a, b| (b.state.created_at, &b.name).cmp(&(a.state.created_at, &a.name)));
        Ok(sessions)
    }

    /// Our own open sessions with this primary thread, newest first.
    pub(crate) fn open_sessions_of(&self, slug: &Slug) -> Result<Vec<Session>> {
        let mut sessions = self.read_sessions(true)?;
        sessions.retain(|session| session.is_writable() && session.state.primary.as_ref() == Some(slug));
        Ok(sessions)
    }

    /// What an operand names: a session by its id, or else a thread by its slug. A prefix of either will do.
    pub(crate) fn find_target(&self, wanted: &str) -> Result<Target> {
        if let Some(slug) = wanted.parse().ok().filter(|slug| self.has_thread(slug)) {
            return Ok(Target::Thread(slug));
        }
        if !wanted.starts_with("s_") {
            return self.find_thread(wanted).map(Target::Thread);
        }
        by_prefix(wanted, "session", self.session_names()?, SessionName::to_string)
            .map(Target::Session)
            .map_err(|error| error.or_hint("see `wb-thread list --sessions`"))
    }

    /// The one open session of a thread, if it has any. With several, we don't guess.
    fn only_open_session(&self, slug: &Slug) -> Result<Option<SessionName>> {
        let mut open = self.open_sessions_of(slug)?;
        if open.len() > 1 {
            let names = listed(open.iter().map(|session| &session.name));
            return Err(Error::new(
                ErrorCode::AmbiguousId,
                format!("`{slug}` has {} open sessions: {names}", open.len()),
            )
            .with_hint("give the session's id"));
        }
        Ok(open.pop().map(|session| session.name))
    }

    /// Like [`Self::find_session`], but a thread with no open session of ours means its newest one.
    pub fn find_session_to_read(&self, wanted: &str) -> Result<SessionName> {
        if let Target::Thread(slug) = self.find_target(wanted)?
            && self.open_sessions_of(&slug)?.is_empty()
            && let Some(newest) =
                self.read_sessions(false)?.into_iter().find(|session| session.state.primary.as_ref() == Some(&slug))
        {
            return Ok(newest.name);
        }
        self.find_session(wanted)
    }

    /// A session by its id, or a thread's one open session by the thread's slug.
    pub fn find_session(&self, wanted: &str) -> Result<SessionName> {
        match self.find_target(wanted)? {
            Target::Session(name) => Ok(name),
            Target::Thread(slug) => self.only_open_session(&slug)?.ok_or_else(|| {
                Error::refused(ErrorCode::NoOpenSession, format!("the thread `{slug}` has no open session of ours"))
                    .with_hint(format!(
                        "open one with `wb-thread start {slug}`; `wb-thread show {slug}` lists the others"
                    ))
            }),
        }
    }
}

pub(crate) enum Target {
    Session(SessionName),
    Thread(Slug),
}
