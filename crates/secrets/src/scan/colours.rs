//! A terminal's colour codes can stand anywhere in a tool's output: `grep --color` puts them inside the token that it found.

use std::ops::Range;

use super::run;

const ESCAPE: u8 = 0x1b;

/// A text without its colour codes.
pub struct Uncoloured {
    pub bytes: Vec<u8>,
    /// For each code, where it stood in `bytes`, and how many bytes have been taken out up to its end.
    gaps: Vec<(usize, usize)>,
}

impl Uncoloured {
    /// `None` if it has none.
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut plain = Self { bytes: Vec::new(), gaps: Vec::new() };
        let mut copied = 0;
        for at in memchr::memchr_iter(ESCAPE, text) {
            let Some(length) = code_length(&text[at..]) else { continue };
            plain.bytes.extend(&text[copied..at]);
            copied = at + length;
            plain.gaps.push((plain.bytes.len(), copied - plain.bytes.len()));
        }
        (copied > 0).then(|| {
            plain.bytes.extend(&text[copied..]);
            plain
        })
    }

    /// Where these bytes lie in the text with its codes.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.position(range.start)..self.position(range.end - 1) + 1
    }

    fn position(&self, at: usize) -> usize {
        let before = &self.gaps[..self.gaps.partition_point(|(gap, _)| *gap <= at)];
        at + before.last().map_or(0, |(_, removed)| *removed)
    }
}

pub fn is_parameter(byte: &u8) -> bool {
    byte.is_ascii_digit() || matches!(byte, b';' | b':' | b'?')
}

fn code_length(code: &[u8]) -> Option<usize> {
    match code {
        // `tput sgr0` also chooses the character set.
        [ESCAPE, b'(', b'B', ..] => Some(3),
        [ESCAPE, b'[', rest @ ..] => {
            let parameters = run(rest, is_parameter);
            rest.get(parameters).filter(|last| last.is_ascii_alphabetic()).map(|_| parameters + 3)
        }
        _ => None,
    }
}
