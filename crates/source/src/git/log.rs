use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Fingerprint, Result, Scheme, SourceRef, Time};

use super::ObjectId;
use super::backend::{Backend, Parents, RawCommit};
use super::library::Library;
use crate::{Content, Detail, Fact, Project};

/// A commit's author, time and message. It is current for as long as the repository holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Commit {
    pub commit: String,
    pub author: String,
    pub time: Time,
}

impl Detail for Commit {
    const TYPE: &'static str = "git.commit";
}

/// The newest `count` commits from HEAD, or as many as there are.
pub fn log(project: &Project, count: usize) -> Result<Vec<Fact<Commit>>> {
    Ok(from_head(project, count, Parents::All)?.into_iter().map(|commit| fact(project, commit)).collect())
}

/// The last of `count` commits along HEAD's first parents, or the root commit if that comes sooner.
pub fn ancestor(project: &Project, count: usize) -> Result<Option<ObjectId>> {
    Ok(from_head(project, count, Parents::First)?.pop().map(|commit| commit.id))
}

fn from_head(project: &Project, count: usize, parents: Parents) -> Result<Vec<RawCommit>> {
    let backend = super::open_backend(project)?;
    backend.head()?.map_or(Ok(Vec::new()), |head| backend.commits(&head, count, parents))
}

/// The commit with this full id.
pub fn commit(project: &Project, id: &str) -> Result<Fact<Commit>> {
    find(project, &*super::open_backend(project)?, id)
}

/// A commit never changes, so libgit2 can confirm one without the cost of a process.
pub(super) fn read(project: &Project, id: &str, expected: Option<Fingerprint>) -> Result<Content> {
    let quick = Library::open(project).and_then(|library| find(project, &library, id));
    let confirmed = quick.ok().filter(|commit| commit.observed.fingerprint == expected);
    Ok(confirmed.map_or_else(|| commit(project, id), Ok)?.into_content())
}

fn find(project: &Project, backend: &dyn Backend, id: &str) -> Result<Fact<Commit>> {
    let missing = || Error::new(ErrorCode::NotFound, format!("the repository has no commit {id}"));
    let id = ObjectId::parse(id).ok_or_else(missing)?;
    let found = backend.commits(&id, 1, Parents::First)?.pop().filter(|commit| commit.id == id);
    Ok(fact(project, found.ok_or_else(missing)?))
}

fn fact(project: &Project, commit: RawCommit) -> Fact<Commit> {
    let RawCommit { id, author, seconds, message } = commit;
    let message = message.trim_start_matches('\n');
    let time = jiff::Timestamp::from_second(seconds).map_or(Time::EPOCH, Time::from);
    let text = format!("Commit: {id}\nAuthor: {author}\nDate: {time}\n\n{}", message.trim_end());
    let detail = Commit { commit: id.to_string(), author, time };
    let source = SourceRef::new(Scheme::Git, format!("commit/{id}"));
    Fact::new(source.clone(), message.lines().next().unwrap_or_default(), source, &text, detail).in_tree(project.root())
}
