//! A purge masks a secret in each message that has it, and so changes that message's fingerprint. Nothing else about the
//! message has changed, so what cited it before, without holding the secret, is still current.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result};
use wb_harness::transcript::{self, Transcript};
use wb_secrets::{Blocklist, purged};
use wb_store::{Places, document};

use crate::Content;

/// The fingerprints of the messages in which a purge masked something.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct MaskedMessages {
    /// From each one before a purge to the one after it.
    fingerprints: BTreeMap<Fingerprint, Fingerprint>,
}

impl Record for MaskedMessages {
    const TYPE: &'static str = "purge.messages";
}

impl MaskedMessages {
    fn path(places: &Places) -> PathBuf {
        places.state.join("purged-messages.json")
    }

    fn load(places: &Places) -> Result<Self> {
        Ok(document::read(&Self::path(places))?.unwrap_or_default())
    }

    /// Stores how the messages of these transcripts will change once `next` is the list of purged secrets.
    pub fn note_changes(places: &Places, transcripts: &[Transcript], next: &Arc<Blocklist>) -> Result<()> {
        let mut known = Self::load(places)?;
        let count = known.fingerprints.len();
        for transcript in transcripts {
            // What cites a transcript that can't be read is not current anyway.
            let (Ok(before), Ok(after)) =
                (fingerprints(transcript, purged::list()?), fingerprints(transcript, next.clone()))
            else {
                continue;
            };
            let pairs = before.into_iter().filter_map(|(id, old)| Some((old, *after.get(&id)?)));
            known.fingerprints.extend(pairs.filter(|(old, new)| old != new));
        }
        if known.fingerprints.len() == count { Ok(()) } else { document::write(&Self::path(places), &known) }
    }

    /// Whether purges alone have turned a message with the fingerprint `before` into one with `now`.
    fn leads(&self, before: Fingerprint, now: Fingerprint) -> bool {
        let steps = std::iter::successors(Some(&before), |step| self.fingerprints.get(*step));
        steps.take(self.fingerprints.len() + 1).any(|step| *step == now)
    }
}

/// Tells which messages of one transcript only a purge has changed. It reads nothing until one has changed.
pub(crate) struct PurgeChanges<'a> {
    places: &'a Places,
    transcript: &'a Transcript,
    noted: OnceCell<MaskedMessages>,
    /// By message id, as the file has them. Release 0.1.0 cited these even after a purge, and noted nothing.
    unmasked: OnceCell<HashMap<String, Fingerprint>>,
}

impl<'a> PurgeChanges<'a> {
    pub fn of(places: &'a Places, transcript: &'a Transcript) -> Self {
        Self { places, transcript, noted: OnceCell::new(), unmasked: OnceCell::new() }
    }

    /// The message, with the `expected` fingerprint if masking is all that keeps it from having that.
    pub fn undo(&self, message: Content, expected: Option<Fingerprint>) -> Content {
        match expected {
            Some(expected) if expected != message.fingerprint && self.explain(&message, expected) => {
                Content { fingerprint: expected, ..message }
            }
            _ => message,
        }
    }

    /// What can't be read explains nothing, which leaves the message stale.
    fn explain(&self, message: &Content, expected: Fingerprint) -> bool {
        let noted = self.noted.get_or_init(|| MaskedMessages::load(self.places).unwrap_or_default());
        if noted.leads(expected, message.fingerprint) {
            return true;
        }
        let Some(id) = message.source_ref.fragment().filter(|_| !purged::last_known().is_empty()) else { return false };
        let unmasked = self.unmasked.get_or_init(|| fingerprints(self.transcript, Arc::default()).unwrap_or_default());
        unmasked.get(&id) == Some(&expected)
    }
}

fn fingerprints(transcript: &Transcript, list: Arc<Blocklist>) -> io::Result<HashMap<String, Fingerprint>> {
    let mut found = HashMap::new();
    purged::with_list(list, || {
        transcript::read(transcript, &mut |entry| {
            found.insert(entry.local_id.to_owned(), Fingerprint::of_text(entry.text));
        })
    })?;
    Ok(found)
}
