use std::fmt;
use std::str::FromStr;

use wb_core::Error;

const LIMIT: usize = 100;

/// A packet's name within its project. It is safe as a file name, and can't be taken for an id or a version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        if text.len() <= LIMIT && text.starts_with(char::is_alphanumeric) && text.chars().all(allowed) {
            return Ok(Self(text.to_owned()));
        }
        let message = format!(
            "`{text}` is not a packet name: up to {LIMIT} bytes of letters, digits, `-`, `_` and `.`, \
             starting with a letter or a digit"
        );
        Err(Error::new("bad-name", message)
            .with_hint("the name comes first, as in `wb-packet freeze auth src/auth.rs`"))
    }
}

wb_core::serde_as_string!(Name, { "minLength": 1, "maxLength": 100 });
