//! What observing and acting share: one phone's lock, the budget, and the step that is logged however they end.

use std::io;

use wb_store::{Durability, Lock, now};

use super::{Control, ObservationWithPicture};
use crate::android::AndroidDevice;
use crate::failure::{Code, Execution, Failure, Recovery, Result};
use crate::task::{LockedLedger, Phone, StoredTask};
use crate::{Step, in_parallel};

/// The name of the step that only looks.
pub(super) const OBSERVE: &str = "observe";

/// One operation on one phone.
pub(super) struct Operation<'a> {
    pub control: &'a Control,
    /// As it was when the operation began.
    pub task: StoredTask,
    slot: usize,
}

impl Control {
    /// The caller's open task.
    pub(super) fn own_task(&self, prefix: &str) -> Result<StoredTask> {
        let task = self.ledger.current_task(&self.task_id(prefix)?)?;
        task.require_owner(&self.caller)?;
        task.require_open()?;
        Ok(task)
    }

    pub(super) fn device<'a>(&'a self, phone: &'a Phone) -> AndroidDevice<'a> {
        AndroidDevice { server: self.server, serial: &phone.serial, shell: phone.shell, settings: &self.settings }
    }

    /// Counts one operation against the phone's budget, renews the task's lease, and logs the step however it ends.
    ///
    /// The caller gives its three phases:
    /// 1. `check` may refuse the operation. Otherwise the phone's newest observation is used up.
    /// 2. `look` runs while that change is being saved, so it may only read the phone.
    /// 3. `work` starts once the change is on the disk, and may act.
    pub(super) fn operate<Checked, Found>(
        &self,
        (id, slot): (&str, usize),
        name: &str,
        check: impl FnOnce(&Phone) -> Result<Checked>,
        look: impl FnOnce(&Operation, Checked) -> Result<Found>,
        work: impl FnOnce(&Operation, Found) -> Result<ObservationWithPicture>,
    ) -> Result<ObservationWithPicture> {
        let locked = self.ledger.lock()?;
        // Read before the phone's lock is taken, which would make a dead process's action look alive.
        let mut task = locked.task(id)?;
        task.require_open()?;
        let _busy = Lock::try_acquire(&self.ledger.phone_lock(id, slot))?.ok_or_else(|| {
            Failure::new(Code::DeviceBusy, format!("another operation on {} is under way", task.phones[slot].serial))
                .with_hint("wait for its result: one thing at a time on each phone")
        })?;
        let phone = &mut task.phones[slot];
        if Lock::is_held(&self.ledger.sending_lock(&phone.serial))? {
            let message = format!("an earlier task's action on {} is still under way", phone.serial);
            return Err(Failure::new(Code::DeviceBusy, message).with_hint("observe the phone again shortly"));
        }
        let counted = phone.count_operation();
        let is_within_budget = counted.is_ok();
        let plan = counted.and_then(|()| check(phone));
        if plan.is_ok() {
            phone.use_up_observation();
        }
        if is_within_budget {
            task.renewed_at = now();
        }

        let operation = Operation { control: self, task: task.clone(), slot };
        // The ledger's lock moves into the closure, so it is released after the write, however long the phone takes.
        let save = move || locked.save(&mut task);
        let (saved, found) = in_parallel(save, || plan.and_then(|plan| look(&operation, plan)));
        saved?;
        let outcome = found.and_then(|found| work(&operation, found));
        // The caller must learn the outcome even if it can't be logged.
        let _ = operation.log_step(name, &outcome);
        outcome
    }
}

impl Operation<'_> {
    pub fn phone(&self) -> &Phone {
        &self.task.phones[self.slot]
    }

    pub fn device(&self) -> AndroidDevice<'_> {
        self.control.device(self.phone())
    }

    /// Fails once the task has been stopped or has ended.
    pub fn require_open(&self) -> Result<()> {
        self.control.ledger.read(&self.task.id)?.require_open()
    }

    /// Changes the phone's record, even if the task has ended meanwhile.
    pub fn update_phone(&self, change: impl FnOnce(&mut Phone)) -> Result<()> {
        let locked = self.control.ledger.lock()?;
        let mut task = locked.task(&self.task.id)?;
        change(&mut task.phones[self.slot]);
        Ok(locked.save(&mut task)?)
    }

    /// Changes the phone's record if the task is still open, then does `next` before any stop can come between.
    pub fn update_if_open<T>(&self, change: impl FnOnce(&mut Phone), next: impl FnOnce() -> T) -> Result<T> {
        let (locked, mut task) = self.change_open(change)?;
        locked.save(&mut task)?;
        Ok(next())
    }

    /// Like [`Self::update_if_open`], for a change that only permits more, so that a power cut may safely undo it.
    /// It takes effect only if `write_files` succeeds.
    pub fn update_undoably(
        &self,
        change: impl FnOnce(&mut Phone),
        write_files: impl FnOnce() -> io::Result<()> + Send,
    ) -> Result<()> {
        let (locked, mut task) = self.change_open(change)?;
        Ok(locked.save_undoably(&mut task, write_files)?)
    }

    fn change_open(&self, change: impl FnOnce(&mut Phone)) -> Result<(LockedLedger<'_>, StoredTask)> {
        let locked = self.control.ledger.lock()?;
        let mut task = locked.task(&self.task.id)?;
        task.require_open()?;
        change(&mut task.phones[self.slot]);
        Ok((locked, task))
    }

    fn log_step(&self, name: &str, outcome: &Result<ObservationWithPicture>) -> Result<()> {
        let failure = outcome.as_ref().err();
        let seen = outcome.as_ref().ok().map(|observed| &observed.observation);
        if let Some(failure) = failure
            && matches!(failure.recovery, Recovery::Stop | Recovery::Reconnect)
        {
            self.update_phone(|phone| phone.obstacle = Some(failure.message.clone()))?;
        }
        // An agent that goes on calling must not fill the disk.
        if failure.is_some_and(|failure| failure.code == Code::BudgetExhausted) && self.phone().obstacle.is_some() {
            return Ok(());
        }
        let id = wb_store::random_id();
        let step = Step {
            task: self.task.id.clone(),
            device: self.phone().serial.clone(),
            time: now(),
            action: name.to_owned(),
            execution: failure.map_or(Execution::Executed, |failure| failure.execution),
            code: failure.map(|failure| failure.code),
            observation: seen.map(|seen| seen.id.clone()),
            path: seen.map(|seen| seen.path.clone()),
            changed: seen.and_then(|seen| seen.changed),
            observed: crate::observed_now(&id),
            id,
        };
        // No guard reads the steps, and observing does nothing to the phone, so such a step need not be synced.
        let durability = if name == OBSERVE { Durability::Unsynced } else { Durability::Synced };
        Ok(self.control.ledger.steps(&self.task.id).append(&step, durability)?)
    }
}
