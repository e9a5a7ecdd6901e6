//! `wb setup`: our hooks, MCP server and skills in the harnesses' own settings.
//!
//! `plan` works out each [`Target`]'s edits from what `offer` lists, and one transaction makes them all. A harness with
//! a file that can't be edited is left whole, and the others go on. What is ours is known by the path that it runs.

mod hooks;
pub(crate) mod json_text;
pub(crate) mod obstacles;
mod offer;
mod plan;
pub(crate) mod program;
mod server;
mod target;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use plan::Created;
use plan::{Edit, action_of};
use schemars::JsonSchema;
use serde::Serialize;
pub use target::{Target, harnesses};
use wb_core::{Error, Harness, Observed, Record, RecordPath, Result};
use wb_store::{Places, document};

use crate::transaction::{Change, Content, Recovery, Transaction};

wb_core::string_enum! {
    /// A tool that agents get only when the user asks for it.
    #[derive(clap::ValueEnum)]
    pub enum Extra {
        Phone = "phone",
        Record = "record",
    }
}

wb_core::string_enum! {
    pub enum Part {
        Program = "program",
        Hooks = "hooks",
        Server = "mcp",
        Skill = "skill",
    }
}

wb_core::string_enum! {
    pub enum Action {
        Created = "created",
        Updated = "updated",
        Removed = "removed",
        Unchanged = "unchanged",
        /// The user has made it their own.
        Kept = "kept",
    }
}

impl Action {
    pub fn is_change(self) -> bool {
        !matches!(self, Self::Unchanged | Self::Kept)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// With `remove`, only these are taken out. Without it, they are added to those set up before.
    pub extras: BTreeSet<Extra>,
    pub remove: bool,
    pub dry_run: bool,
    pub follow_symlinks: bool,
}

/// What set-up did to one part of one file, or would do.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub id: String,
    /// None for the program, which all harnesses share.
    pub harness: Option<Harness>,
    pub part: Part,
    pub action: Action,
    pub path: RecordPath,
    pub dry_run: bool,
    pub observed: Observed,
}

impl Record for Step {
    const TYPE: &'static str = "setup.step";
}

impl Created {
    fn note(&mut self, edit: &Edit, targets: &[Target]) {
        self.filled.insert(edit.file.path.clone(), edit.filled.clone());
        self.filled.retain(|_, containers| !containers.is_empty());
        match action_of(&edit.change) {
            Action::Created => {
                self.folders.extend(missing_folders(&edit.file.path, targets));
                // A skill is known by its mark.
                if !edit.is_skill() {
                    self.files.insert(edit.file.path.clone());
                }
            }
            Action::Removed => drop(self.files.remove(&edit.file.path)),
            _ => {}
        }
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub recovery: Recovery,
    pub steps: Vec<Step>,
    /// The harnesses that were left alone, and why.
    pub refused: Vec<(Harness, Error)>,
    pub backups: Option<PathBuf>,
}

pub(crate) fn folder(places: &Places) -> PathBuf {
    places.state.join("setup")
}

/// Whether anything of ours is in a harness's settings.
pub fn is_set_up(places: &Places, target: &Target) -> Result<bool> {
    let removal = Request { remove: true, ..Request::default() };
    Ok(!plan::plan(places, target, &removal, &Created::default())?.is_empty())
}

/// The extras that any harness has been given.
pub fn extras(places: &Places) -> BTreeSet<Extra> {
    Target::found(places).iter().filter_map(|target| plan::served_extras(places, target).ok()).flatten().collect()
}

/// The parts that `wb setup` would add or bring up to date.
pub fn outdated_parts(places: &Places, target: &Target) -> Result<BTreeSet<Part>> {
    let edits = plan::plan(places, target, &Request::default(), &Created::default())?;
    let parts = edits.into_iter().flat_map(|edit| edit.parts);
    Ok(parts.filter(|(_, action)| action.is_change()).map(|(part, _)| part).collect())
}

pub fn run(places: &Places, targets: &[Target], request: &Request) -> Result<Report> {
    let mut report = Report::default();
    let mut transaction = None;
    if !request.dry_run {
        let (begun, recovery) = Transaction::begin(&folder(places))?;
        (transaction, report.recovery) = (Some(begun), recovery);
    }
    let created_file = folder(places).join("created.json");
    let mut created = document::read::<Created>(&created_file)?.unwrap_or_default();

    created.folders.retain(|folder| folder.is_dir());
    let edits = plan_all(places, targets, request, &created, &mut report);
    if edits.is_empty() {
        return Ok(report);
    }

    // The program comes first, so that no hook is ever registered before what it runs is there.
    let mut changes = Vec::new();
    let switch = if request.remove { None } else { Some(ProgramSwitch::plan(places)?) };
    if let Some(switch) = &switch {
        report.steps.push(step(None, Part::Program, switch.action(), &program::stable_path(places), request));
        changes.push(switch.change.clone());
    }
    for (harness, edit) in &edits {
        report.steps.extend(steps_of(harness, edit, request));
        created.note(edit, targets);
        // Two harnesses may share a folder of skills through a link.
        if !changes.iter().any(|change| change.path == edit.change.path && change.after == edit.change.after) {
            changes.push(edit.change.clone());
        }
    }
    changes.push(Change::write(created_file, document::to_line(&created)?)?);

    let Some(transaction) = transaction else { return Ok(report) };
    if let Some(switch) = &switch {
        program::copy_running(places, &switch.build)?;
    }
    report.backups = transaction.commit(&changes)?;
    if let Some(switch) = &switch {
        switch.prune_older_builds(places);
    }
    for (_, edit) in edits.iter().filter(|(_, edit)| edit.change.after == Content::Absent) {
        remove_emptied_folders(edit, &created);
    }
    Ok(report)
}

/// The edits of every harness whose files can all be written. The others are noted in the report.
fn plan_all(
    places: &Places,
    targets: &[Target],
    request: &Request,
    created: &Created,
    report: &mut Report,
) -> Vec<(&'static Harness, Edit)> {
    let mut edits = Vec::new();
    for target in targets {
        match writable_plan(places, target, request, created) {
            Ok(planned) => edits.extend(planned.into_iter().map(|edit| (target.harness.id, edit))),
            Err(error) => report.refused.push((target.harness.id.clone(), error)),
        }
    }
    edits
}

/// Points the path that the harnesses run at this build of wb.
struct ProgramSwitch {
    build: String,
    previous: Option<String>,
    change: Change,
}

impl ProgramSwitch {
    fn plan(places: &Places) -> Result<Self> {
        let build = program::running_build(places)?;
        Ok(Self { previous: program::installed_build(places), change: program::switch_to(places, &build)?, build })
    }

    fn action(&self) -> Action {
        if self.previous.is_none() { Action::Created } else { action_of(&self.change) }
    }

    /// The previous build stays, for the sessions that are open.
    fn prune_older_builds(&self, places: &Places) {
        if let Some(previous) = self.previous.as_ref().filter(|previous| **previous != self.build) {
            program::prune(places, &[&self.build, previous]);
        }
    }
}

/// The folders of a harness that writing this file will create.
fn missing_folders(file: &Path, targets: &[Target]) -> Vec<PathBuf> {
    let is_missing =
        |folder: &&Path| !folder.exists() && targets.iter().any(|target| folder.starts_with(&target.folder));
    file.ancestors().skip(1).take_while(is_missing).map(Path::to_owned).collect()
}

/// A skill's own folder is ours, and so are those that we created.
fn remove_emptied_folders(removed: &Edit, created: &Created) {
    for (height, folder) in removed.file.path.ancestors().enumerate().skip(1) {
        if (height == 1 && removed.is_skill()) || created.folders.contains(folder) {
            // A folder that holds anything else stays.
            let _ = std::fs::remove_dir(folder);
        }
    }
}

fn writable_plan(places: &Places, target: &Target, request: &Request, created: &Created) -> Result<Vec<Edit>> {
    let edits = plan::plan(places, target, request, created)?;
    for edit in edits.iter().filter(|edit| edit.change.is_needed()) {
        // The home folder and what lies above a harness's folder are often links, and say nothing about dotfiles.
        let outside_home = target.folder.parent().filter(|_| !edit.file.path.starts_with(&places.home));
        edit.file.require_writable(outside_home.unwrap_or(&places.home), request.follow_symlinks)?;
    }
    Ok(edits)
}

/// A step for each part of an edit. Where parts share the file, their ids end in the part's name.
fn steps_of(harness: &Harness, edit: &Edit, request: &Request) -> Vec<Step> {
    let mut steps = Vec::new();
    for &(part, action) in &edit.parts {
        let mut step = step(Some(harness), part, action, &edit.file.path, request);
        if edit.parts.len() > 1 {
            step.id = format!("{}#{part}", step.id);
        }
        steps.push(step);
    }
    steps
}

fn step(harness: Option<&Harness>, part: Part, action: Action, path: &Path, request: &Request) -> Step {
    let path = RecordPath::lossy(path);
    let id = format!("setup:{path}");
    Step {
        observed: crate::observed_now(&id),
        id,
        harness: harness.cloned(),
        part,
        action,
        path,
        dry_run: request.dry_run,
    }
}
