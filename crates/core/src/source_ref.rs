use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorCode};

/// Names content, not the place where it lies: `scheme:path#fragment`.
///
/// Any scheme parses, so that a ref from a later release can be reported as invalid rather than stop a reader.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceRef(String);

crate::string_enum! {
    /// The schemes that this release knows.
    pub enum Scheme {
        /// A file, or some of its lines, relative to a project root.
        File = "file",
        /// The list of a project's files that match a pattern or lie in a folder.
        Glob = "glob",
        Git = "git",
        /// A project's files, as they were when a command ran on them.
        Tree = "tree",
        /// A session or one of its messages.
        History = "history",
        Overlay = "overlay",
        /// One of our own files, relative to the state folder.
        State = "state",
        /// Text that somebody typed or another program printed.
        Text = "text",
        /// What a dispatched run said.
        Run = "run",
        /// Something that happened at one moment: a hook call, an action, a measurement.
        Event = "event",
    }
}

impl Scheme {
    /// Whether such text depends on nothing, and so never goes stale.
    pub fn stands_alone(self) -> bool {
        matches!(self, Self::Text | Self::Run | Self::Event)
    }
}

impl SourceRef {
    /// Encodes `#`, `%`, control characters and bytes that aren't UTF-8.
    pub fn new(scheme: Scheme, path: impl AsRef<[u8]>) -> Self {
        let mut text = format!("{scheme}:");
        encode(path.as_ref(), &mut text);
        Self(text)
    }

    #[must_use]
    pub fn with_fragment(&self, fragment: impl fmt::Display) -> Self {
        let mut text = format!("{}#", self.split().0);
        encode(fragment.to_string().as_bytes(), &mut text);
        Self(text)
    }

    #[must_use]
    pub fn without_fragment(&self) -> Self {
        Self(self.split().0.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn scheme_name(&self) -> &str {
        self.0.split_once(':').map_or("", |(scheme, _)| scheme)
    }

    /// `None` for a scheme that this release does not know.
    pub fn scheme(&self) -> Option<Scheme> {
        self.scheme_name().parse().ok()
    }

    pub fn stands_alone(&self) -> bool {
        self.scheme().is_some_and(Scheme::stands_alone)
    }

    /// Whether it vouches for a text that can't be read from it, so that whatever cites it must keep that text. A
    /// command's result is such: it holds for as long as its tree is unchanged.
    pub fn only_vouches(&self) -> bool {
        self.scheme() == Some(Scheme::Tree)
    }

    /// Whether it names something else in each project tree.
    pub fn is_in_project(&self) -> bool {
        matches!(self.scheme(), Some(Scheme::File | Scheme::Glob | Scheme::Git | Scheme::Tree | Scheme::Overlay))
    }

    /// The decoded path. It is bytes because file names are.
    pub fn path(&self) -> Vec<u8> {
        let encoded = self.split().0.split_once(':').map_or("", |(_, path)| path);
        percent_encoding::percent_decode_str(encoded).collect()
    }

    /// The decoded path, for schemes whose paths are always text.
    pub fn path_text(&self) -> String {
        String::from_utf8_lossy(&self.path()).into_owned()
    }

    pub fn fragment(&self) -> Option<String> {
        self.split().1.map(|encoded| percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned())
    }

    /// The lines that the fragment names, if there is a fragment.
    pub fn lines(&self) -> Result<Option<LineRange>, Error> {
        self.fragment().map(|fragment| fragment.parse()).transpose()
    }

    fn split(&self) -> (&str, Option<&str>) {
        self.0.split_once('#').map_or((&self.0, None), |(whole, fragment)| (whole, Some(fragment)))
    }
}

fn encode(bytes: &[u8], into: &mut String) {
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if matches!(character, '#' | '%') || character.is_control() {
                into.extend(character.encode_utf8(&mut [0; 4]).bytes().map(percent_encoding::percent_encode_byte));
            } else {
                into.push(character);
            }
        }
        into.extend(chunk.invalid().iter().copied().map(percent_encoding::percent_encode_byte));
    }
}

impl fmt::Display for SourceRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for SourceRef {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let in_scheme = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.');
        match text.split_once(':') {
            Some((scheme, _)) if !scheme.is_empty() && scheme.chars().all(in_scheme) => Ok(Self(text.to_owned())),
            _ => Err(Error::new(
                ErrorCode::BadSourceRef,
                format!("`{text}` is not a sourceRef, which starts with a scheme"),
            )
            .with_hint("write it like file:src/main.rs#L40-90")),
        }
    }
}

crate::serde_as_string!(SourceRef, { "pattern": "^[A-Za-z0-9+.-]+:" });

/// Lines `first` to `last` of a file, counted from 1, both included. Written `L40-90`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineRange {
    first: usize,
    last: usize,
}

impl LineRange {
    pub fn new(first: usize, last: usize) -> Option<Self> {
        (1 <= first && first <= last).then_some(Self { first, last })
    }

    pub fn first(self) -> usize {
        self.first
    }

    pub fn last(self) -> usize {
        self.last
    }

    pub fn count(self) -> usize {
        self.last - self.first + 1
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { write!(f, "L{}", self.first) } else { write!(f, "L{}-{}", self.first, self.last) }
    }
}

impl FromStr for LineRange {
    type Err = Error;

    /// Takes `40`, `40-90`, `L40-90` and `L40-L90`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |part: &str| part.strip_prefix('L').unwrap_or(part).parse().ok();
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        number(first).zip(number(last)).and_then(|(first, last)| Self::new(first, last)).ok_or_else(|| {
            Error::new(ErrorCode::BadRange, format!("`{text}` is not a range of lines"))
                .with_hint("write it like 40-90; lines count from 1")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_must_be_encoded_is() {
        let source = SourceRef::new(Scheme::File, b"a b/\xe6\xbd\xae#1%\xff\n.rs").with_fragment("L4-9");
        assert_eq!(source.as_str(), "file:a b/潮%231%25%FF%0A.rs#L4-9");
        assert_eq!(source.lines(), Ok(LineRange::new(4, 9)));
    }

    #[test]
    fn an_unknown_scheme_parses_but_has_no_meaning() {
        assert_eq!("ftp:x".parse::<SourceRef>().unwrap().scheme(), None);
        assert!("no scheme".parse::<SourceRef>().is_err());
        assert!("9-4".parse::<LineRange>().is_err() && "0".parse::<LineRange>().is_err());
    }

    proptest::proptest! {
        #[test]
        fn any_path_and_fragment_come_back(path: Vec<u8>, fragment: String) {
            let written = SourceRef::new(Scheme::File, &path).with_fragment(&fragment).to_string();
            let read: SourceRef = written.parse().unwrap();
            proptest::prop_assert_eq!((read.path(), read.fragment()), (path, Some(fragment)));
        }
    }
}
