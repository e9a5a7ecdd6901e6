//! A run's changes, found by comparing its tree at its start and at its end.

use std::cell::OnceCell;
use std::collections::HashSet;

use wb_core::activity::ActivityKind;
use wb_core::handoff::ChangedFile;
use wb_core::{RecordPath, Result};
use wb_source::Project;
use wb_source::git::{ObjectId, Snapshot, Snapshots};
use wb_store::atomic;

use crate::Run;
use crate::leftovers::Leftovers;
use crate::runs::{Event, Journal, RunOutput};
use crate::worktree::Worktree;

/// One event must not fill the log.
const PATHS_LOGGED: usize = 1000;

pub struct TreeWatch<'a> {
    run: &'a Run,
    /// `None` outside Git. A failure to read the tree stops no run: its changes are then unknown.
    start: Option<Result<Start>>,
    /// The absolute paths that the harness's own tools have reported.
    reported: HashSet<RecordPath>,
    has_used_tools: bool,
    overlapping_runs: OnceCell<Vec<String>>,
}

struct Start {
    snapshots: Snapshots,
    base: ObjectId,
    worktree: Option<Worktree>,
    leftovers: Leftovers,
}

impl Start {
    fn take(run: &Run, project: &Project) -> Result<Self> {
        atomic::create_dir(&run.objects_folder())?;
        let snapshots = Snapshots::kept_in(project, &run.objects_folder())?.without_folder(&run.places().state);
        let worktree = run.worktree()?;
        let base = match worktree.as_ref().and_then(Worktree::base) {
            Some(base) => base,
            None => snapshots.take(None)?.tree,
        };
        Ok(Self { snapshots, base, worktree, leftovers: Leftovers::default() })
    }

    fn now(&self) -> Result<Snapshot> {
        self.leftovers.left_out_of(&self.snapshots, &self.base, self.snapshots.take(Some(&self.base))?)
    }

    fn note_leftovers(&mut self, before: &ObjectId) -> Result<()> {
        self.leftovers = Leftovers::between(&self.snapshots, before, &self.snapshots.take(Some(&self.base))?.tree)?;
        self.worktree.as_mut().map_or(Ok(()), |worktree| worktree.save_leftovers(&self.leftovers))
    }
}

impl<'a> TreeWatch<'a> {
    /// Call it before the harness starts.
    pub fn start(run: &'a Run) -> Self {
        let project = Project::at(run.plan().root.as_ref());
        Self {
            run,
            start: project.git_dir().map(|_| Start::take(run, &project)),
            reported: HashSet::new(),
            has_used_tools: false,
            overlapping_runs: OnceCell::new(),
        }
    }

    pub fn note(&mut self, event: &Event) {
        self.has_used_tools |= matches!(event.kind, ActivityKind::ToolCompleted(_) | ActivityKind::FileChange { .. });
        if let ActivityKind::FileChange { paths, .. } = &event.kind {
            self.reported.extend(paths.iter().map(|path| self.run.plan().binding.cwd.join(path.as_str()).into()));
        }
    }

    /// Runs a command of ours. The files that it creates are not the run's changes.
    pub fn apart<T>(&mut self, command: impl FnOnce() -> T) -> T {
        let Some(Ok(start)) = &mut self.start else { return command() };
        let before = start.now();
        let outcome = command();
        // If this fails they count as changes, which loses nothing.
        let _ = before.and_then(|before| start.note_leftovers(&before.tree));
        outcome
    }

    /// Stores the diff, logs the changes that no tool has reported, and puts them all into `output`.
    pub fn finish(&self, journal: &Journal<'_>, output: &mut RunOutput) {
        let Some(start) = self.start.as_ref().filter(|_| journal.is_dispatched()) else { return };
        let mut notes = Vec::new();
        match start.as_ref().map_err(Clone::clone).and_then(|start| self.compare(start, &mut notes)) {
            Ok(files) => {
                // The result has them even if the log can't.
                let _ = self.log_unreported(journal, &files);
                output.changes = Some(files);
            }
            Err(error) => notes.push(format!("its changes are unknown: {}", error.message)),
        }
        output.changes_note = (!notes.is_empty()).then(|| notes.join("; "));
    }

    fn compare(&self, start: &Start, notes: &mut Vec<String>) -> Result<Vec<ChangedFile>> {
        let now = start.now()?;
        let mut files = Vec::new();
        if now.tree != start.base {
            files = start.snapshots.changed_files(&start.base, &now.tree)?;
            notes.extend(self.other_writers(start.worktree.is_some()));
            if let Err(error) =
                start.snapshots.patch(&start.base, &now.tree).and_then(|text| self.run.store_patch(text))
            {
                notes.push(format!("its diff was not kept: {}", error.message));
            }
        }
        let inner: Vec<_> = now.inner_repositories.iter().map(|path| path.as_str()).collect();
        notes.extend((!inner.is_empty()).then(|| format!("changes inside {} are not seen", inner.join(", "))));
        Ok(files)
    }

    /// The runs that may have written to the same tree meanwhile. Finding them reads every run, so it is done once.
    fn overlapping_runs(&self) -> &[String] {
        self.overlapping_runs.get_or_init(|| self.find_overlapping_runs())
    }

    fn find_overlapping_runs(&self) -> Vec<String> {
        let plan = self.run.plan();
        let runs = Run::all(self.run.places()).map(|runs| runs.value).unwrap_or_default();
        let overlaps = |other: &&Run| {
            let has_ended_before = |end: wb_core::handoff::RunResult| end.observed.observed_at < plan.intent.created_at;
            other.id() != self.run.id()
                && other.plan().root == plan.root
                && !other.plan().read_only
                && !other.result().ok().flatten().is_some_and(has_ended_before)
                && other.dispatch().is_ok_and(|sent| sent.is_some())
        };
        runs.iter().filter(overlaps).map(|other| format!("run {}", other.id())).collect()
    }

    fn other_writers(&self, has_own_worktree: bool) -> Option<String> {
        let others = self.overlapping_runs();
        if others.is_empty() {
            return (!has_own_worktree)
                .then(|| "the tree is shared, so you or another program may have written these too".to_owned());
        }
        Some(format!("the tree is shared, so {}, you or another program may have written these too", others.join(", ")))
    }

    /// This is what raises a review. A run that is read-only, or that used no tool beside another run, raises none
    /// for what others wrote meanwhile.
    fn log_unreported(&self, journal: &Journal<'_>, files: &[ChangedFile]) -> Result<()> {
        let plan = self.run.plan();
        let absolute = |file: &ChangedFile| RecordPath::from(plan.root.join(file.path.as_str()));
        let unreported: Vec<_> =
            files.iter().filter(|file| !self.reported.contains(&absolute(file))).take(PATHS_LOGGED).collect();
        if unreported.is_empty() || plan.read_only || (!self.has_used_tools && !self.overlapping_runs().is_empty()) {
            return Ok(());
        }
        let text = unreported.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(", ");
        let paths = unreported.into_iter().map(absolute).collect();
        journal.report_own(Event::new(ActivityKind::FileChange { tool: None, paths }, text))
    }
}
