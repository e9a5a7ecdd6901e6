//! Finds credentials in text: by shapes that ordinary source code does not have, and by the names that they are given.

mod aws;
mod hunks;
mod keys;
mod kubernetes;
mod labels;
mod shapes;
mod starts;
mod syntaxes;
#[cfg(test)]
mod tests;
mod urls;
mod values;

use std::ops::Range;

use self::labels::LabelReader;
use self::starts::{STARTS, Start};
use crate::gaps::{Joined, is_colour_parameter};

/// No token, URL credential or labelled value is longer. It bounds the work for each start, whatever the text.
const LONGEST: usize = 8192;

/// Where a secret lies. It never holds the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: &'static str,
    pub certainty: Certainty,
    /// Counted from 1.
    pub line: usize,
    pub range: Range<usize>,
}

/// How sure the scan is of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Only its surroundings say so, as in `DB_PASSWORD=…`. That is enough to mask it or to warn, but not to refuse.
    Likely,
    /// It has the shape of a credential.
    Certain,
}

impl Finding {
    fn certain(kind: &'static str, range: Range<usize>) -> Self {
        Self { kind, certainty: Certainty::Certain, line: 1, range }
    }

    fn likely(kind: &'static str, range: Range<usize>) -> Self {
        Self { kind, certainty: Certainty::Likely, line: 1, range }
    }

    pub fn is_certain(&self) -> bool {
        self.certainty == Certainty::Certain
    }

    /// Whether masking this finding masks all of the other.
    pub fn covers(&self, other: &Self) -> bool {
        self.range.start <= other.range.start && other.range.end <= self.range.end
    }

    /// What a part of the text has of it, counted from the start of that part.
    pub(crate) fn within(self, part: &Range<usize>) -> Option<Self> {
        let shared = self.range.start.max(part.start)..self.range.end.min(part.end);
        (!shared.is_empty()).then(|| Self { range: shared.start - part.start..shared.end - part.start, ..self })
    }
}

/// The secrets in a text that have the shape of a credential, in order and without overlaps.
pub fn find(text: &str) -> Vec<Finding> {
    let mut findings = find_all(text);
    findings.retain(Finding::is_certain);
    findings
}

/// As [`find`], and the likely ones too.
pub fn find_all(text: &str) -> Vec<Finding> {
    let bytes = text.as_bytes();
    let mut findings = scan(bytes);
    // Both are scanned, because a colour code may split a token, or be all that parts it from the word before.
    if let Some(plain) = Joined::without_colours(bytes) {
        let place = |found: Finding| Finding { range: plain.original(found.range.clone()), ..found };
        findings.extend(scan(&plain.bytes).into_iter().map(place));
    }
    // A value that is over the limit may have been cut inside a character.
    findings.iter_mut().for_each(|found| found.range.end = text.ceil_char_boundary(found.range.end));
    let mut findings = join_overlaps(findings);
    number_lines(bytes, &mut findings);
    findings
}

/// As [`find_all`], for a part of a text. Only the whole may show that the part has a piece of a secret, such as the
/// middle of a key. Lines and ranges count from the start of the part.
pub fn find_in_part(whole: &str, part: Range<usize>) -> Vec<Finding> {
    findings_within(whole, &find_all(whole), part)
}

/// As [`find_in_part`], given what [`find_all`] found in the whole.
pub fn findings_within(whole: &str, all: &[Finding], part: Range<usize>) -> Vec<Finding> {
    let from_part = &all[all.partition_point(|found| found.range.end <= part.start)..];
    let near = from_part.iter().take_while(|found| found.range.start < part.end);
    let mut findings: Vec<_> = near.filter_map(|found| found.clone().within(&part)).collect();
    number_lines(whole[part].as_bytes(), &mut findings);
    findings
}

/// Makes certain the possible parts of a key that begin in `part`, if the file that they are from holds a private key.
pub fn confirm_keys(findings: &mut [Finding], part: Range<usize>, read_file: impl FnOnce() -> Option<String>) {
    let from_part = findings.partition_point(|found| found.range.start < part.start);
    let in_part = findings[from_part..].iter_mut().take_while(|found| found.range.start < part.end);
    let possible: Vec<_> = in_part.filter(|found| found.kind == keys::POSSIBLE_PART).collect();
    if !possible.is_empty() && read_file().is_some_and(|file| find(&file).iter().any(|found| found.kind == keys::KIND))
    {
        for found in possible {
            (found.kind, found.certainty) = (keys::KIND, Certainty::Certain);
        }
    }
}

/// Findings for secrets that were recognised in some other way.
pub(crate) fn certain_findings(
    text: &str,
    kind: &'static str,
    places: impl Iterator<Item = Range<usize>>,
) -> Vec<Finding> {
    let mut findings = join_overlaps(places.map(|place| Finding::certain(kind, place)).collect());
    number_lines(text.as_bytes(), &mut findings);
    findings
}

fn scan(text: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::from_iter(keys::opening_lines(text));
    findings.extend(hunks::key_lines(text));
    if memchr::memmem::find(text, kubernetes::MARK.as_bytes()).is_some() {
        findings.extend(kubernetes::secret_values(text));
    }
    let mut labels = LabelReader::default();
    let mut from = 0;
    while let Some((at, mut candidates)) = STARTS.next_in(text, from) {
        from = at + 1;
        let found = candidates.find_map(|(start, length)| match start {
            Start::Shape(shape) => shape.secret_at(text, at..at + length),
            Start::Label(label) => labels.value_after(label, text, at..at + length),
            Start::Syntax(rule) => rule(text, at..at + length),
        });
        let Some(found) = found else { continue };
        // A labelled value may have a shape too, which names it better.
        if found.is_certain() {
            from = from.max(found.range.end);
        }
        if found.kind == aws::KEY_ID {
            findings.extend(aws::secret_beside(text, found.range.clone()));
        }
        findings.push(found);
    }
    findings
}

/// Findings that overlap become one, which is named after the surest.
fn join_overlaps(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|found| found.range.start);
    findings.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.certainty > kept.certainty {
                (kept.kind, kept.certainty) = (next.kind, next.certainty);
            }
        }
        overlaps
    });
    findings
}

fn number_lines(text: &[u8], findings: &mut [Finding]) {
    let mut line = 1;
    let mut counted = 0;
    for finding in findings {
        line += memchr::memchr_iter(b'\n', &text[counted..finding.range.start]).count();
        counted = finding.range.start;
        finding.line = line;
    }
}

/// How many bytes at the start fit.
fn run(bytes: &[u8], fits: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take(LONGEST).take_while(|byte| fits(byte)).count()
}

/// How many bytes at the end fit.
fn run_back(bytes: &[u8], fits: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().rev().take(LONGEST).take_while(|byte| fits(byte)).count()
}

fn is_url_safe(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// Whether a word can begin after these bytes. An escape such as `\n`, `%3D` or `\033[1m` ends in a letter or a digit,
/// but is no part of the word after it.
fn starts_a_word(before: &[u8]) -> bool {
    match before {
        [.., last] if !last.is_ascii_alphanumeric() => true,
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _] | [.., b'\\', b'x', _, _] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [code @ .., b'm' | b'K'] => code[..code.len() - run_back(code, is_colour_parameter)].ends_with(b"["),
        _ => false,
    }
}
