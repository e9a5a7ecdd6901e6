//! The records that describe threads, and listing threads and sessions.

use std::cmp::Reverse;

use serde::Serialize;
use wb_core::{Fingerprint, Observed, Partial, Problem, Record, RecordPath, Result, Time};
use wb_store::{Places, read};

use crate::thread::{PROSE_LIMIT, Thread};
use crate::{SessionSummary, Slug, Workspace};

/// A piece of work that outlasts sessions.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSummary {
    /// The slug.
    pub id: Slug,
    pub name: String,
    /// `active` or `inactive`, or whatever else was typed, in lower case.
    pub status: String,
    pub goal: String,
    pub scope: Option<String>,
    pub core_question: Option<String>,
    pub related: Vec<Slug>,
    pub pinned: bool,
    /// When the brief was last changed.
    pub updated_at: Option<Time>,
    /// The thread's folder.
    pub path: RecordPath,
    /// The brief. Only `show` gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Why the brief can't be read, although its file is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The files that keep the briefs that were replaced, newest first. Only `show` gives them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_briefs: Vec<RecordPath>,
    pub observed: Observed,
}

impl Record for ThreadSummary {
    const TYPE: &'static str = "thread";
}

impl ThreadSummary {
    fn of(workspace: &Workspace, thread: &Thread) -> Self {
        let (file, fingerprint) = match thread.brief_fingerprint() {
            Some(brief) => (thread.brief_file(), Some(brief)),
            None => (thread.definition_file(), thread.fingerprint),
        };
        let mut observed = Observed::file(workspace.source_ref(&file), wb_store::now());
        observed.fingerprint = fingerprint;
        let modified = thread.brief_file().metadata().and_then(|metadata| metadata.modified()).ok();
        Self {
            id: thread.slug.clone(),
            name: thread.name().to_owned(),
            status: thread.status(),
            goal: thread.goal().to_owned(),
            scope: thread.definition.scope.clone(),
            core_question: thread.definition.core_question.clone(),
            related: thread.definition.related.clone(),
            pinned: thread.is_pinned(),
            updated_at: modified.and_then(|time| jiff::Timestamp::try_from(time).ok()).map(Time::from),
            path: RecordPath::lossy(&thread.dir),
            text: None,
            problem: thread
                .brief
                .is_none()
                .then(|| read::text_if_exists(&thread.brief_file(), PROSE_LIMIT).err())
                .flatten()
                .map(|error| error.message),
            earlier_briefs: Vec::new(),
            observed,
        }
    }

    pub fn is_active(&self) -> bool {
        self.status == "active"
    }
}

/// What one session found, decided and left open in one thread. It is never changed.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct EpisodeSummary {
    pub id: String,
    pub thread: Slug,
    pub title: String,
    pub text: String,
    pub path: RecordPath,
    pub observed: Observed,
}

impl Record for EpisodeSummary {
    const TYPE: &'static str = "thread.episode";
}

/// All that is needed to pick a thread up again. Both lists are newest first.
#[derive(Clone, Debug)]
pub struct ThreadPage {
    pub thread: ThreadSummary,
    pub episodes: Vec<EpisodeSummary>,
    pub sessions: Vec<SessionSummary>,
}

/// Every thread, and the damage that was passed over. See [`Workspace::threads`] for the order.
pub fn list(places: &Places) -> Result<Partial<Vec<ThreadSummary>, Problem>> {
    let workspace = Workspace::open(places);
    Ok(Partial { value: workspace.threads()?, warnings: workspace.take_problems() })
}

impl Workspace {
    /// In HaL's order: active threads by slug, then the other unpinned ones, then the pinned, each by newest brief.
    pub fn threads(&self) -> Result<Vec<ThreadSummary>> {
        let mut threads: Vec<_> = self.slugs()?.iter().map(|slug| self.thread(slug)).collect();
        threads.sort_by_key(|thread| (!thread.is_active()).then_some((thread.pinned, Reverse(thread.updated_at))));
        Ok(threads)
    }

    pub fn thread(&self, slug: &Slug) -> ThreadSummary {
        ThreadSummary::of(self, &self.read_thread(slug))
    }

    /// Newest first, archived ones too.
    pub fn sessions(&self, only_open: bool) -> Result<Vec<SessionSummary>> {
        Ok(self.read_sessions(only_open)?.iter().map(SessionSummary::of).collect())
    }

    pub fn page(&self, slug: &Slug) -> Result<ThreadPage> {
        let thread = self.read_thread(slug);
        let summary = ThreadSummary {
            earlier_briefs: self.pages(slug, "briefs").iter().rev().map(RecordPath::lossy).collect(),
            text: thread.brief.clone(),
            ..ThreadSummary::of(self, &thread)
        };
        let episodes = self.episodes(slug, usize::MAX).into_iter().map(|episode| EpisodeSummary {
            id: format!("{slug}/{}", episode.path.file_stem().unwrap_or_default().display()),
            thread: slug.clone(),
            title: episode.title,
            path: RecordPath::lossy(&episode.path),
            observed: Observed::file(self.source_ref(&episode.path), wb_store::now())
                .with_fingerprint(Fingerprint::of_text(&episode.text)),
            text: episode.text,
        });
        let sessions = self.read_sessions(false)?.into_iter().filter_map(|session| {
            let role = session.state.role_of(slug)?;
            Some(SessionSummary { role: Some(role), ..SessionSummary::of(&session) })
        });
        Ok(ThreadPage { thread: summary, episodes: episodes.collect(), sessions: sessions.collect() })
    }
}
