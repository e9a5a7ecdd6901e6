//! A secret in each form in which a file may spell it.

use std::io::{self, Read, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wb_core::{Error, ErrorCode, Result};

use super::spellings::{MARGIN, SEED, Spellings};

/// Anything shorter would match ordinary text, and a purge can't be undone.
const SHORTEST: usize = SEED;
const LONGEST: usize = 64 << 10;
/// How much of a file is read at a time.
const CHUNK: usize = 1 << 16;

const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What is to be purged. It has no `Debug` or `Display`, so that it can't be printed by accident.
pub struct Secret {
    text: String,
    anywhere: Spellings,
    /// Without the forms that could match JSON's own quotes and escapes.
    in_json: Spellings,
}

/// How a file holds text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Any,
}

impl Secret {
    pub fn new(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.chars().count() < SHORTEST || text.len() > LONGEST {
            return Err(Error::new(ErrorCode::BadSecret, format!("a secret has from {SHORTEST} characters to 64 KiB"))
                .with_hint("give the whole secret and nothing else on stdin"));
        }
        // Titles and notes have their spaces folded.
        let folded = wb_core::text::summary(text, usize::MAX);
        let plain = [
            text.to_owned(),
            folded,
            text.replace('\n', "\r\n"),
            utf8_percent_encode(text, ESCAPED_IN_URLS).to_string(),
        ];
        let escaped: Vec<_> = plain.iter().flat_map(|form| json_forms(form)).collect();
        // A tool call's arguments are JSON inside a JSON string.
        let in_json: Vec<_> = escaped.iter().flat_map(|form| json_forms(form)).chain(escaped.clone()).collect();
        let anywhere = [&plain[..], &in_json].concat();
        Ok(Self { text: text.to_owned(), anywhere: Spellings::new(anywhere)?, in_json: Spellings::new(in_json)? })
    }

    pub fn expose(&self) -> &str {
        &self.text
    }

    pub fn count(&self, syntax: Syntax, reader: impl Read) -> io::Result<usize> {
        self.scrub(syntax, reader, io::sink())
    }

    /// Copies a stream without the secret, and says how often it was there.
    pub fn scrub(&self, syntax: Syntax, mut reader: impl Read, mut writer: impl Write) -> io::Result<usize> {
        let spellings = if syntax == Syntax::Json { &self.in_json } else { &self.anywhere };
        let reach = spellings.longest() + MARGIN;
        // The window begins with bytes that are written already, which show what lies before a match.
        let (mut window, mut written, mut count) = (Vec::new(), 0, 0);
        loop {
            let wanted = CHUNK + reach;
            let is_last = reader.by_ref().take(wanted as u64).read_to_end(&mut window)? < wanted;
            let settled = if is_last { window.len() } else { window.len() - reach };
            for range in spellings.find(&window).into_iter().filter(|range| (written..settled).contains(&range.start)) {
                overwrite(&mut window[range]);
                count += 1;
            }
            writer.write_all(&window[written..settled])?;
            if is_last {
                return Ok(count);
            }
            window.drain(..settled - MARGIN);
            written = MARGIN;
        }
    }

    /// For a path or a message that we print.
    pub fn hide_in(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_owned();
        self.anywhere.find(text.as_bytes()).into_iter().for_each(|range| overwrite(&mut bytes[range]));
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The stand-in is as long as what it replaces, so positions in logs still hold, and is a plain word in JSON, YAML and
/// Markdown alike.
fn overwrite(found: &mut [u8]) {
    let stand_in = b"PURGED".iter().chain(std::iter::repeat(&b'_'));
    found.iter_mut().zip(stand_in).for_each(|(byte, new)| *byte = *new);
}

/// The inside of a JSON string: as we and JavaScript write it, as Python does, and with `/` escaped.
fn json_forms(text: &str) -> [String; 3] {
    let quoted = serde_json::Value::from(text).to_string();
    let usual = &quoted[1..quoted.len() - 1];
    let as_ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    [usual.to_owned(), usual.encode_utf16().map(as_ascii).collect(), usual.replace('/', "\\/")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_found_on_either_side_of_a_chunks_end() {
        let secret = Secret::new("zq7wombat41kx-and-more").unwrap();
        for offset in (0..80).step_by(7) {
            let padding = " ".repeat(CHUNK - 20 + offset);
            let text = format!("{padding}zq7wombat41kx-and-more zq7wombat… zq7wombat41kx-and-less{padding}");
            let mut scrubbed = Vec::new();
            assert_eq!(secret.scrub(Syntax::Any, text.as_bytes(), &mut scrubbed).unwrap(), 2);
            assert_eq!(scrubbed.len(), text.len());
            assert_eq!(scrubbed.trim_ascii(), "PURGED________________ PURGED___… zq7wombat41kx-and-less".as_bytes());
        }
    }

    #[test]
    fn every_spelling_goes_and_the_json_stays_whole() {
        let text = "p\"w\\/潮\nline";
        let secret = Secret::new(text).unwrap();
        let nested = serde_json::json!({ "command": text }).to_string();
        let python = r#""p\"w\\/\u6f6e\nline""#;
        let json = format!("[{},{python}]", serde_json::json!([text, nested]));
        assert_eq!(secret.count(Syntax::Json, json.as_bytes()).unwrap(), 3);

        let mut scrubbed = Vec::new();
        secret.scrub(Syntax::Json, json.as_bytes(), &mut scrubbed).unwrap();
        assert_eq!(scrubbed.len(), json.len());
        let scrubbed: serde_json::Value = serde_json::from_slice(&scrubbed).unwrap();
        assert!(!scrubbed.to_string().contains("line"), "{scrubbed}");
    }
}
