use std::path::Path;

use wb_core::text;

const VERSION_LIMIT: usize = 20;
const BYTE_LIMIT: usize = 1 << 20;

/// The texts that a file has had in the last few commits, newest first. It is empty wherever they can't be read.
pub(crate) fn versions_of(root: &Path, file: &Path, commits: usize) -> Vec<String> {
    let (Ok(repository), Ok(inside)) = (git2::Repository::open(root), file.strip_prefix(root)) else {
        return Vec::new();
    };
    let head = repository.head().and_then(|head| head.peel_to_commit()).ok();
    let line_of_commits = std::iter::successors(head, |commit| commit.parent(0).ok()).take(commits);
    let blob_in = |commit: git2::Commit| Some(commit.tree().ok()?.get_path(inside).ok()?.id());
    let mut blobs: Vec<_> = line_of_commits.map_while(blob_in).collect();
    blobs.dedup();
    let text_of = |id| {
        let blob = repository.find_blob(id).ok().filter(|blob| blob.size() <= BYTE_LIMIT)?;
        text::decode(blob.content().to_vec()).ok()
    };
    blobs.into_iter().take(VERSION_LIMIT).map_while(text_of).collect()
}
