//! Packets of a project that has been renamed or moved. A project is known by its path, so they stay under the old one.

use std::collections::HashSet;
use std::path::Path;

use wb_core::{Check, Reason, Result, Scheme, Validity};
use wb_source::{Project, file};

use crate::{Located, Manifest, Packets, Stored, newest, stored};

impl Packets<'_> {
    /// Checks the newest version of each of this project's packets. Those that it left behind when it was moved are
    /// among them, as `INVALID`, so that a move never passes for an all-clear.
    pub fn check_project(&self) -> Result<Vec<Check>> {
        let own: Vec<_> = newest(self.list()?).into_iter().map(Located::from).collect();
        let mut checks = self.check_all(&own);
        for manifest in self.left_behind()? {
            let message = format!(
                "the project is gone from there; if it has moved here, run `wb-packet refresh {id} -C .` and `wb-packet rm {id}`",
                id = manifest.id
            );
            let reason = Reason::new(&manifest.tree, Validity::Invalid, message);
            checks.push(Check {
                title: Some(manifest.title()),
                ..Check::new(manifest.id, vec![reason], wb_store::now())
            });
        }
        Ok(checks)
    }

    /// The newest packets of each project whose folder is gone and that looks like this one, but for names taken here.
    pub(crate) fn left_behind(&self) -> Result<Vec<Manifest>> {
        let here = self.project()?;
        let key = here.key();
        let (own, others): (Vec<_>, Vec<_>) =
            newest(stored(self.places)?).into_iter().partition(|stored| stored.project == key);
        let taken: HashSet<_> = own.iter().map(|stored| &stored.name).collect();
        let mut found = Vec::new();
        for packets in others.chunk_by(|a, b| a.project == b.project) {
            let manifests = manifests_if_gone(packets);
            if has_most_files_of(here.root(), &manifests) {
                found.extend(manifests.into_iter().filter(|manifest| !taken.contains(&manifest.name)));
            }
        }
        Ok(found)
    }
}

/// The manifests of one project's packets, or none if that project is still where it was.
fn manifests_if_gone(packets: &[Stored]) -> Vec<Manifest> {
    let mut manifests = Vec::new();
    for (stored, manifest) in packets.iter().filter_map(|stored| Some((stored, stored.manifest().ok()?))) {
        if manifest.root().exists() {
            return Vec::new();
        }
        manifests.push((stored, manifest));
    }
    // The repository of a worktree that was removed may well be there still.
    let is_of_main_tree =
        |(stored, manifest): &(&Stored, Manifest)| Project::at(&manifest.root()).key() == stored.project;
    if manifests.iter().any(is_of_main_tree) {
        manifests.into_iter().map(|(_, manifest)| manifest).collect()
    } else {
        Vec::new()
    }
}

/// Whether at least half of the files that these packets cite are in this tree.
fn has_most_files_of(root: &Path, manifests: &[Manifest]) -> bool {
    let items = manifests.iter().flat_map(|manifest| &manifest.items);
    let files: HashSet<_> = items
        .filter(|item| !item.stands_alone() && item.root.is_none() && item.source_ref.scheme() == Some(Scheme::File))
        .map(|item| item.source_ref.without_fragment())
        .collect();
    let present = files.iter().filter(|source| file::locate(root, source, false).is_ok()).count();
    present > 0 && present * 2 >= files.len()
}
