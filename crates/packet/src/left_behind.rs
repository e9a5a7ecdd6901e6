//! Packets of a project that has been renamed or moved. A project is known by its path, so they stay under the old one.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use wb_core::{Check, Reason, Result, Scheme, Validity};
use wb_source::{Project, file, git};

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

    /// The folders from which this project seems to have been moved, and where it has left packets behind.
    pub fn former_roots(&self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.left_behind()?.iter().map(Manifest::root).collect())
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
            if has_most_files_of(here.root(), &manifests) || has_a_commit_of(&here, &manifests) {
                found.extend(
                    manifests
                        .into_iter()
                        .map(|(_, manifest)| manifest)
                        .filter(|manifest| !taken.contains(&manifest.name)),
                );
            }
        }
        Ok(found)
    }
}

/// The manifests of one project's packets, or none if that project is still where it was.
fn manifests_if_gone(packets: &[Stored]) -> Vec<(&Stored, Manifest)> {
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
    if manifests.iter().any(is_of_main_tree) { manifests } else { Vec::new() }
}

/// Whether this repository has a commit that these packets cite, by itself or as the `HEAD` of a status.
fn has_a_commit_of(project: &Project, manifests: &[(&Stored, Manifest)]) -> bool {
    let cites_git =
        |manifest: &Manifest| manifest.items.iter().any(|item| item.source_ref.scheme() == Some(Scheme::Git));
    let with_git = manifests.iter().filter(|(_, manifest)| cites_git(manifest));
    let mut packets = with_git.filter_map(|(stored, _)| Located::from((*stored).clone()).load().ok());
    packets.any(|packet| {
        let texts = packet
            .items()
            .filter(|(item, _)| item.source_ref.scheme() == Some(Scheme::Git))
            .filter_map(|(_, text)| text);
        let lines = texts.flat_map(|text| text.lines().take(3));
        let id = lines.filter_map(|line| line.strip_prefix("HEAD: ").or(line.strip_prefix("Commit: "))).next();
        id.is_some_and(|id| git::commit(project, id).is_ok())
    })
}

/// Whether at least half of the files that these packets cite are in this tree.
fn has_most_files_of(root: &Path, manifests: &[(&Stored, Manifest)]) -> bool {
    let items = manifests.iter().flat_map(|(_, manifest)| &manifest.items);
    let files: HashSet<_> = items
        .filter(|item| !item.stands_alone() && item.root.is_none() && item.source_ref.scheme() == Some(Scheme::File))
        .map(|item| item.source_ref.without_fragment())
        .collect();
    let present = files.iter().filter(|source| file::locate(root, source, false).is_ok()).count();
    present > 0 && present * 2 >= files.len()
}
