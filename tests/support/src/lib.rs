//! What the tests stand on. A [`Home`] is a throwaway home folder with a project in it; it runs our binaries there in a
//! cleared environment. Each [`Run`] checks every record that was printed against its schema in `schemas/`.
//! A [`Model`] is a scripted model server, and a [`Harness`] puts a real agent program into a home to talk to it.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

pub mod codex_hooks;
pub mod generated;
pub mod harness;
mod home;
pub mod model;
pub mod rig;
mod run;
pub mod schemas;
pub mod stand_in;
pub mod terminal;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use harness::Harness;
pub use home::Home;
pub use model::{Model, Reply};
pub use run::Run;

/// A path in the repository.
pub fn repo_path(relative: &str) -> PathBuf {
    let here = std::env::current_dir().unwrap();
    here.ancestors().find(|dir| dir.join("tests/support").is_dir()).expect("tests run in the repository").join(relative)
}

/// The folder that holds the binaries under test.
pub fn bin_dir() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).map(Path::to_owned).unwrap()
}

/// Polls until `probe` gives a value. The deadline only stops a hung test, and asserts nothing about speed.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}
