//! `wb purge`: the one exception to immutability. It finds a [`Secret`] in our stores and overwrites it there.
//!
//! It searches everything first, so that it knows each spelling. It then lists those as purged, which keeps the secret from
//! coming back, and only then cleans. Each file is replaced whole or not at all, and a second run finishes what a killed
//! one began. The harnesses' own files are only ever read.

mod content;
mod files;

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Observed, Record, RecordPath, Result};
use wb_harness::transcript::{self, Archive, Root, Transcript};
use wb_history::purge as history;
use wb_source::secrets::{Blocklist, MaskedMessages, Secret, Spelling, Syntax, purged};
use wb_store::{Config, Places, atomic, document};

use self::files::File;

wb_core::string_enum! {
    pub enum Store {
        /// The state folder and the thread workspace.
        State = "state",
        Archive = "archive",
        Index = "index",
        Cache = "cache",
        /// A file of a harness or another program, a run's worktree, or our settings file. We never edit those.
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

/// Something that we have no way to search. While there is any, nobody can say that the secret is nowhere.
#[derive(Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub cause: &'static str,
}

#[derive(Debug, Default)]
pub struct Report {
    pub places: Vec<Place>,
    pub skipped: Vec<Skipped>,
    /// Files that could not be searched or cleaned. The others still were.
    pub failures: Vec<Error>,
}

/// Finds the secret, and with `apply` removes it from all that is ours.
pub fn run(places: &Places, config: &Config, secret: &Secret, apply: bool) -> Report {
    let mut purge =
        Purge { places, secret, holders: Vec::new(), spellings: BTreeSet::new(), report: Report::default() };
    let _archive_lock = apply.then(|| purge.attempt(history::lock_archive(places)));

    let roots = purge.attempt(transcript::roots(places, config)).unwrap_or_default();
    let listing = files::list(places, &roots);
    purge.report.skipped = listing.skipped;
    purge.report.failures.extend(listing.failures);
    let ours: Vec<_> = listing.files.iter().filter(|file| file.store != Store::Foreign).cloned().collect();
    purge.search_files(listing.files);
    let transcripts = purge.search_transcripts(&roots);
    let better_known = purge.attempt(secret.knowing(&purge.spellings)).flatten();
    if let Some(secret) = &better_known {
        purge.secret = secret;
        purge.search_again(ours);
    }
    let indexes = history::index_folders(places);
    let in_indexes: Vec<_> = indexes.iter().map(|folder| history::index_holds(folder, secret)).collect();

    if apply {
        let next = purge.next_blocklist();
        purge.attempt(MaskedMessages::note_changes(places, &transcripts, &next));
        purge.save(&next);
        purged::with_list(next, || purge.clean_files());
    } else {
        for holder in std::mem::take(&mut purge.holders) {
            purge.found(holder.file.store, &holder.file.path, holder.count, false);
        }
    }
    for (folder, holds) in indexes.into_iter().zip(in_indexes) {
        purge.settle_index(folder, holds, apply);
    }
    purge.into_report()
}

fn unsearchable(path: &Path, cause: &dyn Display) -> Error {
    Error::new(ErrorCode::Unreadable, format!("{} could not be searched: {cause}", path.display()))
        .with_hint("check who owns it, and its mode")
}

/// A file in which the secret was found.
struct Holder {
    file: File,
    count: Option<usize>,
}

struct Purge<'a> {
    places: &'a Places,
    secret: &'a Secret,
    holders: Vec<Holder>,
    /// How the files that hold it spell it.
    spellings: BTreeSet<Spelling>,
    report: Report,
}

impl Purge<'_> {
    fn search_files(&mut self, files: Vec<File>) {
        let outcomes: Vec<_> = files.par_iter().map(|file| content::search(self.secret, file)).collect();
        for (file, outcome) in files.into_iter().zip(outcomes) {
            self.check_name(&file);
            let (sightings, gap) = match outcome {
                Ok(searched) => searched,
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => continue,
                Err(error) => {
                    self.report.failures.push(unsearchable(&file.path, &error));
                    continue;
                }
            };
            if let Some(cause) = gap {
                self.report.skipped.push(Skipped { path: file.path.clone(), cause });
            }
            // Our own excerpts are cleaned and never come back, but whatever gave us the whole may give it again.
            let stays = matches!(file.store, Store::Foreign | Store::Archive);
            self.spellings.extend(sightings.spellings.into_iter().filter(|spelling| stays || spelling.is_whole()));
            if sightings.count > 0 {
                self.holders.push(Holder { file, count: Some(sightings.count) });
            }
        }
    }

    /// Looks for excerpts of the spellings that the first search met. That search has reported what can't be read.
    fn search_again(&mut self, ours: Vec<File>) {
        let count_in = |file: &File| content::search(self.secret, file).map_or(0, |(sightings, _)| sightings.count);
        let counts: Vec<_> = ours.par_iter().map(count_in).collect();
        self.holders.retain(|holder| holder.file.store == Store::Foreign);
        let holders = ours.into_iter().zip(counts).filter(|(_, count)| *count > 0);
        self.holders.splice(..0, holders.map(|(file, count)| Holder { file, count: Some(count) }));
    }

    fn check_name(&mut self, file: &File) {
        let own_part = [&self.places.cache, &self.places.threads, &self.places.state]
            .into_iter()
            .find_map(|root| file.path.strip_prefix(root).ok());
        let name = own_part.unwrap_or(Path::new("")).to_string_lossy();
        if file.store != Store::Foreign && self.secret.hide_in(&name) != name {
            let message = format!("the name of {} holds the secret", file.path.display());
            self.report
                .failures
                .push(Error::new(ErrorCode::SecretInName, message).with_hint("delete or rename that file"));
        }
    }

    /// Searches the sessions in databases, which split a long text between their pages. Gives every transcript that
    /// holds the secret.
    fn search_transcripts(&mut self, roots: &[Root]) -> Vec<Transcript> {
        let found = transcript::discover(roots, &Archive::new(self.places));
        for (path, error) in &found.unreadable {
            let failure = unsearchable(path, error);
            if !self.report.failures.contains(&failure) {
                self.report.failures.push(failure);
            }
        }
        let (in_databases, mut holding): (Vec<_>, Vec<_>) =
            found.transcripts.into_iter().partition(|transcript| transcript.part.is_some());
        let holders: HashSet<_> = self.holders.iter().map(|holder| holder.file.real.clone()).collect();
        let holds = |file: &Transcript| file.path.canonicalize().is_ok_and(|real| holders.contains(&real));
        holding.retain(|transcript| holds(transcript) || transcript.format.side_files(transcript).iter().any(holds));
        holding.extend(in_databases.into_iter().filter(|session| self.search_database_session(session)));
        holding
    }

    fn search_database_session(&mut self, session: &Transcript) -> bool {
        let rows = purged::with_list(Arc::default(), || session.open_at(0));
        let outcome = rows.and_then(|rows| self.secret.search(Syntax::Json, rows));
        let outcome = outcome.map_err(|error| unsearchable(&session.path, &error));
        let Some(sightings) = self.attempt(outcome).filter(|sightings| sightings.count > 0) else { return false };
        self.spellings.extend(sightings.spellings);
        if !self.holders.iter().any(|holder| holder.file.path == session.path) {
            let file = File { store: Store::Foreign, path: session.path.clone(), real: session.path.clone() };
            self.holders.push(Holder { file, count: None });
        }
        true
    }

    fn next_blocklist(&mut self) -> Arc<Blocklist> {
        let mut list = Arc::unwrap_or_clone(purged::last_known());
        let seen = std::mem::take(&mut self.spellings).into_iter().flat_map(Spelling::with_relatives);
        list.add(self.secret.usual_spellings().chain(seen), &wb_store::random_id());
        Arc::new(list)
    }

    /// A list that can't be read is never replaced, since it may be all that keeps other secrets out.
    fn save(&mut self, next: &Blocklist) {
        let saved = purged::list().and_then(|_| document::write(&purged::file_in(&self.places.state), next));
        if self.attempt(saved).is_some() {
            // Running agents' supervisors and MCP servers must have stopped writing it before we clean.
            std::thread::sleep(purged::NOTICED_WITHIN);
        }
    }

    fn clean_files(&mut self) {
        for Holder { file, count } in std::mem::take(&mut self.holders) {
            let is_removed = file.store != Store::Foreign && {
                let outcome = self.clean(&file).map_err(|error| error.within(file.path.display()));
                self.attempt(outcome).is_some()
            };
            self.found(file.store, &file.path, count, is_removed);
        }
    }

    fn clean(&self, file: &File) -> Result<()> {
        if file.store == Store::Cache {
            return Ok(atomic::remove(&file.real).map(drop)?);
        }
        // A writer that was killed may have left it, and the next one has cleared it away.
        if !file.real.exists() {
            return Ok(());
        }
        if file.store == Store::Archive && file.path.extension().is_some_and(|extension| extension == "zst") {
            history::mask_copy(&file.real)?;
            if content::search(self.secret, file)?.0.count == 0 {
                return Ok(());
            }
        }
        content::scrub(self.secret, file)
    }

    /// With `apply` all of the index goes, whatever it holds, because it was built from the unmasked transcripts.
    fn settle_index(&mut self, folder: std::path::PathBuf, holds: Option<bool>, apply: bool) {
        let is_removed = apply && self.attempt(history::delete_index(&folder)).is_some();
        match holds {
            Some(true) => self.found(Store::Index, &folder, None, is_removed),
            None if !is_removed => {
                let cause = "this index is damaged or another release's, and --apply deletes it";
                self.report.skipped.push(Skipped { path: folder, cause });
            }
            _ => {}
        }
    }

    fn found(&mut self, store: Store, path: &Path, count: Option<usize>, removed: bool) {
        let path = RecordPath::from(self.secret.hide_in(RecordPath::lossy(path).as_str()));
        let id = format!("purge:{path}");
        self.report.places.push(Place { observed: crate::observed_now(&id), id, store, path, count, removed });
    }

    /// Notes a failure, which must not stop the rest of the work.
    fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.report.failures.push(error)).ok()
    }

    /// Paths may hold the secret too.
    fn into_report(mut self) -> Report {
        self.report.failures.dedup();
        for failure in &mut self.report.failures {
            failure.message = self.secret.hide_in(&failure.message);
        }
        for skipped in &mut self.report.skipped {
            skipped.path = self.secret.hide_in(&skipped.path.to_string_lossy()).into();
        }
        self.report
    }
}
