//! Values that several tools' flags take, so that each means the same everywhere. Times are in [`crate::when`].

use wb_core::{Error, ErrorCode, Result};

/// A number of tokens or bytes: `8000`, `50k`, `20M`.
pub fn amount(text: &str) -> Result<usize> {
    let scaled = |suffixes, scale| text.strip_suffix::<[char; 2]>(suffixes).map(|digits| (digits, scale));
    let (digits, scale) = scaled(['k', 'K'], 1000).or(scaled(['m', 'M'], 1_000_000)).unwrap_or((text, 1));
    let amount = digits.parse::<usize>().ok().and_then(|number| number.checked_mul(scale));
    amount.ok_or_else(|| Error::new(ErrorCode::Usage, "write it like 8000, 50k or 20M"))
}

/// What `-n` keeps at most. Its 0 means all.
pub fn most(limit: usize) -> usize {
    if limit == 0 { usize::MAX } else { limit }
}

/// The one thing that was given. `noun` names it in the error.
pub fn only_one<T>(mut given: Vec<T>, noun: &str) -> Result<T> {
    let count = given.len();
    given.pop().filter(|_| count == 1).ok_or_else(|| {
        Error::new(ErrorCode::Usage, format!("{count} {noun}s were given, where one is needed"))
            .with_hint("name one of them")
    })
}
