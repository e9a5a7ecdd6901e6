use std::ops::Range;

use crate::model::{Part, Template};

/// The ranges of a text that will be replaced, each with its slot. They never overlap.
#[derive(Default)]
pub struct Slots<'a>(Vec<(Range<usize>, Part<'a>)>);

impl<'a> Slots<'a> {
    /// Does nothing if any of the range is taken.
    pub fn claim(&mut self, range: Range<usize>, part: Part<'a>) {
        if self.0.iter().all(|(taken, _)| taken.end <= range.start || range.end <= taken.start) {
            self.0.push((range, part));
            self.0.sort_by_key(|(range, _)| range.start);
        }
    }

    /// Claims whatever of the range is still free.
    pub fn claim_rest(&mut self, range: Range<usize>, part: Part<'a>) {
        let mut start = range.start;
        let taken: Vec<_> = self.0.iter().map(|(taken, _)| taken.clone()).collect();
        for taken in taken.into_iter().chain(std::iter::once(range.end..range.end)) {
            let end = taken.start.min(range.end);
            if start < end {
                self.claim(start..end, part);
            }
            start = start.max(taken.end);
        }
    }

    pub fn apply(self, text: &str) -> Template {
        let mut parts = Vec::new();
        let mut done = 0;
        for (range, part) in self.0 {
            parts.extend([Part::Literal(&text[done..range.start]), part]);
            done = range.end;
        }
        parts.push(Part::Literal(&text[done..]));
        Template::of(parts)
    }
}
