//! A run's folder, through which its supervisor and every other process communicate.
//!
//! Each file is written once: the plan and the prompt, the dispatch just before the prompt leaves, the receipt, and the
//! result. Whoever finds the lock free and the run unfinished finishes it as lost.

mod changes;
mod journal;
mod plan;
mod removal;
mod requests;
mod summary;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use changes::{Applied, FileDiff, StoredPatch};
pub use journal::{Ending, Event, Journal, RunOutput, ends_run};
pub use plan::{Dispatch, Limits, Plan};
pub use removal::Removed;
pub use requests::{Answer, Decision, Question, Request, RequestKind};
pub use summary::Summary;
use wb_core::handoff::{Receipt, RunResult};
use wb_core::{Error, ErrorCode, Exit, Partial, Result, RunId, by_prefix};
use wb_source::secrets::Prompt;
use wb_store::{Lock, Places, Worker, atomic, document, read};

const RUNS: &str = "dispatch/runs";
const PLAN: &str = "plan.json";
const PROMPT: &str = "prompt.txt";
const DISPATCH: &str = "dispatch.json";
const RECEIPT: &str = "receipt.json";
const RESULT: &str = "result.json";
const PATCH: &str = "patch.json";
/// The Git objects of the tree's uncommitted files, for as long as the run goes on.
const OBJECTS: &str = "objects";
const LOCK: &str = "lock";
/// An empty file, written once the run's end is in the activity log.
const CLOSED: &str = "closed";
/// An empty file, written to ask the supervisor to stop.
const CANCEL: &str = "cancel";

pub const PROMPT_LIMIT: u64 = 32 << 20;

/// How often a waiting process looks at the folder again.
pub const POLL: Duration = Duration::from_millis(25);

/// One dispatch of one prompt.
#[derive(Clone, Debug)]
pub struct Run {
    places: Places,
    folder: PathBuf,
    plan: Plan,
}

impl Run {
    pub fn open(places: &Places, id: &RunId) -> Result<Self> {
        Self::open_if_planned(places, id.as_str())?.ok_or_else(|| no_such_run(id.as_str()))
    }

    /// The run with this id, or with the only id that starts so.
    pub fn find(places: &Places, prefix: &str) -> Result<Self> {
        // Piped records give whole ids, and listing every run for each of them would be quadratic.
        if let Ok(id) = prefix.parse::<RunId>()
            && let Ok(Some(run)) = Self::open_if_planned(places, id.as_str())
        {
            return Ok(run);
        }
        let name = by_prefix(prefix, "run", read::names_in(&places.state.join(RUNS))?, String::clone)
            .map_err(|error| if error.code == ErrorCode::NotFound { no_such_run(prefix) } else { error })?;
        Self::open_if_planned(places, &name)?.ok_or_else(|| no_such_run(prefix))
    }

    /// Every run, newest first, and why any others could not be read.
    pub fn all(places: &Places) -> Result<Partial<Vec<Self>, Error>> {
        let names = read::names_in(&places.state.join(RUNS))?;
        let mut runs: Partial<Vec<Self>, Error> =
            names.iter().filter_map(|name| Self::open_if_planned(places, name).transpose()).collect();
        // The log's order holds even if the clock has stepped back.
        runs.value.sort_by_key(|run| std::cmp::Reverse((run.plan.cursor, run.plan.intent.created_at)));
        Ok(runs)
    }

    /// The plan is written last, so a folder without one was never a run.
    fn open_if_planned(places: &Places, name: &str) -> Result<Option<Self>> {
        let folder = places.state.join(RUNS).join(name);
        Ok(document::read(&folder.join(PLAN))?.map(|plan| Self { places: places.clone(), folder, plan }))
    }

    /// Stores a new run, which is alive for as long as the lock is held. One that is to be rejected has no prompt.
    pub(crate) fn create(places: &Places, plan: Plan, prompt: Option<&Prompt>) -> Result<(Self, Lock)> {
        let folder = places.state.join(RUNS).join(plan.intent.id.as_str());
        let lock = supervisor_in(&folder).claim()?;
        atomic::sync_folder_of(&folder)?;
        if let Some(prompt) = prompt {
            atomic::write(&folder.join(PROMPT), prompt.as_str().as_bytes())?;
        }
        document::write(&folder.join(PLAN), &plan)?;
        Ok((Self { places: places.clone(), folder, plan }, lock))
    }

    pub fn id(&self) -> &RunId {
        &self.plan.intent.id
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn places(&self) -> &Places {
        &self.places
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn supervisor(&self) -> Worker {
        supervisor_in(&self.folder)
    }

    pub fn is_alive(&self) -> bool {
        self.supervisor().is_alive()
    }

    pub(crate) fn prompt(&self) -> Result<String> {
        String::from_utf8(read::bytes(&self.path(PROMPT), PROMPT_LIMIT)?)
            .map_err(|error| Error::new(ErrorCode::CorruptState, error).within(self.path(PROMPT).display()))
    }

    /// `Some` once sending may have begun.
    pub(crate) fn dispatch(&self) -> Result<Option<Dispatch>> {
        document::read(&self.path(DISPATCH))
    }

    /// The `nth` later prompt, counted from 1.
    fn follow_up_path(&self, nth: u32) -> PathBuf {
        self.path(format!("prompt-{nth}.txt"))
    }

    fn follow_up_paths(&self) -> impl Iterator<Item = PathBuf> {
        (1..).map(|nth| self.follow_up_path(nth)).take_while(|path| path.exists())
    }

    /// Exactly what the harness was given each time that a failed verification was sent back.
    pub fn follow_ups(&self) -> Result<Vec<String>> {
        self.follow_up_paths()
            .map(|path| Ok(String::from_utf8_lossy(&read::bytes(&path, PROMPT_LIMIT)?).into_owned()))
            .collect()
    }

    /// Exactly what the harness was given, or `None` if it was given nothing.
    pub fn sent_text(&self) -> Result<Option<String>> {
        self.dispatch()?.map(|_| self.prompt()).transpose().map_err(|error| match error.code {
            ErrorCode::NotFound => {
                Error::refused(ErrorCode::PromptRemoved, format!("the prompt of run {} was removed", self.id()))
                    .with_hint("the harness's transcript may still have it")
            }
            _ => error,
        })
    }

    /// `None` while it is not known whether the harness took the prompt.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        match document::read(&self.path(RECEIPT))? {
            Some(receipt) => Ok(Some(receipt)),
            None => Ok(self.end()?.map(|(receipt, _)| receipt)),
        }
    }

    /// `None` while the run goes on.
    pub fn result(&self) -> Result<Option<RunResult>> {
        Ok(self.end()?.map(|(_, result)| result))
    }

    /// `None` if the run still goes on after `timeout`. Once it has ended, its session is free to be resumed.
    pub fn wait(&self, timeout: Option<Duration>) -> Result<Option<RunResult>> {
        poll(timeout, || self.poll_for(Self::result))
    }

    pub(crate) fn wait_for_receipt(&self) -> Result<Receipt> {
        loop {
            match self.poll_for(Self::receipt)? {
                Some(receipt) => return Ok(receipt),
                None => std::thread::sleep(POLL),
            }
        }
    }

    /// One round of a wait. It fails if the supervisor's death would go unnoticed, since the wait might then never end.
    fn poll_for<T>(&self, read: impl Fn(&Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let found = read(self)?;
        if found.is_none() {
            self.supervisor().require_testable()?;
        }
        Ok(found)
    }

    /// Stops the run and waits for its result, which says how it really ended.
    pub fn cancel(&self) -> Result<RunResult> {
        const TIMEOUT: Duration = Duration::from_mins(1);
        self.request_cancel()?;
        self.wait(Some(TIMEOUT))?.ok_or_else(|| {
            Error::new(ErrorCode::TimedOut, format!("run {} was told to stop, but has not ended yet", self.id()))
                .with_hint(format!("wb-dispatch wait {}", self.id()))
                .with_exit(Exit::Unknown)
        })
    }

    pub(crate) fn request_cancel(&self) -> Result<()> {
        if self.is_alive() {
            self.supervisor().request_stop()?;
        }
        Ok(())
    }

    pub(crate) fn should_cancel(&self) -> bool {
        self.supervisor().is_stop_requested()
    }

    /// The receipt and the result of a run whose supervisor is gone.
    fn end(&self) -> Result<Option<(Receipt, RunResult)>> {
        let is_closed = self.path(CLOSED).exists();
        // A run that has logged its end is over, even if its lock can no longer be tested.
        if self.is_alive() && (!is_closed || self.supervisor().require_testable().is_ok()) {
            return Ok(None);
        }
        if self.path(CLOSED).exists()
            && let Some(end) = document::read(&self.path(RECEIPT))?.zip(document::read(&self.path(RESULT))?)
        {
            return Ok(Some(end));
        }
        // A run that was removed since it was opened is not lost.
        if !self.path(PLAN).exists() {
            return Err(no_such_run(self.id().as_str()));
        }
        Journal::finish_abandoned(self).map(Some)
    }
}

fn supervisor_in(folder: &Path) -> Worker {
    Worker::new(folder.join(LOCK), folder.join(CANCEL))
}

fn no_such_run(id: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no run `{id}`")).with_hint("`wb-dispatch list` shows the runs")
}

fn poll<T>(timeout: Option<Duration>, mut probe: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
    let start = Instant::now();
    loop {
        match probe()? {
            None if timeout.is_none_or(|timeout| start.elapsed() < timeout) => std::thread::sleep(POLL),
            outcome => return Ok(outcome),
        }
    }
}
