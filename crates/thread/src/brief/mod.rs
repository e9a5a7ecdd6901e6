//! Ending a session with an episode and a revised brief for each thread that it changed.
//!
//! An [`Author`] gives a proposal, `plan` turns that into files, and `journal` writes them all or none.

pub(crate) mod journal;
mod model;
mod plan;
mod supplied;

use wb_core::{Error, ErrorCode, Result, RunId};
use wb_store::{Config, Durability};

pub use self::plan::{Change, ChangeKind};
use self::plan::{Page, Proposal, Update};
pub use self::supplied::Supplied;
use crate::digest::Digest;
use crate::log::Body;
use crate::session::{Session, Writer};
use crate::{Agent, SessionName, SessionSummary, Workspace};

/// Where a brief's text comes from.
#[derive(Clone, Debug)]
pub enum Author {
    /// A plain digest of the log. It leaves the brief's prose alone.
    Digest,
    Files(Supplied),
    /// A read-only run, whose reply is validated.
    Model {
        agent: Agent,
        guidance: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub struct Briefed {
    pub changes: Vec<Change>,
    pub session: SessionSummary,
}

impl Workspace {
    /// On any failure, and with `dry_run`, the session stays open and no thread's file changes.
    pub fn brief(&self, config: &Config, name: &SessionName, author: &Author, dry_run: bool) -> Result<Briefed> {
        let _idle = self.require_idle(name)?;
        let before = self.read_session(name)?;
        let (run, proposal): (Option<RunId>, _) = match author {
            Author::Digest => (None, digest_proposal(self, &before)?),
            Author::Files(supplied) => (None, supplied.proposal(self, &before)?),
            Author::Model { agent, guidance } => {
                let (run, proposal) = model::propose(self, config, &before, agent, guidance.as_deref())?;
                (Some(run), proposal)
            }
        };

        let _lock = self.lock(journal::LOCK)?;
        journal::recover_locked(self)?;
        let mut writer = Writer::open(self, name)?;
        if writer.state().turn_count != before.state.turn_count {
            return Err(Error::refused(
                ErrorCode::SessionWentOn,
                format!("the session {name} had another turn meanwhile"),
            )
            .with_hint("run the command again, so that the episode covers it"));
        }
        let writes = plan::plan(self, name, &proposal).map_err(|error| match &run {
            Some(run) if error.code == ErrorCode::BriefConflict => {
                error.with_hint(format!("run the command again; `wb-dispatch show {run} --reply` has the model's text"))
            }
            _ => error,
        })?;
        let changes: Vec<Change> = writes.iter().map(|write| Change::of(self, name, write, !dry_run)).collect();
        if !dry_run {
            log_brief(&mut writer, author, run, &changes)?;
            journal::transact(self, name, &writes, || writer.commit(Durability::Synced).map(drop))?;
        }
        Ok(Briefed { changes, session: SessionSummary::of(&writer.session) })
    }
}

/// Adds the events that say that the brief was written and the session has ended. They are not committed yet.
fn log_brief(writer: &mut Writer, author: &Author, run: Option<RunId>, changes: &[Change]) -> Result<()> {
    let (written_by, guidance) = match author {
        Author::Digest => ("digest", None),
        Author::Files(_) => ("files", None),
        Author::Model { agent, guidance } => (agent.harness.as_str(), guidance.clone()),
    };
    let linked = writer.state().scope().into_iter().filter(|slug| writer.state().touched.contains(slug));
    let completed = Body::BriefCompleted {
        files_modified: changes.iter().map(|change| change.id.clone()).collect(),
        threads_linked: linked.collect(),
        written_by: Some(written_by.to_owned()),
        run,
    };
    writer.command_turn("brief", Some(Body::BriefStarted { user_prompt: guidance }))?;
    writer.add(completed)?;
    writer.end_as_briefed()
}

/// A digest can't tell what a thread gained, so it goes to the primary thread and to those whose files were edited.
fn digest_proposal(workspace: &Workspace, session: &Session) -> Result<Proposal> {
    let digest = Digest::of(workspace, session)?;
    let episode = Page { title: digest.title(session), body: digest.body(workspace, session) };
    let primary = session.state.primary.as_ref();
    let edited = digest.edited_threads.iter().filter(|slug| Some(*slug) != primary && workspace.has_thread(slug));
    let changed = primary.filter(|_| !digest.is_empty()).into_iter().chain(edited);
    let updates = changed.map(|slug| Update { thread: slug.clone(), episode: episode.clone(), revision: None });
    Ok(Proposal { updates: updates.collect(), inbox: Vec::new() })
}
