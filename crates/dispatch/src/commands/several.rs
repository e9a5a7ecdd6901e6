//! `send --to a,b,c`: one prompt for several harnesses, each in a worktree of its own.

use std::path::Path;

use wb_cli::Context;
use wb_core::handoff::ReceiptStatus;
use wb_core::{Exit, Harness, Result};

use super::view;
use super::wait::Notices;
use crate::settings::Settings;
use crate::{SendRequest, Sent, agents};

pub fn send(
    request: &SendRequest,
    harnesses: &[Harness],
    dir: &Path,
    wait: bool,
    context: &mut Context,
) -> Result<Exit> {
    let Context { places, config, out, .. } = context;
    // A misspelt name must not leave the others running.
    let known = agents::all(places, &Settings::load(config)?)?;
    harnesses.iter().try_for_each(|harness| agents::named(&known, harness).map(drop))?;

    let requests: Vec<_> = (0..harnesses.len()).map(|index| request_for(request, harnesses, index)).collect();
    let outcomes: Vec<Result<Sent>> = std::thread::scope(|scope| {
        let sends: Vec<_> =
            requests.iter().map(|request| scope.spawn(|| crate::send(places, config, dir, request))).collect();
        sends.into_iter().map(|send| send.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    outcomes.iter().flatten().for_each(|sent| view::sent(out, places, sent));
    out.flush();
    let all_sent = outcomes.into_iter().collect::<Result<Vec<_>>>()?;

    let runs: Vec<_> = all_sent.iter().map(|sent| sent.run.clone()).collect();
    let mut exit = all_sent.iter().map(|sent| sent.exit).max().unwrap_or_default();
    let mut notices = Notices::of(&runs);
    for sent in all_sent.iter().filter(|_| wait) {
        let Some(result) = notices.wait(&sent.run, None)? else { return Ok(Exit::Unknown) };
        exit = exit.max(result.outcome.exit());
        out.emit(&result, |out| {
            if sent.receipt.status() == ReceiptStatus::Accepted {
                view::result(out, &result);
            }
        });
        out.flush();
    }
    if out.is_text() {
        let ids: Vec<_> = runs.iter().map(|run| run.id().as_str()).collect();
        view::next_step(out, &format!("wb-dispatch compare {}", ids.join(" ")));
    }
    Ok(exit)
}

/// Each gets a key of its own: `KEY/claude`, and `KEY/claude/2` for a second of that harness.
fn request_for(request: &SendRequest, harnesses: &[Harness], index: usize) -> SendRequest {
    let harness = &harnesses[index];
    let name = match harnesses[..=index].iter().filter(|other| *other == harness).count() {
        1 => harness.to_string(),
        nth => format!("{harness}/{nth}"),
    };
    let key = request.key.as_ref().map(|key| if key.trim().is_empty() { key.clone() } else { format!("{key}/{name}") });
    SendRequest { harness: harness.clone(), key, ..request.clone() }
}
