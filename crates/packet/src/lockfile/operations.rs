//! Checking and refreshing a lock file.

use std::collections::BTreeSet;
use std::path::Path;

use wb_core::{Check, Result, Scheme, Validity};
use wb_source::{Content, Probe, Unavailable};

use super::{Locked, Lockfile};
use crate::check::unreadable;
use crate::freeze::{Chosen, Expanded, expand, unavailable_error};
use crate::relocation::relocate;
use crate::sources::{Dependency, Tree, can_keep_surroundings};
use crate::store::VersionDir;
use crate::{Entry, Notice, Overrides, Packets, entry, refresh};

impl Packets<'_> {
    /// Checks a lock file in the project round it. A damaged one is `INVALID`.
    pub fn check_lockfile(&self, path: &Path) -> Check {
        let reasons = Lockfile::read(path).and_then(|lock| {
            let dependencies = lock.sources.iter().map(|locked| Dependency { wanted: locked.wanted(), root: None });
            Ok(self.tree_around(path)?.reasons(&dependencies.collect::<Vec<_>>(), &lock.globs, &lock.excluded))
        });
        let reasons = reasons.unwrap_or_else(|error| vec![unreadable(path, &error)]);
        let title = path.strip_prefix(&self.dir).unwrap_or(path).display().to_string();
        Check { title: Some(title), ..Check::new(path.display().to_string(), reasons, wb_store::now()) }
    }

    /// Rewrites a lock file from the sources as they are now. It needs no packet, but refreshes the one that it was
    /// made with, which would otherwise go on asking for attention.
    pub fn refresh_lockfile(&self, path: &Path, overrides: &Overrides) -> Result<Vec<Notice>> {
        let old = Lockfile::read(path)?;
        let tree = self.tree_around(path)?;
        let mut notices = Vec::new();
        let new = old.relocked(&tree, overrides, &mut notices)?;
        if new != old {
            new.write(path)?;
        }
        notices.extend(self.refresh_packet_of(&old, &tree, overrides));
        Ok(notices)
    }

    /// Refreshes the newest version of the lock file's name, if that selects the same in this tree and is not current.
    fn refresh_packet_of(&self, lock: &Lockfile, tree: &Tree, overrides: &Overrides) -> Option<Notice> {
        let project = &tree.resolver.project;
        let stored = VersionDir::of(self.places, project, &lock.name).versions().ok()?.pop()?;
        let manifest = stored.manifest().ok()?;
        let is_its_packet =
            manifest.root() == project.root() && Lockfile::of(&manifest).0.selected() == lock.selected();
        let located = stored.into();
        if !is_its_packet || self.check(&located).validity == Validity::Current {
            return None;
        }
        let overrides =
            Overrides { prune: overrides.prune, relocations: overrides.relocations.clone(), ..Overrides::default() };
        Some(match self.refresh(&located, overrides) {
            Ok(frozen) => {
                self.record_as_current([&frozen.located]);
                Notice::RefreshedWithLock(frozen.manifest.title())
            }
            Err(error) => Notice::NotRefreshedWithLock(manifest.title(), error.message),
        })
    }
}

impl Lockfile {
    /// The same selection, from the sources as they are now.
    fn relocked(&self, tree: &Tree, overrides: &Overrides, notices: &mut Vec<Notice>) -> Result<Self> {
        if let Some(other) =
            self.sources.iter().find(|locked| !matches!(locked.source_ref.scheme(), Some(Scheme::File | Scheme::Tree)))
        {
            return Err(Unavailable::Outside.into_error(&other.source_ref).with_hint("remove it from the lock file"));
        }
        let members = self.sources.iter().filter(|locked| locked.via.is_some());
        let members = members.map(|locked| (&locked.source_ref, None));
        notices.extend(refresh::require_checked_out(tree, members, overrides.prune)?);
        let entries = self.sources.iter().map(|locked| (locked.entry(), locked.via.as_ref()));
        let mut entries = refresh::selection(entries, &self.globs, &self.excluded);
        relocate(tree, &mut entries, &overrides.relocations)?;
        let Expanded { chosen, globs, excluded } = expand(tree, entries, overrides.prune, notices)?;
        let dependencies: Vec<_> = chosen.iter().map(|chosen| chosen.entry.dependency()).collect();
        let read = tree.read_each(&dependencies, |index, read| read.map(|now| Locked::of(&chosen[index], now)));
        let mut sources = Vec::new();
        let mut missing = Vec::new();
        for (chosen, read) in chosen.iter().zip(read) {
            let was = chosen.entry.source_ref.clone();
            match read {
                Ok(now) => {
                    if chosen.entry.fingerprint.is_some_and(|old| old != now.fingerprint) {
                        notices.push(Notice::Guessed { was, now: now.source_ref.clone() });
                    }
                    sources.push(now);
                }
                Err(Unavailable::Gone | Unavailable::LinesLost(_) | Unavailable::TreeChanged) if overrides.prune => {
                    notices.push(Notice::Pruned(was))
                }
                Err(cause) => missing.push((was, cause)),
            }
        }
        if !missing.is_empty() {
            return Err(unavailable_error(missing));
        }
        // Two ranges may have come to be the same lines.
        let mut seen = BTreeSet::new();
        sources.retain(|locked| seen.insert(locked.source_ref.clone()));
        Ok(Self { name: self.name.clone(), sources, globs, excluded })
    }
}

impl Locked {
    fn entry(&self) -> Entry {
        Entry {
            fingerprint: entry::has_lines(&self.source_ref).then_some(self.fingerprint),
            probe: self.probe,
            surroundings: self.surroundings.clone(),
            ..Entry::of(self.source_ref.clone())
        }
    }

    /// An entry's source as it is `now`. Lines that are just as they were keep their surroundings, to spare a review.
    fn of(chosen: &Chosen, now: Content) -> Self {
        let entry = &chosen.entry;
        let is_unchanged = entry.source_ref == now.source_ref && entry.fingerprint == Some(now.fingerprint);
        let keeps_surroundings =
            is_unchanged && can_keep_surroundings(entry.surroundings.as_deref(), now.surroundings.as_deref());
        Self {
            probe: now.text().filter(|_| entry.has_lines()).map(|lines| Probe::of(lines).0),
            surroundings: if keeps_surroundings { entry.surroundings.clone() } else { now.surroundings },
            source_ref: now.source_ref,
            fingerprint: now.fingerprint,
            via: chosen.via.clone(),
        }
    }
}
