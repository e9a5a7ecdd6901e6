use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Observed, Record, Result, by_prefix};
use wb_packet::{Draft, Name};
use wb_source::overlay::Adapter;
use wb_source::{Project, roots};
use wb_store::{Config, Places, atomic, document};

use super::projects::{self, DraftPlacement, KnownProjects, Waiting};
use super::{bundle, marks};
use crate::transaction::{Change, Content, Recovery, Transaction};

/// A project that was bound to a folder on this machine, or forgotten.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rebound {
    pub id: String,
    /// Null once it is forgotten.
    pub root: Option<PathBuf>,
    /// Why the folder is taken to be this project.
    pub evidence: Option<String>,
    /// The drafts that went into it, or were dropped.
    pub drafts: Vec<Name>,
    pub observed: Observed,
}

impl Record for Rebound {
    const TYPE: &'static str = "profile.rebind";
}

/// Binds a project to a folder that proves to be it, and moves its drafts in: those that wait, and those of the
/// folder where it was.
pub fn rebind(
    places: &Places,
    config: &Config,
    wanted: &str,
    dir: &Path,
    recovered: impl FnOnce(&Recovery),
) -> Result<Rebound> {
    let (transaction, recovery) = Transaction::begin(&super::folder(places))?;
    recovered(&recovery);
    let known = KnownProjects::load(places, config)?;
    let (id, waiting) = find(places, &known, wanted)?;
    let by_marks = |waiting: &Waiting| -> Result<_> {
        let root = Project::around(dir)?.root().to_owned();
        Ok((waiting.project.marks.recognise(&root), root))
    };
    let (verdict, root) = match (known.adapter(&id), &waiting) {
        // An overlay's project may be one folder of a larger repository.
        (Some(adapter), _) => {
            let root = fs_err::canonicalize(dir)?;
            (marks::recognise_by_adapter(adapter, &root), root)
        }
        (None, Some(waiting)) => by_marks(waiting)?,
        (None, None) => (Err("nothing is known by which to recognise the project".to_owned()), dir.to_owned()),
    };
    let evidence = verdict.map_err(|why| {
        Error::refused(ErrorCode::NotTheProject, format!("{} is not taken to be {id}: {why}", root.display()))
            .with_hint("name the project's own clone; for an overlay's project, set GOV_OVERLAY")
    })?;

    let origin = waiting.as_ref().and_then(|waiting| waiting.project.locator.clone()).map(PathBuf::from);
    let mut moves = DraftMoves { places, root: &root, changes: Vec::new(), names: Vec::new() };
    if let Some(old) = known.bound.get(&id).map(PathBuf::as_path).or_else(|| known.adapter(&id)?.folder()) {
        moves.bring_from(old)?;
    }
    if let Some(mut waiting) = waiting {
        std::mem::take(&mut waiting.project.drafts).into_iter().try_for_each(|draft| moves.add(draft))?;
        // The marks stay, so that the project can move again.
        moves.changes.push(waiting.store(places)?);
    }
    super::commit(places, &transaction, &moves.changes)?;
    let drafts = moves.names;
    let binding = roots::bind(places, &id, &root, origin.as_deref())?;
    Ok(Rebound { id, root: Some(binding.root), evidence: Some(evidence), drafts, observed: binding.observed })
}

/// The drafts that move into the project at `root`.
struct DraftMoves<'a> {
    places: &'a Places,
    root: &'a Path,
    changes: Vec<Change>,
    names: Vec<Name>,
}

impl DraftMoves<'_> {
    fn add(&mut self, draft: bundle::Draft) -> Result<()> {
        match projects::place_draft(self.places, self.root, &draft)? {
            DraftPlacement::New(change) if !self.names.contains(&draft.name) => self.changes.push(change),
            DraftPlacement::AlreadyThere => {}
            _ => {
                let message = format!("{} has another draft named {}", self.root.display(), draft.name);
                return Err(Error::refused(ErrorCode::Conflict, message)
                    .with_hint(format!("freeze that draft or clear it: `wb packet draft {} --clear`", draft.name)));
            }
        }
        self.names.push(draft.name);
        Ok(())
    }

    /// Takes the drafts away from the folder where the project was.
    fn bring_from(&mut self, old: &Path) -> Result<()> {
        let before = Project::at(old);
        let now = Project::around(self.root)?;
        for Draft { name, root, .. } in Draft::all(self.places)?.into_iter().flatten() {
            let home = Project::at(root.as_ref());
            // If the old folder lay inside a repository that still exists, the drafts belong to that repository and stay.
            let belonged_to_old_folder =
                home.identity() == before.identity() || (old.starts_with(home.root()) && !home.root().exists());
            if belonged_to_old_folder && home.identity() != now.identity() {
                let path = Draft::path(self.places, &home, &name);
                // Its bytes are noted before it is read, so that an edit at any later moment stops the move.
                let before = Content::at(&path)?;
                let Some(Draft { task, entries, .. }) = document::read(&path)? else { continue };
                self.add(bundle::Draft { name, task, entries })?;
                self.changes.push(Change { before, after: Content::Absent, path });
            }
        }
        Ok(())
    }
}

/// Unbinds a project, and drops the drafts that still wait for it.
pub fn forget(places: &Places, config: &Config, wanted: &str, recovered: impl FnOnce(&Recovery)) -> Result<Rebound> {
    let (_transaction, recovery) = Transaction::begin(&super::folder(places))?;
    recovered(&recovery);
    let (id, waiting) = find(places, &KnownProjects::load(places, config)?, wanted)?;
    roots::unbind(places, &id)?;
    atomic::remove(&Waiting::path(places, &id))?;
    let drafts = waiting.into_iter().flat_map(|waiting| waiting.project.drafts).map(|draft| draft.name).collect();
    Ok(Rebound { observed: crate::observed_now(&format!("rebind/{id}")), id, root: None, evidence: None, drafts })
}

fn find(places: &Places, known: &KnownProjects, wanted: &str) -> Result<(String, Option<Waiting>)> {
    let waiting = Waiting::all(places)?;
    let imported = waiting.iter().map(|waiting| waiting.project.id.as_str());
    let ids: BTreeSet<_> =
        imported.chain(known.adapters().map(Adapter::id)).chain(known.bound.keys().map(String::as_str)).collect();
    let id = by_prefix(wanted, "project", ids, |id| *id)
        .map_err(|error| error.with_hint("give its id, as `wb profile import` or `wb observe overlay` shows it"))?
        .to_owned();
    let waiting = waiting.into_iter().find(|waiting| waiting.project.id == id);
    Ok((id, waiting))
}
