use std::time::Duration;

use wb_store::{document, now};

use super::close::stop;
use super::{Control, pick, ready};
use crate::action::within;
use crate::adb::Listed;
use crate::failure::{Code, Failure, Result};
use crate::task::{Desk, MOST_PHONES, Phone, StoredTask, Turn};
use crate::{Outcome, Owner, Task};

pub(super) const TEXT_LIMIT: usize = 2000;

/// Without our hooks nothing tells of the user's next prompt, so a turn also ends after this long without a task.
const TURN_LAPSE: Duration = Duration::from_secs(3600);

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
        let stop_mark = self.ledger.stop_mark()?;
        within("the objective", request.objective.trim().chars().count(), 1..=TEXT_LIMIT, "characters")?;
        let criteria = request.success_criteria.as_deref().unwrap_or_default();
        within("the text of the success criteria", criteria.chars().count(), 0..=TEXT_LIMIT, "characters")?;

        let listed = self.server.start_and_list()?;
        let phone = |listed: Listed| Ok(self.server.shell_of(&listed.serial).map(|shell| Phone::new(listed, shell))?);
        let mut task = StoredTask {
            id: wb_store::random_id()[..8].to_owned(),
            number: 0,
            objective: request.objective.trim().to_owned(),
            success_criteria: request.success_criteria.clone(),
            owner: self.caller.owner().cloned(),
            transcript: self.transcript.clone(),
            opened_at: now(),
            renewed_at: now(),
            phones: choose(&listed, &request.devices)?.into_iter().map(phone).collect::<Result<_>>()?,
            mirrored: request.mirror && self.settings.mirror,
            sent_back: 0,
            end: None,
            taken_over: false,
            alert: None,
        };
        self.admit(&self.ledger.desk()?, &mut task, stop_mark)?;

        let wanted = || self.ledger.read(&task.id)?.require_open();
        let notes = if task.mirrored { self.show_for_task(&ready(&listed)?, &wanted)? } else { Vec::new() };
        wanted()?;
        Ok(Task { notes, ..task.record(&self.ledger.folder(&task.id)) })
    }

    fn admit(&self, desk: &Desk, task: &mut StoredTask, stop_mark: Option<Vec<u8>>) -> Result<()> {
        let mut earlier = desk.all_tasks()?;
        task.number = earlier.last().map_or(1, |last| last.number.saturating_add(1));
        let is_replaced = |other: &StoredTask| task.owner.is_some() && other.owner == task.owner;
        for other in earlier.iter().filter(|other| other.is_open() && !is_replaced(other)) {
            if let Some(phone) = task.phones.iter().find(|phone| other.phone(&phone.serial).is_some()) {
                let holder = format!("task {} of {}", other.id, other.owner_in_words());
                return Err(Failure::new(Code::DeviceBusy, format!("{} is held by {holder}", phone.serial))
                    .with_hint(format!("wait for it to end; the user can end it with `wb-phone stop {}`", other.id)));
            }
        }
        for phone in &mut task.phones {
            if let Some(before) = earlier.iter().rev().find_map(|other| other.phone(&phone.serial)) {
                phone.inherit_doubt(before);
            }
        }
        if let Some(owner) = self.caller.owner() {
            let this_turn = self.tasks_of_this_turn(owner, &earlier, task.number)?;
            continue_turn(task, &this_turn)?;
        }
        if self.ledger.stop_mark()? != stop_mark {
            stop(task);
            desk.save(task)?;
            return task.require_open();
        }

        // The old task ends first, so that no moment has two tasks on one phone.
        for old in earlier.iter_mut().filter(|old| old.is_open() && task.owner.is_some() && old.owner == task.owner) {
            old.finish(Outcome::Cancelled, Some(format!("task {} replaced it", task.id)), now());
            desk.save(old)?;
        }
        desk.expire(&earlier, self.settings.retention())?;
        desk.save(task)?;
        let is_covered = |old: &StoredTask| old.phones.iter().all(|phone| task.phone(&phone.serial).is_some());
        for old in earlier.iter().filter(|old| old.alert.is_some() && is_covered(old)) {
            // The new task stands, whether or not an old alert can be withdrawn.
            let _ = desk.task(&old.id).and_then(|old| desk.save(&mut StoredTask { taken_over: true, ..old }));
        }
        Ok(())
    }

    /// What the session has opened since its user's last prompt. If nothing, a turn begins with task number `next`.
    fn tasks_of_this_turn<'a>(&self, owner: &Owner, all: &'a [StoredTask], next: u64) -> Result<Vec<&'a StoredTask>> {
        let first = self.ledger.turn(owner.session.as_ref())?.map_or(next, |turn| turn.first);
        let of_session = all.iter().filter(|task| task.owner.is_some() && task.session() == owner.session.as_ref());
        // One that is still open spans the prompt, and keeps its record.
        let tasks: Vec<_> = of_session.filter(|task| task.number >= first || task.is_open()).collect();
        let is_live = tasks.iter().any(|task| task.end.as_ref().is_none_or(|end| now().since(end.at) < TURN_LAPSE));
        if first == next || !is_live {
            document::write(&self.ledger.turn_file(owner.session.as_ref()), &Turn { first: next })?;
        }
        Ok(if is_live { tasks } else { Vec::new() })
    }
}

/// Holds a new task to what its session did earlier in the turn. Subagents share the budget, but have their own sets.
fn continue_turn(task: &mut StoredTask, earlier: &[&StoredTask]) -> Result<()> {
    if let Some(stopped) = earlier.iter().find(|other| other.end.as_ref().is_some_and(|end| end.stopped)) {
        return stopped.require_open();
    }
    if let Some(first) = earlier.iter().find(|other| other.owner == task.owner)
        && let Some(outsider) = task.phones.iter().find(|phone| first.phone(&phone.serial).is_none())
    {
        return Err(first.frozen(&outsider.serial));
    }
    if let Some(last) = earlier.iter().rfind(|other| other.owner == task.owner) {
        // A smaller set would need less evidence.
        if last.phones.len() != task.phones.len() {
            return Err(Failure::new(Code::DeviceFrozen, format!("task {} had more phones than these", last.id))
                .with_hint("open the same phones; the set can't change before the user's next prompt"));
        }
        task.sent_back = last.sent_back;
    }
    for phone in &mut task.phones {
        if let Some(before) = earlier.iter().rev().find_map(|other| other.phone(&phone.serial)) {
            phone.inherit_record(before);
        }
    }
    Ok(())
}

fn choose(listed: &[Listed], wanted: &[String]) -> Result<Vec<Listed>> {
    let chosen = if wanted.is_empty() { ready(listed)? } else { pick(listed, wanted)? };
    if wanted.is_empty() && chosen.len() > 1 {
        let serials: Vec<_> = chosen.iter().map(|phone| phone.serial.as_str()).collect();
        return Err(Failure::invalid(format!("several phones are ready: {}", serials.join(", ")))
            .with_hint("name the ones that the task needs"));
    }
    within("a task", chosen.len(), 1..=MOST_PHONES, "phones")?;
    Ok(chosen)
}
