//! Sessions, each put together from the files that hold it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use wb_core::history::{Session, Usage};
use wb_core::{Error, ErrorCode, Observed, RecordPath, Result, SessionId, Time, by_prefix};
use wb_harness::transcript;

use crate::index::{Catalogue, FileId, IndexedFile, Slot, session_key};
use crate::worktrees::ProjectFinder;
use crate::{Filter, History};

/// Stands for the latest session of the project that the command runs in.
pub const LAST: &str = "last";

pub(crate) type FilesBySession = BTreeMap<SessionId, Vec<IndexedFile>>;

/// The files of each session that has any message. The harness's own come first, the latest of them first.
pub(crate) fn group(files: Vec<IndexedFile>) -> FilesBySession {
    let mut sessions = FilesBySession::new();
    for file in files.into_iter().filter(|file| file.facts.messages > 0) {
        if let Some(session) = file.session() {
            sessions.entry(session).or_default().push(file);
        }
    }
    for files in sessions.values_mut() {
        files.sort_by_key(|file| (file.archived, Reverse(file.facts.updated), file.path.clone()));
    }
    sessions
}

/// Like [`group`], for just these sessions. No other's row is decoded.
pub(crate) fn files_by_id<'s>(
    catalogue: &Catalogue,
    ids: impl IntoIterator<Item = &'s SessionId>,
) -> Result<FilesBySession> {
    let mut keys: Vec<u64> = ids.into_iter().map(session_key).collect();
    keys.sort_unstable();
    let slots = catalogue.slots().filter(|slot| slot.session.is_some_and(|key| keys.binary_search(&key).is_ok()));
    slots.map(|slot| catalogue.file(slot.id)).collect::<Result<_>>().map(group)
}

pub(crate) fn files_of(catalogue: &Catalogue, id: &SessionId) -> Result<Vec<IndexedFile>> {
    Ok(files_by_id(catalogue, [id])?.remove(id).unwrap_or_default())
}

/// Which of the sessions that pass a filter are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub with_subagents: bool,
    /// The most recently active, this many.
    pub limit: usize,
}

impl Selection {
    pub const ALL: Self = Self { with_subagents: true, limit: usize::MAX };
}

/// The most recently active first.
#[derive(Clone, Debug)]
pub struct SessionList {
    pub sessions: Vec<Session>,
    /// How many more the limit left out.
    pub more: usize,
}

impl History<'_> {
    /// The sessions that pass the filter, subagents too, the most recently active first.
    pub fn sessions(&mut self, filter: &Filter) -> Result<Vec<Session>> {
        Ok(self.list(filter, Selection::ALL)?.sessions)
    }

    /// Only the listed sessions' rows and usage are read.
    pub fn list(&mut self, filter: &Filter, selection: Selection) -> Result<SessionList> {
        self.with_repair(|history| {
            let (files, more) = latest(&history.catalogue, filter, selection)?;
            let usage = history.usage_by_file(&files)?;
            let mut sessions = history.describe(group(files), &usage)?;
            sessions.sort_by_key(|session| Reverse(session.updated_at));
            Ok(SessionList { sessions, more })
        })
    }

    /// Just these sessions, for headings. It is quick because it leaves their usage at zero.
    pub(crate) fn sessions_by_id<'s>(
        &mut self,
        ids: impl IntoIterator<Item = &'s SessionId>,
    ) -> Result<HashMap<SessionId, Session>> {
        let ids: Vec<_> = ids.into_iter().collect();
        let sessions = self.with_repair(|history| {
            history.describe(files_by_id(&history.catalogue, ids.iter().copied())?, &HashMap::new())
        })?;
        Ok(sessions.into_iter().map(|session| (session.id.clone(), session)).collect())
    }

    /// Every session's id, sorted.
    pub(crate) fn session_ids(&mut self) -> Result<Vec<String>> {
        let mut ids = self.with_repair(|history| {
            let labels = history.catalogue.labels().filter(|(slot, _)| slot.session.is_some());
            labels.map(|(_, label)| Ok(label?.session.to_owned())).collect::<Result<Vec<_>>>()
        })?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// The session whose id, with or without its harness, is `wanted` or starts with it; or the [`LAST`] one.
    pub fn find_session(&mut self, wanted: &str) -> Result<SessionId> {
        if wanted == LAST {
            return self.last_session();
        }
        self.with_repair(|history| {
            let mut fitting = Vec::new();
            for (_, label) in history.catalogue.labels().filter(|(slot, _)| slot.session.is_some()) {
                let id = label?.session;
                // A subagent's id starts with its parent's, which must not make every prefix of the parent's ambiguous.
                if spelling_like(id, wanted).starts_with(wanted) && (wanted.contains('/') || !id.contains('/')) {
                    fitting.push(id);
                }
            }
            fitting.sort_unstable();
            fitting.dedup();
            let found = by_prefix(wanted, "session", fitting, |id| spelling_like(id, wanted));
            found.map_err(|error| error.or_hint("`wb-history list --all` shows the sessions"))?.parse()
        })
    }

    /// The command that reopens a session. That depends on which of its harness's stores holds it.
    pub fn resume_command(&mut self, id: &SessionId) -> Result<Option<wb_harness::CommandLine>> {
        let files = self.with_repair(|history| files_of(&history.catalogue, id))?;
        Ok(files.first().and_then(|main| wb_harness::resume_command_in(id, main.name.as_ref())))
    }

    /// The main worktree of each project with this name in which a session has worked.
    pub(crate) fn projects_named(&mut self, name: &Path) -> Result<BTreeSet<PathBuf>> {
        let files = self.with_repair(|history| history.catalogue.files())?;
        let mut finder = ProjectFinder::new(&files, self.places);
        let mut roots: BTreeSet<_> = files.iter().filter_map(|file| finder.of(file).map(PathBuf::from)).collect();
        roots.retain(|root| root.ends_with(name));
        if roots.is_empty() {
            self.warnings.push(format!("{} is neither a folder here nor a session's project", name.display()));
        }
        Ok(roots)
    }

    fn last_session(&mut self) -> Result<SessionId> {
        let here = Filter::of_project(&self.dir);
        let selection = Selection { with_subagents: false, limit: 1 };
        let (files, _) = self.with_repair(|history| latest(&history.catalogue, &here, selection))?;
        files.first().and_then(IndexedFile::session).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("no session has worked in {}", self.dir.display()))
                .with_hint("`last` is the latest session of this project; `wb-history list` shows those of all")
        })
    }

    /// The name of each file's session, where the user or the harness gave it one.
    pub(crate) fn session_names(&self) -> Result<Vec<(FileId, String)>> {
        let apart: HashMap<u64, String> =
            self.names_kept_apart()?.into_iter().map(|(id, name)| (session_key(&id), name)).collect();
        let mut names = Vec::new();
        for slot in self.catalogue.slots() {
            match slot.session.and_then(|key| apart.get(&key)) {
                Some(name) => names.push((slot.id, name.clone())),
                None if slot.is_named => names.push((slot.id, self.catalogue.label(slot.id)?.name.to_owned())),
                None => {}
            }
        }
        Ok(names)
    }

    /// The names that harnesses keep outside their transcripts. They win over those inside.
    fn names_kept_apart(&self) -> Result<HashMap<SessionId, String>> {
        let mut names = HashMap::new();
        for root in transcript::roots(self.places, self.config)? {
            let named = root.format.names(&root).into_iter();
            names.extend(named.map(|(native, name)| (SessionId::new(root.format.harness(), native), name)));
        }
        Ok(names)
    }

    fn describe(&self, sessions: FilesBySession, usage: &HashMap<FileId, Usage>) -> Result<Vec<Session>> {
        let mut names = self.names_kept_apart()?;
        let now = wb_store::now();
        let mut described = Vec::new();
        for (id, files) in sessions {
            let mut session = record_of(id, &files, now);
            files.iter().filter_map(|file| usage.get(&file.id)).for_each(|spent| session.usage += *spent);
            session.title = names.remove(&session.id).or(session.title);
            described.push(session);
        }
        Ok(described)
    }
}

/// An id with its harness, or without, as `wanted` is.
fn spelling_like<'a>(id: &'a str, wanted: &str) -> &'a str {
    if wanted.contains(':') { id } else { id.split_once(':').map_or(id, |(_, native)| native) }
}

/// The files of the selected sessions, and how many more sessions there are.
fn latest(catalogue: &Catalogue, filter: &Filter, selection: Selection) -> Result<(Vec<IndexedFile>, usize)> {
    let mut admitted: HashMap<u64, Option<Time>> = HashMap::with_capacity(catalogue.slots().len());
    for slot in catalogue.slots().filter(|slot| selection.with_subagents || !slot.is_subagent) {
        if let Some(key) = slot.session
            && admits_slot(catalogue, filter, &slot)?
        {
            let updated = admitted.entry(key).or_default();
            *updated = slot.updated.max(*updated);
        }
    }
    // Sessions that were last active in the same millisecond go by their keys, which is arbitrary but steady.
    let mut newest_first: Vec<_> = admitted.into_iter().map(|(key, updated)| (Reverse(updated), key)).collect();
    let more = newest_first.len().saturating_sub(selection.limit);
    if more > 0 {
        newest_first.select_nth_unstable(selection.limit);
    }
    let chosen: HashSet<u64> = newest_first.into_iter().take(selection.limit).map(|(_, key)| key).collect();
    let slots = catalogue.slots().filter(|slot| slot.session.is_some_and(|key| chosen.contains(&key)));
    Ok((slots.map(|slot| catalogue.file(slot.id)).collect::<Result<_>>()?, more))
}

/// It decodes the file's row only if the slot can't tell.
fn admits_slot(catalogue: &Catalogue, filter: &Filter, slot: &Slot) -> Result<bool> {
    if filter.since.is_some_and(|since| slot.updated < Some(since)) {
        return Ok(false);
    }
    Ok(!(filter.concerns_sessions() || filter.until.is_some()) || filter.admits_file(&catalogue.file(slot.id)?))
}

fn record_of(id: SessionId, files: &[IndexedFile], now: Time) -> Session {
    let main = &files[0];
    let all = || files.iter().map(|file| &file.facts);
    let relative = |native: &Option<String>| native.as_ref().map(|native| SessionId::new(id.harness.clone(), native));
    let titled = all().min_by_key(|facts| {
        (!facts.is_named_by_user, facts.name.is_none(), facts.first_prompt.is_none(), facts.title().is_none())
    });
    let cwd = all().find_map(|facts| facts.cwds.first().cloned());
    let resume = wb_harness::resume_command_in(&id, main.name.as_ref()).filter(|_| !main.archived);
    Session {
        harness: id.harness.clone(),
        native_id: id.native.clone(),
        title: titled.and_then(|facts| facts.title()).map(str::to_owned),
        branch: main.facts.branches.last().cloned(),
        started_at: all().filter_map(|facts| facts.started).min(),
        updated_at: all().filter_map(|facts| facts.updated).max(),
        parent: relative(&main.facts.parent),
        forked_from: relative(&main.facts.forked_from),
        messages: all().map(|facts| facts.messages).max().unwrap_or(0),
        usage: Usage::default(),
        archived: main.archived,
        path: RecordPath::lossy(&main.path),
        // A harness resumes in the folder that it is started in.
        resume: resume.map(|command| match &cwd {
            Some(cwd) => wb_cli::shell_line_in(cwd, command.words()),
            None => wb_cli::shell_line(command.words()),
        }),
        cwd,
        observed: Observed::file(id.source_ref(), now).of_text(&id.to_string()),
        id,
    }
}
