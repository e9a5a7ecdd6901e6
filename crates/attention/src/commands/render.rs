//! Items and sessions on a terminal.

use wb_cli::{Line, Output, Tone, when};
use wb_core::{AttentionState, RuntimeState};
use wb_store::Places;

use crate::{Item, Level, Place, Session};

const INDENT: &str = "  ";
const ID_SHOWN: usize = 6;
/// A longer text is cut. Its record has more.
const TEXT_LINES: usize = 3;

pub fn tone(level: Level) -> Tone {
    match level {
        Level::Alert => Tone::Bad,
        Level::Action => Tone::Warning,
        Level::Review => Tone::Good,
        Level::Info => Tone::Strong,
    }
}

/// A session's state in one word.
pub fn state(session: &Session) -> Line {
    let (tone, word) = match (session.attention, session.state) {
        _ if session.gone.is_some() => (Tone::Faint, "gone"),
        (_, RuntimeState::Unknown) => (Tone::Faint, "unknown"),
        (AttentionState::Approval, _) => (Tone::Warning, "approval"),
        (AttentionState::NeedsUser, RuntimeState::Idle) => (Tone::Strong, "waiting"),
        (AttentionState::NeedsUser, _) => (Tone::Warning, "question"),
        (_, RuntimeState::Error) => (Tone::Bad, "error"),
        (_, RuntimeState::Working) => (Tone::Good, "working"),
        (_, state) => (Tone::Faint, state.as_str()),
    };
    Line::new().toned(tone, word)
}

pub fn item(item: &Item, places: &Places, out: &mut Output) {
    let width = out.width() - INDENT.len();
    let mut heading = Line::new().toned(tone(item.level), item.kind.label());
    if let Some(title) = &item.place.title {
        heading = heading.plain("  ").strong(title);
    }
    out.line(heading.fit(out.width()));

    let text = Line::from(&item.text).fit(width * TEXT_LINES - width / 2);
    let origin = Line::new().faint(origin(item, places));
    for line in text.wrap(width).into_iter().chain(origin.wrap(width)) {
        out.line(Line::from(INDENT).join(line));
    }
    // Never cut or wrapped, so that it can be copied.
    match &item.command {
        Some(command) => out.line(Line::from(INDENT).accent(command)),
        None => out.line(Line::from(INDENT).faint("answer it in its terminal")),
    }
}

pub fn origin(item: &Item, places: &Places) -> String {
    let who = item.place.harness.as_ref().map(|harness| match item.agent {
        Some(_) => format!("{harness} subagent"),
        None => harness.to_string(),
    });
    let parts = [
        Some(item.id[..ID_SHOWN].to_owned()),
        who,
        Some(whereabouts(&item.place, places)).filter(|text| !text.is_empty()),
        Some(when::ago(item.time, wb_store::now())),
        (item.count > 1).then(|| format!("{} times", item.count)),
        item.gone.map(|gone| format!("its {gone} is gone")),
        (item.unconfirmed && item.gone.is_none()).then(|| "unconfirmed: the session has gone silent".to_owned()),
        item.dismissed.then(|| "dismissed".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// `~/tidepool (main) %3`
pub fn whereabouts(place: &Place, places: &Places) -> String {
    let folder = place.cwd.as_ref().map(|cwd| places.abbreviate(cwd));
    let branch = place.branch.as_ref().map(|branch| format!("({branch})"));
    [folder, branch, place.pane.clone()].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
