//! Where things lie in a workspace. `work/` and `system/` are HaL's layout; `wb/` holds what only we need.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use wb_core::{ErrorCode, Problem, ProblemKind, Result, Scheme, SourceRef};
use wb_source::threads;
use wb_store::{Lock, Places, read};

use crate::{SessionName, Slug};

/// A folder of threads and sessions. Damage that operations pass over gathers here, for the caller to report.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) places: Places,
    /// The folder that the command runs in. Facts that are tied to another project stay out of a working set.
    pub(crate) dir: Option<PathBuf>,
    problems: RefCell<Vec<Problem>>,
}

impl Workspace {
    /// Only [`Self::open`] calls this.
    pub(crate) fn unrecovered(places: &Places) -> Self {
        Self { places: places.clone(), dir: None, problems: RefCell::default() }
    }

    #[must_use]
    pub(crate) fn seen_from(self, dir: &Path) -> Self {
        Self { dir: Some(dir.to_owned()), ..self }
    }

    /// The damage that was passed over since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        self.problems.take()
    }

    pub(crate) fn report(&self, kind: ProblemKind, path: &Path, cause: impl ToString) {
        let cause = cause.to_string();
        let place = path.display().to_string();
        let message = if cause.contains(&place) { cause } else { format!("{place}: {cause}") };
        let problem = Problem::new(kind, self.source_ref(path), message, wb_store::now());
        let mut problems = self.problems.borrow_mut();
        // A log of nothing but garbage must not fill the memory or the terminal.
        if problems.len() < 100 && problems.iter().all(|known| known.id != problem.id) {
            problems.push(problem);
        }
    }

    /// The value, or nothing and a report.
    pub(crate) fn or_report<T: Default>(&self, path: &Path, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            let kind = if error.code == ErrorCode::TooLarge { ProblemKind::TooLarge } else { ProblemKind::Unreadable };
            let hint = error.hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            self.report(kind, path, error.message + &hint);
            T::default()
        })
    }

    /// The ref of one of its files, which is the same wherever the workspace lies.
    pub(crate) fn source_ref(&self, path: &Path) -> SourceRef {
        let inside = Path::new("threads").join(path.strip_prefix(self.root()).unwrap_or(path));
        SourceRef::new(Scheme::State, inside.as_os_str().as_encoded_bytes())
    }

    pub fn root(&self) -> &Path {
        &self.places.threads
    }

    pub(crate) fn work(&self) -> PathBuf {
        self.root().join("work")
    }

    pub(crate) fn thread_dir(&self, slug: &Slug) -> PathBuf {
        threads::folder(&self.places).join(slug.as_str())
    }

    /// The thread in whose folder an absolute path lies.
    pub(crate) fn thread_at(&self, path: &str) -> Option<Slug> {
        let inside = Path::new(path).strip_prefix(threads::folder(&self.places)).ok()?;
        inside.iter().next()?.to_str()?.parse().ok().filter(|slug| self.has_thread(slug))
    }

    pub(crate) fn session_dir(&self, name: &SessionName) -> PathBuf {
        self.work().join("sessions").join(name.as_str())
    }

    pub(crate) fn log_file(&self, name: &SessionName) -> PathBuf {
        self.session_dir(name).join("working-log.jsonl")
    }

    pub(crate) fn own(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join("wb").join(name)
    }

    pub(crate) fn lock_file(&self, name: impl std::fmt::Display) -> PathBuf {
        self.own(format!("locks/{name}"))
    }

    /// Locks are taken in this order, so none waits in a circle: a session's turn, `brief` or `join`, a session, `refs`.
    pub(crate) fn lock(&self, name: impl std::fmt::Display) -> Result<Lock> {
        Ok(Lock::acquire(&self.lock_file(name))?)
    }

    /// The names in one of the folders of `work/`, sorted.
    pub(crate) fn names<T: FromStr>(&self, folder: &str) -> Result<Vec<T>> {
        Ok(read::names_in(&self.work().join(folder))?.iter().filter_map(|name| name.parse().ok()).collect())
    }
}
