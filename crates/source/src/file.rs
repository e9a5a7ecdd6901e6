//! Files and their line ranges, confined to a root.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use wb_core::text::{self, NotText};
use wb_core::{ErrorCode, Fingerprint, LineRange, SourceRef};
use wb_store::read;

use crate::{Body, Content, Unavailable, Wanted};

/// A larger file is fingerprinted as bytes, and never held in memory.
pub const TEXT_LIMIT: u64 = 128 << 20;

/// A cheap checksum of some lines, kept beside their fingerprint. It finds them in one pass over a file, where the
/// fingerprint alone needs a hash of every run of lines. It is only a hint: the fingerprint decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe(pub u32);

impl Probe {
    pub fn of(lines: &str) -> Self {
        Self(lines.split('\n').map(line_hash).fold(0, u32::wrapping_add))
    }
}

/// FNV-1a. Probes are stored, so this must never change.
fn line_hash(line: &str) -> u32 {
    line.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The real path of a ref, if it stays inside `root` through `..` and symlinks. `root` must have no symlinks itself.
pub fn locate(root: &Path, source: &SourceRef, outside: bool) -> Result<PathBuf, Unavailable> {
    let relative = PathBuf::from(OsString::from_vec(source.path()));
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

/// Reads a file below `root`, or the lines that the ref names. Lines that have moved are found by `expected`.
pub fn read(
    root: &Path,
    source: &SourceRef,
    expected: Option<Fingerprint>,
    outside: bool,
) -> Result<Content, Unavailable> {
    LoadedFile::load(&locate(root, source, outside)?)?.into_content(&Wanted { source, expected, probe: None })
}

/// A file in memory, from which any number of refs can be resolved.
#[derive(Debug)]
pub(crate) enum LoadedFile {
    Text(String),
    Opaque { bytes: u64, why: NotText, fingerprint: Fingerprint },
}

impl LoadedFile {
    pub fn load(path: &Path) -> Result<Self, Unavailable> {
        let why = match read::bytes(path, TEXT_LIMIT).map(text::decode) {
            Ok(Ok(text)) => return Ok(Self::Text(text)),
            Ok(Err(why)) => why,
            Err(error) if error.code == ErrorCode::TooLarge => NotText::Binary,
            Err(error) => return Err(error.into()),
        };
        let (file, bytes) = read::open_regular(path)?;
        Ok(Self::Opaque { bytes, why, fingerprint: Fingerprint::of_reader(file)? })
    }

    pub fn bytes_held(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Opaque { .. } => 0,
        }
    }

    pub fn content(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let source = wanted.source;
        Ok(match *self {
            Self::Opaque { bytes, why, fingerprint } => {
                Content { source_ref: source.clone(), body: Body::Opaque { bytes, why }, fingerprint }
            }
            Self::Text(ref text) => match source.lines()? {
                None => Content::of_text(source.clone(), text.clone()),
                Some(range) => {
                    let (range, lines) = lines_of(text, range, wanted.expected, wanted.probe);
                    Content::of_text(source.with_fragment(range), lines.to_owned())
                }
            },
        })
    }

    /// Like [`Self::content`], without a copy of a whole file's text.
    pub fn into_content(self, wanted: &Wanted) -> Result<Content, Unavailable> {
        match self {
            Self::Text(text) if wanted.source.fragment().is_none() => Ok(Content::of_text(wanted.source.clone(), text)),
            other => other.content(wanted),
        }
    }
}

/// The text of a range, without its last newline, so that adding a line after the file's last changes nothing.
///
/// With a fingerprint, the nearest run of as many lines that has it; failing that, what is at the range now. A range
/// that runs past the end is cut short, and one that starts there is empty.
fn lines_of(text: &str, range: LineRange, expected: Option<Fingerprint>, probe: Option<Probe>) -> (LineRange, &str) {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let starts: Vec<usize> =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', body.as_bytes()).map(|end| end + 1)).collect();
    let window = |first: usize, count: usize| {
        let last = first.checked_add(count - 1).filter(|last| *last <= starts.len())?;
        Some((
            LineRange::new(first, last)?,
            &body[starts[first - 1]..starts.get(last).map_or(body.len(), |next| next - 1)],
        ))
    };
    let moved = expected.and_then(|expected| {
        let holding =
            |first: usize| window(first, range.count()).filter(|(_, lines)| Fingerprint::of_text(lines) == expected);
        holding(range.first()).or_else(|| {
            let mut firsts = match probe {
                Some(probe) => runs_with(probe, body, range.count()),
                None => (1..=starts.len()).collect(),
            };
            firsts.sort_by_key(|first| first.abs_diff(range.first()));
            firsts.into_par_iter().by_exponential_blocks().find_map_first(holding)
        })
    });
    let available = (starts.len() + 1).saturating_sub(range.first()).min(range.count());
    moved.or_else(|| window(range.first(), available.max(1))).unwrap_or((range, ""))
}

/// The first line of each run of `count` lines that has this probe.
fn runs_with(probe: Probe, body: &str, count: usize) -> Vec<usize> {
    let mut sums = vec![0_u32];
    sums.extend(body.split('\n').scan(0_u32, |sum, line| {
        *sum = sum.wrapping_add(line_hash(line));
        Some(*sum)
    }));
    let runs = (1..).zip(sums.iter().zip(sums.iter().skip(count)));
    runs.filter(|(_, (before, after))| after.wrapping_sub(**before) == probe.0).map(|(first, _)| first).collect()
}

#[cfg(test)]
mod tests {
    use wb_core::Scheme;

    use super::*;

    fn range(text: &str) -> LineRange {
        text.parse().unwrap()
    }

    #[test]
    fn lines_are_followed_by_their_content() {
        let expected = Some(Fingerprint::of_text("b\nc"));
        assert_eq!(lines_of("a\nb\nc", range("2-9"), None, None), (range("2-3"), "b\nc"));
        for probe in [None, Some(Probe::of("b\nc"))] {
            let find = |text| lines_of(text, range("2-3"), expected, probe);
            assert_eq!(find("new\na\nb\nc\nd\n"), (range("3-4"), "b\nc"));
            assert_eq!(find("b\nc"), (range("1-2"), "b\nc"));
            assert_eq!(find("a\nc\nb\nx\nb\nc\nb\nc"), (range("5-6"), "b\nc"));
            assert_eq!(find("a\nb\nC\n"), (range("2-3"), "b\nC"));
            assert_eq!(find("a\n"), (range("2-3"), ""));
        }
    }

    #[test]
    fn neither_dots_nor_links_leave_the_root() {
        let top = tempfile::tempdir().unwrap();
        let root = top.path().canonicalize().unwrap().join("project");
        fs_err::create_dir(&root).unwrap();
        fs_err::write(top.path().join("key"), "secret").unwrap();
        std::os::unix::fs::symlink("../key", root.join("link")).unwrap();
        for name in ["../key", "link", top.path().join("key").to_str().unwrap()] {
            let source = SourceRef::new(Scheme::File, name);
            assert_eq!(read(&root, &source, None, false), Err(Unavailable::Outside));
            assert_eq!(read(&root, &source, None, true).unwrap().text(), Some("secret"));
        }
    }
}
