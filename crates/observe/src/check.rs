//! Comparing any record with its source.

use std::collections::BTreeMap;
use std::path::Path;

use wb_core::{Check, Exit, Grade, Incoming, Observed, Problem, Reason, Result, Validity};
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
    Packets::new(resolver.places, resolver.config, resolver.project.root())
        .in_tree(chosen)
        .outside(resolver.outside)
        .sharing_reads_with(resolver)
}

/// One check for each record, in order. A record is checked in the tree that it names, unless `-C` has `chosen`
/// `resolver`'s.
pub fn check(resolver: &Resolver, chosen: Option<&Path>, records: &[Incoming]) -> Result<Vec<Check>> {
    let resolver = &resolver.clone().caching();
    let packets = packets(resolver, chosen);
    let mut checks = BTreeMap::new();
    let mut of_packets = Vec::new();
    let mut by_tree = BTreeMap::<_, Vec<_>>::new();
    for (index, record) in records.iter().enumerate() {
        // It stands in place of something that could not be read, so nothing vouches for that.
        if let Ok(Some(problem)) = record.parse::<Problem>() {
            let reason = Reason::new(&problem.source_ref, Validity::Invalid, problem.message);
            checks.insert(index, conclude(record, Some(reason)));
            continue;
        }
        match (packets.find_record(record), Wanted::of_record(record)) {
            (Ok(Some(packet)), _) => of_packets.push((index, packet)),
            (Ok(None), Some(wanted)) if wanted.expected.is_some() => {
                by_tree.entry(record.root()).or_default().push((index, wanted));
            }
            (Ok(None), _) => {
                let reason = record.observed().and_then(|observed| resolver.check_observed(observed));
                checks.insert(index, conclude(record, reason));
            }
            (Err(error), Some(wanted)) if error.exit == Exit::Invalid => {
                let reason = Reason::new(wanted.source, Validity::Invalid, "it is gone");
                checks.insert(index, conclude(record, Some(reason)));
            }
            (Err(error), _) => return Err(error),
        }
    }

    let (indexes, located): (Vec<_>, Vec<_>) = of_packets.into_iter().unzip();
    let of_records: Vec<_> = by_tree.values().flatten().map(|(_, wanted)| *wanted).collect();
    packets.preload_messages(&located, &of_records);
    checks.extend(indexes.into_iter().zip(packets.check_all(&located)));
    for group in by_tree.into_values() {
        let (indexes, wanted): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let reasons = resolver.for_record(&records[indexes[0]], chosen).check_each(&wanted);
        for (index, reason) in indexes.into_iter().zip(reasons) {
            checks.insert(index, conclude(&records[index], reason));
        }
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
