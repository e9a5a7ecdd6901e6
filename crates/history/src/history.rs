use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use wb_core::{Grade, Observed, Result, Scheme, SourceRef};
use wb_store::{Config, Places};

use crate::index::{self, Catalogue, IndexReport, Plan, Survey};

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

/// All transcripts, as one commit of the index knows them.
#[derive(Debug)]
pub struct History<'a> {
    pub(crate) places: &'a Places,
    pub(crate) config: &'a Config,
    pub(crate) catalogue: Catalogue,
    /// What the user should be told about these answers, such as that they may be out of date.
    pub warnings: Vec<String>,
    /// Folders that could not be listed, each with the cause.
    pub(crate) unreadable: Vec<(PathBuf, String)>,
    /// How many transcripts opening it read, and how many it found gone.
    changes: (usize, usize),
    /// Holds the index when the cache folder can't.
    scratch: Option<tempfile::TempDir>,
}

pub(crate) fn index_folder(places: &Places) -> PathBuf {
    places.cache.join("history")
}

type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

impl<'a> History<'a> {
    pub fn open(places: &'a Places, config: &'a Config, freshness: Freshness) -> Result<Self> {
        Self::open_with_progress(places, config, freshness, &|_, _| {})
    }

    /// `progress` is told the bytes read so far and the bytes to read.
    pub(crate) fn open_with_progress(
        places: &'a Places,
        config: &'a Config,
        freshness: Freshness,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let folder = index_folder(places);
        let view = |catalogue| Self {
            places,
            config,
            catalogue,
            warnings: Vec::new(),
            unreadable: Vec::new(),
            changes: (0, 0),
            scratch: None,
        };
        let last = Catalogue::open(&folder).ok().flatten().filter(|_| freshness != Freshness::Rebuilt);
        let last = match last {
            Some(last) if freshness == Freshness::AsIndexed => return Ok(view(last)),
            last => last,
        };

        let survey = Survey::take(places, config)?;
        let insists = matches!(freshness, Freshness::Waited | Freshness::Rebuilt);
        let update = |folder: &Path, seen: Option<&Catalogue>, wait| {
            update(folder, (&survey, seen), || Survey::take(places, config), freshness, wait, progress)
        };
        let outdated = |last, cause: &str| {
            let warning = format!("{cause}, so this answer comes from the index as it was last written");
            Self { warnings: vec![warning], ..view(last) }
        };
        let mut history = match last {
            Some(last) if Plan::new(&survey, Some(&last)).is_empty() => view(last),
            last => match (update(&folder, last.as_ref(), insists || last.is_none()), last) {
                (Ok(Some((catalogue, changes))), _) => Self { changes, ..view(catalogue) },
                (Err(error), _) if insists => return Err(error),
                (Ok(None), Some(last)) => outdated(last, "another process is updating the index"),
                (Err(error), Some(last)) => outdated(last, &format!("the index can't be updated ({error})")),
                (failure, None) => {
                    let cause = failure.err().unwrap_or_else(|| index::corrupt("it vanished"));
                    let scratch = tempfile::tempdir().map_err(|_| cause.clone())?;
                    let (catalogue, changes) = update(scratch.path(), None, true)?.ok_or(cause.clone())?;
                    let warnings =
                        vec![format!("the index can't be stored ({cause}), so it was built for this answer alone")];
                    Self { warnings, changes, scratch: Some(scratch), ..view(catalogue) }
                }
            },
        };
        history.unreadable = survey.unreadable.iter().map(|(path, error)| (path.clone(), error.to_string())).collect();
        let missing_roots = survey.unreadable.iter().filter(|(_, error)| error.kind() == std::io::ErrorKind::NotFound);
        history.warnings.extend(missing_roots.map(|(path, error)| format!("{}: {error}", path.display())));
        if history.changes != (0, 0)
            && !insists
            && history.scratch.is_none()
            && index::wants_compaction(&history.catalogue)
        {
            compact_in_background();
        }
        Ok(history)
    }

    /// Merges what many small updates have left. It can take seconds.
    pub fn compact(&mut self) -> Result<()> {
        self.mending(|history| index::compact(&history.catalogue.folder))?;
        self.reopen()
    }

    pub fn report(&mut self) -> Result<IndexReport> {
        let files = self.mending(|history| history.catalogue.files())?;
        let with_messages = files.iter().filter(|file| file.facts.messages > 0);
        Ok(IndexReport {
            id: "history-index".to_owned(),
            files: files.len(),
            files_read: self.changes.0,
            files_removed: self.changes.1,
            sessions: with_messages.filter_map(index::File::session).collect::<std::collections::HashSet<_>>().len(),
            messages: files.iter().map(|file| file.facts.messages).sum(),
            damaged: files.iter().filter(|file| file.is_damaged).count() + self.unreadable.len(),
            source_bytes: self.catalogue.rows().map(|(slot, _)| slot.stamp.size).sum(),
            index_bytes: self.catalogue.bytes_on_disk(),
            observed: Observed::process(
                Grade::Observed,
                SourceRef::new(Scheme::Event, "history/index"),
                wb_store::now(),
            ),
        })
    }

    /// Runs `read`. If the index turns out to be damaged, it is built again and `read` gets another try.
    pub(crate) fn mending<T>(&mut self, read: impl Fn(&Self) -> Result<T>) -> Result<T> {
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
            *self = Self::open(self.places, self.config, Freshness::Rebuilt)?;
            self.warnings.push("the index was damaged, and has been built again".to_owned());
            outcome = attempt(self);
        }
        outcome
    }

    fn reopen(&mut self) -> Result<()> {
        self.catalogue = Catalogue::open(&self.catalogue.folder)?.ok_or_else(|| index::corrupt("it vanished"))?;
        Ok(())
    }
}

/// The new commit, with how many transcripts were read and removed. `None` if another process holds the lock.
fn update(
    folder: &Path,
    (survey, seen_before_it): (&Survey, Option<&Catalogue>),
    survey_again: impl FnOnce() -> Result<Survey>,
    freshness: Freshness,
    wait: bool,
    progress: Progress<'_>,
) -> Result<Option<(Catalogue, (usize, usize))>> {
    let Some(_lock) = index::lock_for_writing(folder, wait)? else { return Ok(None) };
    // Whoever held the lock before us may have done the work, and seen transcripts that our survey would take for gone.
    let last = Catalogue::open(folder).ok().flatten();
    let is_overtaken = last.as_ref().is_some_and(|last| seen_before_it.is_none_or(|seen| !seen.is_same_as(last)));
    let newer = is_overtaken.then(survey_again).transpose()?;
    let last = last.filter(|_| freshness != Freshness::Rebuilt);
    let plan = Plan::new(newer.as_ref().unwrap_or(survey), last.as_ref());
    let changes = plan.counts();
    if !plan.is_empty() {
        plan.carry_out(folder, progress)?;
    }
    Ok(Catalogue::open(folder)?.map(|catalogue| (catalogue, changes)))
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
        let (places, config) = (Places::in_home(home.path()), Config::default());
        let survey = || Survey::take(&places, &config);
        let early = survey().unwrap();

        let line = br#"{"type":"user","uuid":"u","sessionId":"s","message":{"role":"user","content":"quince"}}"#;
        wb_store::atomic::write(&home.path().join(".claude/projects/p/s.jsonl"), line).unwrap();
        let index = |taken| update(&index_folder(&places), (taken, None), survey, Freshness::Waited, true, &|_, _| {});
        let late = survey().unwrap();
        assert_eq!(index(&late).unwrap().unwrap().1, (1, 0));
        assert_eq!(index(&early).unwrap().unwrap().1, (0, 0));
    }
}
