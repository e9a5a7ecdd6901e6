//! What is kept in the state folder's `record`, and the operations that read it.

mod foreign;
mod gc;
mod history;
mod recording;
mod search;
mod workflow;
mod writer;

use std::path::{Path, PathBuf};

pub use gc::{RAW_EVENTS_KEPT, Sweep};
pub use recording::{Manifest, Provenance, Recording, Status};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Error, ErrorCode, Grade, Observed, Partial, Result, Scheme, SourceRef, Time};
use wb_store::{ActivityLog, Durability, Log, Places, Worker, atomic, document, read};
pub use workflow::{Candidate, Workflow};
pub use writer::Writer;

use crate::model::Event;

/// The largest History, Workflow or import that is read.
pub(crate) const FILE_LIMIT: u64 = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Library<'a> {
    pub places: &'a Places,
}

/// What could be read, and a message for each file or line that could not.
fn readable<T>(outcomes: impl IntoIterator<Item = Result<T, impl ToString>>) -> Partial<Vec<T>> {
    outcomes.into_iter().map(|outcome| outcome.map_err(|cause| cause.to_string())).collect()
}

impl<'a> Library<'a> {
    pub fn new(places: &'a Places) -> Self {
        Self { places }
    }

    pub(crate) fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.places.state.join("record").join(relative)
    }

    /// One of a recording's files.
    pub(crate) fn file(&self, id: &str, name: &str) -> PathBuf {
        self.path("recordings").join(id).join(name)
    }

    /// The process that writes a recording.
    pub(crate) fn recorder(&self, id: &str) -> Worker {
        Worker::new(self.file(id, "lock"), self.file(id, "stop"))
    }

    /// Every recording of ours that can be read, newest first.
    pub(crate) fn manifests(&self) -> Result<Partial<Vec<Manifest>>> {
        let ids = read::names_in(&self.path("recordings"))?;
        let mut listing = readable(ids.iter().filter_map(|id| self.manifest(id).transpose()));
        listing.value.sort_by_key(|manifest| std::cmp::Reverse(manifest.started_at));
        Ok(listing)
    }

    /// A recording as it stands. One whose recorder has died is marked as interrupted on the way.
    pub(crate) fn manifest(&self, id: &str) -> Result<Option<Manifest>> {
        let load = || {
            Ok::<_, Error>(
                document::read::<Manifest>(&self.file(id, "recording.json"))?
                    .map(|found| Manifest { id: id.to_owned(), ..found }),
            )
        };
        let manifest = load()?;
        if manifest.as_ref().is_none_or(|found| found.status != Status::Incomplete) || self.recorder(id).is_alive() {
            return Ok(manifest);
        }
        // It may have finished between our reading it and our trying its lock.
        Ok(load()?.map(|mut manifest| {
            if manifest.status == Status::Incomplete {
                manifest.status = Status::Interrupted;
                manifest.reason = Some("the recorder died".to_owned());
                // The answer is right even if the folder can't be written; the next reader tries again.
                manifest = Writer::salvage(*self, manifest.clone()).unwrap_or(manifest);
            }
            manifest
        }))
    }

    /// Our recordings and other programs' Histories, newest first.
    pub fn recordings(&self) -> Result<Partial<Vec<Recording>>> {
        let Partial { value: items, warnings: damage } = self.manifests()?;
        let mut listing =
            readable(items.into_iter().map(|manifest| self.present(manifest)).chain(foreign::all(self.places)));
        listing.warnings.extend(damage);
        listing.value.sort_by_key(|recording| std::cmp::Reverse(recording.started_at));
        Ok(listing)
    }

    /// The recordings that are going on now.
    pub fn active(&self) -> Result<Vec<Recording>> {
        let live = self.manifests()?.value.into_iter().filter(|manifest| manifest.status == Status::Incomplete);
        live.map(|manifest| self.present(manifest)).collect()
    }

    /// A recording with its whole History, by its id or a prefix of it.
    pub fn recording(&self, wanted: &str) -> Result<Recording> {
        let ids = read::names_in(&self.path("recordings"))?;
        let missing = |error: Error| if error.hint.is_some() { error } else { error.with_hint("see `wb-record list`") };
        match wb_core::by_prefix(wanted, "recording", ids, String::clone) {
            Ok(id) => {
                self.present(self.manifest(&id)?.ok_or_else(|| {
                    missing(Error::new(ErrorCode::NotFound, format!("the recording {id} never began")))
                })?)
            }
            Err(error) if error.code == ErrorCode::NotFound => {
                wb_core::by_prefix(wanted, "recording", foreign::all(self.places).into_iter().flatten(), |found| {
                    found.id.clone()
                })
                .map_err(missing)
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn present(&self, manifest: Manifest) -> Result<Recording> {
        let path = self.file(&manifest.id, "history.md");
        let text = read::text(&path, FILE_LIMIT)?;
        let observed = self.observe(&path, &text);
        let has_events = self.file(&manifest.id, "events.jsonl").exists();
        Ok(manifest.into_recording(&path, text, observed, has_events))
    }

    /// A recording's raw events, while they last.
    pub fn events(&self, id: &str) -> Result<Partial<Vec<Event>>> {
        Ok(readable(Log::new(self.file(id, "events.jsonl")).read_from::<Event>(0)?))
    }

    fn observe(&self, path: &Path, text: &str) -> Observed {
        let relative = path.strip_prefix(&self.places.state).unwrap_or(path);
        Observed::file(SourceRef::new(Scheme::State, relative.as_os_str().as_encoded_bytes()), wb_store::now())
            .of_text(text)
    }

    /// Tells wb-attention.
    pub(crate) fn report(&self, kind: ActivityKind, title: Option<&str>, text: &str) -> Result<()> {
        let id = wb_store::random_id();
        let observed = witnessed(Grade::Observed, &id, wb_store::now());
        let activity = Activity { title: title.map(str::to_owned), ..Activity::new(id, kind, text, observed) };
        ActivityLog::new(self.places).append(&[activity], Durability::Synced).map(drop)
    }
}

/// Something that one of our processes saw happen.
pub(crate) fn witnessed(grade: Grade, id: &str, at: Time) -> Observed {
    Observed::process(grade, SourceRef::new(Scheme::Event, format!("record/{id}")), at)
}

/// Eight hexadecimal digits after a letter that tells recordings, Workflows and replays apart.
pub(crate) fn new_id(letter: char) -> String {
    format!("{letter}{}", &wb_store::random_id()[..8])
}

/// Deletes one of our folders, and says whether it was there.
pub(crate) fn remove_folder(path: &Path) -> Result<bool> {
    wb_store::fault::step()?;
    let removed = read::if_exists(fs_err::remove_dir_all(path))?.is_some();
    if removed {
        atomic::sync_folder_of(path)?;
    }
    Ok(removed)
}
