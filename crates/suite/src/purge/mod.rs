//! `wb purge`: the one exception to immutability. It finds a [`Secret`] in our stores and overwrites it there.
//!
//! Each file is replaced whole or not at all, and a second run finishes what a killed one began. The harnesses' own
//! files are only ever read.

mod secret;
mod spellings;

use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
pub use secret::Secret;
use secret::Syntax;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Observed, Record, RecordPath, Result};
use wb_store::atomic::{self, Staged};
use wb_store::{Config, Log, Places, read};

use crate::stores;

wb_core::words! {
    pub enum Store {
        /// The state folder and the thread workspace.
        State = "state",
        Archive = "archive",
        Index = "index",
        Cache = "cache",
        /// A file of a harness or another program, or our settings file. We never edit those.
        Foreign = "foreign",
    }
}

/// A file that holds the secret, or held it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Place {
    pub id: String,
    pub store: Store,
    pub path: RecordPath,
    /// How often, where that was counted.
    pub count: Option<usize>,
    pub removed: bool,
    pub observed: Observed,
}

impl Record for Place {
    const TYPE: &'static str = "purge.place";
}

#[derive(Debug, Default)]
pub struct Report {
    pub places: Vec<Place>,
    /// Files that could not be searched or cleaned. The others still were.
    pub failures: Vec<Error>,
}

/// Finds the secret, and with `apply` removes it from all that is ours.
pub fn run(places: &Places, config: &Config, secret: &Secret, apply: bool) -> Report {
    let mut purge = Purge { secret, apply, report: Report::default() };
    purge.each(Store::State, stores::files(places));
    // After the state, so that nothing rebuilds a cache from a file that still has the secret.
    purge.each(Store::Cache, stores::files_in(&places.cache, vec![places.cache.join("history")]));
    let mut transcripts = purge.history(places, config);
    let roots = foreign_roots(places);
    for root in &roots {
        purge.each(Store::Foreign, stores::files_in(root, Vec::new()));
    }
    // The other harnesses' transcripts, and those in roots that the user added.
    transcripts.retain(|path| !roots.iter().any(|root| path.starts_with(root)));
    transcripts.iter().for_each(|path| purge.found(Store::Foreign, path, None, false));
    purge.report
}

fn foreign_roots(places: &Places) -> Vec<PathBuf> {
    let mut roots = wb_harness::folders(places);
    roots.extend([stores::other_programs_folder(places), places.config_file.clone()]);
    roots.iter().filter(|root| !roots.iter().any(|outer| outer != *root && root.starts_with(outer))).cloned().collect()
}

struct Purge<'a> {
    secret: &'a Secret,
    apply: bool,
    report: Report,
}

impl Purge<'_> {
    /// Deals with the index and the archive, and gives the transcripts that hold the secret.
    fn history(&mut self, places: &Places, config: &Config) -> Vec<PathBuf> {
        let purged = wb_history::purge(places, config, self.secret.expose(), self.apply);
        let purged = purged.map_err(|error| self.fail(error.within("the index and the archive"))).unwrap_or_default();
        purged.archive.iter().for_each(|path| self.found(Store::Archive, path, None, self.apply));
        purged.index.iter().for_each(|path| self.found(Store::Index, path, None, self.apply));
        for path in &purged.unreadable {
            let error = Error::new(ErrorCode::Unreadable, format!("{} could not be searched", path.display()));
            self.fail(error.with_hint("check who owns it, and its mode"));
        }
        purged.harness_files
    }

    fn each(&mut self, store: Store, files: impl Iterator<Item = io::Result<walkdir::DirEntry>>) {
        for entry in files {
            let outcome = entry.map_err(Error::from).and_then(|entry| self.file(store, entry.path()));
            if let Err(error) = read::if_exists(outcome) {
                self.fail(error);
            }
        }
    }

    fn file(&mut self, store: Store, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if store != Store::Foreign && self.secret.hide_in(&name) != name {
            let error = Error::new(ErrorCode::SecretInName, format!("the name of {} holds the secret", path.display()));
            self.fail(error.with_hint("delete or rename that file"));
        }
        let count = self.count(path).map_err(|error| Error::from(error).within(path.display()))?;
        if count == 0 {
            return Ok(());
        }
        let removal = match store {
            Store::Foreign => None,
            _ if !self.apply => None,
            Store::Cache => Some(atomic::remove(path).map(drop).map_err(Error::from)),
            _ => Some(self.scrub(path)),
        };
        self.found(store, path, Some(count), matches!(removal, Some(Ok(()))));
        removal.unwrap_or(Ok(()))
    }

    fn count(&self, path: &Path) -> io::Result<usize> {
        let (file, _) = read::open_regular(path)?;
        match extension(path) {
            "zst" | "zstd" => self.secret.count(Syntax::Any, zstd::Decoder::new(file)?),
            _ => self.secret.count(syntax(path), file),
        }
    }

    fn scrub(&self, path: &Path) -> Result<()> {
        if extension(path) == "jsonl" {
            return Log::new(path).rewrite(|bytes| {
                let mut scrubbed = Vec::with_capacity(bytes.len());
                self.secret.scrub(Syntax::Json, bytes.as_slice(), &mut scrubbed).map_or(bytes, |_| scrubbed)
            });
        }
        let (file, _) = read::open_regular(path)?;
        let staged = Staged::new(path)?;
        staged.set_mode(file.metadata()?.permissions().mode())?;
        let mut writer = BufWriter::new(staged);
        if matches!(extension(path), "zst" | "zstd") {
            let mut encoder = zstd::Encoder::new(&mut writer, 0)?;
            self.secret.scrub(Syntax::Any, zstd::Decoder::new(file)?, &mut encoder)?;
            encoder.finish()?;
        } else {
            self.secret.scrub(syntax(path), file, &mut writer)?;
        }
        Ok(writer.into_inner().map_err(io::IntoInnerError::into_error)?.replace()?)
    }

    fn found(&mut self, store: Store, path: &Path, count: Option<usize>, removed: bool) {
        let path = RecordPath::from(self.secret.hide_in(RecordPath::lossy(path).as_str()));
        let id = format!("purge:{path}");
        self.report.places.push(Place { observed: crate::observed_now(&id), id, store, path, count, removed });
    }

    fn fail(&mut self, error: Error) {
        self.report.failures.push(Error { message: self.secret.hide_in(&error.message), ..error });
    }
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn syntax(path: &Path) -> Syntax {
    if matches!(extension(path), "json" | "jsonl") { Syntax::Json } else { Syntax::Any }
}
