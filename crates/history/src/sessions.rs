//! Sessions, each put together from the files that hold it.

use std::collections::{BTreeMap, HashMap, HashSet};

use wb_core::history::{Session, Usage};
use wb_core::{Error, Observed, RecordPath, Result, SessionId, Time, by_prefix};
use wb_harness::transcript;

use crate::index::File;
use crate::view::ShortIds;
use crate::{Filter, History};

/// The files of each session that has any message. The harness's own come first, the latest of them first.
pub(crate) fn group(files: Vec<File>) -> BTreeMap<SessionId, Vec<File>> {
    let mut sessions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files.into_iter().filter(|file| file.facts.messages > 0) {
        if let Some(session) = file.session() {
            sessions.entry(session).or_default().push(file);
        }
    }
    for files in sessions.values_mut() {
        files.sort_by_key(|file| (file.archived, std::cmp::Reverse(file.facts.updated), file.path.clone()));
    }
    sessions
}

/// What a terminal shows above messages.
pub(crate) struct Headings {
    pub sessions: HashMap<SessionId, Session>,
    /// Of every session, since a short id must differ from all the others.
    pub short_ids: ShortIds,
}

impl History<'_> {
    /// The sessions that pass the filter, subagents too, the most recently active first.
    pub fn sessions(&mut self, filter: &Filter) -> Result<Vec<Session>> {
        self.mending(|history| {
            let files = history.catalogue.files()?;
            let mut usage: HashMap<_, Usage> = HashMap::new();
            history.each_spend(&files, |file, spend| *usage.entry(file.id).or_default() += spend.usage)?;
            let mut sessions =
                history.describe(group(files), |files| files.iter().any(|file| filter.admits_file(file)), &usage)?;
            sessions.sort_by_key(|session| std::cmp::Reverse(session.updated_at));
            Ok(sessions)
        })
    }

    /// Just these sessions, for headings. It is quick because it leaves their usage at zero.
    pub(crate) fn headings<'s>(&mut self, ids: impl IntoIterator<Item = &'s SessionId>) -> Result<Headings> {
        let (wanted, all): (HashSet<_>, _) = (ids.into_iter().collect(), self.files_by_session()?);
        let short_ids = ShortIds::among(all.keys());
        let is_wanted = |files: &[File]| files[0].session().is_some_and(|id| wanted.contains(&id));
        let sessions = self.describe(all, is_wanted, &HashMap::new())?.into_iter();
        Ok(Headings { sessions: sessions.map(|session| (session.id.clone(), session)).collect(), short_ids })
    }

    /// See [`group`].
    pub(crate) fn files_by_session(&mut self) -> Result<BTreeMap<SessionId, Vec<File>>> {
        self.mending(|history| history.catalogue.files()).map(group)
    }

    /// Short forms of ids that [`Self::find_session`] takes back.
    pub(crate) fn short_ids(&mut self) -> Result<ShortIds> {
        Ok(ShortIds::among(self.files_by_session()?.keys()))
    }

    /// The session whose id, with or without its harness, is `wanted` or starts with it.
    pub fn find_session(&mut self, wanted: &str) -> Result<SessionId> {
        let sessions = self.files_by_session()?;
        let spelling = |id: &&SessionId| if wanted.contains(':') { id.to_string() } else { id.native.clone() };
        // A subagent's id starts with its parent's, which must not make every prefix of the parent's ambiguous.
        let is_subagent = |id: &&SessionId| id.native.contains('/') && !wanted.contains('/');
        by_prefix(wanted, "session", sessions.keys().filter(|id| !is_subagent(id)), spelling)
            .cloned()
            .map_err(|error| error.or_hint("`wb-history list --all` shows the sessions"))
    }

    fn describe(
        &self,
        sessions: BTreeMap<SessionId, Vec<File>>,
        wanted: impl Fn(&[File]) -> bool,
        usage: &HashMap<u32, Usage>,
    ) -> Result<Vec<Session>> {
        let mut names = HashMap::new();
        for root in transcript::roots(self.places, self.config)? {
            let named = root.format.names(&root).into_iter();
            names.extend(named.map(|(native, name)| (SessionId::new(root.format.harness(), native), name)));
        }
        let now = wb_store::now();
        let sessions = sessions.into_iter().filter(|(_, files)| wanted(files));
        sessions
            .map(|(id, files)| {
                let mut session = record_of(id, &files, now)?;
                files.iter().filter_map(|file| usage.get(&file.id)).for_each(|spent| session.usage += *spent);
                session.title = names.remove(&session.id).or(session.title);
                Ok(session)
            })
            .collect()
    }
}

fn record_of(id: SessionId, files: &[File], now: Time) -> Result<Session, Error> {
    let (main, all) = (&files[0], || files.iter().map(|file| &file.facts));
    let relative = |native: &Option<String>| native.as_ref().map(|native| SessionId::new(id.harness.clone(), native));
    let cwd = all().find_map(|facts| facts.cwds.first().cloned());
    let resume =
        wb_harness::resume_command(&id).filter(|_| !main.archived).map(|command| wb_cli::shell_line(command.words()));
    Ok(Session {
        harness: id.harness.clone(),
        native_id: id.native.clone(),
        title: all().find_map(|facts| facts.title()).map(str::to_owned),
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
            Some(cwd) => format!("{} && {command}", wb_cli::shell_line(["cd", cwd])),
            None => command,
        }),
        cwd,
        observed: Observed::file(id.source_ref(), now).of_text(&id.to_string()),
        id,
    })
}
