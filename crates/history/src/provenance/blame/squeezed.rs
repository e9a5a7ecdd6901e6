//! Text without what a formatter may change.

use std::ops::Range;

use wb_core::text;

/// A text with no white space, commas or semicolons, and one kind of quote. It remembers where its lines lay, so two
/// texts can be compared even though one was wrapped differently.
#[derive(Clone, Debug, Default)]
pub struct Squeezed {
    pub bytes: Vec<u8>,
    /// A blank line's range is empty.
    pub lines: Vec<Range<usize>>,
}

impl Squeezed {
    pub fn of(text: &str) -> Self {
        Self::of_lines(text::normalise(text).lines())
    }

    pub fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut squeezed = Self::default();
        for line in lines {
            let start = squeezed.bytes.len();
            let kept = line.bytes().filter(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b',' | b';'));
            squeezed.bytes.extend(kept.map(|byte| if byte == b'\'' { b'"' } else { byte }));
            squeezed.lines.push(start..squeezed.bytes.len());
        }
        squeezed
    }

    pub fn line(&self, index: usize) -> &[u8] {
        self.lines.get(index).map_or(&[], |range| &self.bytes[range.clone()])
    }

    pub fn each_line(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.lines.iter().map(|range| &self.bytes[range.clone()])
    }

    pub fn contains(&self, part: &[u8]) -> bool {
        memchr::memmem::find(&self.bytes, part).is_some()
    }

    /// The lines that have a byte in `range`, and the blank ones inside it and at its ends.
    pub fn lines_touching(&self, range: Range<usize>) -> Range<usize> {
        let first = self.lines.partition_point(|line| line.start < range.start && line.end <= range.start);
        let end = self.lines.partition_point(|line| line.start < range.end || line.end <= range.end);
        first..end.max(first)
    }
}
