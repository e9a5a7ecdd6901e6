//! What prompts, stops, interrupts and a session's end do to its tasks.

use serde::Deserialize;
use serde_json::Value;
use wb_core::{Harness, Result};
use wb_harness::hook::{self, Event, Payload};
use wb_store::{atomic, now};

use crate::task::{Ledger, StoredTask, interrupt};
use crate::{Outcome, Owner};

pub(super) fn react(
    ledger: &Ledger,
    harness: &Harness,
    owner: &Owner,
    payload: &Payload,
    input: &[u8],
) -> Result<Option<Value>> {
    let own = |task: &StoredTask| task.owner.as_ref() == Some(owner);
    // The main agent's end is its subagents' too.
    let all =
        |task: &StoredTask| if owner.agent.is_some() { own(task) } else { task.session() == owner.session.as_ref() };
    let interrupted = (Outcome::Cancelled, interrupt::SUMMARY);
    match payload.event {
        Event::Stop => return send_back(ledger, harness, &own),
        Event::SubagentStop if owner.agent.is_some() => return send_back(ledger, harness, &own),
        Event::UserPromptSubmit if is_from_the_user(owner, payload) => {
            // A task that the agent opened from its shell has no transcript, so this is the first sign of an interrupt.
            if *harness == Harness::CLAUDE {
                end(ledger, &own, (Outcome::Cancelled, "the user gave a new prompt"))?;
            }
            let turn = ledger.turn_file(owner.session.as_ref());
            if turn.exists() {
                atomic::remove(&turn)?;
            }
        }
        Event::SessionEnd => end(ledger, &all, (Outcome::Cancelled, "the agent's session ended"))?,
        Event::Interrupt => end(ledger, &all, interrupted)?,
        Event::PostToolUseFailure if was_interrupted(input) => end(ledger, &own, interrupted)?,
        Event::FinalStop if payload.reason.as_deref() == Some("interrupted") => end(ledger, &all, interrupted)?,
        Event::FinalStop => end(ledger, &own, (Outcome::Unknown, "the agent stopped without closing it"))?,
        Event::StopFailure => end(ledger, &own, (Outcome::Unknown, "the agent's turn ended in an error"))?,
        _ => {}
    }
    Ok(None)
}

/// Codex reports a subagent's prompt, and Claude Code the news of a background task, as if the user had written them.
fn is_from_the_user(owner: &Owner, payload: &Payload) -> bool {
    let prompt = payload.prompt.as_deref().unwrap_or_default().trim_start();
    owner.agent.is_none()
        && !["<task-notification", "<hook_prompt", "<subagent_notification"].iter().any(|tag| prompt.starts_with(tag))
}

fn was_interrupted(input: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct ToolFailure {
        is_interrupt: bool,
    }
    serde_json::from_slice(input).is_ok_and(|failure: ToolFailure| failure.is_interrupt)
}

/// Most hook calls concern no task, and then nothing is locked or written.
fn concerns_any(ledger: &Ledger, chosen: &dyn Fn(&StoredTask) -> bool) -> Result<bool> {
    Ok(ledger.open_tasks()?.value.iter().any(chosen))
}

fn end(ledger: &Ledger, chosen: &dyn Fn(&StoredTask) -> bool, (outcome, why): (Outcome, &str)) -> Result<()> {
    if !concerns_any(ledger, chosen)? {
        return Ok(());
    }
    let desk = ledger.desk()?;
    for mut task in desk.open_tasks()?.into_iter().filter(chosen) {
        task.finish(outcome, Some(why.to_owned()), now());
        desk.save(&mut task)?;
    }
    Ok(())
}

fn send_back(ledger: &Ledger, harness: &Harness, own: &dyn Fn(&StoredTask) -> bool) -> Result<Option<Value>> {
    if !concerns_any(ledger, own)? {
        return Ok(None);
    }
    let desk = ledger.desk()?;
    let Some(mut task) = desk.open_tasks()?.into_iter().find(own) else { return Ok(None) };
    // Claude Code overrides the ninth and reports success, which would leave the task open.
    let most = if *harness == Harness::CLAUDE { 8 } else { 10 };
    if let Some(obstacle) = task.obstacle().map(str::to_owned) {
        task.finish(Outcome::Blocked, Some(obstacle), now());
    } else if task.sent_back >= most {
        task.finish(Outcome::Unknown, Some("the agent stopped without closing it".to_owned()), now());
    } else {
        task.sent_back += 1;
    }
    desk.save(&mut task)?;
    let reason = format!(
        "Phone task {} is still open. Observe the phone and go on, or close the task: as completed with the newest \
         observation of every phone as evidence, or as blocked with the reason.",
        task.id
    );
    Ok(task.is_open().then(|| hook::block(&reason)))
}
