//! Lists of files as other programs print them: `rg -l`, `rg -n`, `git diff --name-only`, `find -print0`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use wb_core::{LineRange, Result, text};
use wb_source::Resolver;

use crate::intake::entry_for_file;
use crate::{Entry, Notice, Packets};

/// No path is longer, so a long matched line is not searched for one.
const PATH_LIMIT: usize = 4096;

impl Packets<'_> {
    /// An entry for each file in the list. With `context`, only the lines round each numbered match are taken.
    pub fn entries_for_list(&self, list: &[u8], context: Option<usize>) -> Result<(Vec<Entry>, Vec<Notice>)> {
        let resolver = self.resolver(self.project()?);
        // Git prints paths from the root, whatever the folder that it runs in.
        let starts = [self.dir.as_path(), resolver.project.root()];
        let find =
            |name: &[u8]| starts.iter().map(|start| start.join(OsStr::from_bytes(name))).find(|path| path.is_file());
        let (mut files, mut places, mut notices) = (Vec::<(PathBuf, Vec<usize>)>::new(), HashMap::new(), Vec::new());
        for line in lines(list) {
            let Some((path, number)) = parse(&line, find) else {
                // Only the path is shown: the rest may be a matched secret.
                let name = line.split(|byte| *byte == b':').next().unwrap_or_default();
                notices.push(Notice::NotListed(text::summary(&String::from_utf8_lossy(name), 200)));
                continue;
            };
            let place = *places.entry(path.clone()).or_insert(files.len());
            if place == files.len() {
                files.push((path, Vec::new()));
            }
            files[place].1.extend(number);
        }
        let mut entries = Vec::new();
        for (path, numbers) in files {
            entries.extend(entries_in(&resolver, &path, numbers, context)?);
        }
        Ok((entries, notices))
    }
}

fn entries_in(resolver: &Resolver, path: &Path, numbers: Vec<usize>, context: Option<usize>) -> Result<Vec<Entry>> {
    let source = resolver.project.file_ref(path, resolver.outside)?;
    match context.filter(|_| !numbers.is_empty()) {
        None => Ok(vec![Entry::of(source)]),
        Some(context) => {
            let ranges = around(numbers, context).into_iter();
            ranges.map(|range| entry_for_file(resolver, source.with_fragment(range))).collect()
        }
    }
}

fn lines(list: &[u8]) -> Vec<Vec<u8>> {
    let is_utf16 = matches!(list, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let by_nul = list.contains(&0) && !is_utf16;
    let decoded = (!by_nul).then(|| text::decode(list.to_vec()).ok()).flatten();
    let list = decoded.as_ref().map_or(list, String::as_bytes);
    let parts = list.split(|byte| *byte == if by_nul { 0 } else { b'\n' });
    let parts = parts.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    parts.filter(|line| !line.trim_ascii().is_empty() && *line != b"--").map(<[u8]>::to_vec).collect()
}

/// The file that a line names, and the line number if it has one. Names hold `:` and `-` too, so the disk decides.
fn parse(line: &[u8], find: impl Fn(&[u8]) -> Option<PathBuf>) -> Option<(PathBuf, Option<usize>)> {
    if let Some(path) = find(line).or_else(|| find(&unquote(line)?)) {
        return Some((path, None));
    }
    let head = &line[..line.len().min(PATH_LIMIT)];
    memchr::memchr2_iter(b':', b'-', head).find_map(|mark| {
        let field = line[mark + 1..].split(|byte| *byte == line[mark]).next()?;
        let number = str::from_utf8(field).ok().and_then(|digits| digits.parse().ok());
        // `path-12-text` is a line of context; `path:text` is a match without its number.
        (number.is_some() || line[mark] == b':').then(|| Some((find(&line[..mark])?, number)))?
    })
}

/// Git writes an unusual name in quotes, with C's escapes.
fn unquote(line: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = line.strip_prefix(b"\"")?.strip_suffix(b"\"")?.iter().copied();
    let mut name = Vec::new();
    while let Some(byte) = bytes.next() {
        name.push(match (byte == b'\\').then(|| bytes.next()) {
            None => byte,
            Some(Some(first @ b'0'..=b'3')) => {
                u8::from_str_radix(str::from_utf8(&[first, bytes.next()?, bytes.next()?]).ok()?, 8).ok()?
            }
            Some(escaped) => {
                (7..).zip(b"abtnvfr").find(|(_, c)| Some(**c) == escaped).map_or(escaped?, |(code, _)| code)
            }
        });
    }
    Some(name)
}

/// The ranges round these lines, joined where they touch.
fn around(mut numbers: Vec<usize>, context: usize) -> Vec<LineRange> {
    numbers.sort_unstable();
    let touch = |a: &usize, b: &usize| b - a <= context.saturating_mul(2).saturating_add(1);
    let range = |run: &[usize]| {
        LineRange::new(run.first()?.saturating_sub(context).max(1), run.last()?.saturating_add(context).max(1))
    };
    numbers.chunk_by(touch).filter_map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_decides_where_a_name_ends() {
        let find =
            |name: &[u8]| ["a-1-b.rs", "odd:1", "潮\t.rs"].into_iter().find(|n| n.as_bytes() == name).map(Into::into);
        for (line, name, number) in [
            ("a-1-b.rs", "a-1-b.rs", None),
            ("a-1-b.rs:12:let x = a:3;", "a-1-b.rs", Some(12)),
            ("a-1-b.rs:12:5:column", "a-1-b.rs", Some(12)),
            ("a-1-b.rs-13-context", "a-1-b.rs", Some(13)),
            ("a-1-b.rs:no number", "a-1-b.rs", None),
            ("odd:1:7:text", "odd:1", Some(7)),
            (r#""\346\275\256\t.rs""#, "潮\t.rs", None),
        ] {
            assert_eq!(parse(line.as_bytes(), find), Some((name.into(), number)), "{line}");
        }
        assert_eq!(parse(b"gone.rs:1:text", find), None);
    }

    #[test]
    fn ranges_that_touch_are_joined() {
        let ranges: Vec<_> = around(vec![20, 1, 6], 2).iter().map(ToString::to_string).collect();
        assert_eq!(ranges, ["L1-8", "L18-22"]);
    }

    proptest::proptest! {
        #[test]
        fn no_list_panics(list in "[\"\\\\0-9a:\\-\n\r\\x00]{0,40}", context: usize) {
            for line in lines(list.as_bytes()) {
                let number = parse(&line, |name| (name == b"a").then(PathBuf::new)).and_then(|(_, number)| number);
                proptest::prop_assert!(around(number.into_iter().collect(), context).len() <= 1);
            }
        }
    }
}
