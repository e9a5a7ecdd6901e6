//! Which files set-up edits for each harness.

use std::path::PathBuf;

use wb_cli::process::find_on_path;
use wb_core::Harness;
use wb_harness::settings;
use wb_store::Places;

/// The harnesses that set-up knows.
pub const HARNESSES: [Harness; 3] = [Harness::CLAUDE, Harness::CODEX, Harness::WORKBUDDY];

/// One installation of a harness.
#[derive(Clone, Debug)]
pub struct Target {
    pub harness: Harness,
    pub folder: PathBuf,
    pub hooks_file: PathBuf,
    pub servers_file: PathBuf,
}

impl Target {
    /// The harnesses that are on this machine: those with a folder, or a program on the PATH.
    pub fn found(places: &Places) -> Vec<Self> {
        let has_program =
            |harness: &Harness| *harness != Harness::WORKBUDDY && find_on_path(harness.as_str()).is_some();
        let all = HARNESSES.into_iter().flat_map(|harness| Self::candidates(places, &harness));
        all.filter(|target| target.folder.is_dir() || has_program(&target.harness)).collect()
    }

    /// The installations of a harness that was asked for by name. If there is none yet, its usual place.
    pub fn named(places: &Places, harness: &Harness) -> Vec<Self> {
        let mut targets = Self::candidates(places, harness);
        if targets.iter().any(|target| target.folder.is_dir()) {
            targets.retain(|target| target.folder.is_dir());
        } else {
            targets.truncate(1);
        }
        targets
    }

    fn candidates(places: &Places, harness: &Harness) -> Vec<Self> {
        let target = |folder: PathBuf, hooks: &str, servers: PathBuf| Self {
            harness: harness.clone(),
            hooks_file: folder.join(hooks),
            servers_file: folder.join(servers),
            folder,
        };
        if *harness == Harness::CLAUDE {
            vec![target(settings::claude_dir(places), "settings.json", settings::claude_state_file(places))]
        } else if *harness == Harness::CODEX {
            vec![target(settings::codex_dir(places), "hooks.json", "config.toml".into())]
        } else {
            settings::workbuddy_dirs(places).map(|folder| target(folder, "settings.json", "mcp.json".into())).into()
        }
    }

    /// The harness's name, or its folder's where a harness has several.
    pub fn name(&self) -> String {
        let folder = self.folder.file_name().filter(|_| self.harness == Harness::WORKBUDDY);
        folder.map_or(self.harness.to_string(), |name| name.to_string_lossy().trim_start_matches('.').to_owned())
    }

    pub fn skill_file(&self, name: &str) -> PathBuf {
        self.folder.join("skills").join(name).join("SKILL.md")
    }

    pub fn is_codex(&self) -> bool {
        self.harness == Harness::CODEX
    }
}
