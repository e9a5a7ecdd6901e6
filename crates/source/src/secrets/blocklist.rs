//! Keeps purged secrets out of what we store, although the harness's files still hold them.
//!
//! Only a salted hash of each is stored, so a secret is recognised by hashing every run of bytes of its length. A short
//! rolling hash makes that cheap.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result};
use wb_store::{Places, document};

/// The secrets that `wb purge` removed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Blocklist {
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
}

const BASE: u32 = 0x0100_0193;

fn rolling(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |hash, byte| hash.wrapping_add(u32::from(*byte)).wrapping_mul(BASE))
}

fn digest(salt: &str, bytes: &[u8]) -> Fingerprint {
    Fingerprint::of_bytes(&[salt.as_bytes(), bytes].concat())
}

impl Blocked {
    fn find_in(&self, bytes: &[u8]) -> Vec<usize> {
        let Some(first) = bytes.get(..self.length).filter(|first| !first.is_empty()) else { return Vec::new() };
        let (mut hash, weight) = (rolling(first), BASE.wrapping_pow(self.length as u32));
        let mut starts = Vec::new();
        for (start, run) in bytes.windows(self.length).enumerate() {
            if (hash >> 16) as u16 == self.hint && digest(&self.salt, run) == self.digest {
                starts.push(start);
            }
            let next = bytes.get(start + self.length).copied().unwrap_or(0);
            hash =
                hash.wrapping_sub(u32::from(run[0]).wrapping_mul(weight)).wrapping_add(next.into()).wrapping_mul(BASE);
        }
        starts
    }
}

impl Blocklist {
    fn path(places: &Places) -> PathBuf {
        places.state.join("purged.json")
    }

    pub fn load(places: &Places) -> Result<Self> {
        Ok(document::read(&Self::path(places))?.unwrap_or_default())
    }

    pub fn save(&self, places: &Places) -> Result<()> {
        document::write(&Self::path(places), self)
    }

    pub fn add(&mut self, secret: &[u8]) {
        if !self.secrets.iter().any(|known| known.length == secret.len() && known.find_in(secret) == [0]) {
            let salt = wb_store::random_id();
            let hint = (rolling(secret) >> 16) as u16;
            self.secrets.push(Blocked { length: secret.len(), hint, digest: digest(&salt, secret), salt });
        }
    }

    /// Changes whenever a secret is added.
    pub fn version(&self) -> u64 {
        self.secrets.len() as u64
    }

    /// Overwrites each secret with as many asterisks, which keeps every offset and length valid.
    pub fn mask(&self, bytes: &mut [u8]) {
        for secret in &self.secrets {
            for start in secret.find_in(bytes) {
                bytes[start..start + secret.length].fill(b'*');
            }
        }
    }

    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.secrets.is_empty() {
            return text.into();
        }
        let mut bytes = text.as_bytes().to_owned();
        self.mask(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned().into()
    }

    /// Each secret in a text, as it stands there.
    pub fn found_in<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.secrets.iter().flat_map(move |secret| {
            secret.find_in(text.as_bytes()).into_iter().filter_map(move |start| text.get(start..start + secret.length))
        })
    }

    /// Replaces each secret as [`super::mask`] would, and says whether there was one.
    pub fn redact(&self, text: &mut String) -> bool {
        let found: BTreeSet<_> = self.found_in(text).map(|secret| (Reverse(secret.len()), secret.to_owned())).collect();
        for (_, secret) in &found {
            *text = text.replace(secret, &format!("{}purged secret]", super::MASK_START));
        }
        !found.is_empty()
    }

    /// The stream with each secret masked.
    pub fn masking<'a>(&'a self, source: impl Read + 'a) -> impl Read + 'a {
        Masking { blocklist: self, source, held: Vec::new(), ready: io::Cursor::default() }
    }
}

struct Masking<'a, R> {
    blocklist: &'a Blocklist,
    source: R,
    /// The end of the last chunk, which may be the start of a secret.
    held: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: Read> Read for Masking<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let longest = self.blocklist.secrets.iter().map(|secret| secret.length).max().unwrap_or(0);
            let (mut chunk, wanted) = (std::mem::take(&mut self.held), (1 << 18) + longest);
            let count = match self.source.by_ref().take(wanted as u64).read_to_end(&mut chunk) {
                // A compressed file whose last frame is still being written ends here.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
                outcome => outcome?,
            };
            self.blocklist.mask(&mut chunk);
            if count == wanted {
                self.held = chunk.split_off(chunk.len() - longest);
            }
            self.ready = io::Cursor::new(chunk);
        }
        self.ready.read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_wherever_it_lies_and_is_not_stored() {
        let mut blocklist = Blocklist::default();
        blocklist.add(b"hunter2hunter");
        let text = "x hunter2hunter".repeat(50_000);
        let mut masked = String::new();
        blocklist.masking(text.as_bytes()).read_to_string(&mut masked).unwrap();
        assert_eq!(masked, "x *************".repeat(50_000));
        assert!(!serde_json::to_string(&blocklist).unwrap().contains("hunter"));
    }
}
