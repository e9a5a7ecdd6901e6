//! Everything that is particular to one harness.

use std::path::PathBuf;

use wb_core::Harness;
use wb_store::{Places, read};

use crate::hook::Dialect;
use crate::installation::Installation;
use crate::launch::Launch;
use crate::location::{Location, distinct_paths};
use crate::transcript::Format;

/// One harness. Only its names are required: many can be read but not started, or started but not set up.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub id: &'static Harness,
    /// The name that its makers give it.
    pub title: &'static str,
    /// The folders, and files outside them, in which it keeps its settings and sessions.
    pub folders: &'static [Location],
    /// Variables that it sets in the shells that it gives its agent, apart from `session_variables`.
    pub shell_marks: &'static [&'static str],
    /// Variables that hold the session's id in those shells. The first that is set counts.
    pub session_variables: &'static [&'static str],
    pub transcripts: Option<Transcripts>,
    /// The command that reopens the session with this native id.
    pub resume: Option<fn(&str) -> CommandLine>,
    pub launch: Option<Launch>,
    pub hooks: Option<&'static Dialect>,
    /// Set-up leaves a harness that has none alone.
    pub installations: &'static [Installation],
    /// The folder of its Skysight summaries, which say what the user did on the screen.
    pub screen_summaries: Option<Location>,
}

impl Description {
    /// A harness of which nothing more is known. Each description starts from this.
    pub(crate) const fn new(id: &'static Harness, title: &'static str) -> Self {
        Self {
            id,
            title,
            folders: &[],
            shell_marks: &[],
            session_variables: &[],
            transcripts: None,
            resume: None,
            launch: None,
            hooks: None,
            installations: &[],
            screen_summaries: None,
        }
    }

    /// The paths of [`Self::folders`]. They need not exist.
    pub fn folder_paths(&self, places: &Places) -> Vec<PathBuf> {
        distinct_paths(self.folders, places)
    }

    /// Every location that the description names.
    pub(crate) fn locations(&self) -> impl Iterator<Item = &Location> {
        let roots = self.transcripts.into_iter().flat_map(Transcripts::stores).flat_map(|(_, roots)| roots);
        let settings = self.installations.iter().flat_map(Installation::locations);
        self.folders.iter().chain(roots).chain(settings).chain(&self.screen_summaries)
    }
}

/// How and where a harness stores its sessions.
#[derive(Clone, Copy, Debug)]
pub struct Transcripts {
    pub format: &'static dyn Format,
    pub roots: &'static [Location],
    pub expiry: Option<Expiry>,
    /// Other places where it keeps sessions, such as its editor's. Their formats each name their `store`.
    pub further_stores: &'static [Store],
}

impl Transcripts {
    pub(crate) const fn new(format: &'static dyn Format, roots: &'static [Location]) -> Self {
        Self { format, roots, expiry: None, further_stores: &[] }
    }

    /// The paths of [`Self::roots`]. They need not exist.
    pub fn root_paths(&self, places: &Places) -> Vec<PathBuf> {
        distinct_paths(self.roots, places)
    }

    /// The format and the roots of each store, the main one first.
    pub(crate) fn stores(self) -> impl Iterator<Item = (&'static dyn Format, &'static [Location])> {
        let further = self.further_stores.iter().map(|store| (store.format, store.roots));
        std::iter::once((self.format, self.roots)).chain(further)
    }
}

/// One more place where a harness keeps sessions, in a format of its own.
#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub format: &'static dyn Format,
    pub roots: &'static [Location],
    /// Takes the place of [`Description::resume`] for these sessions.
    pub resume: Option<fn(&str) -> CommandLine>,
}

/// The harness deletes a transcript that has not changed for some days.
#[derive(Clone, Copy, Debug)]
pub struct Expiry {
    pub default_days: u32,
    /// The JSON file, and the member of it, in which the user can choose another number.
    pub file: Location,
    pub setting: &'static str,
}

impl Expiry {
    pub fn days(&self, places: &Places) -> u32 {
        let text = read::text(&self.file.path(places), 16 << 20).unwrap_or_default();
        let settings: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        settings[self.setting].as_u64().map_or(self.default_days, |days| u32::try_from(days).unwrap_or(u32::MAX))
    }
}

/// A program, to be found on the PATH, and its arguments. No shell is involved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    pub program: &'static str,
    pub arguments: Vec<String>,
}

impl CommandLine {
    pub(crate) fn new(program: &'static str, arguments: &[&str]) -> Self {
        Self { program, arguments: arguments.iter().map(ToString::to_string).collect() }
    }

    /// The program, then the arguments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.program).chain(self.arguments.iter().map(String::as_str))
    }
}
