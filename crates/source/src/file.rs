//! Files and their line ranges, confined to a root.

use std::path::{Component, Path, PathBuf};

use wb_core::text::{self, NotText};
use wb_core::{ErrorCode, Fingerprint, SourceRef};
use wb_store::{read, unix};

use crate::text_file::TextFile;
use crate::{Body, Content, Unavailable, Wanted};

/// A larger file is fingerprinted as bytes, and never held in memory.
pub const TEXT_LIMIT: u64 = 128 << 20;

/// The real path of a ref, if it stays inside `root` through `..` and symlinks. `root` must have no symlinks itself.
pub fn locate(root: &Path, source: &SourceRef, outside: bool) -> Result<PathBuf, Unavailable> {
    let relative = unix::path_from_bytes(&source.path()).to_owned();
    if let Some(plain) = without_detours(root, &relative) {
        return Ok(plain);
    }
    let real = root.join(relative).canonicalize()?;
    if outside || real.starts_with(root) { Ok(real) } else { Err(Unavailable::Outside) }
}

/// The usual path has no `..` and no symlink. Seeing so takes no system call for the parts of the root.
fn without_detours(root: &Path, relative: &Path) -> Option<PathBuf> {
    let mut path = root.to_owned();
    for part in relative.components() {
        let Component::Normal(name) = part else { return None };
        path.push(name);
        path.symlink_metadata().ok().filter(|found| !found.is_symlink())?;
    }
    Some(path)
}

/// Reads a file below `root`, or the lines that the ref names.
pub fn read(
    root: &Path,
    source: &SourceRef,
    expected: Option<Fingerprint>,
    outside: bool,
) -> Result<Content, Unavailable> {
    read_wanted(root, &Wanted::new(source, expected), outside)
}

pub(crate) fn read_wanted(root: &Path, wanted: &Wanted, outside: bool) -> Result<Content, Unavailable> {
    LoadedFile::load(&locate(root, wanted.source, outside)?, root)?.into_content(wanted)
}

/// A file in memory, from which any number of refs can be resolved.
#[derive(Debug)]
pub(crate) enum LoadedFile {
    Text(Box<TextFile>),
    Opaque { bytes: u64, why: NotText, fingerprint: Fingerprint },
}

impl LoadedFile {
    pub fn load(path: &Path, root: &Path) -> Result<Self, Unavailable> {
        let why = match read::bytes(path, TEXT_LIMIT).map(text::decode) {
            Ok(Ok(text)) => return Ok(Self::Text(Box::new(TextFile::new(text, path, root)))),
            Ok(Err(why)) => why,
            Err(error) if error.code == ErrorCode::TooLarge => NotText::Binary,
            Err(error) => return Err(error.into()),
        };
        let (file, bytes) = read::open_regular(path)?;
        Ok(Self::Opaque { bytes, why, fingerprint: Fingerprint::of_reader(file)? })
    }

    /// About how much memory it takes once its lines are indexed.
    pub fn bytes_held(&self) -> usize {
        match self {
            Self::Text(file) => file.text().len() * 3,
            Self::Opaque { .. } => 0,
        }
    }

    pub fn content(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        match *self {
            Self::Opaque { bytes, why, fingerprint } => {
                let body = Body::Opaque { bytes, why };
                Ok(Content { source_ref: wanted.source.clone(), body, fingerprint, surroundings: None })
            }
            Self::Text(ref file) => match wanted.source.lines()? {
                None => Ok(Content::of_text(wanted.source.clone(), file.text().to_owned())),
                Some(range) => file.lines(range, wanted),
            },
        }
    }

    /// Like [`Self::content`], without a copy of a whole file's text.
    pub fn into_content(self, wanted: &Wanted) -> Result<Content, Unavailable> {
        match self {
            Self::Text(file) if wanted.source.fragment().is_none() => {
                Ok(Content::of_text(wanted.source.clone(), file.into_text()))
            }
            other => other.content(wanted),
        }
    }
}

#[cfg(test)]
mod tests {
    use wb_core::Scheme;

    use super::*;

    #[test]
    fn neither_dots_nor_links_leave_the_root() {
        let top = tempfile::tempdir().unwrap();
        let root = top.path().canonicalize().unwrap().join("project");
        fs_err::create_dir(&root).unwrap();
        fs_err::write(top.path().join("key"), "secret").unwrap();
        unix::symlink("../key", root.join("link")).unwrap();
        for name in ["../key", "link", top.path().join("key").to_str().unwrap()] {
            let source = SourceRef::new(Scheme::File, name);
            assert_eq!(read(&root, &source, None, false), Err(Unavailable::Outside));
            assert_eq!(read(&root, &source, None, true).unwrap().text(), Some("secret"));
        }
    }
}
