//! What is kept in the state folder's `record`. This file says where; the modules read and write it.

mod edit;
mod foreign;
mod gc;
mod history;
mod reading;
mod recording;
mod search;
mod workflow;
mod writer;

use std::path::{Path, PathBuf};

pub use edit::Edit;
pub use gc::{GcReport, RAW_EVENTS_KEPT};
pub(crate) use history::plain;
pub use recording::{Manifest, Obstacle, Provenance, Recording, Status};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Grade, Observed, Partial, Result, Scheme, SourceRef, Time};
use wb_store::{ActivityLog, Durability, Places, Worker, atomic, read};
pub use workflow::{Candidate, Workflow};
pub use writer::Writer;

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

    fn observe(&self, path: &Path, text: &str) -> Observed {
        let relative = path.strip_prefix(&self.places.state).unwrap_or(path);
        Observed::file(SourceRef::new(Scheme::State, relative.as_os_str().as_encoded_bytes()), wb_store::now())
            .of_text(text)
    }

    /// Tells wb-attention.
    pub(crate) fn report(&self, kind: ActivityKind, title: Option<&str>, text: &str) -> Result<()> {
        let id = wb_store::random_id();
        let observed = observed_by_us(Grade::Observed, &id, wb_store::now());
        let activity = Activity { title: title.map(str::to_owned), ..Activity::new(id, kind, text, observed) };
        ActivityLog::new(self.places).append(&[activity], Durability::Synced).map(drop)
    }
}

/// The provenance of something that one of our processes saw happen.
pub(crate) fn observed_by_us(grade: Grade, id: &str, at: Time) -> Observed {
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
