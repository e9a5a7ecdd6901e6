//! What a piped record's claims are worth.

use std::path::Path;

use wb_core::{Incoming, Observed, Reason, Result, SourceRef, Validity, text};

use crate::{Content, Project, Resolver, Wanted};

/// A piped record, after its claims were resolved again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admitted {
    /// Read from its source, whole, as that is now.
    Sourced {
        content: Content,
        /// The source has changed since the record was made.
        changed: bool,
    },
    /// One of our records whose text depends on nothing, such as a run's reply.
    Standalone { text: String, observed: Observed },
    /// Somebody changed the text on the way. Theirs is kept, stands alone and is never expanded.
    Edited { text: String, from: SourceRef },
    /// Another program's text.
    Unchecked { text: String },
}

impl Admitted {
    /// A record whose text can't or mustn't be read again from a source. `None` for any other record.
    pub fn standing_alone(record: &Incoming) -> Option<Self> {
        let text = text::normalise(record.text()?).into_owned();
        let Some(observed) = record.observed().filter(|observed| observed.fingerprint.is_some()) else {
            return Some(Self::Unchecked { text });
        };
        if !observed.vouches_for(&text) || crate::command::has_edited_verdict(record) {
            return Some(Self::Edited { text, from: observed.source_ref.clone() });
        }
        let alone = observed.source_ref.stands_alone();
        alone.then(|| Self::Standalone { observed: observed.clone().of_text(&text).showing(&text), text })
    }
}

impl<'a> Resolver<'a> {
    /// The resolver for the tree that a record was made in. `chosen` is `-C`'s folder, which overrides that.
    #[must_use]
    pub fn for_record(&self, record: &Incoming, chosen: Option<&Path>) -> Resolver<'a> {
        match record.root().map(Path::new).filter(|root| chosen.is_none() && root.is_absolute()) {
            Some(root) if root != self.project.root() => Self { project: Project::at(root), ..self.clone() },
            _ => self.clone(),
        }
    }

    /// Resolves a record in this resolver's tree. `None` if it has no text, and so nothing to admit.
    pub fn admit(&self, record: &Incoming) -> Result<Option<Admitted>> {
        if let Some(alone) = Admitted::standing_alone(record) {
            return Ok(Some(alone));
        }
        let Some(wanted) = Wanted::of_record(record).filter(|_| record.text().is_some()) else { return Ok(None) };
        let content = self.read_wanted(&wanted).map_err(|cause| cause.into_error(wanted.source))?;
        Ok(Some(Admitted::Sourced { changed: Some(content.fingerprint) != wanted.expected, content }))
    }

    /// Checks one observation. `None` if it is current.
    pub fn check_observed(&self, observed: &Observed) -> Option<Reason> {
        let source = &observed.source_ref;
        let unfingerprinted =
            || Reason::new(source, Validity::Invalid, "it has no fingerprint, so it can't be checked");
        match observed.fingerprint {
            _ if source.stands_alone() => None,
            Some(_) => self.check_each(&[Wanted::of_observed(observed)]).remove(0),
            None => Some(unfingerprinted()),
        }
    }
}
