//! Lists the files that a purge searches, and says whose each is. Links are followed, since wb reads through them too.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use wb_core::Error;
use wb_harness::transcript::{Archive, Root};
use wb_store::Places;

use super::{Skipped, Store};
use crate::stores;

/// A link this near the top of a store has moved the store, or a thread. One further down leads to somebody's own files.
const MOVED_STORE_DEPTH: usize = 2;

#[derive(Clone, Debug)]
pub struct File {
    pub store: Store,
    /// As wb or the harness reaches it.
    pub path: PathBuf,
    /// With no link in it. Replacing `path` would replace a link, and leave the secret behind it.
    pub real: PathBuf,
}

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    pub failures: Vec<Error>,
}

/// Our files first, and caches after the state from which they are built. The index is not among them.
pub fn list(places: &Places, transcript_roots: &[Root]) -> Listing {
    let mut foreign = wb_harness::folders(places);
    foreign.extend(transcript_roots.iter().map(|root| root.path.clone()));
    foreign.extend([stores::other_programs_folder(places), places.config_file.clone()]);
    // A mask in a run's worktree would be applied to the project as one of its changes.
    foreign.insert(wb_dispatch::worktrees_folder(places));
    let real = |path: &PathBuf| path.canonicalize().ok();
    let mut handled_apart = wb_history::purge::index_folders(places);
    handled_apart.push(crate::setup::program::versions_folder(places));
    let mut walk = Walk {
        home: real(&places.home).unwrap_or_default(),
        foreign: foreign.iter().filter_map(real).collect(),
        except: stores::apart_from_state(places),
        seen: handled_apart.iter().filter_map(real).collect(),
        foreign_links: Vec::new(),
        listing: Listing::default(),
    };
    walk.root(Store::State, &places.state);
    for part in stores::thread_parts(places) {
        walk.root(Store::State, &part);
    }
    walk.root(Store::Archive, Archive::new(places).folder());
    walk.root(Store::Cache, &places.cache);
    walk.except.clear();
    let links = std::mem::take(&mut walk.foreign_links);
    for root in foreign.iter().chain([&places.threads]).chain(&links) {
        walk.root(Store::Foreign, root);
    }
    walk.listing
}

struct Walk {
    /// These three are real paths.
    home: PathBuf,
    foreign: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
    /// Folders that are walked as roots of their own.
    except: Vec<PathBuf>,
    /// Links in our stores that lead to other people's files.
    foreign_links: Vec<PathBuf>,
    listing: Listing,
}

impl Walk {
    fn root(&mut self, store: Store, path: &Path) {
        let outcome = path.canonicalize().and_then(|real| self.visit(File { store, path: path.to_owned(), real }, 0));
        self.note(path, outcome);
    }

    fn visit(&mut self, entry: File, depth: usize) -> io::Result<()> {
        let metadata = entry.real.metadata()?;
        // A pipe or a socket stores nothing.
        if !(metadata.is_file() || metadata.is_dir()) || !self.seen.insert(entry.real.clone()) {
            return Ok(());
        }
        if metadata.is_file() {
            self.listing.files.push(entry);
        } else if holds_git_objects(&entry.real) {
            self.listing.skipped.push(Skipped { path: entry.path, cause: "Git compresses its objects" });
        } else {
            let mut children = entry.real.read_dir()?.collect::<io::Result<Vec<_>>>()?;
            children.sort_by_key(std::fs::DirEntry::file_name);
            for child in children {
                let path = entry.path.join(child.file_name());
                if !self.except.contains(&path) {
                    let outcome = self.visit_child(entry.store, &path, &child, depth + 1);
                    self.note(&path, outcome);
                }
            }
        }
        Ok(())
    }

    fn visit_child(&mut self, store: Store, path: &Path, child: &std::fs::DirEntry, depth: usize) -> io::Result<()> {
        let path = path.to_owned();
        if !child.file_type()?.is_symlink() {
            return self.visit(File { store, path, real: child.path() }, depth);
        }
        let real = child.path().canonicalize()?;
        if self.home.starts_with(&real) {
            self.listing.skipped.push(Skipped { path, cause: "it is a link to the home folder, or above it" });
            return Ok(());
        }
        let is_store = if real.is_dir() { depth <= MOVED_STORE_DEPTH } else { is_json(&path) };
        let is_ours = match store {
            _ if self.foreign.iter().any(|folder| real.starts_with(folder)) => false,
            Store::Archive => true,
            Store::State => is_store,
            _ => false,
        };
        if is_ours || store == Store::Foreign {
            return self.visit(File { store, path, real }, depth);
        }
        // What it leads to may be ours after all, by a path that comes later.
        self.foreign_links.push(path);
        Ok(())
    }

    /// What is gone, or is a link to nothing, holds no secret.
    fn note(&mut self, path: &Path, outcome: io::Result<()>) {
        match outcome {
            Err(error) if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                self.listing.failures.push(super::unsearchable(path, &error));
            }
            _ => {}
        }
    }
}

/// A repository's, or those that a run keeps of its tree until it ends.
fn holds_git_objects(folder: &Path) -> bool {
    folder.ends_with("objects") && ["HEAD", "plan.json"].iter().any(|beside| folder.with_file_name(beside).is_file())
}

pub fn is_json(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".zstd").trim_end_matches(".zst");
    name.ends_with(".json") || name.ends_with(".jsonl")
}
