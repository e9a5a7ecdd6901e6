//! Of an AWS key only the id has a prefix. The secret half is known by its name, or by the id beside it.

use std::ops::Range;

use super::values::{is_made_up, is_random};
use super::{Finding, is_base64};

pub const KEY_ID: &str = "AWS access key";
pub const SECRET_KEY: &str = "AWS secret key";

const SECRET_LENGTH: usize = 40;

/// How far from the id its secret is looked for: the next column of a CSV file, argument of a call or line of a form.
const REACH: usize = 200;

pub fn could_be_secret(value: &[u8]) -> bool {
    value.len() == SECRET_LENGTH && value.iter().all(is_base64) && !is_made_up(value)
}

/// What looks like a secret half near the id. A Git commit's 40 digits have no capitals, and a path is not random.
pub fn secret_beside(text: &[u8], id: Range<usize>) -> Vec<Finding> {
    let end = text.len().min(id.end + REACH);
    let mut at = id.start.saturating_sub(REACH);
    let mut found = Vec::new();
    while at < end {
        let length = super::run(&text[at..], |byte| is_base64(byte) && *byte != b'=');
        let word = &text[at..at + length];
        if could_be_secret(word) && word.iter().any(u8::is_ascii_uppercase) && is_random(word) {
            found.push(Finding::certain(SECRET_KEY, at..at + length));
        }
        at += if text[at] == b'\\' { 2 } else { length.max(1) };
    }
    found
}
