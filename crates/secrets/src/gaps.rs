//! What a tool may put in the middle of a secret: `grep --color` its colour codes, and `base64` its line breaks.

use std::ops::Range;

const ESCAPE: u8 = 0x1b;

/// No colour code has more parameters, and no wrapped line more indentation.
const LONGEST: usize = 128;

/// An escape such as `\n` gets twice the backslashes each time that its text is put into a JSON string.
const MOST_BACKSLASHES: usize = 8;

/// A text with its gaps closed.
pub struct Joined {
    pub bytes: Vec<u8>,
    /// For each gap, where it stood in `bytes`, and how many bytes have been taken out up to its end.
    gaps: Vec<(usize, usize)>,
}

impl Joined {
    /// `None` if it has no colour codes.
    pub fn without_colours(text: &[u8]) -> Option<Self> {
        Self::without(text, memchr::memchr_iter(ESCAPE, text), colour_length)
    }

    /// The text without its colour codes, and without its line breaks too, whether they are escaped or not.
    pub fn variants(text: &[u8]) -> impl Iterator<Item = Self> {
        let uncoloured = Self::without(text, memchr::memchr2_iter(ESCAPE, b'\\', text), colour_length);
        let starts = (0..text.len()).filter(|at| matches!(text[*at], ESCAPE | b'\\' | b'\r' | b'\n'));
        let unwrapped = Self::without(text, starts, |rest| colour_length(rest).or_else(|| line_break_length(rest)));
        uncoloured.into_iter().chain(unwrapped)
    }

    fn without(
        text: &[u8],
        starts: impl Iterator<Item = usize>,
        gap_length: impl Fn(&[u8]) -> Option<usize>,
    ) -> Option<Self> {
        let mut joined = Self { bytes: Vec::new(), gaps: Vec::new() };
        let mut copied = 0;
        for at in starts {
            let Some(length) = gap_length(&text[at..]).filter(|_| at >= copied) else { continue };
            joined.bytes.extend(&text[copied..at]);
            copied = at + length;
            joined.gaps.push((joined.bytes.len(), copied - joined.bytes.len()));
        }
        (copied > 0).then(|| {
            joined.bytes.extend(&text[copied..]);
            joined
        })
    }

    /// Where these bytes lie in the text with its gaps.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.position(range.start)..self.position(range.end - 1) + 1
    }

    fn position(&self, at: usize) -> usize {
        let before = &self.gaps[..self.gaps.partition_point(|(gap, _)| *gap <= at)];
        at + before.last().map_or(0, |(_, removed)| *removed)
    }
}

pub fn is_colour_parameter(byte: &u8) -> bool {
    byte.is_ascii_digit() || matches!(byte, b';' | b':' | b'?')
}

/// What follows a control character at the start, which is there `itself` or as one of its `escapes`.
fn after_control<'a>(text: &'a [u8], itself: u8, escapes: &[&str]) -> Option<&'a [u8]> {
    match text.iter().take(MOST_BACKSLASHES).take_while(|byte| **byte == b'\\').count() {
        0 => text.strip_prefix(&[itself]),
        backslashes => escapes.iter().find_map(|escape| text[backslashes..].strip_prefix(escape.as_bytes())),
    }
}

fn colour_length(text: &[u8]) -> Option<usize> {
    let code = after_control(text, ESCAPE, &["u001b", "u001B", "x1b", "x1B", "033", "e"])?;
    let length = match code {
        // `tput sgr0` also chooses the character set.
        [b'(', b'B', ..] => 2,
        [b'[', rest @ ..] => {
            let parameters = rest.iter().take(LONGEST).take_while(|byte| is_colour_parameter(byte)).count();
            rest.get(parameters).filter(|last| last.is_ascii_alphabetic()).map(|_| parameters + 2)?
        }
        _ => return None,
    };
    Some(text.len() - code.len() + length)
}

/// With the next line's indentation.
fn line_break_length(text: &[u8]) -> Option<usize> {
    let next_line = after_control(text, b'\n', &["n"]).or_else(|| after_control(text, b'\r', &["r"]))?;
    let indentation = next_line.iter().take(LONGEST).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    Some(text.len() - next_line.len() + indentation)
}
