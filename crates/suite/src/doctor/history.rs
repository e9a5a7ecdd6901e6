//! Transcripts and the index.

use std::time::Duration;

use wb_cli::table::{bytes, count};
use wb_history::{Health, IndexState};
use wb_store::{Config, Places};

use super::{Finding, Status, and_more};

const DAY: Duration = Duration::from_secs(24 * 3600);

const NOTICE_DAYS: u32 = 7;

pub fn check(places: &Places, config: &Config) -> Vec<Finding> {
    match wb_history::health(places, config) {
        Ok(health) => vec![roots(places, &health), index(&health), lines(&health), expiry(places, &health)],
        Err(error) => vec![Finding::failed("history.roots", &error)],
    }
}

fn roots(places: &Places, health: &Health) -> Finding {
    let id = "history.roots";
    if let Some((path, cause)) = health.unreadable.first() {
        let message =
            format!("{} can't be read: {cause}{}", places.abbreviate(path), and_more(health.unreadable.len()));
        return Finding::new(id, Status::Fail, message).with_hint("check who owns it, and its mode");
    }
    let used = health.roots.iter().filter(|(_, _, transcripts)| *transcripts > 0);
    let used: Vec<_> =
        used.map(|(_, path, transcripts)| format!("{transcripts} in {}", places.abbreviate(path))).collect();
    if used.is_empty() {
        return Finding::new(id, Status::Warn, "no transcript was found")
            .with_hint("if they are elsewhere, name their folders under [history.roots] in the config file");
    }
    Finding::new(id, Status::Pass, format!("transcripts: {}", used.join(", ")))
}

fn index(health: &Health) -> Finding {
    let id = "history.index";
    match &health.index {
        IndexState::Missing => Finding::new(id, Status::Pass, "none yet; the first search builds it"),
        IndexState::Damaged(cause) => {
            Finding::new(id, Status::Warn, cause).with_hint("the next search builds it again")
        }
        IndexState::Ready { files, bytes: size, behind } => {
            let behind =
                if *behind > 0 { format!("; the next search takes in {behind} changed") } else { String::new() };
            Finding::new(id, Status::Pass, format!("{} in {}{behind}", count(*files, "transcript"), bytes(*size)))
        }
    }
}

fn lines(health: &Health) -> Finding {
    let id = "history.lines";
    let unknown: Vec<_> = health.unknown_types.iter().map(|(harness, name)| format!("{harness} `{name}`")).collect();
    if !matches!(health.index, IndexState::Ready { .. }) {
        Finding::new(id, Status::Unknown, "no transcript has been read yet").with_hint("run `wb history index`")
    } else if !unknown.is_empty() {
        Finding::new(id, Status::Warn, format!("lines of unknown types are not searched: {}", unknown.join(", ")))
            .with_hint("a harness is newer than this wb: upgrade wb")
    } else if health.damaged > 0 {
        Finding::new(id, Status::Warn, format!("damage in {}; the rest is read", count(health.damaged, "transcript")))
            .with_hint("`wb history problems` shows where")
    } else {
        Finding::new(id, Status::Pass, "every line is whole and of a known type")
    }
}

fn expiry(places: &Places, health: &Health) -> Finding {
    let id = "history.expiry";
    for harness in wb_harness::ALL {
        let Some(expiry) = harness.transcripts.and_then(|transcripts| transcripts.expiry) else { continue };
        let warning_age = DAY * expiry.days(places).saturating_sub(NOTICE_DAYS);
        let due = health.unarchived.iter().filter(|(owner, age)| owner == harness.id && *age >= warning_age).count();
        if due > 0 {
            let message = format!("{} will delete {} within a week", harness.title, count(due, "transcript"));
            let hint = format!("`wb history archive` keeps a copy, or raise {} in its settings", expiry.setting);
            return Finding::new(id, Status::Warn, message).with_hint(hint);
        }
    }
    Finding::new(id, Status::Pass, "no transcript is about to be lost")
}
