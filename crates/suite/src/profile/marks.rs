//! How a project is recognised in another place.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Scheme, SourceRef};
use wb_source::overlay::Adapter;
use wb_source::{Project, file, git};
use wb_store::read;

/// Far enough back for any clone to have the commit, and quick in any repository.
const ANCESTORS: usize = 2000;
const FILES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    /// Without credentials.
    pub remotes: Vec<String>,
    /// One of its oldest commits.
    pub commit: Option<String>,
    /// For a folder with no history: some of its files, by their paths in it.
    pub files: BTreeMap<String, Fingerprint>,
}

/// The evidence that a folder is the project, or why it is not.
pub type Verdict = Result<String, String>;

impl Marks {
    pub fn of(root: &Path) -> Self {
        let mut marks = Self { remotes: remotes(root), commit: old_commit(root), files: BTreeMap::new() };
        if marks.is_empty() {
            let names = read::names_in(root).unwrap_or_default().into_iter();
            let files = names.filter_map(|name| Some((name.clone(), fingerprint(root, &name)?)));
            marks.files = files.filter(|(_, content)| *content != Fingerprint::of_text("")).take(FILES).collect();
        }
        marks
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn recognise(&self, root: &Path) -> Verdict {
        if let Some(remote) = shared_remote(&self.remotes, root) {
            return Ok(format!("it has the remote {remote}"));
        }
        if let Some(commit) = self.commit.as_ref().filter(|commit| has_commit(root, commit)) {
            return Ok(format!("it has the commit {}", wb_core::text::head(commit, 12)));
        }
        let same = self.files.iter().filter(|(path, content)| fingerprint(root, path) == Some(**content)).count();
        let files = format!("{same} of the project's {} known files are the same", self.files.len());
        match self {
            _ if same > 0 && same * 2 >= self.files.len() => Ok(files),
            _ if self.is_empty() => Err("nothing is known by which to recognise the project".to_owned()),
            _ if self.files.is_empty() => Err("it shares no remote and no history with the project".to_owned()),
            _ => Err(format!("only {files}")),
        }
    }
}

/// The overlay's rule: the canonical file is there and names no other project, and it or a remote names this one.
pub fn recognise_by_adapter(adapter: &Adapter, root: &Path) -> Verdict {
    let declared = adapter.canonical_source.as_ref().map(|source| &source.detail);
    let path = declared.and_then(|source| source.path.as_ref()).ok_or("the overlay names no canonical file for it")?;
    let content = file::read(root, &SourceRef::new(Scheme::File, path), None, false);
    let content = content.map_err(|cause| format!("its canonical file {path}: {cause}"))?;
    let named = content.text().and_then(declared_id);
    match (named, declared.and_then(|source| source.remote.clone())) {
        (Some(other), _) if other != adapter.id() => Err(format!("{path} says that it is `{other}`")),
        (_, Some(remote)) => shared_remote(std::slice::from_ref(&remote), root)
            .map(|_| format!("it has {path} and the remote {remote}"))
            .ok_or(format!("it has no remote {remote}")),
        (Some(_), None) => Ok(format!("{path} names the project")),
        (None, None) => Err(format!("{path} has no `project_id`")),
    }
}

fn declared_id(yaml: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Declared {
        #[serde(alias = "projectId")]
        project_id: String,
    }
    serde_saphyr::from_str::<Declared>(yaml).ok().map(|declared| declared.project_id)
}

fn fingerprint(root: &Path, path: &str) -> Option<Fingerprint> {
    Some(file::read(root, &SourceRef::new(Scheme::File, path), None, false).ok()?.fingerprint)
}

fn remotes(root: &Path) -> Vec<String> {
    let remotes = Project::around(root).and_then(|project| git::remotes(&project)).unwrap_or_default();
    remotes.into_iter().map(|remote| remote.url).collect()
}

fn shared_remote(wanted: &[String], root: &Path) -> Option<String> {
    remotes(root).into_iter().find(|url| wanted.iter().any(|wanted| address(wanted) == address(url)))
}

/// `host/path`, the same for a repository's SSH and HTTPS forms.
fn address(url: &str) -> String {
    let url = url.to_lowercase();
    let rest = url.split_once("://").map_or_else(|| url.replacen(':', "/", 1), |(_, rest)| rest.to_owned());
    let rest = rest.split_once('@').filter(|(user, _)| !user.contains('/')).map_or(rest.as_str(), |(_, rest)| rest);
    rest.trim_end_matches('/').trim_end_matches(".git").to_owned()
}

fn old_commit(root: &Path) -> Option<String> {
    Some(git::ancestor(&Project::at(root), ANCESTORS).ok()??.to_string())
}

fn has_commit(root: &Path, commit: &str) -> bool {
    git::commit(&Project::at(root), commit).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_repository_has_one_address() {
        for url in ["git@Host:org/Repo.git", "https://host/org/repo/", "ssh://git@host/org/repo.git"] {
            assert_eq!(address(url), "host/org/repo");
        }
    }
}
