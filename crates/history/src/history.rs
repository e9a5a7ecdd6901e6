//! Opens the index, bringing it up to date as far as the caller wants and the disk allows.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use wb_cli::table::count;
use wb_core::{Error, Grade, Observed, Result, Scheme, SourceRef};
use wb_harness::transcript::MovedRoots;
use wb_store::{Config, Places};

use crate::index::{self, Catalogue, Changes, IndexReport, IndexedFile, Plan, Survey, folder};

/// How up to date a [`History`] must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// As the index was left. It is built only if there is none.
    AsIndexed,
    /// Brought up to date, unless another process is doing so just now.
    Current,
    /// Brought up to date, waiting for other writers.
    Waited,
    /// Built anew from the transcripts.
    Rebuilt,
}

impl Freshness {
    /// Whether an index that can't be updated is an error, rather than a warning.
    fn insists(self) -> bool {
        matches!(self, Self::Waited | Self::Rebuilt)
    }
}

/// All transcripts, as one commit of the index knows them.
#[derive(Debug)]
pub struct History<'a> {
    pub(crate) places: &'a Places,
    pub(crate) config: &'a Config,
    /// Where the command runs, which says whose session `last` is.
    pub(crate) dir: PathBuf,
    pub(crate) catalogue: Catalogue,
    /// What the user should be told about these answers, such as that they may be out of date.
    pub warnings: Vec<String>,
    /// Folders that could not be listed, each with the cause.
    pub(crate) unreadable: Vec<(PathBuf, String)>,
    /// What opening it changed in the index.
    changes: Changes,
    /// Holds the index when the cache folder can't.
    scratch: Option<tempfile::TempDir>,
}

/// It is told the bytes read so far and the bytes to read.
type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

impl<'a> History<'a> {
    pub fn open(places: &'a Places, config: &'a Config, freshness: Freshness) -> Result<Self> {
        Self::open_with_progress(places, config, freshness, &|_, _| {})
    }

    pub(crate) fn open_with_progress(
        places: &'a Places,
        config: &'a Config,
        freshness: Freshness,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let last_commit = match Catalogue::open(&folder::current(places)) {
            Ok(Some(commit)) if freshness == Freshness::AsIndexed => {
                let mut history = Self::of_commit(places, config, commit);
                history.warnings.extend(history.warning_of_unread());
                return Ok(history);
            }
            Ok(commit) if freshness != Freshness::Rebuilt => commit,
            _ => None,
        };
        let refresh = Refresh { places, config, survey: Survey::take(places, config)?, freshness, progress };
        let mut history = refresh.open(last_commit)?;
        history.note_unreadable(&refresh.survey);
        history.warnings.extend(history.warning_of_unread());
        refresh.survey.keep_listings(places);
        remember_moved_roots(places);
        let has_grown = history.changes != Changes::default() && history.scratch.is_none();
        if has_grown && !freshness.insists() && index::wants_compaction(&history.catalogue) {
            compact_in_background();
        }
        Ok(history)
    }

    fn of_commit(places: &'a Places, config: &'a Config, catalogue: Catalogue) -> Self {
        Self {
            places,
            config,
            dir: PathBuf::from("."),
            catalogue,
            warnings: Vec::new(),
            unreadable: Vec::new(),
            changes: Changes::default(),
            scratch: None,
        }
    }

    /// Says where the command runs.
    #[must_use]
    pub fn in_dir(self, dir: &Path) -> Self {
        Self { dir: dir.to_owned(), ..self }
    }

    /// One line for all that could not be read at all. A missing root has a warning of its own.
    pub(crate) fn warning_of_unread(&self) -> Option<String> {
        let transcripts = self.catalogue.slots().filter(|slot| slot.is_unread).count();
        let folders = self.unreadable.iter().filter(|(path, _)| path.try_exists().unwrap_or(true)).count();
        let subject = match (transcripts, folders) {
            (0, 0) => return None,
            (_, 0) => count(transcripts, "transcript"),
            _ => format!("what is in {}", count(transcripts + folders, "place")),
        };
        Some(format!("{subject} could not be read, so this may miss something: see `wb-history problems`"))
    }

    fn note_unreadable(&mut self, survey: &Survey) {
        for (path, error) in &survey.unreadable {
            self.unreadable.push((path.clone(), error.to_string()));
            if error.kind() == std::io::ErrorKind::NotFound {
                self.warnings.push(format!("{}: {error}", path.display()));
            }
        }
    }

    /// Merges what many small updates have left. It can take seconds.
    pub fn compact(&mut self) -> Result<()> {
        self.with_repair(|history| index::compact(&history.catalogue.folder))?;
        folder::remove_abandoned(self.places);
        self.reopen()
    }

    pub fn report(&mut self) -> Result<IndexReport> {
        let files = self.with_repair(|history| history.catalogue.files())?;
        let with_messages = files.iter().filter(|file| file.facts.messages > 0);
        Ok(IndexReport {
            id: "history-index".to_owned(),
            files: files.len(),
            files_read: self.changes.read,
            files_removed: self.changes.removed,
            sessions: with_messages.filter_map(IndexedFile::session).collect::<std::collections::HashSet<_>>().len(),
            messages: files.iter().map(|file| file.facts.messages).sum(),
            damaged: files.iter().filter(|file| file.is_damaged).count() + self.unreadable.len(),
            source_bytes: self.catalogue.slots().map(|slot| slot.stamp.size).sum(),
            index_bytes: self.catalogue.bytes_on_disk(),
            observed: Observed::process(
                Grade::Observed,
                SourceRef::new(Scheme::Event, "history/index"),
                wb_store::now(),
            ),
        })
    }

    /// Runs `read`. If the index turns out to be damaged, it is built again and `read` gets another try.
    pub(crate) fn with_repair<T>(&mut self, read: impl Fn(&Self) -> Result<T>) -> Result<T> {
        // Tantivy trusts its files, and may panic on one that a disk has spoilt.
        let attempt = |history: &Self| {
            catch_unwind(AssertUnwindSafe(|| read(history))).unwrap_or_else(|_| Err(index::corrupt("it can't be read")))
        };
        let is_corrupt = |outcome: &Result<T>| outcome.as_ref().is_err_and(index::is_corrupt);
        let mut outcome = attempt(self);
        // What looks like damage may only be a later commit, which deleted a file that ours names.
        if is_corrupt(&outcome) && self.reopen().is_ok() {
            outcome = attempt(self);
        }
        if is_corrupt(&outcome) {
            *self = Self::open(self.places, self.config, Freshness::Rebuilt)?.in_dir(&self.dir);
            self.warnings.push("the index was damaged, and has been built again".to_owned());
            outcome = attempt(self);
        }
        outcome
    }

    fn reopen(&mut self) -> Result<()> {
        self.catalogue = Catalogue::open(&self.catalogue.folder)?.ok_or_else(vanished)?;
        Ok(())
    }
}

fn vanished() -> Error {
    index::corrupt("it vanished")
}

/// One attempt to bring the index in line with a survey of the disk.
struct Refresh<'a, 'p> {
    places: &'a Places,
    config: &'a Config,
    survey: Survey,
    freshness: Freshness,
    progress: Progress<'p>,
}

impl<'a> Refresh<'a, '_> {
    /// `last_commit` is what the index was before the survey was taken.
    fn open(&self, last_commit: Option<Catalogue>) -> Result<History<'a>> {
        let last_commit = match last_commit {
            Some(commit) if Plan::new(&self.survey, Some(&commit)).is_empty() => return Ok(self.history_of(commit)),
            other => other,
        };
        let must_wait = self.freshness.insists() || last_commit.is_none();
        match (self.update(&folder::current(self.places), last_commit.as_ref(), must_wait), last_commit) {
            (Ok(Some(history)), _) => Ok(history),
            (Err(error), _) if self.freshness.insists() => Err(error),
            (Ok(None), Some(commit)) => Ok(self.outdated(commit, "another process is updating the index")),
            (Err(error), Some(commit)) => Ok(self.outdated(commit, &format!("the index can't be updated ({error})"))),
            (Ok(None), None) => self.build_in_scratch_folder(vanished()),
            (Err(error), None) => self.build_in_scratch_folder(error),
        }
    }

    fn history_of(&self, commit: Catalogue) -> History<'a> {
        History::of_commit(self.places, self.config, commit)
    }

    fn outdated(&self, commit: Catalogue, cause: &str) -> History<'a> {
        let warning = format!("{cause}, so this answer comes from the index as it was last written");
        History { warnings: vec![warning], ..self.history_of(commit) }
    }

    fn build_in_scratch_folder(&self, cause: Error) -> Result<History<'a>> {
        let Ok(scratch) = tempfile::tempdir() else { return Err(cause) };
        let Some(history) = self.update(scratch.path(), None, true)? else { return Err(cause) };
        let warning = format!("the index can't be stored ({cause}), so it was built for this answer alone");
        Ok(History { warnings: vec![warning], scratch: Some(scratch), ..history })
    }

    /// `None` if another process holds the lock.
    fn update(&self, folder: &Path, seen_before_survey: Option<&Catalogue>, wait: bool) -> Result<Option<History<'a>>> {
        let Some(_lock) = folder::lock_for_writing(folder, wait)? else { return Ok(None) };
        // Whoever held the lock before us may have done the work, and seen transcripts that our survey would take for gone.
        let latest = Catalogue::open(folder).ok().flatten();
        let is_overtaken =
            latest.as_ref().is_some_and(|latest| seen_before_survey.is_none_or(|seen| !seen.has_same_files_as(latest)));
        let newer_survey = is_overtaken.then(|| Survey::take(self.places, self.config)).transpose()?;
        let base = latest.filter(|_| self.freshness != Freshness::Rebuilt);
        let plan = Plan::new(newer_survey.as_ref().unwrap_or(&self.survey), base.as_ref());
        let changes = plan.changes();
        if !plan.is_empty() {
            plan.carry_out(folder, self.progress)?;
        }
        Ok(Catalogue::open(folder)?.map(|commit| History { changes, ..self.history_of(commit) }))
    }
}

/// Lets another account check the packets that cite these transcripts. If that fails, it finds them gone.
fn remember_moved_roots(places: &Places) {
    if let Some(moved) = MovedRoots::of(places).filter(|moved| !moved.path(places).exists()) {
        let _ = wb_store::atomic::write(&moved.path(places), &moved.lines);
    }
}

/// If it can't be started, searches only get slower until somebody runs `wb-history index`.
fn compact_in_background() {
    if let Ok(mut command) = wb_cli::process::tool_command("history") {
        command.args(["index", "--merge-only"]);
        let _ = wb_store::worker::start_untracked(command);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_that_was_overtaken_keeps_what_the_other_indexed() {
        let home = tempfile::tempdir().unwrap();
        let places = Places::in_home(home.path());
        let config = Config::default();
        let refresh = || {
            let survey = Survey::take(&places, &config).unwrap();
            Refresh { places: &places, config: &config, survey, freshness: Freshness::Waited, progress: &|_, _| {} }
        };
        let early = refresh();

        let line = br#"{"type":"user","uuid":"u","sessionId":"s","message":{"role":"user","content":"quince"}}"#;
        wb_store::atomic::write(&home.path().join(".claude/projects/p/s.jsonl"), line).unwrap();
        assert_eq!(refresh().open(None).unwrap().changes, Changes { read: 1, removed: 0 });
        assert_eq!(early.open(None).unwrap().changes, Changes::default());
    }
}
