use std::path::{Path, PathBuf};

use wb_store::Places;

use super::{Format, Found, Root, Stamp, Transcript, format_by_name};

/// Where our compressed copies of transcripts lie: `archive/<harness>/<generation>/<name>.zst`.
///
/// A copy keeps its original's name, so the harness's reader takes it as it would the original. A file that changed
/// other than by growing gets a further copy, in the next generation.
#[derive(Clone, Debug)]
pub struct Archive {
    folder: PathBuf,
}

impl Archive {
    pub fn new(places: &Places) -> Self {
        Self { folder: places.state.join("archive") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where the copy of `original` lies in a generation, counted from 1.
    pub fn path_of(&self, original: &Transcript, generation: u32) -> PathBuf {
        let folder = self.folder.join(original.format.harness().as_str()).join(generation.to_string());
        folder.join(&original.name).with_added_extension("zst")
    }

    /// The copies of `original` that exist, oldest first, each with its generation.
    pub fn copies_of(&self, original: &Transcript) -> Vec<(u32, Transcript)> {
        let folder = self.folder.join(original.format.harness().as_str());
        let names = wb_store::read::names_in(&folder).unwrap_or_default();
        let mut generations: Vec<u32> = names.iter().filter_map(|name| name.parse().ok()).collect();
        generations.sort_unstable();
        let copy = |generation| {
            let path = self.path_of(original, generation);
            let stamp = Stamp::of(&path.metadata().ok()?);
            Some((generation, Transcript { path, stamp, part: None, archived: true, ..original.clone() }))
        };
        generations.into_iter().filter_map(copy).collect()
    }

    pub(super) fn discover(&self, format: &'static dyn Format, found: &mut Found) {
        let root = Root { format, path: self.folder.join(format.harness().as_str()), is_configured: false };
        // Side files and unfinished writes are no transcripts.
        let is_visible = |name: &Path| name.file_name().is_some_and(|file| !file.as_encoded_bytes().starts_with(b"."));
        let copies = found.walk_apart(&root, &["tool-results"], &is_visible);
        let without_generation = |copy: Transcript| {
            let name: PathBuf = copy.name.iter().skip(1).collect();
            Transcript { format: format_by_name(format, &name), name, archived: true, ..copy }
        };
        found.transcripts.extend(copies.into_iter().map(without_generation));
    }
}
