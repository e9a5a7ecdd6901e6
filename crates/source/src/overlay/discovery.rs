use std::path::{Path, PathBuf};

use serde::Deserialize;
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Config, Places, read};

wb_core::string_enum! {
    /// What named the overlay.
    pub enum FoundBy {
        Variable = "GOV_OVERLAY",
        Config = "config",
        /// The folder that was chosen in the desktop Workbench.
        Desktop = "desktop-selection",
        Search = "WB_OVERLAY_SEARCH_ROOT",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// As it was named.
    pub path: PathBuf,
    /// With symlinks resolved.
    pub root: PathBuf,
    pub found_by: FoundBy,
}

/// The table `[observe]`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    overlay: Option<PathBuf>,
}

pub fn check_settings(config: &Config) -> Result<()> {
    config.section::<Settings>("observe").map(drop)
}

/// Finds the overlay where the user said to look, and nowhere else. `None` if they have said nothing.
pub fn discover(places: &Places, config: &Config) -> Result<Option<Location>> {
    let search_root = places.variable("WB_OVERLAY_SEARCH_ROOT");
    let configured = config.section::<Settings>("observe")?.overlay.filter(|_| search_root.is_none());
    let named = (places.variable("GOV_OVERLAY").map(|path| (path, FoundBy::Variable)))
        .or_else(|| Some((places.expand(&configured?), FoundBy::Config)))
        .or_else(|| Some((desktop_selection(places)?, FoundBy::Desktop)));
    let (path, found_by) = match (named, search_root) {
        (Some(named), _) => named,
        (None, Some(folder)) => (search(&folder)?, FoundBy::Search),
        (None, None) => return Ok(None),
    };
    let root = path.canonicalize().ok().filter(|root| root.is_dir()).ok_or_else(|| {
        Error::new(ErrorCode::BadOverlay, format!("the overlay {} (from {found_by}) is not a folder", path.display()))
            .with_hint("correct the path, or unset it")
    })?;
    Ok(Some(Location { path, root, found_by }))
}

/// Another program's file, so a bad or outdated one is passed over.
fn desktop_selection(places: &Places) -> Option<PathBuf> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Selection {
        schema_version: u32,
        root: PathBuf,
    }

    let text = read::text(&places.state.join("state/overlay-root-binding-v1.json"), 1 << 16).ok()?;
    let Selection { schema_version, root } = serde_json::from_str(&text).ok()?;
    (schema_version == 1 && root.is_absolute() && root.is_dir()).then_some(root)
}

/// The one child or grandchild of `folder` that holds `overlay.yaml`.
fn search(folder: &Path) -> Result<PathBuf> {
    let is_overlay = |path: &PathBuf| path.join("overlay.yaml").is_file();
    let children = |path: &Path| path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut candidates = Vec::new();
    for child in children(folder) {
        let name = child.file_name().unwrap_or_default().as_encoded_bytes();
        if is_overlay(&child) {
            candidates.push(child);
        } else if !name.starts_with(b".") && name != b"node_modules" {
            candidates.extend(children(&child).filter(is_overlay));
        }
    }
    // A symlink to an overlay is not a second one.
    candidates.sort_by_cached_key(|path| (path.canonicalize().ok(), path.is_symlink()));
    candidates.dedup_by_key(|path| path.canonicalize().ok());
    let names: Vec<_> = candidates.iter().map(|path| path.display().to_string()).collect();
    let error = match candidates.len() {
        1 => return Ok(candidates.remove(0)),
        0 => Error::refused(
            ErrorCode::NoOverlay,
            format!("no folder within two levels of {} holds overlay.yaml", folder.display()),
        ),
        _ => Error::refused(ErrorCode::AmbiguousOverlay, format!("there are several overlays: {}", names.join(", "))),
    };
    Err(error.with_hint("set GOV_OVERLAY to the one that you mean"))
}
