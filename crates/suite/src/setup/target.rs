//! The installations of harnesses that set-up can edit.

use std::cell::OnceCell;
use std::path::PathBuf;

use wb_cli::process::find_on_path;
use wb_core::Harness;
use wb_harness::Description;
use wb_harness::hook::Release;
use wb_harness::installation::Installation;
use wb_store::{Config, Places};

/// The harnesses that set-up knows.
pub fn harnesses() -> impl Iterator<Item = &'static Description> {
    wb_harness::ALL.iter().copied().filter(|harness| !harness.installations.is_empty())
}

/// One installation of a harness.
#[derive(Clone, Debug)]
pub struct Target {
    pub harness: &'static Description,
    pub installation: &'static Installation,
    pub folder: PathBuf,
    release: OnceCell<Option<Release>>,
}

impl Target {
    /// The harnesses that are on this machine: those with settings, or a program on the PATH.
    pub fn found(places: &Places) -> Vec<Self> {
        let all = harnesses().flat_map(|harness| Self::candidates(places, harness));
        all.filter(|target| target.installation.is_present(places) || target.has_program()).collect()
    }

    /// The installations of a harness that was asked for by name. If there is none yet, its usual place.
    pub fn named(places: &Places, id: &Harness) -> Vec<Self> {
        let Some(harness) = wb_harness::describe(id) else { return Vec::new() };
        let mut targets = Self::candidates(places, harness);
        if targets.iter().any(|target| target.installation.is_present(places)) {
            targets.retain(|target| target.installation.is_present(places));
        } else {
            targets.truncate(1);
        }
        targets
    }

    fn candidates(places: &Places, harness: &'static Description) -> Vec<Self> {
        let target = |installation: &'static Installation| Self {
            harness,
            installation,
            folder: installation.folder.path(places),
            release: OnceCell::new(),
        };
        harness.installations.iter().map(target).collect()
    }

    /// What its program says to `--version`. It is asked only once.
    pub fn release(&self, places: &Places) -> Option<Release> {
        *self.release.get_or_init(|| {
            let config = Config::load(places).ok()?;
            let answers = wb_dispatch::capabilities(places, &config, std::slice::from_ref(self.harness.id)).ok()?;
            Release::parse(answers.first()?.version.as_ref()?)
        })
    }

    fn has_program(&self) -> bool {
        self.harness.launch.is_some_and(|launch| find_on_path(launch.program).is_some())
    }
}
