use std::collections::HashSet;
use std::path::{Path, PathBuf};

use wb_core::history::{Kind, Role};
use wb_core::{Harness, Result, SessionId, Time};
use wb_harness::transcript::{Entry, Transcript};
use wb_source::Project;

use crate::index::{Catalogue, FileId, IndexedFile, IndexedMessage, MessageNumber, Reader};
use crate::query::Query;
use crate::worktrees::ProjectMarks;

/// Which sessions and messages count. The default lets all through; within one list, any item will do.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub session: Option<SessionId>,
    pub harnesses: Vec<Harness>,
    /// The session worked in or below one of these. See [`Self::project_folders`].
    pub folders: Vec<PathBuf>,
    /// With `folders`: it may also have worked in a worktree of this project that is gone.
    pub project: Option<ProjectMarks>,
    pub branch: Option<String>,
    pub since: Option<Time>,
    pub until: Option<Time>,
    pub roles: Vec<Role>,
    pub kinds: Vec<Kind>,
    /// Tool names, in any case.
    pub tools: Vec<String>,
    /// Queries that a message must not match.
    pub without: Vec<String>,
}

impl Filter {
    /// The sessions of the project round a folder, in any worktree that it has or had.
    pub fn of_project(dir: &Path) -> Self {
        Self { folders: Self::project_folders(dir), project: ProjectMarks::around(dir), ..Self::default() }
    }

    /// All the worktrees of the project round a folder. A folder that is gone, or on another machine, stands for itself.
    pub fn project_folders(dir: &Path) -> Vec<PathBuf> {
        let mut folders = Project::around(dir).map(|project| project.worktrees()).unwrap_or_default();
        folders.push(dir.to_owned());
        folders
    }

    /// Whether any file can be ruled out without looking at its messages.
    pub(crate) fn concerns_sessions(&self) -> bool {
        self.session.is_some() || !self.harnesses.is_empty() || !self.folders.is_empty() || self.branch.is_some()
    }

    pub(crate) fn admits_file(&self, file: &IndexedFile) -> bool {
        let facts = &file.facts;
        let is_inside = |cwd: &String| self.folders.iter().any(|folder| Path::new(cwd).starts_with(folder));
        let is_session =
            |session: &SessionId| session.harness == file.harness && facts.native_id.as_ref() == Some(&session.native);
        let was_in_worktree = || self.project.as_ref().is_some_and(|project| project.lost_worktree(facts).is_some());
        facts.native_id.is_some()
            && self.session.as_ref().is_none_or(is_session)
            && any_or_empty(&self.harnesses, |harness| *harness == file.harness)
            && (self.folders.is_empty()
                || facts.cwds.iter().any(is_inside)
                || self.is_filed_inside(file)
                || was_in_worktree())
            && self.branch.as_ref().is_none_or(|branch| facts.branches.contains(branch))
            && self.since.is_none_or(|since| facts.updated.is_some_and(|updated| updated >= since))
            && self.until.is_none_or(|until| facts.started.is_some_and(|started| started < until))
    }

    /// Some harnesses name no folder in a transcript, but file it under one.
    fn is_filed_inside(&self, file: &IndexedFile) -> bool {
        let is_under = |it: Transcript| self.folders.iter().any(|folder| it.format.is_filed_under(&it.name, folder));
        file.facts.cwds.is_empty() && file.transcript().is_ok_and(is_under)
    }

    /// The test for the files of a commit. Those that are no longer in it fail.
    pub(crate) fn admitted_files<'c>(&self, catalogue: &'c Catalogue) -> Result<impl Fn(FileId) -> bool + use<'c>> {
        let chosen: Option<HashSet<FileId>> = if self.concerns_sessions() {
            Some(catalogue.files()?.iter().filter(|file| self.admits_file(file)).map(|file| file.id).collect())
        } else {
            None
        };
        Ok(move |id| chosen.as_ref().map_or_else(|| catalogue.contains(id), |chosen| chosen.contains(&id)))
    }

    /// Whether it can leave anything out.
    pub(crate) fn is_narrowing(&self) -> bool {
        self.concerns_sessions() || self.concerns_messages() || self.since.is_some() || self.until.is_some()
    }

    /// Whether it asks for messages of some speaker, tool or wording.
    pub(crate) fn concerns_messages(&self) -> bool {
        !(self.roles.is_empty() && self.kinds.is_empty() && self.tools.is_empty() && self.without.is_empty())
    }

    /// The message, if its speaker, time and tool pass. It reads no more of the index than it needs to say no.
    pub(crate) fn admitted_message(
        &self,
        reader: &Reader<'_>,
        number: MessageNumber,
    ) -> Result<Option<IndexedMessage>> {
        let (role, kind) = reader.speaker(number)?;
        if !self.admits_speaker(role, kind) || !self.admits_time(reader.time(number)?) {
            return Ok(None);
        }
        Ok(Some(reader.message(number)?).filter(|message| self.admits_tool(message.tool.as_deref())))
    }

    pub(crate) fn admits_message(&self, message: &IndexedMessage) -> bool {
        self.admits_speaker(message.role, message.kind)
            && self.admits_time(message.time)
            && self.admits_tool(message.tool.as_deref())
    }

    pub(crate) fn admits_time(&self, time: Option<Time>) -> bool {
        self.since.is_none_or(|since| time.is_some_and(|time| time >= since))
            && self.until.is_none_or(|until| time.is_some_and(|time| time < until))
    }

    fn admits_speaker(&self, role: Role, kind: Kind) -> bool {
        any_or_empty(&self.roles, |wanted| *wanted == role) && any_or_empty(&self.kinds, |wanted| *wanted == kind)
    }

    fn admits_tool(&self, tool: Option<&str>) -> bool {
        any_or_empty(&self.tools, |wanted| tool.is_some_and(|tool| tool.eq_ignore_ascii_case(wanted)))
    }

    /// The test for messages that are read from a transcript, rather than found in the index.
    pub(crate) fn entry_test(&self) -> impl Fn(&Entry<'_>) -> bool + Sync {
        let unwanted = self.unwanted();
        move |entry| {
            self.admits_speaker(entry.role, entry.kind)
                && self.admits_time(entry.time)
                && self.admits_tool(entry.tool)
                && (unwanted.is_empty() || unwanted.matches(entry.text).is_empty())
        }
    }

    /// A clause for each of [`Self::without`].
    pub(crate) fn unwanted(&self) -> Query {
        Query {
            clauses: self.without.iter().filter_map(|text| crate::query::Clause::parse(text)).collect(),
            in_a_row: None,
        }
    }
}

fn any_or_empty<T>(list: &[T], test: impl FnMut(&T) -> bool) -> bool {
    list.is_empty() || list.iter().any(test)
}
