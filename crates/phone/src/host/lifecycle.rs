//! What prompts, stops, interrupts and a session's end do to its tasks.

use wb_core::Result;
use wb_harness::hook::{Dialect, Event, Prompt, ToolOutcome};
use wb_store::{atomic, now};

use crate::task::{INTERRUPTED, Ledger, StoredTask};
use crate::{Outcome, Owner};

/// How often an agent is sent back to one task, unless its harness allows fewer.
const SEND_BACK_LIMIT: u32 = 10;

const LEFT_OPEN: &str = "the agent stopped without closing it";

/// Ends the tasks that the event ends. If a stopping agent must go on instead, this gives the reason.
pub(super) fn react(ledger: &Ledger, dialect: &Dialect, owner: &Owner, event: &Event) -> Result<Option<String>> {
    let own = |task: &StoredTask| task.owner.as_ref() == Some(owner);
    // The main agent's end is its subagents' too.
    let own_or_subagents =
        |task: &StoredTask| if owner.agent.is_some() { own(task) } else { task.session() == owner.session.as_ref() };
    match event {
        Event::Stopping { .. } => return send_back(ledger, dialect, &own),
        Event::Prompt(Prompt::Typed(_)) => {
            // Where no hook tells of an interrupt, a new prompt may be the first sign of one.
            if !dialect.reports_interrupts() {
                end(ledger, &own, Outcome::Cancelled, "the user gave a new prompt")?;
            }
            let turn = ledger.turn_file(owner.session.as_ref());
            if turn.exists() {
                atomic::remove(&turn)?;
            }
        }
        Event::SessionEnded { .. } => end(ledger, &own_or_subagents, Outcome::Cancelled, "the agent's session ended")?,
        Event::Interrupted => end(ledger, &own_or_subagents, Outcome::Cancelled, INTERRUPTED)?,
        Event::ToolEnded(_, ToolOutcome::Interrupted) => end(ledger, &own, Outcome::Cancelled, INTERRUPTED)?,
        Event::Stopped => end(ledger, &own, Outcome::Unknown, LEFT_OPEN)?,
        Event::TurnFailed { .. } => end(ledger, &own, Outcome::Unknown, "the agent's turn ended in an error")?,
        _ => {}
    }
    Ok(None)
}

/// Most hook calls concern no task, and then nothing is locked or written.
fn concerns_any(ledger: &Ledger, chosen: &dyn Fn(&StoredTask) -> bool) -> Result<bool> {
    Ok(ledger.open_tasks()?.value.iter().any(chosen))
}

fn end(ledger: &Ledger, chosen: &dyn Fn(&StoredTask) -> bool, outcome: Outcome, why: &str) -> Result<()> {
    if !concerns_any(ledger, chosen)? {
        return Ok(());
    }
    let locked = ledger.lock()?;
    for mut task in locked.open_tasks()?.into_iter().filter(chosen) {
        task.finish(outcome, Some(why.to_owned()), now());
        locked.save(&mut task)?;
    }
    Ok(())
}

fn send_back(ledger: &Ledger, dialect: &Dialect, own: &dyn Fn(&StoredTask) -> bool) -> Result<Option<String>> {
    if !concerns_any(ledger, own)? {
        return Ok(None);
    }
    let locked = ledger.lock()?;
    let Some(mut task) = locked.open_tasks()?.into_iter().find(own) else { return Ok(None) };
    // A harness that stops the agent all the same would leave the task open.
    let limit = dialect.keep_working_limit.unwrap_or(SEND_BACK_LIMIT);
    if let Some(obstacle) = task.obstacle().map(str::to_owned) {
        task.finish(Outcome::Blocked, Some(obstacle), now());
    } else if task.sent_back >= limit {
        task.finish(Outcome::Unknown, Some(LEFT_OPEN.to_owned()), now());
    } else {
        task.sent_back += 1;
    }
    locked.save(&mut task)?;
    let reason = format!(
        "Phone task {} is still open. Observe the phone and go on, or close the task: as completed with the newest \
         observation of every phone as evidence, or as blocked with the reason.",
        task.id
    );
    Ok(task.is_open().then_some(reason))
}
