//! Comparing any record with its source.

use std::collections::BTreeMap;
use std::path::Path;

use wb_core::{Check, Exit, Grade, Incoming, Observed, Reason, Result, Validity};
use wb_packet::Packets;
use wb_source::{Admitted, Resolver, Wanted};

/// Whether there is anything in a record to check.
pub fn is_checkable(record: &Incoming) -> bool {
    record.observed().is_some() || record.text().is_some()
}

/// A record's id, or where it was in the input.
pub fn subject(record: &Incoming) -> String {
    record.id().map_or_else(|| format!("line:{}", record.line), str::to_owned)
}

pub fn packets<'a>(resolver: &Resolver<'a>, chosen: Option<&Path>) -> Packets<'a> {
    Packets::new(resolver.places, resolver.config, resolver.project.root()).in_tree(chosen).outside(resolver.outside)
}

/// One check for each record, in order. A record is checked in the tree that it names, unless `-C` has `chosen`
/// `resolver`'s.
pub fn check(resolver: &Resolver, chosen: Option<&Path>, records: &[Incoming]) -> Result<Vec<Check>> {
    let packets = packets(resolver, chosen);
    let (mut checks, mut by_tree) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, record) in records.iter().enumerate() {
        match (packets.find_record(record), Wanted::of_record(record)) {
            (Ok(Some(packet)), _) => _ = checks.insert(index, packets.check(&packet)),
            (Ok(None), Some(wanted)) if wanted.expected.is_some() => {
                by_tree.entry(record.root()).or_default().push((index, wanted))
            }
            (Ok(None), _) => {
                _ = checks.insert(index, conclude(record, record.observed().and_then(|it| resolver.check_observed(it))))
            }
            (Err(error), Some(wanted)) if error.exit == Exit::Invalid => {
                checks
                    .insert(index, conclude(record, Some(Reason::new(wanted.source, Validity::Invalid, "it is gone"))));
            }
            (Err(error), _) => return Err(error),
        }
    }
    // Together, so that a transcript is read once for all its messages.
    for group in by_tree.into_values() {
        let (indexes, wanted): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let reasons = resolver.for_record(&records[indexes[0]], chosen).check_each(&wanted);
        checks
            .extend(indexes.into_iter().zip(reasons).map(|(index, reason)| (index, conclude(&records[index], reason))));
    }
    Ok(checks.into_values().collect())
}

/// Text that its source does not vouch for depends on nothing. It is current, but the check is graded `UNKNOWN`.
fn conclude(record: &Incoming, of_source: Option<Reason>) -> Check {
    let now = wb_store::now();
    let note = match Admitted::standing_alone(record) {
        Some(Admitted::Edited { from, .. }) => {
            let since = of_source.as_ref().map(|reason| format!("; as for its source, {}", reason.message));
            let message = format!("its text was edited, so it stands alone{}", since.unwrap_or_default());
            Some(Reason::new(&from, Validity::Current, message))
        }
        Some(Admitted::Unchecked { text }) if record.observed().is_none() => {
            let source = Observed::unchecked(&text, now).source_ref;
            Some(Reason::new(&source, Validity::Current, "unchecked: it names no source, so it stands alone"))
        }
        _ => None,
    };
    let unchecked = note.is_some();
    let mut check = Check::new(subject(record), note.or(of_source).into_iter().collect(), now);
    check.title = record.title().map(str::to_owned);
    if unchecked {
        check.observed = Observed::process(Grade::Unknown, check.observed.source_ref, now);
    }
    check
}
