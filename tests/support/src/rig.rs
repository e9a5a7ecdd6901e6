//! The real programs that `tests/rig/run` installs. A rig test fails, and never skips, when one is missing.

use std::path::PathBuf;

/// A path below the folder that the rig installs into.
#[track_caller]
pub fn installed(relative: &str) -> PathBuf {
    let folder = std::env::var_os("WB_RIG").expect("run rig tests through tests/rig/run, which cuts off the network");
    let path = PathBuf::from(folder).join(relative);
    assert!(path.exists(), "{} is missing: tests/rig/run installs it", path.display());
    path
}
