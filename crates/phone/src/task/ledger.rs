//! `open/ID.json` is an open task, and holds its phones. It moves to `tasks/ID/task.json` when it ends.

use std::io;
use std::path::PathBuf;

use wb_core::activity::{Activity, ActivityKind, CallRef, Stoppage};
use wb_core::{Error, ErrorCode, Partial, Result, SessionId, by_prefix};
use wb_store::{ActivityLog, Durability, Lock, Log, Places, atomic, document, now, read, worker};

use super::{INTERRUPTED, Outcome, StoredTask, Turn, UncertainAction};

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub root: PathBuf,
    activity: ActivityLog,
}

/// The ledger while this process alone may change it. It is never held while waiting for a phone.
pub(crate) struct LockedLedger<'a> {
    pub ledger: &'a Ledger,
    _lock: Lock,
}

/// The tasks that could be read, and why the others could not.
pub(crate) type Tasks = Partial<Vec<StoredTask>, Error>;

impl Ledger {
    pub fn new(places: &Places) -> Self {
        Self { root: places.state.join("phone"), activity: ActivityLog::new(places) }
    }

    pub fn lock(&self) -> Result<LockedLedger<'_>> {
        Ok(LockedLedger { ledger: self, _lock: Lock::acquire(&self.root.join("lock"))? })
    }

    pub fn folder(&self, task: &str) -> PathBuf {
        self.root.join("tasks").join(task)
    }

    pub fn steps(&self, task: &str) -> Log {
        Log::new(self.folder(task).join("steps.jsonl"))
    }

    pub fn picture(&self, task: &str, observation: &str) -> PathBuf {
        self.folder(task).join(format!("{observation}.jpg"))
    }

    pub fn thumbnail(&self, task: &str, observation: &str) -> PathBuf {
        self.folder(task).join(format!("{observation}.thumbnail"))
    }

    /// Held during an operation on one of a task's phones.
    pub fn phone_lock(&self, task: &str, slot: usize) -> PathBuf {
        self.folder(task).join(format!("{slot}.lock"))
    }

    /// Held from the sending of an action until its outcome, whatever becomes of its task.
    pub fn sending_lock(&self, serial: &str) -> PathBuf {
        self.root.join("sending").join(format!("{}.lock", crate::file_key(serial)))
    }

    /// The whole id of one of the task's observations, if `prefix` fits just one.
    pub fn observation_id(&self, task: &str, prefix: &str) -> Result<String> {
        let names = read::names_in(&self.folder(task))?;
        let ids = names.iter().filter_map(|name| name.strip_suffix(".jpg"));
        Ok(by_prefix(prefix, "observation", ids, |id| *id).unwrap_or(prefix).to_owned())
    }

    /// The whole id of a task.
    pub fn task_id(&self, prefix: &str) -> Result<String> {
        by_prefix(prefix, "task", self.all_ids()?, String::clone)
    }

    /// The task as last written. The ended file wins, since a kill can leave both.
    pub fn read(&self, id: &str) -> Result<StoredTask> {
        // In this order, a task that ends meanwhile is still found.
        let open = document::read(&self.open_file(id));
        match document::read(&self.ended_file(id))? {
            Some(task) => Ok(task),
            None => open?.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no task `{id}`"))),
        }
    }

    /// The open tasks, each brought up to date.
    pub fn open_tasks(&self) -> Result<Tasks> {
        let mut found = self.current(self.open_ids()?);
        found.value.retain(StoredTask::is_open);
        Ok(found)
    }

    /// Oldest first.
    pub fn all_tasks(&self) -> Result<Tasks> {
        Ok(self.current(self.all_ids()?))
    }

    /// The task, brought up to date. The ledger is locked and written only if that changes it.
    pub fn current_task(&self, id: &str) -> Result<StoredTask> {
        let task = self.read(id)?;
        let updated = self.bring_up_to_date(task.clone());
        if updated == task { Ok(task) } else { Ok(self.lock().and_then(|locked| locked.task(id)).unwrap_or(updated)) }
    }

    /// A random id that each general `stop` replaces. If it changes while a task is being opened, that task is stopped.
    pub fn last_stop_id(&self) -> Result<Option<Vec<u8>>> {
        read::if_exists(read::bytes(&self.root.join("last-stop"), 64))
    }

    pub fn turn_file(&self, session: Option<&SessionId>) -> PathBuf {
        let key = crate::file_key(&session.map(SessionId::to_string).unwrap_or_default());
        self.root.join("turns").join(format!("{key}.json"))
    }

    pub fn turn(&self, session: Option<&SessionId>) -> Result<Option<Turn>> {
        document::read(&self.turn_file(session))
    }

    pub(super) fn open_ids(&self) -> Result<Vec<String>> {
        let names = read::names_in(&self.root.join("open"))?;
        Ok(names.iter().filter_map(|name| Some(name.strip_suffix(".json")?.to_owned())).collect())
    }

    fn all_ids(&self) -> Result<Vec<String>> {
        let mut ids = [self.open_ids()?, read::names_in(&self.root.join("tasks"))?].concat();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    fn current(&self, ids: Vec<String>) -> Tasks {
        gather(ids.iter().map(|id| self.current_task(id)))
    }

    /// Applies what has happened since the task was written: a sender's death, an interrupt or the end of its lease.
    fn bring_up_to_date(&self, mut task: StoredTask) -> StoredTask {
        for slot in 0..task.phones.len() {
            if task.phones[slot].uncertain_action == Some(UncertainAction::InFlight)
                && !worker::is_alive(&self.phone_lock(&task.id, slot))
            {
                task.phones[slot].uncertain_action = Some(UncertainAction::Unknown);
            }
        }
        let transcript = task.transcript.as_deref().filter(|_| task.is_open());
        if let Some(at) = transcript.and_then(wb_harness::last_interrupt).filter(|at| *at > task.opened_at) {
            task.finish(Outcome::Cancelled, Some(INTERRUPTED.to_owned()), at);
        }
        if task.is_open() && now() > task.lease_end() {
            let why = "nothing was observed or done for 10 minutes".to_owned();
            task.finish(Outcome::Blocked, Some(why), task.lease_end());
        }
        task
    }

    pub(super) fn open_file(&self, id: &str) -> PathBuf {
        self.root.join("open").join(format!("{id}.json"))
    }

    fn ended_file(&self, id: &str) -> PathBuf {
        self.folder(id).join("task.json")
    }
}

impl LockedLedger<'_> {
    pub fn task(&self, id: &str) -> Result<StoredTask> {
        let stored = self.ledger.read(id)?;
        let mut task = self.ledger.bring_up_to_date(stored.clone());
        if task != stored {
            self.save(&mut task)?;
        }
        Ok(task)
    }

    pub fn open_tasks(&self) -> Result<Vec<StoredTask>> {
        let mut tasks = gather(self.ledger.open_ids()?.iter().map(|id| self.task(id))).value;
        tasks.retain(StoredTask::is_open);
        Ok(tasks)
    }

    /// Oldest first. A damaged task can't be used, so it holds no phone.
    pub fn all_tasks(&self) -> Result<Vec<StoredTask>> {
        Ok(gather(self.ledger.all_ids()?.iter().map(|id| self.task(id))).value)
    }

    /// Writes the task, and tells the activity log when its need for attention begins, changes or ends.
    pub fn save(&self, task: &mut StoredTask) -> Result<()> {
        self.update_alert(task);
        let open_file = self.ledger.open_file(&task.id);
        if task.is_open() {
            return document::write(&open_file, task);
        }
        document::write(&self.ledger.ended_file(&task.id), task)?;
        atomic::remove(&open_file)?;
        Ok(())
    }

    /// Saves an open task without waiting for its folder. A power cut may bring back the version before, whole.
    ///
    /// `write_files` runs while the disk is awaited, and the task is saved only if it succeeds.
    pub fn save_undoably(
        &self,
        task: &mut StoredTask,
        write_files: impl FnOnce() -> io::Result<()> + Send,
    ) -> Result<()> {
        let stage = |task: &StoredTask| -> Result<_> {
            let staged = atomic::Staged::holding(&self.ledger.open_file(&task.id), &document::to_line(task)?)?;
            wb_store::atomic::sync(&fs_err::File::open(staged.path())?)?;
            Ok(staged)
        };
        // An alert can't be taken back, so it waits for the files.
        if task.alert_text() != task.alert {
            write_files()?;
            return self.save(task);
        }
        let (written, staged) = crate::in_parallel(write_files, || stage(task));
        written?;
        Ok(staged?.replace_cache()?)
    }

    fn update_alert(&self, task: &mut StoredTask) {
        let alert_text = task.alert_text();
        // Before the write, so that a kill can repeat the event but not lose it.
        // A log that can't be written must not hinder a stop.
        if alert_text != task.alert
            && self.ledger.activity.append(&[event(task, alert_text.as_deref())], Durability::Synced).is_ok()
        {
            task.alert = alert_text;
        }
    }

    pub fn renew_stop_id(&self) -> Result<()> {
        Ok(atomic::write(&self.ledger.root.join("last-stop"), wb_store::random_id().as_bytes())?)
    }

    /// Makes a task part of its session's present turn, even if it was opened before the user's last prompt.
    pub fn count_in_turn(&self, task: &StoredTask) -> Result<()> {
        let is_counted = || matches!(self.ledger.turn(task.session()), Ok(Some(turn)) if turn.first <= task.number);
        if task.owner.is_none() || is_counted() {
            return Ok(());
        }
        document::write(&self.ledger.turn_file(task.session()), &Turn { first: task.number })
    }

    pub fn record(&self, task: &StoredTask) -> crate::Task {
        task.record(&self.ledger.folder(&task.id))
    }
}

fn gather(results: impl Iterator<Item = Result<StoredTask>>) -> Tasks {
    let mut found = Tasks::default();
    for result in results {
        match result {
            Ok(task) => found.value.push(task),
            // It is being deleted.
            Err(error) if error.code == ErrorCode::NotFound => {}
            Err(error) => found.warnings.push(error),
        }
    }
    found.value.sort_by_key(|task| task.number);
    found
}

fn event(task: &StoredTask, alert_text: Option<&str>) -> Activity {
    let id = wb_store::random_id();
    let (kind, text) = match alert_text {
        Some(text) => {
            let command = Some(format!("wb-phone status {}", task.id));
            (ActivityKind::PhoneBlocked(Stoppage { request: task.id.clone(), command }), text)
        }
        None => {
            let call = CallRef { request: Some(task.id.clone()), tool: None };
            (ActivityKind::RequestResolved(call), "The phone task no longer needs attention")
        }
    };
    Activity {
        session: task.session().cloned(),
        harness: task.session().map(|session| session.harness.clone()),
        agent: task.owner.as_ref().and_then(|owner| owner.agent.clone()),
        ..Activity::new(id.clone(), kind, text, crate::observed_now(&id))
    }
}
