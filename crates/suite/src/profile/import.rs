use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use wb_cli::table::count;
use wb_core::{Error, ErrorCode, Fingerprint, Observed, Record, Result};
use wb_source::overlay::Overlay;
use wb_store::{Config, Places, document};

use super::bundle::{Bundle, Project, bad};
use super::projects::{self, DraftPlacement, KnownProjects, Waiting};
use super::{settings, yunmin};
use crate::transaction::{Change, Recovery, Transaction};

/// A digest may be cut down to this many digits.
const SHORTEST_DIGEST: usize = 8;

wb_core::string_enum! {
    /// How a project of the bundle stands on this machine.
    pub enum Binding {
        /// It is here already, so its drafts go straight in.
        Same = "SAME",
        /// Its drafts wait for `wb profile rebind`, even if its old path exists.
        RebindRequired = "REBIND REQUIRED",
        /// Its drafts wait, and nothing here says how to recognise it.
        Unknown = "UNKNOWN",
        /// Its id is bound to a folder that is not known to be this project.
        Conflict = "CONFLICT",
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ProjectStatus {
    pub id: String,
    pub status: Binding,
    /// Where it was on the other machine.
    pub locator: Option<String>,
    /// Where it is on this one.
    pub root: Option<PathBuf>,
}

/// What importing a bundle would do, or did.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// The bundle's own digest.
    pub id: Fingerprint,
    /// What `--apply` takes. It covers the bundle and this plan.
    pub digest: Fingerprint,
    pub additions: Vec<String>,
    /// How many things are here already.
    pub unchanged: usize,
    pub conflicts: Vec<String>,
    pub projects: Vec<ProjectStatus>,
    pub left_out: Vec<String>,
    pub can_import: bool,
    pub applied: bool,
    pub observed: Observed,
}

impl Record for Preview {
    const TYPE: &'static str = "profile.import";
}

/// Only reads.
pub fn preview(places: &Places, config: &Config, bundle: &str) -> Result<Preview> {
    Ok(plan(places, config, bundle)?.0)
}

/// Plans again, and carries the plan out if it is the one that has this digest. `recovered` hears of an earlier import
/// that had to be undone first.
pub fn apply(places: &Places, bundle: &str, digest: &str, recovered: impl FnOnce(&Recovery)) -> Result<Preview> {
    let _memory = wb_memory::lock(places)?;
    let (transaction, recovery) = Transaction::begin(&super::folder(places))?;
    recovered(&recovery);
    let (preview, changes) = plan(places, &Config::load(places)?, bundle)?;
    if let Some(conflict) = preview.conflicts.first() {
        return Err(Error::refused(ErrorCode::Conflict, format!("nothing was imported: {conflict}"))
            .with_hint("run the command without --apply to see every conflict"));
    }
    let digits = digest.trim_start_matches("sha256:");
    if digits.len() < SHORTEST_DIGEST || !preview.digest.hex().starts_with(digits) {
        return Err(Error::refused(
            ErrorCode::PreviewChanged,
            "nothing was imported: that is not the digest of the present preview",
        )
        .with_hint("run the command without --apply, and pass the digest that it prints"));
    }
    super::commit(places, &transaction, &changes)?;
    Ok(Preview { applied: true, ..preview })
}

#[derive(Default)]
struct Plan {
    additions: Vec<String>,
    unchanged: usize,
    conflicts: Vec<String>,
    projects: Vec<ProjectStatus>,
    changes: Vec<Change>,
}

fn plan(places: &Places, config: &Config, text: &str) -> Result<(Preview, Vec<Change>)> {
    let known = KnownProjects::load(places, config)?;
    let (bundle, id) = Bundle::open(text, known.overlay.as_ref())?;
    let mut plan = Plan::default();
    let drafted = wb_packet::Draft::all(places)?.into_iter().flatten().map(|draft| PathBuf::from(draft.root)).collect();
    for project in &bundle.projects {
        plan.project(places, project, binding(&known, &drafted, project))?;
    }
    plan.memory(places, &bundle)?;
    plan.settings(places, config, &bundle)?;

    let Plan { additions, unchanged, conflicts, projects, changes } = plan;
    let roots: Vec<_> = projects
        .iter()
        .map(|project| (project.status, project.root.as_ref().map(|root| root.to_string_lossy())))
        .collect();
    let digest = Fingerprint::of_text(&json!([id, additions, conflicts, roots, bundle.left_out]).to_string());
    let can_import = conflicts.is_empty();
    let observed = crate::observed_now(&format!("import:{id}"));
    let left_out = bundle.left_out;
    Ok((
        Preview {
            id,
            digest,
            additions,
            unchanged,
            conflicts,
            projects,
            left_out,
            can_import,
            applied: false,
            observed,
        },
        changes,
    ))
}

impl Plan {
    fn project(
        &mut self,
        places: &Places,
        project: &Project,
        (status, root): (Binding, Option<PathBuf>),
    ) -> Result<()> {
        let id = &project.id;
        match (status, &root) {
            (Binding::Same, Some(root)) => self.place_drafts(places, project, root)?,
            (Binding::Conflict, Some(root)) => self.conflicts.push(format!(
                "the project {id} is bound to {}, which is not known to be the same; `wb profile rebind --forget` unbinds it",
                root.display()
            )),
            _ => self.keep_waiting(places, project)?,
        }
        self.projects.push(ProjectStatus { id: id.clone(), status, locator: project.locator.clone(), root });
        Ok(())
    }

    fn place_drafts(&mut self, places: &Places, project: &Project, root: &Path) -> Result<()> {
        for draft in &project.drafts {
            let what = format!("the draft {} of {}", draft.name, project.id);
            match projects::place_draft(places, root, draft)? {
                DraftPlacement::New(change) if !self.changes.iter().any(|other| other.path == change.path) => {
                    self.additions.push(what);
                    self.changes.push(change);
                }
                DraftPlacement::AlreadyThere => self.unchanged += 1,
                _ => self.conflicts.push(format!("{what} differs from the one here")),
            }
        }
        Ok(())
    }

    fn keep_waiting(&mut self, places: &Places, project: &Project) -> Result<()> {
        let earlier = document::read::<Waiting>(&Waiting::path(places, &project.id))?;
        let mut drafts = earlier.map(|waiting| waiting.project.drafts).unwrap_or_default();
        for draft in &project.drafts {
            let what = format!("the draft {} of {}", draft.name, project.id);
            match drafts.iter().find(|waiting| waiting.name == draft.name) {
                Some(waiting) if waiting == draft => self.unchanged += 1,
                Some(_) => self.conflicts.push(format!("{what} differs from one that was imported earlier")),
                None => {
                    self.additions.push(what);
                    drafts.push(draft.clone());
                }
            }
        }
        let change = Waiting { project: Project { drafts, ..project.clone() } }.store(places)?;
        self.additions.extend(change.is_needed().then(|| format!("the locator of {}", project.id)));
        self.changes.push(change);
        Ok(())
    }

    fn memory(&mut self, places: &Places, bundle: &Bundle) -> Result<()> {
        let memory = wb_memory::preview_import(places, &bundle.memory)?;
        let new = [(memory.new_notes, "note"), (memory.new_pins, "pin")].into_iter().filter(|(number, _)| *number > 0);
        self.additions.extend(new.map(|(number, noun)| count(number, noun)));
        self.unchanged += memory.same;
        self.conflicts.extend(memory.conflicts);
        for (path, bytes) in memory.files {
            self.changes.push(Change::write(path, bytes)?);
        }
        Ok(())
    }

    fn settings(&mut self, places: &Places, config: &Config, bundle: &Bundle) -> Result<()> {
        let present = settings::all(config);
        let mut new = Vec::new();
        for (key, value) in &bundle.settings {
            match present.get(key) {
                Some(here) if here == value => self.unchanged += 1,
                Some(here) => self.conflicts.push(format!("the setting `{key}` is {value} there and {here} here")),
                None => {
                    self.additions.push(format!("the setting `{key}` = {value}"));
                    new.push((key, value));
                }
            }
        }
        if !new.is_empty() {
            self.changes.push(settings::add(places, &new)?);
        }
        Ok(())
    }
}

/// An import binds nothing: a project is here only if the user, the overlay or a draft of its own already says so.
fn binding(known: &KnownProjects, drafted: &BTreeSet<PathBuf>, project: &Project) -> (Binding, Option<PathBuf>) {
    let was_at = |root: &Path| {
        project.locator.as_ref().is_some_and(|locator| locator.to_lowercase() == root.to_string_lossy().to_lowercase())
    };
    // A folder without Git has only its files to be known by, and they change, so the same path is proof enough.
    let has_history = !project.marks.remotes.is_empty() || project.marks.commit.is_some();
    let is_same =
        |root: &Path| root.is_dir() && ((!has_history && was_at(root)) || project.marks.recognise(root).is_ok());
    if let Some(root) = known.bound.get(&project.id) {
        return (if is_same(root) { Binding::Same } else { Binding::Conflict }, Some(root.clone()));
    }
    let adapter = known.adapter(&project.id);
    let mut candidates =
        adapter.and_then(|adapter| adapter.folder()).into_iter().chain(drafted.iter().map(PathBuf::as_path));
    match candidates.find(|root| was_at(root) && is_same(root)) {
        Some(root) => (Binding::Same, Some(root.to_owned())),
        None if adapter.is_none() && project.marks.is_empty() => (Binding::Unknown, None),
        None => (Binding::RebindRequired, None),
    }
}

impl Bundle {
    /// Reads a bundle of ours or of Yunmin Workbench's, with its digest. It must hold only what an export would put in.
    pub fn open(text: &str, overlay: Option<&Overlay>) -> Result<(Self, Fingerprint)> {
        wb_store::read::check_json_size(text.as_bytes())?;
        let document: Value = serde_json::from_str(text).map_err(|error| bad(format!("it is not JSON: {error}")))?;
        let (bundle, digest) = if document["producer"] == yunmin::PRODUCER {
            yunmin::open(document, overlay)?
        } else {
            Self::unseal(document)?
        };
        bundle.check()?;
        Ok((bundle, digest))
    }
}
