//! Items for pinned facts whose evidence no longer holds.

use wb_cli::shell_line;
use wb_core::{Grade, Observed, Scheme, SourceRef, text};
use wb_memory::StalePin;

use crate::board::TEXT_LIMIT;
use crate::item::OccurrenceIds;
use crate::{Item, Kind, Place};

pub fn item(pin: &StalePin) -> Item {
    let place = Place { title: Some(pin.statement.clone()), ..Place::default() };
    let source = SourceRef::new(Scheme::Event, format!("check/fact/{}", pin.fact));
    let observed = Observed::process(Grade::Verified, source, pin.since);
    let occurrence = OccurrenceIds { first: pin.fact.clone(), latest: format!("{} {}", pin.since, pin.changes) };
    Item {
        command: Some(shell_line(["wb-memory", "show", "--evidence", &pin.fact])),
        ..Item::new(Kind::FactStale, &pin.fact, text::summary(&pin.changes, TEXT_LIMIT), place, observed, occurrence)
    }
}
