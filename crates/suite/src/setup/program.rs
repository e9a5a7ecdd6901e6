//! The copies of `wb` that harnesses run: `versions/<version>-<hash>/wb`, and the link `current` that picks one.
//!
//! Settings name only `current/wb`. An upgrade therefore changes no hook's text, which Codex would take as a new hook.

use std::path::{Path, PathBuf};

use wb_core::{Fingerprint, Result};
use wb_store::atomic::{self, Staged};
use wb_store::{Places, read, unix};

use crate::transaction::{Change, Content};

/// How every path that we register ends, wherever the state folder was at the time.
const STABLE_SUFFIX: &str = "setup/current/wb";

/// The one path that hooks and MCP entries name.
pub fn stable_path(places: &Places) -> PathBuf {
    places.state.join(STABLE_SUFFIX)
}

pub fn is_ours(program: &str) -> bool {
    Path::new(program).ends_with(STABLE_SUFFIX)
}

pub fn versions_folder(places: &Places) -> PathBuf {
    super::folder(places).join("versions")
}

/// The build that `current` leads to, if it is there.
pub fn installed_build(places: &Places) -> Option<String> {
    let target = super::folder(places).join("current").read_link().ok()?;
    stable_path(places).is_file().then(|| Some(target.file_name()?.to_str()?.to_owned()))?
}

/// The running program's version and a hash of its bytes.
pub fn running_build(places: &Places) -> Result<String> {
    let this = fs_err::File::open(std::env::current_exe()?)?;
    let prefix = concat!(env!("CARGO_PKG_VERSION"), "-");
    // A copy keeps its original's time, which saves hashing the whole program on every run.
    let stamp = |metadata: std::fs::Metadata| (metadata.len(), unix::Timestamp::modified(&metadata));
    if let Some(build) = installed_build(places).filter(|build| build.starts_with(prefix))
        && stable_path(places).metadata().ok().map(stamp) == Some(stamp(this.metadata()?))
    {
        return Ok(build);
    }
    Ok(format!("{prefix}{}", Fingerprint::of_reader(this)?.short()))
}

/// The change that makes `current` lead to a build. The link is relative, so the state folder can be copied.
pub fn switch_to(places: &Places, build: &str) -> Result<Change> {
    let path = super::folder(places).join("current");
    Ok(Change { before: Content::at(&path)?, after: Content::Link(Path::new("versions").join(build)), path })
}

/// Copies the running program, unless that build is there already. Nothing uses it until the link is switched.
pub fn copy_running(places: &Places, build: &str) -> Result<()> {
    let copy = versions_folder(places).join(build).join("wb");
    if copy.is_file() {
        return Ok(());
    }
    let mut original = fs_err::File::open(std::env::current_exe()?)?;
    let mut staged = Staged::new(&copy)?;
    std::io::copy(&mut original, &mut staged)?;
    staged.set_mode(0o500)?;
    staged.set_modified(original.metadata()?.modified()?)?;
    Ok(staged.replace()?)
}

/// Keeps the running program's copy from being deleted, for as long as the file is held.
pub fn hold_running() -> Option<std::fs::File> {
    std::fs::File::open(std::env::current_exe().ok()?).ok().filter(|file| file.try_lock_shared().is_ok())
}

/// Deletes the builds other than `kept` that no server still runs. One that stays only takes room.
pub fn prune(places: &Places, kept: &[&str]) {
    let folder = versions_folder(places);
    for build in read::names_in(&folder).unwrap_or_default().iter().filter(|build| !kept.contains(&build.as_str())) {
        let in_use = std::fs::File::open(folder.join(build).join("wb")).is_ok_and(|file| file.try_lock().is_err());
        if !in_use {
            atomic::discard(&folder.join(build));
        }
    }
}
