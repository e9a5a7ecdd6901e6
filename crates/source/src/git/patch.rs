//! The text of a diff, and what can be read from it.

use super::lossy;

/// A line of a file always follows a `+`, a `-` or a space, so only a real header can begin a line like this.
const HEADER: &str = "diff --git ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    pub text: String,
    /// As they are named after the change.
    pub files: Vec<String>,
    pub insertions: usize,
    pub deletions: usize,
}

impl Patch {
    pub fn parse(text: String) -> Self {
        let mut patch = Self::default();
        for (name, part) in split_by_file(&text) {
            patch.files.push(name);
            let hunks = part.split('\n').skip_while(|line| !line.starts_with("@@"));
            for line in hunks {
                patch.insertions += usize::from(line.starts_with('+'));
                patch.deletions += usize::from(line.starts_with('-'));
            }
        }
        // A file that became a symlink has two parts.
        patch.files.dedup();
        Self { text, ..patch }
    }
}

/// Each file's name after the change, with its part of a diff's text.
pub fn split_by_file(text: &str) -> Vec<(String, &str)> {
    let starts_line = |at: &usize| *at == 0 || text.as_bytes()[at - 1] == b'\n';
    let starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), HEADER).filter(starts_line).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(start, end)| &text[*start..end]).map(|part| (name_in(part), part)).collect()
}

fn name_in(part: &str) -> String {
    let unquoted = |name: &str| unquote(name.as_bytes()).map_or_else(|| name.to_owned(), |bytes| lossy(&bytes));
    let mut heading = part.split('\n').take_while(|line| !line.starts_with("@@"));
    let both_names = heading.next().and_then(|line| line.strip_prefix(HEADER)).unwrap_or_default();
    if let Some(name) = heading.find_map(|line| line.strip_prefix("rename to ")) {
        return unquoted(name);
    }
    // `a/NAME b/NAME` may hold any number of spaces, but its halves are equally long.
    let new = unquoted(both_names.get(both_names.len() / 2 + 1..).unwrap_or_default());
    new.strip_prefix("b/").unwrap_or(&new).to_owned()
}

/// Git writes an unusual name in quotes, with C's escapes. `None` for anything else.
pub fn unquote(quoted: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = quoted.strip_prefix(b"\"")?.strip_suffix(b"\"")?.iter().copied();
    let mut name = Vec::new();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            name.push(byte);
            continue;
        }
        name.push(match bytes.next()? {
            first @ b'0'..=b'3' => {
                let octal = [first, bytes.next()?, bytes.next()?];
                u8::from_str_radix(str::from_utf8(&octal).ok()?, 8).ok()?
            }
            b'a' => 0x07,
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => b'\r',
            itself => itself,
        });
    }
    Some(name)
}
