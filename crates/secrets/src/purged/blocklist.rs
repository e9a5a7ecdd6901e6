//! Recognises purged secrets without holding them.
//!
//! Only a salted hash of each spelling is stored, so a secret is found by hashing every run of bytes of its length. A
//! short rolling hash makes that cheap.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record};

use crate::gaps::Joined;
use crate::{Finding, Spelling, record_text};

const KIND: &str = "purged secret";

/// The secrets that `wb purge` removed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Blocklist {
    /// One for each spelling, by alphabet, length and hint.
    secrets: Vec<Blocked>,
}

impl Record for Blocklist {
    const TYPE: &'static str = "purge.blocklist";
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
struct Blocked {
    length: usize,
    /// Sixteen bits of the rolling hash: enough to pass over nearly every run, and too few to tell much.
    hint: u16,
    salt: String,
    digest: Fingerprint,
    #[serde(default)]
    alphabet: Alphabet,
    /// Of a secret that was cut: how many bytes at the start and at the end only show the cut, and are not masked.
    #[serde(default)]
    margins: [usize; 2],
}

/// The bytes that a spelling is made of. Text between other bytes is passed over without being hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Alphabet {
    /// Letters, digits and `_-+/`.
    Token,
    NoSpaces,
    #[default]
    Any,
}

impl Alphabet {
    fn of(bytes: &[u8]) -> Self {
        let fits = |alphabet: &Self| bytes.iter().all(|byte| alphabet.has(*byte));
        [Self::Token, Self::NoSpaces].into_iter().find(fits).unwrap_or(Self::Any)
    }

    fn has(self, byte: u8) -> bool {
        match self {
            Self::Token => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+' | b'/'),
            Self::NoSpaces => byte != b' ',
            Self::Any => true,
        }
    }

    /// The next run of at least `least` of its bytes.
    fn next_run(self, bytes: &[u8], mut from: usize, least: usize) -> Option<Range<usize>> {
        // Looking from the far end lets it skip.
        while let Some(other) = bytes.get(from..from.checked_add(least)?)?.iter().rposition(|byte| !self.has(*byte)) {
            from += other + 1;
        }
        let more = bytes[from + least..].iter().take_while(|byte| self.has(**byte)).count();
        Some(from..from + least + more)
    }
}

const BASE: u32 = 0x0100_0193;

fn rolling(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |hash, byte| hash.wrapping_add(u32::from(*byte)).wrapping_mul(BASE))
}

fn hint_of(hash: u32) -> u16 {
    (hash >> 16) as u16
}

fn digest(salt: &str, bytes: &[u8]) -> Fingerprint {
    Fingerprint::of_bytes(&[salt.as_bytes(), bytes].concat())
}

/// Adds where these spellings, which have one length, lie within a run of the bytes.
fn find_of_one_length(spellings: &[Blocked], bytes: &[u8], run: Range<usize>, found: &mut Vec<Range<usize>>) {
    let length = spellings[0].length;
    let Some(first) = bytes[run.clone()].get(..length).filter(|first| !first.is_empty()) else { return };
    let weight = BASE.wrapping_pow(length as u32);
    let mut hash = rolling(first);
    for start in run.start..=run.end - length {
        let end = start + length;
        let hinted = &spellings[spellings.partition_point(|spelling| spelling.hint < hint_of(hash))..];
        for spelling in hinted.iter().take_while(|spelling| spelling.hint == hint_of(hash)) {
            let [before, after] = spelling.margins;
            if before.saturating_add(after) < length && digest(&spelling.salt, &bytes[start..end]) == spelling.digest {
                found.push(start + before..end - after);
            }
        }
        let leaving = u32::from(bytes[start]).wrapping_mul(weight);
        let entering = u32::from(bytes.get(end).copied().unwrap_or(0));
        hash = hash.wrapping_add(entering.wrapping_sub(leaving)).wrapping_mul(BASE);
    }
}

impl Blocklist {
    pub(super) fn sorted(mut self) -> Self {
        self.secrets.sort_by_key(|secret| (secret.alphabet, secret.length, secret.hint));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Adds the spellings that are new. `salt` must be random.
    pub fn add(&mut self, spellings: impl IntoIterator<Item = Spelling>, salt: &str) {
        for Spelling { bytes, margins } in spellings {
            let length = bytes.len();
            let hint = hint_of(rolling(&bytes));
            let is_it = |known: &Blocked| known.hint == hint && known.digest == digest(&known.salt, &bytes);
            if !self.secrets.iter().any(is_it) {
                let digest = digest(salt, &bytes);
                let alphabet = Alphabet::of(&bytes);
                self.secrets.push(Blocked { length, hint, salt: salt.to_owned(), digest, alphabet, margins });
            }
        }
        *self = std::mem::take(self).sorted();
    }

    /// Changes whenever a secret is added.
    pub fn version(&self) -> u64 {
        self.secrets.len() as u64
    }

    /// How far on either side of a byte [`Self::mask`] may look to decide on it.
    pub(super) fn reach(&self) -> usize {
        const LONGEST_SPELLING: usize = 1 << 20;
        self.secrets.iter().map(|secret| secret.length).max().unwrap_or(0).min(LONGEST_SPELLING) + NUMBER_LIMIT
    }

    /// Where the secrets lie, in no order. The places may overlap.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for same_alphabet in self.secrets.chunk_by(|a, b| a.alphabet == b.alphabet) {
            let shortest = &same_alphabet[0];
            let mut from = 0;
            while let Some(run) = shortest.alphabet.next_run(bytes, from, shortest.length.max(1)) {
                for same_length in same_alphabet.chunk_by(|a, b| a.length == b.length) {
                    find_of_one_length(same_length, bytes, run.clone(), &mut found);
                }
                from = run.end;
            }
        }
        found
    }

    /// Each purged secret in a text, also where colour codes or line breaks interrupt it.
    pub fn findings(&self, text: &str) -> Vec<Finding> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut places = self.find(text.as_bytes());
        for joined in Joined::variants(text.as_bytes()) {
            places.extend(self.find(&joined.bytes).into_iter().map(|place| joined.original(place)));
        }
        let whole_characters = |at: Range<usize>| text.floor_char_boundary(at.start)..text.ceil_char_boundary(at.end);
        crate::scan::certain_findings(text, KIND, places.into_iter().map(whole_characters))
    }

    /// Where a message from a transcript had a purged secret: each run of as many asterisks as one has bytes.
    pub fn masked_places(&self, text: &str) -> Vec<Finding> {
        let bytes = text.as_bytes();
        let is_start = |at: &usize| !text[..*at].ends_with(['*', '/']);
        let runs = memchr::memchr_iter(b'*', bytes)
            .filter(is_start)
            .map(|start| start..start + bytes[start..].iter().take_while(|byte| **byte == b'*').count());
        let fits = |run: &Range<usize>| self.secrets.iter().any(|secret| secret.length == run.len());
        crate::scan::certain_findings(text, KIND, runs.filter(fits))
    }

    /// Overwrites each secret with as many asterisks. That keeps every offset valid, and JSON whole.
    pub fn mask(&self, bytes: &mut [u8]) {
        let edits: Vec<_> = self.find(bytes).into_iter().map(|place| keeping_json_whole(bytes, place)).collect();
        for (place, fill) in edits {
            bytes[place].fill(fill);
        }
    }

    /// The text with asterisks over each secret.
    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.find(text.as_bytes());
        if found.is_empty() {
            return text.into();
        }
        let mut bytes = text.as_bytes().to_owned();
        found.into_iter().for_each(|place| bytes[place].fill(b'*'));
        String::from_utf8_lossy(&bytes).into_owned().into()
    }

    /// A record, as JSON, with asterisks over each secret in its strings.
    pub fn masked_json(&self, json: String) -> String {
        if self.find(json.as_bytes()).is_empty() {
            return json;
        }
        let Ok(mut record) = serde_json::from_str(&json) else { return self.masked(&json).into_owned() };
        self.mask_record(&mut record);
        record.to_string()
    }

    /// Puts asterisks over each secret in a record's strings.
    pub fn mask_record(&self, record: &mut serde_json::Value) {
        record_text::edit_record(record, &|text| self.masked(text));
    }
}

/// No number in JSON has more digits, with what stands before it.
const NUMBER_LIMIT: usize = 40;

/// What to overwrite, and with what. A secret may also occur by chance, inside a number or from the `n` of `\n` on.
fn keeping_json_whole(bytes: &[u8], place: Range<usize>) -> (Range<usize>, u8) {
    let before = &bytes[place.start.saturating_sub(NUMBER_LIMIT)..place.start];
    if before.ends_with(b"\\") && b"nrtbf/\"".contains(&bytes[place.start]) {
        return (place.start + 1..place.end, b'*');
    }
    let number_start = before.iter().rposition(|byte| !byte.is_ascii_digit() && !b".- ".contains(byte));
    let is_in_number = number_start.is_some_and(|last| before[..=last].ends_with(b"\":"))
        && bytes[place.clone()].iter().all(u8::is_ascii_digit);
    (place, if is_in_number { b'9' } else { b'*' })
}
