//! Staging: `drafts/<project>/<name>.json` holds locators and decisions, and no copy of a source's text.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Grade, Observed, Record, RecordPath, Result, Scheme, SourceRef, is_false};
use wb_source::{Body, Project, Unavailable};
use wb_store::{Lock, Places, atomic, document, read};

use crate::sources::Tree;
use crate::{Entry, Name, Packets, Provenance, State, entry};

/// A stored draft. All worktrees of a project share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub name: Name,
    /// The project's main worktree.
    pub root: RecordPath,
    pub task: Option<String>,
    pub entries: Vec<Entry>,
}

impl Record for Draft {
    const TYPE: &'static str = "packet.stored-draft";
}

fn top(places: &Places) -> PathBuf {
    places.state.join("drafts")
}

fn lock_beside(draft: &Path) -> PathBuf {
    draft.with_file_name(".lock")
}

impl Draft {
    pub fn new(project: &Project, name: Name) -> Self {
        Self { name, root: RecordPath::lossy(project.identity()), task: None, entries: Vec::new() }
    }

    /// Where it is stored, as a [`wb_store::document`].
    pub fn path(places: &Places, project: &Project, name: &Name) -> PathBuf {
        top(places).join(project.key()).join(format!("{name}.json"))
    }

    /// The lock that whoever writes this file must hold. `None` if it is no draft's file.
    pub fn lock_file(places: &Places, file: &Path) -> Option<PathBuf> {
        file.starts_with(top(places)).then(|| lock_beside(file))
    }

    /// Every project's drafts. A damaged one is an error in its place.
    pub fn all(places: &Places) -> Result<Vec<Result<Self>>> {
        let projects = read::names_in(&top(places))?;
        Ok(projects.iter().flat_map(|key| Self::all_in(places, key).unwrap_or_default()).collect())
    }

    fn all_in(places: &Places, project: &str) -> Result<Vec<Result<Self>>> {
        let folder = top(places).join(project);
        let files = read::names_in(&folder)?.into_iter().filter(|file| file.ends_with(".json"));
        Ok(files.filter_map(|file| document::read(&folder.join(file)).transpose()).collect())
    }

    /// Adds entries. One that is there already keeps its place and takes the new decision.
    pub fn add(&mut self, entries: Vec<Entry>) {
        self.entries = entry::merge(std::mem::take(&mut self.entries).into_iter().chain(entries).collect());
    }
}

/// A draft, with its sources as they are now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DraftRecord {
    pub id: String,
    pub name: Name,
    pub root: RecordPath,
    pub task: Option<String>,
    pub items: Vec<DraftItem>,
    pub observed: Observed,
}

impl Record for DraftRecord {
    const TYPE: &'static str = "packet.draft";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftItem {
    pub title: String,
    pub source_ref: SourceRef,
    pub provenance: Provenance,
    pub state: State,
    pub pinned: bool,
    pub reference: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub governance: bool,
    /// The size of its text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// How many files a glob matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<usize>,
    /// Why its source can't be read now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Packets<'_> {
    pub fn draft(&self, name: &Name) -> Result<Option<Draft>> {
        document::read(&Draft::path(self.places, &self.project()?, name))
            .map_err(|error| error.with_hint(format!("restore the file, or run `wb-packet draft {name} --clear`")))
    }

    /// This project's drafts. A damaged one is an error in its place.
    pub fn drafts(&self) -> Result<Vec<Result<Draft>>> {
        Draft::all_in(self.places, &self.project()?.key())
    }

    /// Changes a draft, starting one if need be. If `change` fails, nothing is written.
    pub fn edit_draft(&self, name: &Name, change: impl FnOnce(&mut Draft) -> Result<()>) -> Result<Draft> {
        let project = self.project()?;
        let path = Draft::path(self.places, &project, name);
        let _lock = Lock::acquire(&lock_beside(&path))?;
        let mut draft = self.draft(name)?.unwrap_or_else(|| Draft::new(&project, name.clone()));
        change(&mut draft)?;
        document::write(&path, &draft)?;
        Ok(draft)
    }

    /// Deletes a draft, and says whether there was one.
    pub fn clear_draft(&self, name: &Name) -> Result<bool> {
        let path = Draft::path(self.places, &self.project()?, name);
        let _lock = Lock::acquire(&lock_beside(&path))?;
        Ok(atomic::remove(&path)?)
    }

    /// The index of the entry that a word means: its number, title or sourceRef, or a path that leads to it.
    pub fn entry_in(&self, draft: &Draft, wanted: &OsStr) -> Result<Option<usize>> {
        let position = |is_it: &dyn Fn(&Entry) -> bool| draft.entries.iter().position(is_it);
        if let Ok(selected) = self.entry_for_operand(wanted) {
            let resolver = self.resolver(self.project()?);
            let same_lines = |entry: &Entry| {
                let now = || resolver.read_wanted(&entry.dependency().wanted);
                entry.has_lines()
                    && entry.fingerprint == selected.fingerprint
                    && now().is_ok_and(|lines| lines.source_ref == selected.source_ref)
            };
            return Ok(position(&|entry| entry.source_ref == selected.source_ref).or_else(|| position(&same_lines)));
        }
        let wanted = wanted.to_string_lossy();
        if let Some(number) = wanted.parse::<usize>().ok().filter(|number| (1..=draft.entries.len()).contains(number)) {
            return Ok(Some(number - 1));
        }
        // A file that has vanished can't be selected, but is still known by its path.
        let path = self.dir.join(&*wanted);
        let from_root = path.strip_prefix(self.project()?.root()).ok().map(|inside| inside.to_string_lossy());
        let fits = |entry: &Entry| {
            let title = entry.title();
            title == wanted || from_root.as_deref() == Some(&title) || entry.source_ref.as_str() == wanted
        };
        if draft.entries.iter().filter(|entry| fits(entry)).count() > 1 {
            return Err(Error::new(ErrorCode::AmbiguousId, format!("`{wanted}` fits several items of {}", draft.name))
                .with_hint(format!("give its number, which `wb-packet draft {}` shows", draft.name)));
        }
        Ok(position(&fits))
    }

    /// Reads each source of a draft. One that has vanished is reported, and stays.
    pub fn describe_draft(&self, draft: &Draft) -> Result<DraftRecord> {
        let tree = Tree { resolver: self.resolver(self.project()?), other_roots: true };
        let sourced: Vec<_> = draft.entries.iter().filter(|entry| entry.held.is_none()).collect();
        let dependencies: Vec<_> = sourced.iter().map(|entry| entry.dependency()).collect();
        let read = tree.read_each(&dependencies, |index, read| {
            let entry = sourced[index];
            let mut item = item_of(sourced[index]);
            match read.map(|content| (Some(content.fingerprint) == entry.fingerprint, content.body)) {
                Ok((_, Body::Text(list))) if entry.is_glob() => item.files = Some(list.lines().count()),
                Ok((false, _)) if entry.has_lines() => item.problem = Some("these lines have changed".to_owned()),
                Ok((_, Body::Text(text))) => item.bytes = Some(text.len() as u64),
                Ok((_, Body::Opaque { bytes, .. })) => (item.bytes, item.reference) = (Some(bytes), true),
                Err(Unavailable::Outside) => item.problem = Some("it is outside the project".to_owned()),
                Err(cause) => item.problem = Some(cause.to_string()),
            }
            item
        });
        let mut read = read.into_iter();
        let items = draft
            .entries
            .iter()
            .filter_map(|entry| entry.held.as_ref().map_or_else(|| read.next(), |_| Some(item_of(entry))));
        let id = format!("draft:{}/{}", tree.resolver.project.key(), draft.name);
        Ok(DraftRecord {
            observed: Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, &id), wb_store::now()),
            id,
            name: draft.name.clone(),
            root: RecordPath::lossy(tree.resolver.project.root()),
            task: draft.task.clone(),
            items: items.collect(),
        })
    }
}

fn item_of(entry: &Entry) -> DraftItem {
    DraftItem {
        title: entry.title(),
        source_ref: entry.source_ref.clone(),
        provenance: entry.held.as_ref().map_or(Provenance::Source, |held| held.provenance),
        state: entry.state,
        pinned: entry.pinned,
        reference: entry.reference,
        governance: entry.governance,
        bytes: entry.held.as_ref().map(|held| held.text.len() as u64),
        files: None,
        problem: None,
    }
}
