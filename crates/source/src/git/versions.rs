use std::path::Path;

use wb_core::text;

use super::{GitCommand, ObjectId, lossy};

const VERSION_LIMIT: usize = 20;
const BYTE_LIMIT: usize = 1 << 20;

/// The texts that a file has had in the last few commits, newest first. It is empty wherever they can't be read.
pub(crate) fn versions_of(root: &Path, file: &Path, commits: usize) -> Vec<String> {
    let Ok(inside) = file.strip_prefix(root) else { return Vec::new() };
    match git2::Repository::open(root) {
        Ok(repository) => by_library(&repository, inside, commits),
        Err(_) if root.join(".git").exists() => by_program(root, inside, commits).unwrap_or_default(),
        Err(_) => Vec::new(),
    }
}

/// For the formats that libgit2 can't open.
fn by_program(root: &Path, inside: &Path, commits: usize) -> Option<Vec<String>> {
    let name = Some(inside.as_os_str().as_encoded_bytes()).filter(|name| !name.contains(&b'\n'))?;
    let questions = (0..commits).flat_map(|age| [format!("HEAD~{age}:").as_bytes(), name, b"\n"].concat());
    let lookup = GitCommand::new(root).args(&["cat-file", "--batch-check=%(objectname)"]).input(questions.collect());
    let mut blobs: Vec<_> = lossy(&lookup.output().ok()?).lines().map_while(ObjectId::parse).collect();
    blobs.dedup();
    let text_of = |id: &ObjectId| {
        let read = GitCommand::new(root).args(&["cat-file", "blob"]).id(id).output_limit(BYTE_LIMIT as u64);
        text::decode(read.output().ok()?).ok()
    };
    Some(blobs.iter().take(VERSION_LIMIT).map_while(text_of).collect())
}

fn by_library(repository: &git2::Repository, inside: &Path, commits: usize) -> Vec<String> {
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
