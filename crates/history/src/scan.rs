//! Regular expressions, for what an index can't answer. They read every transcript that the filter lets through.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use wb_core::{Error, ErrorCode, Result};
use wb_harness::transcript;

use crate::Filter;
use crate::index::{IndexedFile, IndexedMessage, Tier};
use crate::rank::{Best, Candidate, score_in_tier};

/// `^` and `$` match at each line, as they do in grep.
pub fn compile(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).multi_line(true).build().map_err(|error| {
        Error::new(ErrorCode::BadRegex, error).with_hint("escape the character with a backslash, or leave out --regex")
    })
}

/// `empty` makes a collector for one thread's matches.
pub fn scan(files: &[IndexedFile], pattern: &Regex, filter: &Filter, empty: impl Fn() -> Best + Sync + Send) -> Best {
    let admits = filter.entry_test();
    let scan_file = |mut best: Best, file: &IndexedFile| {
        // What can't be read is already among the problems, and must not stop a search.
        let _ = file.transcript().map(|source| {
            transcript::read(&source, &mut |entry| {
                if pattern.is_match(entry.text) && admits(entry) {
                    let score = score_in_tier(Tier::of(entry), 1.0);
                    best.offer(Candidate { message: IndexedMessage::new(file.id, entry), score });
                }
            })
        });
        best
    };
    let merge = |mut all: Best, more| {
        all.absorb(more);
        all
    };
    files.par_iter().filter(|file| filter.admits_file(file)).fold(&empty, scan_file).reduce(&empty, merge)
}
