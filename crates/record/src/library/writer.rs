//! Writes one recording. It takes only steps that are already redacted.

use wb_core::{Grade, Result, Time};
use wb_store::{Durability, Log, atomic, document};

use super::{Candidate, Library, Manifest, Obstacle, Provenance, Status, history, observed_by_us};
use crate::model::{Event, Step};
use crate::rules::steps;

/// Its owner holds the recording's lock.
pub struct Writer<'a> {
    library: Library<'a>,
    pub manifest: Manifest,
    events: Vec<Event>,
    damaged: usize,
}

impl<'a> Writer<'a> {
    /// The recording is not visible until it is published.
    pub fn new(library: Library<'a>, manifest: Manifest) -> Self {
        Self { library, manifest, events: Vec::new(), damaged: 0 }
    }

    /// Brings the History of a dead recorder up to its last event.
    pub(super) fn recover(library: Library<'a>, mut manifest: Manifest) -> Result<Manifest> {
        let listing = library.events(&manifest.id)?;
        manifest.stopped_at = Some(listing.value.last().map_or(manifest.started_at, |event| event.time));
        let mut writer = Self { library, manifest, events: listing.value, damaged: listing.warnings.len() };
        writer.publish()?;
        Ok(writer.manifest)
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn steps(&self) -> Vec<Step> {
        steps::from_events(self.events.iter().map(|event| event.step.clone()))
    }

    pub fn append(&mut self, steps: Vec<(Time, Step)>) -> Result<()> {
        let grade = if self.manifest.origin == Provenance::Captured { Grade::Observed } else { Grade::Unknown };
        let mut events = Vec::new();
        for (time, step) in steps {
            let id = format!("{}#{}", self.manifest.id, self.events.len() + events.len() + 1);
            let text = step.to_string();
            events.push(Event { observed: observed_by_us(grade, &id, time).of_text(&text), id, time, step, text });
        }
        let lines = events.iter().map(document::to_line).collect::<Result<Vec<_>>>()?.concat();
        Log::new(self.library.file(&self.manifest.id, "events.jsonl")).append_lines(&lines, Durability::Synced)?;
        self.events.extend(events);
        Ok(())
    }

    /// Writes the events again if `change` alters any.
    pub fn revise(&mut self, change: impl Fn(&mut Step)) -> Result<()> {
        let earlier = self.events.clone();
        for event in &mut self.events {
            change(&mut event.step);
            event.text = event.step.to_string();
            event.observed = event.observed.clone().of_text(&event.text);
        }
        if self.events == earlier {
            return Ok(());
        }
        let lines = self.events.iter().map(document::to_line).collect::<Result<Vec<_>>>()?.concat();
        Log::new(self.library.file(&self.manifest.id, "events.jsonl")).rewrite(|_| lines)
    }

    pub fn end(&mut self, status: Status, reason: &str, at: Time) -> Result<()> {
        self.manifest.status = status;
        self.manifest.reason = Some(reason.to_owned());
        self.manifest.stopped_at = Some(at);
        self.publish()
    }

    /// Writes the History, the Candidate of a completed recording, and last the manifest.
    pub fn publish(&mut self) -> Result<()> {
        let steps = self.steps();
        self.manifest.steps = steps.len();
        self.manifest.obstacles = Obstacle::all_in(&steps, self.manifest.surface);
        self.manifest.gaps = self.manifest.obstacles.len();
        let file = |name| self.library.file(&self.manifest.id, name);
        let page = history::render(&self.manifest, &self.events, &steps, self.damaged);
        atomic::write(&file("history.md"), wb_source::secrets::purged::last_known().masked(&page).as_bytes())?;
        if self.manifest.status == Status::Completed {
            document::write(&file("candidate.json"), &Candidate::new(&self.manifest, steps))?;
        }
        document::write(&file("recording.json"), &self.manifest)
    }
}
