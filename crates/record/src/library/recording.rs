use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, RecordPath, Time};

use crate::model::{Action, Step, Surface};
use crate::rules::steps;

wb_core::string_enum! {
    pub enum Status {
        /// It is still being recorded.
        Incomplete = "incomplete",
        /// It was stopped. Only such a recording yields a Workflow.
        Completed = "completed",
        /// Its recorder, or what it listened to, died.
        Interrupted = "interrupted",
    }
}

wb_core::string_enum! {
    pub enum Provenance {
        Captured = "captured",
        Imported = "imported",
        /// A summary by Codex, which we only read.
        Skysight = "skysight",
        /// A History of Memmy's, which we only read.
        Memmy = "memmy",
    }
}

/// A step that no replay can get through.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Obstacle {
    /// Counted from 1.
    pub step: usize,
    pub reason: String,
}

impl Obstacle {
    pub(crate) fn all_in(steps: &[Step], surface: Surface) -> Vec<Self> {
        let at = |index: usize| {
            // An agent replays a macOS recording, and checks a step without effects by where it was done.
            if surface == Surface::Macos && !matches!(steps[index].action, Action::Gap { .. }) {
                return None;
            }
            Some(Self { step: index + 1, reason: steps::obstacle(&steps[index], steps.get(index + 1))? })
        };
        (0..steps.len()).filter_map(at).collect()
    }
}

/// recording.json. Its status changes last, so it never promises a file that is not there.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub id: String,
    pub title: String,
    pub surface: Surface,
    pub origin: Provenance,
    pub status: Status,
    pub started_at: Time,
    /// When it ends by itself.
    pub limit_at: Option<Time>,
    pub stopped_at: Option<Time>,
    /// Why it ended.
    pub reason: Option<String>,
    pub steps: usize,
    pub gaps: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
}

impl Record for Manifest {
    const TYPE: &'static str = "record.manifest";
}

/// A recording and its History.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub id: String,
    pub title: String,
    pub origin: Provenance,
    /// Unknown for another program's History.
    pub surface: Option<Surface>,
    pub status: Status,
    pub started_at: Time,
    /// When it ends by itself.
    pub limit_at: Option<Time>,
    pub stopped_at: Option<Time>,
    /// Why it ended.
    pub reason: Option<String>,
    pub steps: usize,
    /// How often something happened that was not captured, or not well enough to be replayed.
    pub gaps: usize,
    /// Which steps those are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// Its raw events have not expired.
    pub raw_events: bool,
    /// The History's file.
    pub path: RecordPath,
    /// For another program's History, the folder that its sourceRef starts from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    /// Of a search hit: higher is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<usize>,
    /// The History; in a list its title, and in a search hit the lines that match.
    pub text: String,
    pub observed: Observed,
}

impl Record for Recording {
    const TYPE: &'static str = "record.recording";
}

impl Manifest {
    pub(crate) fn new(title: &str, surface: Surface, origin: Provenance, started_at: Time) -> Self {
        let title = wb_core::text::summary(&wb_source::secrets::mask(title), 200);
        Self {
            id: super::new_id('r'),
            title,
            surface,
            origin,
            status: Status::Incomplete,
            started_at,
            limit_at: None,
            stopped_at: None,
            reason: None,
            steps: 0,
            gaps: 0,
            obstacles: Vec::new(),
        }
    }

    pub(super) fn into_recording(self, path: &Path, text: String, observed: Observed, raw_events: bool) -> Recording {
        let Self {
            id,
            title,
            surface,
            origin,
            status,
            started_at,
            limit_at,
            stopped_at,
            reason,
            steps,
            gaps,
            obstacles,
        } = self;
        let surface = Some(surface);
        let path = RecordPath::lossy(path);
        Recording {
            id,
            title,
            origin,
            surface,
            status,
            started_at,
            limit_at,
            stopped_at,
            reason,
            steps,
            gaps,
            obstacles,
            raw_events,
            path,
            root: None,
            score: None,
            text,
            observed,
        }
    }
}

impl Recording {
    /// The same record with less than the whole History as its text.
    #[must_use]
    pub fn showing(self, text: String) -> Self {
        Self { observed: self.observed.showing(&text), text, ..self }
    }

    /// With only its title as text. A packet still gets the whole History.
    #[must_use]
    pub fn brief(self) -> Self {
        let title = self.title.clone();
        self.showing(title)
    }
}
