use std::time::Duration;

use wb_store::{document, now};

use super::{Control, TEXT_LIMIT, pick, ready};
use crate::action::require_in_range;
use crate::adb::ListedDevice;
use crate::failure::{Code, Failure, Result};
use crate::task::{LockedLedger, MOST_PHONES, Phone, StoredTask, Turn};
use crate::{Outcome, Owner, Task};

/// Without our hooks nothing tells of the user's next prompt, so a turn also ends after this long without a task.
const TURN_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug)]
pub struct Open {
    /// Serials or their prefixes. With none, the only phone that is ready.
    pub devices: Vec<String>,
    pub objective: String,
    pub success_criteria: Option<String>,
    /// Whether to show the phones in windows, where that is possible.
    pub mirror: bool,
}

impl Control {
    /// Locks the phones for a new task. An agent's task replaces the one that it has open.
    pub fn open(&self, request: &Open) -> Result<Task> {
        let last_stop_id = self.ledger.last_stop_id()?;
        require_in_range("the objective", request.objective.trim().chars().count(), 1..=TEXT_LIMIT, "characters")?;
        let criteria = request.success_criteria.as_deref().unwrap_or_default();
        require_in_range("the text of the success criteria", criteria.chars().count(), 0..=TEXT_LIMIT, "characters")?;

        let listed = self.server.start_and_list()?;
        let mut phones = Vec::new();
        for device in choose(&listed, &request.devices)? {
            let shell = self.server.shell_of(&device.serial)?;
            phones.push(Phone::new(device, shell));
        }
        let mut task = StoredTask {
            id: wb_store::random_id()[..8].to_owned(),
            number: 0,
            objective: request.objective.trim().to_owned(),
            success_criteria: request.success_criteria.clone(),
            owner: self.caller.owner().cloned(),
            transcript: self.transcript.clone(),
            opened_at: now(),
            renewed_at: now(),
            phones,
            mirrored: request.mirror && self.settings.mirror,
            sent_back: 0,
            end: None,
            taken_over: false,
            alert: None,
        };
        self.register(&self.ledger.lock()?, &mut task, last_stop_id)?;

        let require_open = || self.ledger.read(&task.id)?.require_open();
        let notes = if task.mirrored { self.show_for_task(&ready(&listed)?, &require_open)? } else { Vec::new() };
        require_open()?;
        Ok(Task { notes, ..task.record(&self.ledger.folder(&task.id)) })
    }

    /// Numbers the task, carries over what earlier tasks left on its phones, and saves it.
    fn register(&self, locked: &LockedLedger, task: &mut StoredTask, last_stop_id: Option<Vec<u8>>) -> Result<()> {
        let mut earlier = locked.all_tasks()?;
        task.number = earlier.last().map_or(1, |last| last.number.saturating_add(1));
        require_phones_free(task, &earlier)?;
        for phone in &mut task.phones {
            if let Some(before) = earlier.iter().rev().find_map(|other| other.phone(&phone.serial)) {
                phone.inherit_uncertain_action(before);
            }
        }
        if let Some(owner) = self.caller.owner() {
            let this_turn = self.tasks_of_this_turn(owner, &earlier, task.number)?;
            continue_turn(task, &this_turn)?;
        }
        if self.ledger.last_stop_id()? != last_stop_id {
            // The user ran `stop` while the task was being opened.
            task.stop_by_user(now());
            locked.save(task)?;
            return task.require_open();
        }

        // The old task ends first, so that no moment has two tasks on one phone.
        for old in earlier.iter_mut().filter(|old| old.is_open() && replaces(task, old)) {
            old.finish(Outcome::Cancelled, Some(format!("task {} replaced it", task.id)), now());
            locked.save(old)?;
        }
        locked.expire(&earlier, self.settings.retention())?;
        locked.save(task)?;
        withdraw_alerts(locked, task, &earlier);
        Ok(())
    }

    /// What the session has opened since its user's last prompt. If nothing, a turn begins with task number `next`.
    fn tasks_of_this_turn<'a>(&self, owner: &Owner, all: &'a [StoredTask], next: u64) -> Result<Vec<&'a StoredTask>> {
        let first = self.ledger.turn(owner.session.as_ref())?.map_or(next, |turn| turn.first);
        let of_session = all.iter().filter(|task| task.owner.is_some() && task.session() == owner.session.as_ref());
        // A task that is still open counts too, even if it began before the last prompt.
        let tasks: Vec<_> = of_session.filter(|task| task.number >= first || task.is_open()).collect();
        let is_live = tasks.iter().any(|task| task.end.as_ref().is_none_or(|end| now().since(end.at) < TURN_TIMEOUT));
        if first == next || !is_live {
            document::write(&self.ledger.turn_file(owner.session.as_ref()), &Turn { first: next })?;
        }
        Ok(if is_live { tasks } else { Vec::new() })
    }
}

/// An agent has one task at a time. A person may have several.
fn replaces(new: &StoredTask, old: &StoredTask) -> bool {
    new.owner.is_some() && old.owner == new.owner
}

fn require_phones_free(task: &StoredTask, earlier: &[StoredTask]) -> Result<()> {
    for other in earlier.iter().filter(|other| other.is_open() && !replaces(task, other)) {
        if let Some(phone) = task.phones.iter().find(|phone| other.phone(&phone.serial).is_some()) {
            let holder = format!("task {} of {}", other.id, other.owner_in_words());
            return Err(Failure::new(Code::DeviceBusy, format!("{} is held by {holder}", phone.serial))
                .with_hint(format!("wait for it to end; the user can end it with `wb-phone stop {}`", other.id)));
        }
    }
    Ok(())
}

/// An earlier task no longer needs the user's attention once a new one has taken over all its phones.
fn withdraw_alerts(locked: &LockedLedger, task: &StoredTask, earlier: &[StoredTask]) {
    let is_taken_over = |old: &StoredTask| old.phones.iter().all(|phone| task.phone(&phone.serial).is_some());
    for old in earlier.iter().filter(|old| old.alert.is_some() && is_taken_over(old)) {
        // The new task stands, whether or not an old alert can be withdrawn.
        let _ = locked.task(&old.id).and_then(|old| locked.save(&mut StoredTask { taken_over: true, ..old }));
    }
}

/// Keeps an agent from escaping a stop, its budget or its set of phones by opening another task in the same turn.
///
/// A session's subagents share its budget, but each has its own set of phones.
fn continue_turn(task: &mut StoredTask, earlier: &[&StoredTask]) -> Result<()> {
    if let Some(stopped) = earlier.iter().find(|other| other.end.as_ref().is_some_and(|end| end.stopped)) {
        return stopped.require_open();
    }
    if let Some(first) = earlier.iter().find(|other| other.owner == task.owner)
        && let Some(outsider) = task.phones.iter().find(|phone| first.phone(&phone.serial).is_none())
    {
        return Err(first.not_among_phones(&outsider.serial));
    }
    if let Some(last) = earlier.iter().rfind(|other| other.owner == task.owner) {
        // With fewer phones, completing the task would take less evidence.
        if last.phones.len() != task.phones.len() {
            return Err(Failure::new(Code::DeviceFrozen, format!("task {} had more phones than these", last.id))
                .with_hint("open the same phones; the set can't change before the user's next prompt"));
        }
        task.sent_back = last.sent_back;
    }
    for phone in &mut task.phones {
        if let Some(before) = earlier.iter().rev().find_map(|other| other.phone(&phone.serial)) {
            phone.inherit_counts(before);
        }
    }
    Ok(())
}

fn choose(listed: &[ListedDevice], prefixes: &[String]) -> Result<Vec<ListedDevice>> {
    let chosen = if prefixes.is_empty() { ready(listed)? } else { pick(listed, prefixes)? };
    if prefixes.is_empty() && chosen.len() > 1 {
        let serials: Vec<_> = chosen.iter().map(|phone| phone.serial.as_str()).collect();
        return Err(Failure::invalid(format!("several phones are ready: {}", serials.join(", ")))
            .with_hint("name the ones that the task needs"));
    }
    require_in_range("a task", chosen.len(), 1..=MOST_PHONES, "phones")?;
    Ok(chosen)
}
