//! What a hand-off says of the project as it is now: the diff, and the files that the session relied on.

use std::path::PathBuf;

use wb_core::{LineRange, SourceRef};
use wb_history::{FileState, ReliedFile, SessionCheck};
use wb_packet::{Entry, count_up_to};
use wb_source::{Content, Resolver, git};

use super::allot::{Piece, Purpose};

/// A changed file that takes more than this part of the budget gives only the lines that differ.
const WHOLE_FILE_DIVISOR: usize = 6;
const CONTEXT_LINES: usize = 3;
const RANGES_PER_FILE: usize = 6;

pub struct TreeState {
    pub root: PathBuf,
    pub branch: Option<String>,
    /// The session's own folder is not on this machine, and nothing here is known to be a copy of it.
    pub is_stand_in: bool,
    pub uncommitted: Uncommitted,
    /// How many files have changed since the session saw them.
    pub changed: usize,
    /// The files that it used and that are no longer there.
    pub gone: Vec<String>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uncommitted {
    /// The tree is no repository, or not the session's.
    NotLookedFor,
    Nothing,
    Something,
    /// There is no diff, for this reason.
    Unknown(String),
}

impl TreeState {
    pub fn read(resolver: &Resolver, check: &SessionCheck, budget: usize) -> Self {
        let root = resolver.project.root().to_owned();
        let mut state = Self {
            branch: git::binding(&root).branch,
            root,
            is_stand_in: check.is_tree_missing,
            uncommitted: Uncommitted::NotLookedFor,
            changed: 0,
            gone: Vec::new(),
            pieces: Vec::new(),
        };
        if !check.is_tree_missing {
            state.add_diff(resolver, budget);
            // What it edited matters more than what it only read.
            let mut files: Vec<_> = check.files.iter().filter(|file| file.path.is_relative()).collect();
            files.sort_by_key(|file| (!file.edited, !file.has_changed()));
            files.into_iter().for_each(|file| state.add_file(resolver, file, budget));
        }
        state
    }

    fn add_diff(&mut self, resolver: &Resolver, budget: usize) {
        if resolver.project.git_dir().is_none() {
            return;
        }
        self.uncommitted = match git::diff(&resolver.project, "HEAD", true) {
            Ok(diff) if diff.detail.files.is_empty() => Uncommitted::Nothing,
            Ok(diff) => {
                let title = Some("Uncommitted changes, with new files".to_owned());
                let entry = Entry { title, ..Entry::of(diff.observed.source_ref.clone()) };
                self.pieces.push(Piece::item(Purpose::Diff, entry, &diff.text, budget));
                Uncommitted::Something
            }
            Err(error) => Uncommitted::Unknown(error.message),
        };
    }

    fn add_file(&mut self, resolver: &Resolver, file: &ReliedFile, budget: usize) {
        if file.state == FileState::Gone {
            return self.gone.push(file.path.display().to_string());
        }
        // A packet can't depend on what it can't read, such as a link that leaves the project.
        let Ok(present) = resolver.read(&file.source_ref()) else { return };
        let FileState::Changed { lines, .. } = &file.state else {
            return self.pieces.push(Piece::reference(file.source_ref(), None));
        };
        self.changed += 1;
        self.pieces.push(Piece::reference(file.source_ref(), Some("changed since the session saw it")));
        let text = present.text().unwrap_or_default();
        let most = budget / WHOLE_FILE_DIVISOR;
        let title = |lines: &str| Some(format!("{}{lines}, changed since the session saw it", file.path.display()));
        if lines.is_empty() || count_up_to(text, most) <= most {
            let entry = Entry { title: title(""), ..Entry::of(file.source_ref()) };
            return self.pieces.push(Piece::item(Purpose::ChangedText, entry, text, budget));
        }
        for range in with_context(lines, text.lines().count()) {
            let source: SourceRef = file.source_ref().with_fragment(range);
            let Ok(part) = resolver.read(&source) else { continue };
            let entry = Entry { title: title(&format!(":{}-{}", range.first(), range.last())), ..Entry::of(source) };
            let entry = entry.citing(Content::clone(&part));
            self.pieces.push(Piece::item(Purpose::ChangedText, entry, part.text().unwrap_or_default(), budget));
        }
    }
}

/// The first few ranges, each with some lines round it. Those that then meet are joined.
fn with_context(ranges: &[LineRange], line_count: usize) -> Vec<LineRange> {
    let mut joined: Vec<(usize, usize)> = Vec::new();
    for range in ranges {
        let first = range.first().saturating_sub(CONTEXT_LINES).max(1);
        let last = (range.last() + CONTEXT_LINES).min(line_count);
        match joined.last_mut() {
            Some((_, end)) if first <= *end + 2 * CONTEXT_LINES => *end = last.max(*end),
            _ => joined.push((first, last)),
        }
    }
    joined.into_iter().filter_map(|(first, last)| LineRange::new(first, last)).take(RANGES_PER_FILE).collect()
}
