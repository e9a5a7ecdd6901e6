//! Finding and reading recordings.

use wb_core::{Error, ErrorCode, Partial, Result};
use wb_store::{Log, document, read};

use super::{FILE_LIMIT, Library, Manifest, Recording, Status, Writer, foreign, readable};
use crate::model::Event;

impl Library<'_> {
    /// Every recording of ours that can be read, newest first.
    pub(crate) fn manifests(&self) -> Result<Partial<Vec<Manifest>>> {
        let ids = read::names_in(&self.path("recordings"))?;
        let mut listing = readable(ids.iter().filter_map(|id| self.manifest(id).transpose()));
        listing.value.sort_by_key(|manifest| std::cmp::Reverse(manifest.started_at));
        Ok(listing)
    }

    /// A recording as it stands. One whose recorder has died is marked as interrupted on the way.
    pub(crate) fn manifest(&self, id: &str) -> Result<Option<Manifest>> {
        let stored = self.stored_manifest(id)?;
        let is_incomplete = stored.as_ref().is_some_and(|manifest| manifest.status == Status::Incomplete);
        if !is_incomplete || self.recorder(id).is_alive() {
            return Ok(stored);
        }
        // Read again, because the recorder may have finished between the first reading and the test of its lock.
        match self.stored_manifest(id)? {
            Some(manifest) if manifest.status == Status::Incomplete => Ok(Some(self.mark_interrupted(manifest))),
            finished => Ok(finished),
        }
    }

    fn stored_manifest(&self, id: &str) -> Result<Option<Manifest>> {
        let stored = document::read::<Manifest>(&self.file(id, "recording.json"))?;
        Ok(stored.map(|manifest| Manifest { id: id.to_owned(), ..manifest }))
    }

    fn mark_interrupted(&self, manifest: Manifest) -> Manifest {
        let manifest =
            Manifest { status: Status::Interrupted, reason: Some("the recorder died".to_owned()), ..manifest };
        // The answer is right even if the folder can't be written; the next reader tries again.
        Writer::recover(*self, manifest.clone()).unwrap_or(manifest)
    }

    /// Our recordings and other programs' Histories, newest first.
    pub fn recordings(&self) -> Result<Partial<Vec<Recording>>> {
        let Partial { value: items, warnings: damage } = self.manifests()?;
        let mut listing =
            readable(items.into_iter().map(|manifest| self.load_recording(manifest)).chain(foreign::all(self.places)));
        listing.warnings.extend(damage);
        listing.value.sort_by_key(|recording| std::cmp::Reverse(recording.started_at));
        Ok(listing)
    }

    /// The recordings that are going on now.
    pub fn active(&self) -> Result<Vec<Recording>> {
        let live = self.manifests()?.value.into_iter().filter(|manifest| manifest.status == Status::Incomplete);
        live.map(|manifest| self.load_recording(manifest)).collect()
    }

    /// A recording with its whole History, by its id or a prefix of it.
    pub fn recording(&self, wanted: &str) -> Result<Recording> {
        let ids = read::names_in(&self.path("recordings"))?;
        let missing = |error: Error| if error.hint.is_some() { error } else { error.with_hint("see `wb-record list`") };
        match wb_core::by_prefix(wanted, "recording", ids, String::clone) {
            Ok(id) => {
                self.load_recording(self.manifest(&id)?.ok_or_else(|| {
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

    pub(crate) fn load_recording(&self, manifest: Manifest) -> Result<Recording> {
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
}
