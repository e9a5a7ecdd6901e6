//! A diff shows lines from the middle of a key without its `BEGIN` and `END` lines. Git even heads a hunk with one.

use std::ops::{Range, RangeInclusive};

use memchr::memmem;

use super::values::{is_made_up, is_random};
use super::{Finding, is_base64, keys, run};

/// PEM's lines have 64 characters, OpenSSH's 70 and MIME's 76.
const FULL_LINE: RangeInclusive<usize> = 60..=80;

/// Each run of lines in a hunk that could be from a key.
pub fn key_lines(text: &[u8]) -> Vec<Finding> {
    let Some(mut at) = memmem::find(text, b"@@ -") else { return Vec::new() };
    let mut bodies: Vec<Range<usize>> = Vec::new();
    let mut in_hunk = false;
    // Whether the line before was the last of `bodies`.
    let mut in_body = false;
    // Whether a `BEGIN` line in this hunk has said that no key follows.
    let mut is_public = false;
    for line in text[at..].split_inclusive(|byte| *byte == b'\n') {
        let start = at;
        at += line.len();
        let signs = if line.starts_with(b"@@") {
            (in_hunk, in_body, is_public) = (true, false, false);
            memmem::find(line, b" @@").map_or(0, |end| end + 3 + run(&line[end + 3..], |byte| *byte == b'@'))
        } else {
            in_hunk &= b" +-\\\r\n".contains(&line[0]);
            1
        };
        if !in_hunk {
            continue;
        }
        let content = &line[signs..];
        let is_public_armour =
            |mark: &[u8]| memmem::find(content, mark).is_some() && memmem::find(content, b"PRIVATE").is_none();
        if is_public_armour(b"-----END ") {
            bodies.truncate(bodies.len() - usize::from(in_body));
            is_public = false;
        }
        is_public |= is_public_armour(b"-----BEGIN ");
        let encoded = base64_of(content).filter(|place| !is_public && (in_body || is_full(&content[place.clone()])));
        let place = encoded.map(|place| start + signs + place.start..start + signs + place.end);
        match (&place, bodies.last_mut()) {
            (Some(place), Some(body)) if in_body => body.end = place.end,
            _ => bodies.extend(place.clone()),
        }
        in_body = place.is_some();
    }
    bodies.into_iter().map(|body| Finding::likely(keys::POSSIBLE_PART, body)).collect()
}

/// The base64 of a line that has nothing else but what quotes, indents or comments it.
fn base64_of(line: &[u8]) -> Option<Range<usize>> {
    let start = run(line, |byte| b" \t\"'`#*".contains(byte));
    let end = start + run(&line[start..], is_base64);
    let is_alone = line[end..].iter().all(|byte| byte.is_ascii_whitespace() || b"\"'`\\rn+,;".contains(byte));
    (is_alone && end - start >= 4).then_some(start..end)
}

fn is_full(line: &[u8]) -> bool {
    let has_both_cases = line.iter().any(u8::is_ascii_uppercase) && line.iter().any(u8::is_ascii_lowercase);
    FULL_LINE.contains(&line.len()) && has_both_cases && is_random(line) && !is_made_up(line)
}
