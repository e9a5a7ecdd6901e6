//! Taking ranges of lines from a file's text.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wb_core::{Fingerprint, LineRange, SourceRef};

use crate::lines::{self, Cited, LineIndex, Whereabouts};
use crate::{Content, Surroundings, Unavailable, Wanted, git};

/// How many commits back a range's old surroundings are looked for.
const COMMITS_SEARCHED: usize = 200;

/// A range is indexed line by line, so this bounds the memory that one takes.
const RANGE_LIMIT: usize = 10_000_000;

/// How many copies of lost lines are named.
const COPIES_NAMED: usize = 5;

#[derive(Debug)]
pub(crate) struct TextFile {
    now: Version,
    path: PathBuf,
    root: PathBuf,
    at_head: OnceLock<Vec<Version>>,
    in_history: OnceLock<Vec<Version>>,
}

/// A file's text at one time.
#[derive(Debug)]
struct Version {
    text: Arc<String>,
    index: OnceLock<Arc<LineIndex>>,
}

impl Version {
    fn new(text: String) -> Self {
        Self { text: Arc::new(text), index: OnceLock::new() }
    }

    fn index_around(&self, range: LineRange) -> Arc<LineIndex> {
        if let Some(index) = self.index.get().filter(|index| index.serves(range)) {
            return index.clone();
        }
        let index = Arc::new(LineIndex::around(self.text.clone(), range));
        if index.serves(range) {
            self.index.get_or_init(|| index.clone());
        }
        index
    }

    /// The index and the range's positions in it, if those very lines have this fingerprint.
    fn holding(&self, range: LineRange, fingerprint: Fingerprint) -> Option<(Arc<LineIndex>, Range<usize>)> {
        let index = self.index_around(range);
        let positions = index.positions(range);
        let holds =
            positions.len() == range.count() && Fingerprint::of_text(index.text(positions.clone())) == fingerprint;
        holds.then_some((index, positions))
    }
}

impl TextFile {
    pub fn new(text: String, path: &Path, root: &Path) -> Self {
        let path = path.to_owned();
        let root = root.to_owned();
        Self { now: Version::new(text), path, root, at_head: OnceLock::new(), in_history: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    pub fn into_text(self) -> String {
        Arc::unwrap_or_clone(self.now.text)
    }

    /// With a fingerprint, the cited lines wherever they are now, or else the lines that have taken their place.
    ///
    /// Without one, what is at the range. One that runs past the end is cut short, and one that starts there is empty.
    pub fn lines(&self, range: LineRange, wanted: &Wanted) -> Result<Content, Unavailable> {
        let count = range.count().min(RANGE_LIMIT + 1);
        if count > RANGE_LIMIT && self.text().lines().nth(RANGE_LIMIT).is_some() {
            return Err(Unavailable::Unreadable("a range has at most 10,000,000 lines".to_owned()));
        }
        let index = self.now.index_around(range);
        let positions = index.positions(range);
        let Some(fingerprint) = wanted.expected else { return Ok(content_at(&index, positions, wanted.source)) };
        let stated = wanted.surroundings.and_then(|text| text.parse().ok());
        let surroundings = stated.or_else(|| self.committed_surroundings(range, fingerprint));
        let cited = Cited {
            start: positions.start,
            count,
            fingerprint,
            probe: wanted.probe,
            surroundings: surroundings.as_ref(),
        };
        match lines::find(&index, &cited) {
            Whereabouts::Intact(start) => Ok(content_at(&index, start..start + count, wanted.source)),
            Whereabouts::Replaced(place) => Ok(content_at(&index, place, wanted.source)),
            Whereabouts::Lost(mut starts) => {
                starts.sort_by_key(|start| start.abs_diff(positions.start));
                let nearest = starts.into_iter().take(COPIES_NAMED);
                Err(Unavailable::LinesLost(nearest.filter_map(|start| index.range(start..start + count)).collect()))
            }
        }
    }

    /// For a citation that has no surroundings: those in the newest commit that has its lines at its line numbers.
    fn committed_surroundings(&self, range: LineRange, fingerprint: Fingerprint) -> Option<Surroundings> {
        // Lines that seem not to have moved are the usual case, and get the quicker look.
        let is_in_place = self.now.holding(range, fingerprint).is_some();
        let (versions, commits) = if is_in_place { (&self.at_head, 1) } else { (&self.in_history, COMMITS_SEARCHED) };
        let load = || git::versions_of(&self.root, &self.path, commits).into_iter().map(Version::new).collect();
        let (index, positions) = versions.get_or_init(load).iter().find_map(|old| old.holding(range, fingerprint))?;
        Some(Surroundings::of(&index, positions))
    }
}

fn content_at(index: &LineIndex, positions: Range<usize>, source: &SourceRef) -> Content {
    let Some(range) = index.range(positions.clone()) else { return Content::of_text(source.clone(), String::new()) };
    Content {
        surroundings: Some(Surroundings::of(index, positions.clone()).to_string()),
        ..Content::of_text(source.with_fragment(range), index.text(positions).to_owned())
    }
}
