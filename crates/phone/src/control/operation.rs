//! What observing and acting share: one phone's lock, the budget, and the step that is logged however they end.

use std::io;

use wb_store::{Durability, Lock, now};

use super::{Control, Sight};
use crate::android::Handset;
use crate::failure::{Code, Execution, Failure, Recovery, Result};
use crate::task::{Desk, Phone, StoredTask};
use crate::{Step, side_by_side};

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

    /// Spends one operation and renews the lease. If `admit` agrees, it voids the phone's observation and does `work`.
    ///
    /// `look` runs while that is being written, so it may only read. `work` starts once it is on the disk.
    pub(super) fn operate<Plan, Found>(
        &self,
        (id, slot): (&str, usize),
        name: &str,
        admit: impl FnOnce(&Phone) -> Result<Plan>,
        look: impl FnOnce(&Operation, Plan) -> Result<Found>,
        work: impl FnOnce(&Operation, Found) -> Result<Sight>,
    ) -> Result<Sight> {
        let desk = self.ledger.desk()?;
        // Read before the phone's lock is taken, which would make a dead process's action look alive.
        let mut task = desk.task(id)?;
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
        let spent = phone.spend();
        let renews = spent.is_ok();
        let plan = spent.and_then(|()| admit(phone));
        if plan.is_ok() {
            phone.void();
        }
        if renews {
            task.renewed_at = now();
        }

        let operation = Operation { control: self, task: task.clone(), slot };
        // The desk goes with the write, so it is free again however long the phone takes.
        let save = move || desk.save(&mut task);
        let (saved, found) = side_by_side(save, || plan.and_then(|plan| look(&operation, plan)));
        saved?;
        let outcome = found.and_then(|found| work(&operation, found));
        // The caller must learn the outcome even if it can't be logged.
        let _ = operation.conclude(name, &outcome);
        outcome
    }
}

impl Operation<'_> {
    pub fn phone(&self) -> &Phone {
        &self.task.phones[self.slot]
    }

    pub fn handset(&self) -> Handset<'_> {
        let Control { server, settings, .. } = self.control;
        Handset { server: *server, serial: &self.phone().serial, shell: self.phone().shell, settings }
    }

    /// Fails once the task has been stopped or has ended.
    pub fn wanted(&self) -> Result<()> {
        self.control.ledger.read(&self.task.id)?.require_open()
    }

    /// Changes the phone's record, even if the task has ended meanwhile.
    pub fn note(&self, change: impl FnOnce(&mut Phone)) -> Result<()> {
        let desk = self.control.ledger.desk()?;
        let mut task = desk.task(&self.task.id)?;
        change(&mut task.phones[self.slot]);
        Ok(desk.save(&mut task)?)
    }

    /// Changes the phone's record if the task is still open, then does `next` before any stop can come between.
    pub fn commit<T>(&self, change: impl FnOnce(&mut Phone), next: impl FnOnce() -> T) -> Result<T> {
        let (desk, mut task) = self.change_open(change)?;
        desk.save(&mut task)?;
        Ok(next())
    }

    /// Like [`Self::commit`], for a change that only permits more, so that a power cut may safely undo it.
    /// It takes effect only if `write_files` succeeds.
    pub fn permit(
        &self,
        change: impl FnOnce(&mut Phone),
        write_files: impl FnOnce() -> io::Result<()> + Send,
    ) -> Result<()> {
        let (desk, mut task) = self.change_open(change)?;
        Ok(desk.save_undoably(&mut task, write_files)?)
    }

    fn change_open(&self, change: impl FnOnce(&mut Phone)) -> Result<(Desk<'_>, StoredTask)> {
        let desk = self.control.ledger.desk()?;
        let mut task = desk.task(&self.task.id)?;
        task.require_open()?;
        change(&mut task.phones[self.slot]);
        Ok((desk, task))
    }

    fn conclude(&self, name: &str, outcome: &Result<Sight>) -> Result<()> {
        let (failure, seen) = (outcome.as_ref().err(), outcome.as_ref().ok().map(|sight| &sight.observation));
        if let Some(failure) = failure
            && matches!(failure.recovery, Recovery::Stop | Recovery::Reconnect)
        {
            self.note(|phone| phone.obstacle = Some(failure.message.clone()))?;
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
            observed: crate::witnessed(&id),
            id,
        };
        // No guard reads the steps, and a look did nothing to the phone.
        let durability = if name == OBSERVE { Durability::Unsynced } else { Durability::Synced };
        Ok(self.control.ledger.steps(&self.task.id).append(&step, durability)?)
    }
}
