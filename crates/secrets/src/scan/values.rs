//! Tells a real value from what documentation, a template, a test or a program writes in its place.

/// What a stand-in is put together from.
const WORDS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pass",
    "pwd",
    "secret",
    "token",
    "example",
    "redacted",
    "purged",
    "changeme",
    "change",
    "test",
    "user",
    "name",
    "my",
    "your",
    "some",
    "the",
    "foo",
    "bar",
    "baz",
    "api",
    "key",
    "access",
    "here",
    "dummy",
    "fake",
    "sample",
    "placeholder",
    "value",
    "string",
    "none",
    "null",
    "undefined",
    "true",
    "false",
    "required",
    "optional",
    "hidden",
    "masked",
    "invalid",
    "wrong",
    "new",
    "old",
    "current",
    "auth",
    "client",
    "todo",
    "replace",
    "me",
    "goes",
];

pub fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

/// Whether a token of the right shape says that it is not real.
pub fn is_made_up(value: &[u8]) -> bool {
    let value = String::from_utf8_lossy(value).to_ascii_lowercase();
    let is_prose = value.contains(['-', '_']) && value.contains("your") && !value.contains(char::is_numeric);
    is_prose || value.contains("example") || value.contains("xxxxxxxx")
}

/// Whether a password, given in lower case, is a template's or says no more than "a password goes here".
pub fn is_stand_in(written: &str) -> bool {
    let encloses = |[open, close]: [char; 2]| written.contains(open) && written.ends_with(close);
    let is_template = written.starts_with('$') || [['{', '}'], ['[', ']'], ['(', ')']].into_iter().any(encloses);
    let password = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let mut left = &*password;
    while let Some(shorter) = WORDS.iter().find_map(|word| left.strip_prefix(word)) {
        left = shorter.trim_start_matches(['-', '_']);
    }
    let says_nothing = left.len() <= 1 || left.chars().all(|c| c == 'x' || !c.is_alphanumeric());
    password.chars().count() < 4 || is_template || says_nothing
}

pub fn begins_a_stand_in(start: &str) -> bool {
    WORDS.iter().any(|word| word.starts_with(start))
}

/// How often the text goes between letters and digits, or from a small letter to a capital. A name does so seldom.
pub fn changes(value: &[u8]) -> usize {
    let is_change = |pair: &&[u8]| match **pair {
        [a, b] if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() => {
            a.is_ascii_digit() != b.is_ascii_digit() || (a.is_ascii_lowercase() && b.is_ascii_uppercase())
        }
        _ => false,
    };
    value.windows(2).filter(is_change).count()
}

/// Whether it looks generated. In `camelCase` a capital comes every five letters or so, and by chance every four, but
/// chance also leaves no long words.
pub fn is_random(value: &[u8]) -> bool {
    let in_words: usize =
        value.split(|byte| !byte.is_ascii_lowercase()).map(<[u8]>::len).filter(|length| *length >= 3).sum();
    let changes = changes(value);
    let is_mostly_words = in_words * 2 > value.len();
    changes >= 3 && changes * 8 >= value.len() && (!is_mostly_words || (has_digit(value) && changes * 4 >= value.len()))
}
