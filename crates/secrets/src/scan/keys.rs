//! Private keys: lines of base64, however they are quoted, escaped, numbered or indented, and whichever end is cut off.

use std::ops::Range;

use memchr::memmem;

use super::values::{is_made_up, is_random};
use super::{Finding, is_base64, run, run_back, starts_a_word};

pub const KIND: &str = "private key";

/// Lines of base64 that may as well be from a certificate.
pub const POSSIBLE_PART: &str = "possible part of a key";

/// The longest keys, PGP's, are some tens of kilobytes.
const LONGEST_KEY: usize = 128 << 10;

/// A run of base64 this long is a line of a key, and no name in a program.
const LINE: usize = 40;

/// The most that stands between two lines of a key.
const GAP: usize = 64;

/// The body below a `BEGIN` line or above an `END` line. `mark` is the end of that line.
pub fn beside_armour(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let line_start = mark.start.saturating_sub(32);
    let line = &text[line_start..mark.start];
    let begin = memmem::rfind(line, b"-----BEGIN ");
    match memmem::rfind(line, b"-----END ") {
        Some(end) if begin.is_none_or(|begin| begin < end) => body_before(&text[..line_start + end]),
        _ => begin.and_then(|_| body_after(text, mark.end)),
    }
}

/// A key that begins with its first line of base64, which says what kind of key it is.
pub fn without_armour(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    // Past its length, the DER of a private key has version 0 or 1, where a certificate's has a further sequence.
    const AFTER_LENGTH: &[&[u8]] = &[b"IBADANBgkqhkiG9w0BAQEFAAS", b"IBAAK"];
    const AFTER_SHORT_LENGTH: &[&[u8]] = &[b"AgEAMBMGByqGSM49", b"AgEAMBAGByqGSM49", b"AgEBBD"];
    let is_private = match &text[mark.start..] {
        [b'M', b'I', b'I', _, _, _, rest @ ..] => AFTER_LENGTH.iter().any(|start| rest.starts_with(start)),
        [b'M', b'I', b'G', _, rest @ ..] => AFTER_SHORT_LENGTH.iter().any(|start| rest.starts_with(start)),
        _ => true,
    };
    let is_line = is_private && starts_a_word(&text[..mark.start]) && run(&text[mark.start..], is_base64) >= 60;
    is_line.then(|| body_after(text, mark.start))?
}

/// PuTTY gives the number of lines, and then the lines.
pub fn in_putty_file(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let digits = run(&text[mark.end..], u8::is_ascii_digit);
    (digits > 0).then(|| body_after(text, mark.end + digits))?
}

/// A text that opens with full lines of PEM was cut from something, and nothing in it says that this was no key.
pub fn opening_lines(text: &[u8]) -> Option<Finding> {
    let indent = run(text, |byte| *byte == b' ');
    let (line, after) = text[indent..].split_at(run(&text[indent..], is_base64));
    let has_both_cases = line.iter().any(u8::is_ascii_uppercase) && line.iter().any(u8::is_ascii_lowercase);
    let is_full_line = matches!(line.len(), 64 | 70) && after.starts_with(b"\n") && has_both_cases && is_random(line);
    let body = is_full_line.then(|| body_after(text, 0))??;
    // An `END` line says what it was, and if that is a key it is found from there.
    let is_named = text[body.end..].trim_ascii_start().starts_with(b"-----END ");
    (!is_named).then(|| Finding::likely(POSSIBLE_PART, body))
}

/// From the first line of base64 after `from` to the last.
fn body_after(text: &[u8], from: usize) -> Option<Range<usize>> {
    let rest = &text[from..text.len().min(from + LONGEST_KEY)];
    let mut body = first_line(rest)?;
    let mut at = body.end;
    while at < rest.len() && at - body.end <= GAP && !rest[at..].starts_with(b"-----") {
        let length = run(&rest[at..], is_base64);
        if length >= 16 || (length > 0 && is_last_line(rest, at..at + length)) {
            body.end = at + length;
        }
        at += if rest[at] == b'\\' { 2 } else { length.max(1) };
    }
    Some(from + body.start..from + body.end)
}

/// Headers such as `Proc-Type:` may come before it.
fn first_line(rest: &[u8]) -> Option<Range<usize>> {
    let mut at = 0;
    while at < rest.len().min(256) && !rest[at..].starts_with(b"-----") {
        let length = run(&rest[at..], is_base64);
        // A short run counts only right below the header, where it can't be some name in a parser.
        let least = if at <= 4 { 16 } else { LINE };
        if length >= least && !is_made_up(&rest[at..at + length]) {
            return Some(at..at + length);
        }
        at += if rest[at] == b'\\' { 2 } else { length.max(1) };
    }
    None
}

/// A short run belongs to the key if it is padded as base64 is, or if the `END` line follows.
fn is_last_line(rest: &[u8], line: Range<usize>) -> bool {
    let sign_of_a_diff = usize::from(rest[line.start] == b'+' && line.len() % 4 == 1);
    let is_padded = (line.len() - sign_of_a_diff).is_multiple_of(4) && rest[line.end - 1] == b'=';
    is_padded || memmem::find(&rest[line.start..rest.len().min(line.start + 160)], b"-----").is_some()
}

/// The lines of base64 at the end of `text`, if one is of full length.
fn body_before(text: &[u8]) -> Option<Range<usize>> {
    let mut body: Option<Range<usize>> = None;
    let mut last_line_end = None;
    let mut at = text.len();
    while at > text.len().saturating_sub(LONGEST_KEY) && !text[..at].ends_with(b"-----") {
        let reach = if body.is_some() { GAP } else { 2 * GAP + LINE };
        if body.as_ref().map_or(text.len(), |body| body.start) - at > reach {
            break;
        }
        let mut line = at - run_back(&text[..at], is_base64)..at;
        at -= line.len().max(1);
        // The `n` of `\n` is no part of the line.
        if !line.is_empty() && text[..line.start].ends_with(b"\\") {
            line.start += 1;
        }
        if line.len() >= 4 {
            last_line_end.get_or_insert(line.end);
        }
        if line.len() >= LINE && is_random(&text[line.clone()]) && !is_made_up(&text[line.clone()]) {
            body = Some(line.start..last_line_end.unwrap_or(line.end));
        }
    }
    body
}
