//! Which formats there are and where to look for each, by the harnesses' descriptions and the config file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use wb_core::{Error, ErrorCode, Harness, Result};
use wb_store::{Config, Places};

use super::{Format, Root};
use crate::harnesses::{ALL, describe};
use crate::location::distinct_paths;

/// The config file's `[history]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// More folders for each harness, such as transcripts copied from other machines.
    roots: BTreeMap<Harness, Vec<PathBuf>>,
    /// History's own setting, which shares the table.
    #[serde(rename = "tell_changes")]
    _tell_changes: bool,
    #[serde(rename = "prices")]
    _prices: serde::de::IgnoredAny,
}

/// The main format of every harness whose transcripts we read.
pub fn formats() -> impl Iterator<Item = &'static dyn Format> {
    ALL.iter().filter_map(|harness| Some(harness.transcripts?.format))
}

pub fn format_of(harness: &Harness) -> Result<&'static dyn Format> {
    formats().find(|format| format.harness() == *harness).ok_or_else(|| {
        let known: Vec<_> = formats().map(|format| format.harness().to_string()).collect();
        Error::new(ErrorCode::UnknownHarness, format!("there is no transcript reader for `{harness}`"))
            .with_hint(format!("the harnesses are {}", known.join(", ")))
    })
}

/// Where one harness keeps its transcripts, by its own variables and ours. The roots need not exist.
pub fn own_roots(places: &Places, harness: &Harness) -> Vec<Root> {
    let Some(transcripts) = describe(harness).and_then(|harness| harness.transcripts) else { return Vec::new() };
    let mut roots = Vec::new();
    for (format, locations) in transcripts.stores() {
        let paths = distinct_paths(locations, places);
        roots.extend(paths.into_iter().map(|path| Root { format, path, is_configured: false }));
    }
    roots
}

/// Fails if `[history]` has a key that nothing reads, or roots that can't be read.
pub fn check_settings(config: &Config) -> Result<()> {
    config.section::<Settings>("history").map(drop)
}

/// Every harness's own roots, and those that the config file adds. They need not exist.
pub fn roots(places: &Places, config: &Config) -> Result<Vec<Root>> {
    let mut roots: Vec<_> = ALL.iter().flat_map(|harness| own_roots(places, harness.id)).collect();
    for (harness, paths) in config.section::<Settings>("history")?.roots {
        let format = format_of(&harness).map_err(|error| Error { code: ErrorCode::BadConfig, ..error })?;
        let further_stores = describe(&harness).and_then(|it| it.transcripts).map_or(&[][..], |it| it.further_stores);
        // Each may be a copy of any of the harness's stores.
        for format in [format].into_iter().chain(further_stores.iter().map(|store| store.format)) {
            roots.extend(paths.iter().map(|path| Root { format, path: places.expand(path), is_configured: true }));
        }
    }
    Ok(roots)
}
