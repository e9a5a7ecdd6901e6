//! What `wb doctor` wants to know. Asking changes nothing.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use wb_core::{Harness, Result};
use wb_harness::transcript::{self, Archive};
use wb_store::{Config, Places};

use crate::index::{Catalogue, Plan, Survey, folder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IndexState {
    /// There is none. The next search builds it.
    Missing,
    /// The next search builds it again.
    Damaged(String),
    /// `behind` transcripts have changed since, which the next search puts right.
    Ready { files: usize, bytes: u64, behind: usize },
}

#[derive(Clone, Debug)]
pub struct Health {
    /// Each root that exists, with how many transcripts it holds.
    pub roots: Vec<(Harness, PathBuf, usize)>,
    /// Folders that can't be listed, each with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
    pub index: IndexState,
    /// Line types that this release does not know, as of the last indexing.
    pub unknown_types: BTreeSet<(Harness, String)>,
    /// Transcripts with damage, as of the last indexing.
    pub damaged: usize,
    /// The harness and age of each transcript that has no archived copy.
    pub unarchived: Vec<(Harness, Duration)>,
}

pub fn health(places: &Places, config: &Config) -> Result<Health> {
    let (survey, archive) = (Survey::take(places, config)?, Archive::new(places));
    let originals = || survey.transcripts.iter().filter(|transcript| !transcript.archived);
    let (index, files) = match Catalogue::open(&folder::current(places))
        .and_then(|found| found.map(|c| Ok((c.files()?, c))).transpose())
    {
        Ok(None) => (IndexState::Missing, Vec::new()),
        Err(error) => (IndexState::Damaged(error.message), Vec::new()),
        Ok(Some((files, catalogue))) => {
            let changes = Plan::new(&survey, Some(&catalogue)).changes();
            (
                IndexState::Ready {
                    files: files.len(),
                    bytes: catalogue.bytes_on_disk(),
                    behind: changes.read + changes.removed,
                },
                files,
            )
        }
    };
    // Several stores may share a root, and an extension's lies inside its editor's.
    let mut seen = BTreeSet::new();
    let roots = transcript::roots(places, config)?.into_iter().map(|root| (root.format.harness(), root.path));
    let roots = roots.filter(|root| root.1.exists() && seen.insert(root.clone())).map(|(harness, path)| {
        let count = originals().filter(|it| it.format.harness() == harness && it.path.starts_with(&path)).count();
        (harness, path, count)
    });
    let unarchived = originals().filter(|original| archive.copies_of(original).is_empty()).filter_map(|original| {
        Some((original.format.harness(), original.path.metadata().ok()?.modified().ok()?.elapsed().ok()?))
    });
    Ok(Health {
        roots: roots.collect(),
        unreadable: survey.unreadable.iter().map(|(path, error)| (path.clone(), error.to_string())).collect(),
        index,
        unknown_types: files
            .iter()
            .flat_map(|file| file.facts.unknown_types.iter().map(|name| (file.harness.clone(), name.clone())))
            .collect(),
        damaged: files.iter().filter(|file| file.is_damaged).count(),
        unarchived: unarchived.collect(),
    })
}
