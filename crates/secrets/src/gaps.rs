//! What a tool may put in the middle of a secret: `grep --color` its colour codes, `base64` its line breaks, and an
//! encoder its escapes of letters that need none.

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
    /// The places in `bytes` of the letters and digits that were escapes. The rest of each escape is a gap after it.
    unescaped: Vec<usize>,
}

/// Bytes to take out of a text, and the letter or digit that they stand for, if any.
struct Gap {
    length: usize,
    meaning: Option<u8>,
}

impl Gap {
    fn of(length: usize) -> Self {
        Self { length, meaning: None }
    }
}

impl Joined {
    /// `None` if it has no colour codes.
    pub fn without_colours(text: &[u8]) -> Option<Self> {
        Self::without(text, memchr::memchr_iter(ESCAPE, text), colour)
    }

    /// The text without its colour codes; without its line breaks too, whether they are escaped or not; without a
    /// shell's backslashes before those; and with its letters and digits unescaped.
    pub fn variants(text: &[u8]) -> impl Iterator<Item = Self> {
        let uncoloured = Self::without(text, memchr::memchr2_iter(ESCAPE, b'\\', text), colour);
        let starts = || (0..text.len()).filter(|at| matches!(text[*at], ESCAPE | b'\\' | b'\r' | b'\n'));
        let unwrapped = Self::without(text, starts(), colour_or_line_break);
        let is_continued = memchr::memchr_iter(b'\\', text).any(|at| continuation(&text[at..]).is_some());
        let continued = is_continued
            .then(|| Self::without(text, starts(), |rest| continuation(rest).or_else(|| colour_or_line_break(rest))));
        let unescaped = Self::without(text, memchr::memchr3_iter(b'\\', b'%', b'&', text), escaped_alphanumeric);
        [uncoloured, unwrapped, continued.flatten(), unescaped].into_iter().flatten()
    }

    fn without(
        text: &[u8],
        starts: impl Iterator<Item = usize>,
        gap_at: impl Fn(&[u8]) -> Option<Gap>,
    ) -> Option<Self> {
        let mut joined = Self { bytes: Vec::new(), gaps: Vec::new(), unescaped: Vec::new() };
        let mut copied = 0;
        for at in starts {
            let Some(gap) = gap_at(&text[at..]).filter(|_| at >= copied) else { continue };
            joined.bytes.extend(&text[copied..at]);
            if let Some(character) = gap.meaning {
                joined.unescaped.push(joined.bytes.len());
                joined.bytes.push(character);
            }
            copied = at + gap.length;
            joined.gaps.push((joined.bytes.len(), copied - joined.bytes.len()));
        }
        (copied > 0).then(|| {
            joined.bytes.extend(&text[copied..]);
            joined
        })
    }

    /// Where these bytes lie in the text with its gaps.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let last = range.end - 1;
        let ends_in_escape = self.unescaped.binary_search(&last).is_ok();
        self.position(range.start)..if ends_in_escape { self.position(range.end) } else { self.position(last) + 1 }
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

fn colour(text: &[u8]) -> Option<Gap> {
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
    Some(Gap::of(text.len() - code.len() + length))
}

/// With the next line's indentation.
fn line_break(text: &[u8]) -> Option<Gap> {
    let next_line = after_control(text, b'\n', &["n"]).or_else(|| after_control(text, b'\r', &["r"]))?;
    let indentation = next_line.iter().take(LONGEST).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    Some(Gap::of(text.len() - next_line.len() + indentation))
}

fn colour_or_line_break(text: &[u8]) -> Option<Gap> {
    colour(text).or_else(|| line_break(text))
}

/// A backslash and a real line break. Before an escaped one, the backslash counts as a part of that escape.
fn continuation(text: &[u8]) -> Option<Gap> {
    let rest = text.strip_prefix(b"\\").filter(|rest| matches!(rest.first(), Some(b'\n' | b'\r')))?;
    line_break(rest).map(|gap| Gap::of(gap.length + 1))
}

/// A letter or digit that is written as `\u0068`, `\x68`, `\150`, `%68`, `%2568`, `&#104;` or `&#x68;`.
fn escaped_alphanumeric(text: &[u8]) -> Option<Gap> {
    let backslashes = text.iter().take(MOST_BACKSLASHES).take_while(|byte| **byte == b'\\').count();
    let (code, rest) = match (backslashes, &text[backslashes..]) {
        (1.., [b'u', rest @ ..]) => take_number(rest, 4, 16)?,
        (1.., [b'x', rest @ ..]) | (0, [b'%', b'2', b'5', rest @ ..] | [b'%', rest @ ..]) => take_number(rest, 2, 16)?,
        (1.., rest) => take_number(rest, 3, 8)?,
        (0, [b'&', b'#', b'x' | b'X', rest @ ..]) => take_entity_number(rest, 16)?,
        (0, [b'&', b'#', rest @ ..]) => take_entity_number(rest, 10)?,
        _ => return None,
    };
    code.is_ascii_alphanumeric().then_some(Gap { length: text.len() - rest.len(), meaning: Some(code) })
}

fn take_number(text: &[u8], digits: usize, radix: u32) -> Option<(u8, &[u8])> {
    let (number, rest) =
        text.split_at_checked(digits).filter(|(number, _)| number.iter().all(u8::is_ascii_hexdigit))?;
    Some((u8::from_str_radix(str::from_utf8(number).ok()?, radix).ok()?, rest))
}

fn take_entity_number(text: &[u8], radix: u32) -> Option<(u8, &[u8])> {
    const MOST_DIGITS: usize = 7;
    let digits = text.iter().take(MOST_DIGITS + 1).position(|byte| *byte == b';')?;
    take_number(text, digits, radix).map(|(code, rest)| (code, &rest[1..]))
}
