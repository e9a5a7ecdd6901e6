//! Which threads the workspace has, by HaL's layout. Tools that name a thread need not know what is in it.

use std::path::PathBuf;

use wb_core::{Result, by_prefix};
use wb_store::{Places, read};

/// Holds a folder for each thread.
pub fn folder(places: &Places) -> PathBuf {
    places.threads.join("work/threads")
}

fn slugs(places: &Places) -> Result<Vec<String>> {
    Ok(read::names_in(&folder(places))?.into_iter().filter(|slug| exists(places, slug)).collect())
}

/// `slug` must be the name of one folder.
pub fn exists(places: &Places, slug: &str) -> bool {
    let dir = folder(places).join(slug);
    ["THREAD.yaml", "BRIEF.md"].iter().any(|file| dir.join(file).exists())
}

/// The slug that is `wanted`, or the only one that starts so.
pub fn find(places: &Places, wanted: &str) -> Result<String> {
    by_prefix(wanted, "thread", slugs(places)?, String::clone).map_err(|error| {
        error.within(places.threads.display()).or_hint("see `wb-thread list`, or make it with `wb-thread new`")
    })
}
