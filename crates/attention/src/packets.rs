//! Items for the packets that are still meant for use.

use std::collections::HashMap;

use wb_cli::shell_line;
use wb_core::{Grade, Observed, RecordPath, Result, Scheme, SourceRef, Validity, text};
use wb_packet::{FailedCheck, Packets, Stored};
use wb_store::{Config, Places};

use crate::board::{Board, TEXT_LIMIT};
use crate::item::OccurrenceIds;
use crate::{Item, Kind, Place};

/// Once a harness has taken a packet, changes to its files are the work that was asked for.
fn is_meant_for_use(id: &str, kept: impl FnOnce() -> bool, board: &Board) -> bool {
    !board.accepted.iter().any(|accepted| accepted == id) || kept()
}

/// Checks the newest version of every name that is meant for use, and gives those that are not current.
pub fn check(places: &Places, config: &Config, board: &Board) -> Result<Vec<FailedCheck>> {
    let packets = Packets::new(places, config, &places.home);
    let mut newest = wb_packet::newest(wb_packet::stored(places)?);
    newest.retain(|stored| is_meant_for_use(&stored.id, || stored.kept(), board));
    let checks = packets.check_all(&newest.iter().cloned().map(Into::into).collect::<Vec<_>>());
    // The record knows since when each has failed. The verdicts come from the checks, in case it could not be written.
    let recorded: HashMap<_, _> =
        wb_packet::failed_checks(places).into_iter().map(|one| (one.id.clone(), one)).collect();
    let to_failed_check = |(stored, check): (Stored, wb_core::Check)| {
        let earlier = recorded.get(&stored.id).filter(|failed| failed.validity == check.validity);
        Some(FailedCheck {
            reason: check.reasons.iter().find(|reason| reason.validity == check.validity)?.clone(),
            reasons: check.reasons.len(),
            validity: check.validity,
            since: earlier.map_or(check.observed.observed_at, |failed| failed.since),
            root: stored.manifest().ok().map(|manifest| RecordPath::lossy(manifest.root())),
            kept: stored.kept(),
            id: stored.id,
            project: stored.project,
            name: stored.name,
            version: stored.version,
        })
    };
    Ok(newest.into_iter().zip(checks).filter_map(to_failed_check).collect())
}

pub fn items(failed_checks: &[FailedCheck], board: &Board) -> impl Iterator<Item = Item> {
    failed_checks.iter().filter(|failed| is_meant_for_use(&failed.id, || failed.kept, board)).map(item)
}

fn item(failed: &FailedCheck) -> Item {
    let (kind, remedy) = match failed.validity {
        Validity::Invalid => (Kind::PacketInvalid, "check"),
        _ => (Kind::PacketStale, "refresh"),
    };
    let more = if failed.reasons > 1 { format!(" (and {} more)", failed.reasons - 1) } else { String::new() };
    let text = text::summary(&format!("{}: {}{more}", failed.reason.source_ref, failed.reason.message), TEXT_LIMIT);
    let title = format!("{}@{}", failed.name, failed.version);
    let place = Place { title: Some(title), cwd: failed.root.clone(), ..Place::default() };
    let source = SourceRef::new(Scheme::Event, format!("check/{}", failed.id));
    let occurrence = OccurrenceIds { first: failed.id.clone(), latest: format!("{} {text}", failed.since) };
    Item {
        packet: Some(failed.id.clone()),
        command: Some(shell_line(["wb-packet", remedy, &failed.id])),
        ..Item::new(kind, &failed.id, text, place, Observed::process(Grade::Verified, source, failed.since), occurrence)
    }
}
