//! `glob:` refs: which files match a pattern or lie in a folder. The text is their sorted paths, one a line.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use wb_core::{Error, ErrorCode, Scheme, SourceRef};
use wb_store::unix;

use crate::walk::{Found, walk};
use crate::{Content, Project, Unavailable};

const SPECIAL: &[u8] = b"*?[]{}\\";

/// Past this a walk stops, so that a slip such as `--outside /` ends quickly.
pub(crate) const FILE_LIMIT: usize = 500_000;

/// Compiling a pattern recurses into its braces.
const PATTERN_LIMIT: usize = 4096;

/// What a `glob:` ref matches now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub source_ref: SourceRef,
    /// A `file:` ref for each regular file, sorted.
    pub files: Vec<SourceRef>,
    /// Matches that are symlinks, FIFOs, sockets or devices. A walk never follows or opens them.
    pub skipped: Vec<SourceRef>,
    /// Tracked files, and folders with some, that a committed `.ignore` file leaves out.
    pub withheld: Vec<SourceRef>,
    /// Whether the folder is named through a symlink, as its files then are.
    pub is_linked: bool,
}

impl Listing {
    /// The text and fingerprint of the list itself.
    pub fn content(&self) -> Content {
        let lines = self.files.iter().flat_map(|file| [file.as_str().trim_start_matches("file:"), "\n"]);
        Content::of_text(self.source_ref.clone(), lines.collect())
    }
}

/// Whether a part of a path holds a wildcard that no backslash escapes.
pub(crate) fn has_wildcard(part: &[u8]) -> bool {
    let mut bytes = part.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'*' | b'?' | b'[' | b'{' => return true,
            _ => {}
        }
    }
    false
}

/// Splits a pattern into the folder where its walk starts, and what must match below that.
pub(crate) fn split(pattern: &[u8]) -> (PathBuf, &[u8]) {
    let literal_parts = pattern.split_inclusive(|byte| *byte == b'/');
    let length = literal_parts.take_while(|part| part.ends_with(b"/") && !has_wildcard(part)).map(<[u8]>::len).sum();
    let (escaped, rest) = pattern.split_at(length);
    let (mut folder, mut bytes) = (Vec::new(), escaped.iter());
    while let Some(byte) = bytes.next() {
        folder.extend(if *byte == b'\\' { bytes.next() } else { Some(byte) });
    }
    (unix::path_from_bytes(&folder).into(), rest)
}

/// The pattern that matches just this name.
pub(crate) fn escape(name: &[u8]) -> Vec<u8> {
    name.iter().flat_map(|byte| SPECIAL.contains(byte).then_some(b'\\').into_iter().chain([*byte])).collect()
}

/// The ref for `pattern` below a folder, which is given by its `file:` ref.
pub(crate) fn source_ref(folder: &SourceRef, pattern: &[u8]) -> SourceRef {
    let (folder, mut path) = (folder.path(), Vec::new());
    if folder != b"." {
        path = escape(folder.strip_suffix(b"/").unwrap_or(&folder));
        path.push(b'/');
    }
    path.extend(pattern);
    SourceRef::new(Scheme::Glob, path)
}

/// As in a shell, `*` stays within one folder and `**` crosses them.
pub fn matcher(pattern: &[u8]) -> Result<GlobSet, Error> {
    let bad = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorCode::BadGlob, cause).with_hint("write it like 'src/**/*.rs'; a backslash escapes a wildcard")
    };
    let pattern = str::from_utf8(pattern).map_err(|_| bad(&"a pattern must be UTF-8"))?;
    if pattern.len() > PATTERN_LIMIT {
        return Err(bad(&format_args!("the pattern is over the limit of {PATTERN_LIMIT} bytes")));
    }
    let glob = GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
    // A lone glob's matcher panics where a set gives an error, as on braces that are nested too deeply.
    glob.and_then(|glob| GlobSet::builder().add(glob).build()).map_err(|error| bad(&error))
}

/// Walks the project as ignore files allow. Hidden files count; `.git` never does.
pub fn list(project: &Project, source: &SourceRef, outside: bool) -> Result<Listing, Unavailable> {
    let pattern = source.path();
    let (folder, below) = split(&pattern);
    let start = project.root().join(&folder).canonicalize()?;
    if !outside && !start.starts_with(project.root()) {
        return Err(Unavailable::Outside);
    }
    let matcher = (below != b"**").then(|| matcher(below)).transpose()?;
    let any_depth = below.windows(2).any(|pair| pair == b"**");
    let depth = if any_depth { usize::MAX } else { below.split(|byte| *byte == b'/').count() };

    // Files keep the name by which they were asked for, so that they follow a link that is pointed elsewhere.
    let is_linked = folder.ancestors().any(|part| project.root().join(part).components().as_path().is_symlink());
    let name_of = |path: &Path| {
        if is_linked { folder.join(relative_to(&start, path)) } else { relative_to(project.root(), path).to_owned() }
    };

    let mut listing =
        Listing { source_ref: source.clone(), files: Vec::new(), skipped: Vec::new(), withheld: Vec::new(), is_linked };
    walk(project, &start, depth, |path, found| {
        let matches = matcher.as_ref().is_none_or(|matcher| matcher.is_match(relative_to(&start, path)));
        let list = match found {
            Found::WithheldFolder => &mut listing.withheld,
            _ if !matches => return Ok(()),
            Found::File => &mut listing.files,
            Found::Special => &mut listing.skipped,
            Found::WithheldFile => &mut listing.withheld,
        };
        list.push(SourceRef::new(Scheme::File, name_of(path).as_os_str().as_encoded_bytes()));
        if listing.files.len() > FILE_LIMIT {
            return Err(Unavailable::Unreadable(format!("it matches over {FILE_LIMIT} files")));
        }
        Ok(())
    })?;
    listing.files.sort_unstable();
    listing.skipped.sort_unstable();
    listing.withheld.sort_unstable();
    Ok(listing)
}

fn relative_to<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_with_wildcards_in_its_name_comes_back_from_its_ref() {
        let name = b"app/[id]/{a}\\*\xff";
        let source = source_ref(&SourceRef::new(Scheme::File, name), b"*/x.rs");
        assert_eq!(split(&source.path()), (unix::path_from_bytes(name).into(), &b"*/x.rs"[..]));
        assert_eq!(source_ref(&SourceRef::new(Scheme::File, "."), b"**").as_str(), "glob:**");
    }
}
