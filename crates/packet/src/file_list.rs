//! Lists of files as other programs print them: `rg -l`, `rg -n`, `git diff --name-only`, `find -print0`.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use wb_core::{LineRange, Result, text};
use wb_source::{Project, Resolver, git};
use wb_store::unix;

use crate::intake::entry_for_file;
use crate::{Entry, Notice, Packets};

/// No path is longer, so a long matched line is not searched for one.
const PATH_LIMIT: usize = 4096;

/// The files that one name in a list could mean. Most programs print paths from the folder that they run in, but
/// `git diff --name-only` prints them from the root.
enum Named {
    /// The name can be read in one way only.
    Certain(PathBuf),
    OnlyHere {
        path: PathBuf,
        name: String,
    },
    OnlyAtRoot(PathBuf),
    Both {
        here: PathBuf,
        at_root: PathBuf,
        name: String,
    },
}

impl Packets<'_> {
    /// An entry for each file in the list. With `context`, only the lines round each numbered match are taken.
    pub fn entries_for_list(&self, list: &[u8], context: Option<usize>) -> Result<(Vec<Entry>, Vec<Notice>)> {
        let resolver = self.resolver(self.project()?);
        let (matches, mut notices) = read_list(list, &self.dir, resolver.project.root());
        let matches = settle(matches, &resolver.project, &mut notices);
        let files = numbers_by_file(matches);
        let mut entries = Vec::new();
        for (path, numbers) in files {
            entries.extend(entries_in(&resolver, &path, numbers, context)?);
        }
        Ok((entries, notices))
    }
}

/// What each line names, with its line number if it has one, and a notice for each line that names no file.
fn read_list(list: &[u8], dir: &Path, root: &Path) -> (Vec<(Named, Option<usize>)>, Vec<Notice>) {
    let is_at_root = dir.canonicalize().is_ok_and(|dir| dir == root);
    let find = |name: &[u8]| {
        let path = Path::new(unix::path_from_bytes(name));
        let file_in = |folder: &Path| Some(folder.join(path)).filter(|file| file.is_file());
        // Git never prints `./a`, `../a` or `/a`.
        if is_at_root || !matches!(path.components().next(), Some(Component::Normal(_))) {
            return file_in(dir).map(Named::Certain);
        }
        let name = path.to_string_lossy().into_owned();
        match (file_in(dir), file_in(root)) {
            (Some(here), Some(at_root)) => Some(Named::Both { here, at_root, name }),
            (Some(path), None) => Some(Named::OnlyHere { path, name }),
            (None, at_root) => at_root.map(Named::OnlyAtRoot),
        }
    };
    let mut matches = Vec::new();
    let mut notices = Vec::new();
    for line in lines(list) {
        match parse(&line, find) {
            Some(found) => matches.push(found),
            None => {
                // Only the path is shown: the rest may be a matched secret.
                let name = line.split(|byte| *byte == b':').next().unwrap_or_default();
                notices.push(Notice::NotListed(text::summary(&String::from_utf8_lossy(name), 200)));
            }
        }
    }
    (matches, notices)
}

/// Decides where the list's names start, by those that fit in one place only. If that leaves a name in doubt, it is
/// taken from the current folder, with a notice.
fn settle(
    matches: Vec<(Named, Option<usize>)>,
    project: &Project,
    notices: &mut Vec<Notice>,
) -> Vec<(PathBuf, Option<usize>)> {
    // Git lists deleted files too, and such a name says nothing by being absent from the root.
    let deleted = LazyCell::new(|| git::recently_deleted(project).unwrap_or_default());
    let speaks_for_here = |(named, number): &(Named, Option<usize>)| match named {
        Named::OnlyHere { name, .. } => number.is_some() || !deleted.contains(name),
        Named::Both { .. } => number.is_some(),
        Named::Certain(_) | Named::OnlyAtRoot(_) => false,
    };
    let from_here = matches.iter().any(speaks_for_here);
    let from_root = matches.iter().any(|(named, _)| matches!(named, Named::OnlyAtRoot(_)));
    let mut doubtful = Vec::new();
    let mut files = Vec::new();
    for (named, number) in matches {
        let path = match named {
            Named::Certain(path) | Named::OnlyAtRoot(path) => path,
            Named::Both { at_root, .. } if from_root && !from_here => at_root,
            Named::OnlyHere { name, .. } if from_root && !from_here => {
                notices.push(Notice::NotListed(name));
                continue;
            }
            Named::Both { here, name, .. } => {
                doubtful.extend((from_root == from_here).then_some(name));
                here
            }
            Named::OnlyHere { path, name } => {
                doubtful.extend((from_root == from_here && deleted.contains(&name)).then_some(name));
                path
            }
        };
        files.push((path, number));
    }
    doubtful.dedup();
    if !doubtful.is_empty() {
        notices.push(Notice::Ambiguous(doubtful));
    }
    files
}

/// Each file once, where it is first met, with all its line numbers.
fn numbers_by_file(matches: Vec<(PathBuf, Option<usize>)>) -> Vec<(PathBuf, Vec<usize>)> {
    let mut files: Vec<(PathBuf, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (path, number) in matches {
        let place = *places.entry(path.clone()).or_insert(files.len());
        if place == files.len() {
            files.push((path, Vec::new()));
        }
        files[place].1.extend(number);
    }
    files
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
fn parse<T>(line: &[u8], find: impl Fn(&[u8]) -> Option<T>) -> Option<(T, Option<usize>)> {
    if let Some(path) = find(line).or_else(|| find(&git::unquote(line)?)) {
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
        let find = |name: &[u8]| {
            ["a-1-b.rs", "odd:1", "潮\t.rs"].into_iter().find(|n| n.as_bytes() == name).map(PathBuf::from)
        };
        for (line, name, number) in [
            ("a-1-b.rs", "a-1-b.rs", None),
            ("a-1-b.rs:12:let x = a:3;", "a-1-b.rs", Some(12)),
            ("a-1-b.rs:12:5:column", "a-1-b.rs", Some(12)),
            ("a-1-b.rs-13-context", "a-1-b.rs", Some(13)),
            ("a-1-b.rs:no number", "a-1-b.rs", None),
            ("odd:1:7:text", "odd:1", Some(7)),
            (r#""\346\275\256\t.rs""#, "潮\t.rs", None),
        ] {
            assert_eq!(parse(line.as_bytes(), find), Some((PathBuf::from(name), number)), "{line}");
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
