//! A sparse checkout lacks files that nobody has deleted.

use std::collections::HashSet;
use std::sync::Arc;

use wb_core::{Scheme, SourceRef};

use crate::{Resolver, Unavailable, file, git};

impl Resolver<'_> {
    /// Why a tracked file is not there, if a sparse checkout is the cause.
    pub fn left_out_of_checkout(&self, source: &SourceRef) -> Option<Unavailable> {
        let is_sparse = self.project.git_dir()?.join("info/sparse-checkout").exists();
        let is_left_out = is_sparse
            && file::locate(self.project.root(), source, self.outside) == Err(Unavailable::Gone)
            && self.skipped_files().contains(&source.without_fragment());
        is_left_out.then(|| Unavailable::Unreadable("Git tracks it, but this sparse checkout leaves it out".into()))
    }

    fn skipped_files(&self) -> Arc<HashSet<SourceRef>> {
        let cache = self.cache();
        let root = self.project.root().to_owned();
        cache.skipped_files.get(&root).unwrap_or_else(|| {
            let paths = git::skipped_paths(&self.project).unwrap_or_default();
            let files: HashSet<_> = paths.into_iter().map(|path| SourceRef::new(Scheme::File, path)).collect();
            let bytes = files.iter().map(|file| file.as_str().len()).sum();
            let files = Arc::new(files);
            cache.skipped_files.insert(root, files.clone(), bytes);
            files
        })
    }
}
