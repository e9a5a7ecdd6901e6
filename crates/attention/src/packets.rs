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
    // The record knows since when each has lapsed. The verdicts come from the checks, in case it could not be written.
    let recorded: HashMap<_, _> =
        wb_packet::failed_checks(places).into_iter().map(|one| (one.id.clone(), one)).collect();
    let lapse = |(stored, check): (Stored, wb_core::Check)| {
        let earlier = recorded.get(&stored.id).filter(|lapse| lapse.validity == check.validity);
        Some(FailedCheck {
            reason: check.reasons.iter().find(|reason| reason.validity == check.validity)?.clone(),
            reasons: check.reasons.len(),
            validity: check.validity,
            since: earlier.map_or(check.observed.observed_at, |lapse| lapse.since),
            root: stored.manifest().ok().map(|manifest| RecordPath::lossy(manifest.root())),
            kept: stored.kept(),
            id: stored.id,
            project: stored.project,
            name: stored.name,
            version: stored.version,
        })
    };
    Ok(newest.into_iter().zip(checks).filter_map(lapse).collect())
}

pub fn items(lapses: &[FailedCheck], board: &Board) -> impl Iterator<Item = Item> {
    lapses.iter().filter(|lapse| is_meant_for_use(&lapse.id, || lapse.kept, board)).map(item)
}

fn item(lapse: &FailedCheck) -> Item {
    let (kind, remedy) = match lapse.validity {
        Validity::Invalid => (Kind::PacketInvalid, "check"),
        _ => (Kind::PacketStale, "refresh"),
    };
    let more = if lapse.reasons > 1 { format!(" (and {} more)", lapse.reasons - 1) } else { String::new() };
    let text = text::summary(&format!("{}: {}{more}", lapse.reason.source_ref, lapse.reason.message), TEXT_LIMIT);
    let title = format!("{}@{}", lapse.name, lapse.version);
    let place = Place { title: Some(title), cwd: lapse.root.clone(), ..Place::default() };
    let source = SourceRef::new(Scheme::Event, format!("check/{}", lapse.id));
    let occurrence = OccurrenceIds { first: lapse.id.clone(), latest: format!("{} {text}", lapse.since) };
    Item {
        packet: Some(lapse.id.clone()),
        command: Some(shell_line(["wb-packet", remedy, &lapse.id])),
        ..Item::new(kind, &lapse.id, text, place, Observed::process(Grade::Verified, source, lapse.since), occurrence)
    }
}
