use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::{Error, ErrorCode, text};

/// SHA-256 of a whole referenced text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// Hashes UTF-8 with no BOM and LF endings, so that a CRLF checkout has the same fingerprint.
    pub fn of_text(text: &str) -> Self {
        Self::of_bytes(text::normalise(text).as_bytes())
    }

    /// Hashes the bytes as they are: for binary files, and for text that is known to be normalised.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Hashes what a reader yields, in bounded memory.
    pub fn of_reader(mut reader: impl std::io::Read) -> std::io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        loop {
            match reader.read(&mut buffer)? {
                0 => return Ok(Self(hasher.finalize().into())),
                count => hasher.update(&buffer[..count]),
            }
        }
    }

    /// The 64 hexadecimal digits, without `sha256:`.
    pub fn hex(&self) -> String {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|n| char::from(DIGITS[usize::from(n)])).collect()
    }

    /// The first twelve digits: enough for an id or a folder name.
    pub fn short(&self) -> String {
        self.hex()[..12].to_owned()
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.hex())
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = || Error::new(ErrorCode::BadFingerprint, "a fingerprint is `sha256:` and 64 hexadecimal digits");
        let digits = text.strip_prefix("sha256:").filter(|digits| digits.len() == 64).ok_or_else(bad)?;
        let mut bytes = [0; 32];
        for (index, digit) in digits.chars().enumerate() {
            bytes[index / 2] = bytes[index / 2] << 4 | digit.to_digit(16).ok_or_else(bad)? as u8;
        }
        Ok(Self(bytes))
    }
}

crate::serde_as_string!(Fingerprint, { "pattern": "^sha256:[0-9a-f]{64}$" });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_endings_and_a_bom_do_not_count() {
        assert_eq!(Fingerprint::of_text("\u{feff}a\r\nb\r\n"), Fingerprint::of_text("a\nb\n"));
        assert_ne!(Fingerprint::of_text("a\nb"), Fingerprint::of_text("a\nb\n"));
    }

    #[test]
    fn it_is_plain_sha256() {
        let text = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(Fingerprint::of_text("abc").to_string(), text);
        assert_eq!(text.parse(), Ok(Fingerprint::of_reader(&b"abc"[..]).unwrap()));
        assert!(format!("sha256:{}", "é".repeat(32)).parse::<Fingerprint>().is_err());
    }
}
