//! Live runs that write to one worktree or file. This is a warning: nothing is locked.

mod workers;

pub use workers::SavedWorkers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{
    Fingerprint, Grade, Harness, Observed, Partial, Record, RecordPath, Result, RunId, Scheme, SessionId, SourceRef,
    Time,
};
use wb_source::Project;
use wb_store::Places;
use workers::Worker;

/// Two or more live runs in each other's way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Collision {
    pub id: String,
    pub kind: CollisionKind,
    /// The worktree or folder. Null for a file that lies in none.
    pub root: Option<RecordPath>,
    /// The absolute paths that more than one of them has written.
    pub files: Vec<RecordPath>,
    pub runs: Vec<Participant>,
    pub text: String,
    pub observed: Observed,
}

impl Record for Collision {
    const TYPE: &'static str = "collision";
}

wb_core::string_enum! {
    /// The most serious first.
    pub enum CollisionKind {
        /// Two have written one file.
        File = "file",
        /// Two have written to one worktree.
        Worktree = "worktree",
        /// Two are at work in one worktree, but have not both been seen to write.
        Shared = "shared",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Participant {
    /// Null for a session that only hooks have seen.
    pub run: Option<RunId>,
    pub session: Option<SessionId>,
    pub harness: Option<Harness>,
    pub title: Option<String>,
    pub pane: Option<String>,
    /// Its lock shows that it lives. Otherwise that is inferred from `lastSeenAt`.
    pub confirmed: bool,
    pub last_seen_at: Time,
    /// How many files it has written here.
    pub files_written: usize,
}

impl Participant {
    pub fn name(&self) -> String {
        self.run
            .as_ref()
            .map(RunId::to_string)
            .or_else(|| self.session.as_ref().map(SessionId::to_string))
            .unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// How long a session without a lock counts as live after its last event.
    pub within: Duration,
    /// Also report runs that merely share a worktree.
    pub shared: bool,
}

impl Scope {
    pub const LONGEST: Duration = workers::MEMORY;
}

/// Where writes can meet.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Tree(PathBuf),
    LoneFile(PathBuf),
}

/// One worker's writes in one place.
type Presence<'a> = (&'a Worker, BTreeSet<PathBuf>);

/// The collisions now, the most serious first, and the lines of the log that could not be read.
pub fn collisions(places: &Places, scope: Scope) -> Result<Partial<Vec<Collision>>> {
    let now = wb_store::now();
    let Partial { value: mut workers, warnings } = workers::at_work(places)?;
    workers.retain(|worker| worker.lock.is_some() || now.since(worker.last_seen) <= scope.within);
    let workers = count_once(workers);

    let mut present = BTreeMap::<Place, Vec<Presence>>::new();
    for worker in &workers {
        for (place, files) in places_of(worker, scope.shared) {
            present.entry(place).or_default().push((worker, files));
        }
    }
    let mut found: Vec<_> = present.iter().filter_map(|(place, present)| collision(place, present, now)).collect();
    // A file that is reported as part of a tree is not reported again by itself.
    let in_trees: BTreeSet<_> = found.iter().filter(|it| it.root.is_some()).flat_map(|it| it.files.clone()).collect();
    found.retain(|it| it.root.is_some() || !it.files.iter().all(|file| in_trees.contains(file)));
    found.sort_by_key(|collision| collision.kind);
    Ok(Partial { value: found, warnings })
}

/// Folds what hooks saw of a session into the live run that drives it, so that a run never collides with itself.
fn count_once(workers: Vec<Worker>) -> Vec<Worker> {
    let (mut runs, sessions): (Vec<_>, Vec<_>) = workers.into_iter().partition(|worker| worker.run.is_some());
    for session in sessions {
        match runs.iter_mut().find(|run| run.session == session.session) {
            Some(run) => run.written.extend(session.written),
            None => runs.push(session),
        }
    }
    runs
}

/// A worker's writes, by the tree that each file really lies in, which need not be the one where the worker started.
fn places_of(worker: &Worker, with_own_tree: bool) -> BTreeMap<Place, BTreeSet<PathBuf>> {
    let own = worker.binding.as_ref().map(|it| real_path(it.worktree.as_ref().unwrap_or(&it.cwd).as_ref()));
    let mut places = BTreeMap::<_, BTreeSet<_>>::new();
    places.extend(own.clone().filter(|_| with_own_tree).map(|tree| (Place::Tree(tree), BTreeSet::new())));
    for file in worker.written.iter().map(|path| real_path(path.as_ref())) {
        let project = file.ancestors().skip(1).find_map(|folder| Project::around(folder).ok());
        let repository = project.filter(|project| project.git_dir().is_some()).map(|it| it.root().to_owned());
        let tree = repository.or_else(|| own.clone().filter(|own| file.starts_with(own)));
        places.entry(tree.map_or_else(|| Place::LoneFile(file.clone()), Place::Tree)).or_default().insert(file);
    }
    // Outside Git, two workers may see one file from different folders, and would then never meet in a tree.
    let loose = places.iter().filter(|(place, _)| matches!(place, Place::Tree(tree) if !tree.join(".git").exists()));
    let loose: Vec<_> = loose.flat_map(|(_, files)| files.clone()).collect();
    places.extend(loose.into_iter().map(|file| (Place::LoneFile(file.clone()), BTreeSet::from([file]))));
    places
}

/// Resolves the symlinks in as much of a path as still exists.
fn real_path(path: &Path) -> PathBuf {
    let resolve =
        |start: &Path| Some(start.canonicalize().ok()?.iter().chain(path.strip_prefix(start).ok()?).collect());
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// How badly these are in each other's way, and the files that more than one has written.
fn worst_overlap<'a>(present: impl Iterator<Item = &'a Presence<'a>>) -> Option<(CollisionKind, Vec<&'a PathBuf>)> {
    let mut workers = 0;
    let mut writers = 0;
    let mut writes = BTreeMap::<_, usize>::new();
    for (_, files) in present {
        workers += 1;
        writers += usize::from(!files.is_empty());
        files.iter().for_each(|file| *writes.entry(file).or_default() += 1);
    }
    let contested: Vec<_> = writes.into_iter().filter(|(_, count)| *count > 1).map(|(file, _)| file).collect();
    let kind = match (contested.len(), writers, workers) {
        (1.., _, _) => CollisionKind::File,
        (_, 2.., _) => CollisionKind::Worktree,
        (_, _, 2..) => CollisionKind::Shared,
        _ => return None,
    };
    Some((kind, contested))
}

fn collision(place: &Place, present: &[Presence], now: Time) -> Option<Collision> {
    let (kind, files) = worst_overlap(present.iter())?;
    let confirmed = worst_overlap(present.iter().filter(|(worker, _)| worker.lock.is_some()));
    let (Place::Tree(path) | Place::LoneFile(path)) = place;
    let files: Vec<_> = files.iter().map(RecordPath::lossy).collect();
    let runs: Vec<_> = present.iter().map(participant).collect();
    let names = runs.iter().map(Participant::name).collect::<Vec<_>>().join(", ");
    let text = match kind {
        CollisionKind::File => format!(
            "More than one of {names} has written {}",
            files.iter().map(|file| file.as_str()).collect::<Vec<_>>().join(", ")
        ),
        CollisionKind::Worktree => format!("More than one of {names} has written in {}", path.display()),
        CollisionKind::Shared => format!("{names} are at work in {}", path.display()),
    };
    let name = Fingerprint::of_text(&format!("{}\n{kind}\n{names}", path.display())).short();
    let source = SourceRef::new(Scheme::Event, format!("collision/{name}"));
    let observed = if kind != CollisionKind::Shared && confirmed.is_some_and(|(confirmed, _)| confirmed == kind) {
        Observed::process(Grade::Observed, source, now)
    } else {
        Observed::heuristic(source, now)
    };
    let root = matches!(place, Place::Tree(_)).then(|| RecordPath::lossy(path));
    Some(Collision {
        id: format!("collision:{name}"),
        kind,
        root,
        files,
        runs,
        observed: observed.of_text(&text),
        text,
    })
}

fn participant((worker, files): &Presence) -> Participant {
    Participant {
        run: worker.run.clone(),
        session: worker.session.clone(),
        harness: worker.harness.clone().or_else(|| Some(worker.session.as_ref()?.harness.clone())),
        title: worker.title.clone(),
        pane: worker.binding.as_ref().and_then(|binding| binding.pane.clone()),
        confirmed: worker.lock.is_some(),
        last_seen_at: worker.last_seen,
        files_written: files.len(),
    }
}
