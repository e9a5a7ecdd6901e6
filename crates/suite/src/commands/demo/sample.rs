//! A made-up home: one small project, and three sessions that worked on it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use wb_core::Result;

const PROJECT: &str = "tidepool";

const FILES: [(&str, &str); 4] = [
    ("tidepool/src/auth.rs", include_str!("../../../assets/demo/auth.rs.txt")),
    // Someone has changed this file since the last session saw it.
    ("tidepool/src/config.rs", include_str!("../../../assets/demo/config.rs.txt")),
    (".bashrc", "PS1='demo$ '\n"),
    (".zshrc", "PS1='demo$ '\n"),
];

/// Each transcript's path, its text, and its age in hours.
const SESSIONS: [(&str, &str, u64); 3] = [
    (
        ".claude/projects/tidepool/5b1e7c02-4d3a-4f61-9b27-8c0e6a1d94f3.jsonl",
        include_str!("../../../assets/demo/race.jsonl"),
        6 * 24,
    ),
    (
        ".codex/sessions/rollout-019c4e1a-77b2-7d10-a5c3-2f9b0e6d8a41.jsonl",
        include_str!("../../../assets/demo/test.jsonl"),
        2 * 24,
    ),
    (
        ".claude/projects/tidepool/e83a06d9-71c5-4b08-a3f4-6d92c5e7b810.jsonl",
        include_str!("../../../assets/demo/timeout.jsonl"),
        2,
    ),
];

/// The user's variables that say how to show things. No other reaches the sample, since it might name their own files.
const DISPLAY_VARIABLES: [&str; 7] = ["LANG", "LC_ALL", "NO_COLOR", "PAGER", "TERM", "TZ", "WB_PAGER"];

/// It is deleted when this is dropped.
pub struct SampleHome {
    path: PathBuf,
    _folder: TempDir,
}

impl SampleHome {
    pub fn create() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("wb-demo-").tempdir()?;
        let path = fs_err::canonicalize(folder.path())?;
        for (file, text) in FILES {
            wb_store::atomic::write_cache(&path.join(file), text.as_bytes())?;
        }
        let quoted_project = serde_json::Value::from(path.join(PROJECT).to_string_lossy()).to_string();
        let project = &quoted_project[1..quoted_project.len() - 1];
        for (file, template, hours) in SESSIONS {
            let time = wb_store::now().minus(Duration::from_hours(hours));
            let transcript = template.replace("@TIME@", &time.to_string()).replace("@CWD@", project);
            wb_store::atomic::write_cache(&path.join(file), transcript.as_bytes())?;
        }
        Ok(Self { path, _folder: folder })
    }

    /// A program that starts in the sample project, and takes this home for the user's.
    pub fn command(&self, program: &Path) -> Command {
        let kept = DISPLAY_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(program);
        command.env_clear().envs(kept).env("HOME", &self.path).current_dir(self.path.join(PROJECT));
        command
    }
}
