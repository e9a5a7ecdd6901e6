use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Result, Scheme, SourceRef, Time};

use super::{failed, head, lossy, open};
use crate::{Detail, Fact, Project};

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
    let repository = open(project)?;
    // Walked by hand, as `git log` does: libgit2's sorted walk reads the whole history before it gives one commit.
    let mut frontier: Vec<_> = head(&repository)?.into_iter().collect();
    let (mut seen, mut commits) = (std::collections::HashSet::new(), Vec::new());
    while commits.len() < count
        && let Some(newest) = (0..frontier.len()).rev().max_by_key(|index| frontier[*index].time().seconds())
    {
        let commit = frontier.remove(newest);
        for parent in commit.parent_ids().filter(|parent| seen.insert(*parent)) {
            match repository.find_commit(parent) {
                Err(_) if repository.commondir().join("shallow").exists() => {}
                parent => frontier.push(parent.map_err(failed)?),
            }
        }
        commits.push(fact(project, &commit));
    }
    Ok(commits)
}

pub(super) fn commit(project: &Project, id: &str) -> Result<Fact<Commit>> {
    let repository = open(project)?;
    match git2::Oid::from_str(id).and_then(|id| repository.find_commit(id)) {
        Ok(commit) => Ok(fact(project, &commit)),
        Err(error) if error.code() == git2::ErrorCode::NotFound => {
            Err(Error::new(ErrorCode::NotFound, error.message()))
        }
        Err(error) => Err(failed(error)),
    }
}

fn fact(project: &Project, commit: &git2::Commit) -> Fact<Commit> {
    let (id, author, message) = (commit.id(), commit.author(), lossy(commit.message_bytes()));
    let time = jiff::Timestamp::from_second(author.when().seconds()).map_or(Time::EPOCH, Time::from);
    let detail = Commit { commit: id.to_string(), author: lossy(author.name_bytes()), time };
    let text = format!("Commit: {id}\nAuthor: {}\nDate: {time}\n\n{}", detail.author, message.trim_end());
    let source = SourceRef::new(Scheme::Git, format!("commit/{id}"));
    Fact::new(source.clone(), message.lines().next().unwrap_or_default(), source, &text, detail).in_tree(project.root())
}
