//! Comparing a packet with its sources.

use std::path::Path;

use wb_core::{Check, Error, Reason, Result, Scheme, SourceRef, Validity};
use wb_source::{Project, Wanted};

use crate::failed_checks::{self, Outcome};
use crate::sources::Dependency;
use crate::{Item, Located, Manifest, Packet, Packets, frozen_file};

/// A smaller file is verified before a pool of threads has started.
const WORTH_THREADS: u64 = 1 << 20;

impl Packets<'_> {
    /// Verifies the frozen file and compares each source. A damaged file is `INVALID`, not an error.
    ///
    /// The outcome for the newest version of a name, in its own tree, is recorded for [`crate::failed_checks()`].
    pub fn check(&self, located: &Located) -> Check {
        self.check_all(std::slice::from_ref(located)).remove(0)
    }

    /// [`Self::check`] for each packet, in order. A source that several of them cite is read once.
    pub fn check_all(&self, packets: &[Located]) -> Vec<Check> {
        if packets.len() > 1 {
            self.preload_messages(packets, &[]);
        }
        self.record(packets.iter().map(|located| self.outcome_of(located)).collect())
    }

    /// Like [`Self::check`], for the very bytes that are about to be rendered.
    pub fn check_loaded(&self, packet: &Packet) -> Check {
        let reasons = self.reasons(&packet.located, &packet.manifest);
        self.record(vec![self.conclude(&packet.located, &packet.manifest, reasons)]).remove(0)
    }

    /// Reads the messages that these packets cite, and those among `others`, with one pass over each transcript.
    pub fn preload_messages(&self, packets: &[Located], others: &[Wanted]) {
        let cited = items_resting_on_messages(packets);
        let wanted = cited.iter().map(Item::wanted).chain(others.iter().copied());
        self.resolver(Project::at(&self.dir)).preload_messages(wanted);
    }

    /// The same before a refresh, which takes each message as it is now and expects nothing of it.
    pub(crate) fn preload_present_messages(&self, packets: &[Located]) {
        let cited = items_resting_on_messages(packets);
        let wanted = cited.iter().map(|item| Wanted::new(&item.source_ref, None));
        self.resolver(Project::at(&self.dir)).preload_messages(wanted);
    }

    fn outcome_of<'p>(&self, located: &'p Located) -> Outcome<'p> {
        let checked = match located {
            Located::Stored(stored) => stored.open().and_then(|opened| self.verify_and_compare(located, opened)),
            Located::File(_) => located
                .load()
                .map(|packet| self.conclude(located, &packet.manifest, self.reasons(located, &packet.manifest))),
        };
        checked.unwrap_or_else(|error| {
            let mut check = Check::new(located.id(), vec![unreadable(located.path(), &error)], wb_store::now());
            check.title = located.stored().map(|stored| stored.title());
            Outcome { check, stored: located.stored(), root: None }
        })
    }

    fn verify_and_compare<'p>(
        &self,
        located: &'p Located,
        (manifest, bodies): (Manifest, frozen_file::Bodies),
    ) -> Result<Outcome<'p>> {
        let verify = || bodies.verify(&manifest);
        let compare = || self.reasons(located, &manifest);
        let (verified, reasons) =
            if manifest.bytes < WORTH_THREADS { (verify(), compare()) } else { rayon::join(verify, compare) };
        verified.map(|()| self.conclude(located, &manifest, reasons))
    }

    fn reasons(&self, located: &Located, manifest: &Manifest) -> Vec<Reason> {
        let sourced: Vec<_> = manifest.items.iter().filter(|item| !item.stands_alone()).map(Dependency::of).collect();
        match self.tree_of(located, manifest) {
            Ok(tree) => tree.reasons(&sourced, &manifest.globs, &manifest.excluded),
            Err(error) => vec![unreadable(&self.dir, &error)],
        }
    }

    fn conclude<'p>(&self, located: &'p Located, manifest: &Manifest, reasons: Vec<Reason>) -> Outcome<'p> {
        let check = Check { title: Some(manifest.title()), ..Check::new(&manifest.id, reasons, wb_store::now()) };
        let in_own_tree = !self.chosen || self.project().is_ok_and(|project| project.root() == manifest.root());
        Outcome { check, stored: located.stored().filter(|_| in_own_tree), root: Some(manifest.root()) }
    }

    fn record(&self, outcomes: Vec<Outcome>) -> Vec<Check> {
        failed_checks::record(self.places, &outcomes);
        outcomes.into_iter().map(|outcome| outcome.check).collect()
    }
}

/// The messages that these packets cite, and the facts, whose evidence may be messages.
fn items_resting_on_messages(packets: &[Located]) -> Vec<Item> {
    let manifests = packets.iter().filter_map(|located| located.open().ok()).map(|(manifest, _)| manifest);
    let mut items: Vec<_> = manifests.flat_map(|manifest| manifest.items).collect();
    items.retain(|item| {
        !item.stands_alone() && matches!(item.source_ref.scheme(), Some(Scheme::History | Scheme::State))
    });
    items
}

pub(crate) fn unreadable(path: &Path, error: &Error) -> Reason {
    let message = error.message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&error.message);
    Reason::new(&SourceRef::new(Scheme::File, path.as_os_str().as_encoded_bytes()), Validity::Invalid, message)
}
