//! Comparing a packet with its sources.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use wb_core::{Check, Error, Reason, Result, Scheme, SourceRef, Validity};

use crate::sources::Dependency;
use crate::{Located, Manifest, Packet, Packets, Stored, lapse};

/// A smaller file is verified before a pool of threads has started.
const WORTH_THREADS: u64 = 1 << 20;

impl Packets<'_> {
    /// Verifies the frozen file and compares each source. A damaged file is `INVALID`, not an error.
    ///
    /// The outcome for the newest version of a name, in its own tree, is recorded for [`crate::lapsed`].
    pub fn check(&self, located: &Located) -> Check {
        let checked = match located {
            Located::Stored(stored) => self.check_unloaded(located, stored),
            Located::File(_) => located.load().map(|packet| self.check_loaded(&packet)),
        };
        checked.unwrap_or_else(|error| {
            let mut check = Check::new(located.id(), vec![unreadable(located.path(), &error)], wb_store::now());
            if let Some(stored) = located.stored() {
                check.title = Some(stored.title());
                lapse::record(self.places, stored, None, &check);
            }
            check
        })
    }

    /// Like [`Self::check`], for the very bytes that are about to be rendered.
    pub fn check_loaded(&self, packet: &Packet) -> Check {
        self.conclude(&packet.located, &packet.manifest, self.reasons(&packet.located, &packet.manifest))
    }

    fn check_unloaded(&self, located: &Located, stored: &Stored) -> Result<Check> {
        let (manifest, bodies) = stored.open()?;
        let (verify, compare) = (|| bodies.verify(&manifest), || self.reasons(located, &manifest));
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

    fn conclude(&self, located: &Located, manifest: &Manifest, reasons: Vec<Reason>) -> Check {
        let check = Check { title: Some(manifest.title()), ..Check::new(&manifest.id, reasons, wb_store::now()) };
        let in_own_tree = !self.chosen || self.project().is_ok_and(|project| project.root() == manifest.root());
        if let Some(stored) = located.stored().filter(|_| in_own_tree) {
            lapse::record(self.places, stored, Some(manifest.root()), &check);
        }
        check
    }
}

pub(crate) fn unreadable(path: &Path, error: &Error) -> Reason {
    let message = error.message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&error.message);
    Reason::new(&SourceRef::new(Scheme::File, path.as_os_str().as_bytes()), Validity::Invalid, message)
}
