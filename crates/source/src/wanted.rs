use wb_core::{Fingerprint, Incoming, Observed, Reason, Scheme, SourceRef, Validity};

use crate::{Content, Probe, Unavailable};

/// A ref, and what is known of the text that it had.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    pub source: &'a SourceRef,
    pub expected: Option<Fingerprint>,
    pub probe: Option<Probe>,
    /// Of a range of lines, as [`crate::Surroundings`] are written.
    pub surroundings: Option<&'a str>,
}

impl<'a> Wanted<'a> {
    pub fn new(source: &'a SourceRef, expected: Option<Fingerprint>) -> Self {
        Self { source, expected, probe: None, surroundings: None }
    }

    pub fn of_observed(observed: &'a Observed) -> Self {
        Self { surroundings: observed.surroundings.as_deref(), ..Self::new(&observed.source_ref, observed.fingerprint) }
    }

    /// What a record claims. `None` if it names no source.
    pub fn of_record(record: &'a Incoming) -> Option<Self> {
        let observed = record.observed()?;
        let has_lines = observed.source_ref.scheme() == Some(Scheme::File) && observed.source_ref.fragment().is_some();
        let lines = record.text().filter(|text| has_lines && Some(Fingerprint::of_text(text)) == observed.fingerprint);
        let probe = lines.map(|lines| Probe::of(&wb_core::text::normalise(lines)));
        Some(Self { probe, ..Self::of_observed(observed) })
    }

    /// Compares what was read with what was expected. `None` if it is current.
    pub fn judge(&self, read: Result<Content, Unavailable>) -> Option<Reason> {
        let change = match (read, self.source.scheme()) {
            (Err(cause), _) => return Some(Reason::new(self.source, cause.validity(), cause)),
            (Ok(content), _) if Some(content.fingerprint) == self.expected => return None,
            (_, Some(Scheme::File)) if self.source.fragment().is_some() => "these lines have changed",
            (_, Some(Scheme::Glob)) => "a matching file was added or removed",
            _ => "it has changed",
        };
        Some(Reason::new(self.source, Validity::Stale, change))
    }
}
