//! Cursor files a transcript under a slug of its project's path. A slug can't be decoded, but a path can be encoded and compared.

use std::path::{Path, PathBuf};

pub const TRANSCRIPTS: &str = "agent-transcripts";

/// The slug in the path or name of a transcript.
pub fn slug_in(transcript: &Path) -> Option<&str> {
    transcript.ancestors().find(|folder| folder.ends_with(TRANSCRIPTS))?.parent()?.file_name()?.to_str()
}

/// Each run of other characters than letters and digits is one dash, with none at either end.
pub fn slug_of(path: &str) -> String {
    let words = path.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The project's folder, if `path` lies in it.
pub fn folder_above<'a>(path: &'a str, slug: &str) -> Option<&'a str> {
    // No system takes a longer path.
    let path = Some(Path::new(path)).filter(|path| path.is_absolute() && path.as_os_str().len() <= 4096)?;
    path.ancestors().filter_map(Path::to_str).filter(|folder| slug_of(folder) == slug).last()
}

/// The folder on this machine that has this slug, if there is exactly one.
pub fn folder_on_disk(slug: &str) -> Option<String> {
    let mut fitting = Vec::new();
    let mut to_visit = vec![(PathBuf::from("/"), slug)];
    while let Some((folder, rest)) = to_visit.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let part = slug_of(&entry.file_name().to_string_lossy());
            match rest.strip_prefix(&part).filter(|_| !part.is_empty() && entry.path().is_dir()) {
                Some("") => fitting.push(entry.path()),
                Some(rest) => to_visit.extend(rest.strip_prefix('-').map(|rest| (entry.path(), rest))),
                None => {}
            }
        }
    }
    let [only] = &fitting[..] else { return None };
    only.to_str().map(str::to_owned)
}
