//! A secret in each form in which a file may spell it.

use std::io::{self, Read, Write};

use aho_corasick::AhoCorasick;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use wb_core::{Error, Result};

/// Anything shorter would match ordinary text, and a purge can't be undone.
const SHORTEST: usize = 8;
const LONGEST: usize = 64 << 10;

const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What is to be purged. It has no `Debug` or `Display`, so that it can't be printed by accident.
pub struct Secret {
    text: String,
    anywhere: AhoCorasick,
    /// Without the forms that could match JSON's own quotes and escapes.
    in_json: AhoCorasick,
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
            return Err(Error::new("bad-secret", format!("a secret has from {SHORTEST} characters to 64 KiB"))
                .with_hint("give the whole secret and nothing else on stdin"));
        }
        let plain =
            [text.to_owned(), text.replace('\n', "\r\n"), utf8_percent_encode(text, ESCAPED_IN_URLS).to_string()];
        let escaped: Vec<_> = plain.iter().flat_map(|form| json_forms(form)).collect();
        // A tool call's arguments are JSON inside a JSON string.
        let in_json: Vec<_> = escaped.iter().flat_map(|form| json_forms(form)).chain(escaped.clone()).collect();
        let anywhere = [&plain[..], &in_json].concat();
        Ok(Self { text: text.to_owned(), anywhere: matcher(anywhere)?, in_json: matcher(in_json)? })
    }

    pub fn expose(&self) -> &str {
        &self.text
    }

    pub fn count(&self, syntax: Syntax, reader: impl Read) -> io::Result<usize> {
        self.forms(syntax).stream_find_iter(reader).try_fold(0, |count, found| found.map(|_| count + 1))
    }

    /// Copies a stream without the secret. Each stand-in is as long as what it replaces, so positions in logs still
    /// hold, and is a plain word in JSON, YAML and Markdown alike.
    pub fn scrub(&self, syntax: Syntax, reader: impl Read, writer: impl Write) -> io::Result<()> {
        let replace = |_: &_, found: &[u8], writer: &mut _| Write::write_all(writer, stand_in(found.len()).as_bytes());
        self.forms(syntax).try_stream_replace_all_with(reader, writer, replace)
    }

    /// For a path or a message that we print.
    pub fn hide_in(&self, text: &str) -> String {
        let mut hidden = String::new();
        self.anywhere.replace_all_with(text, &mut hidden, |_, found, hidden| {
            hidden.push_str(&stand_in(found.len()));
            true
        });
        hidden
    }

    fn forms(&self, syntax: Syntax) -> &AhoCorasick {
        if syntax == Syntax::Json { &self.in_json } else { &self.anywhere }
    }
}

fn stand_in(length: usize) -> String {
    format!("{:_<length$}", "PURGED")
}

fn matcher(mut forms: Vec<String>) -> Result<AhoCorasick> {
    forms.sort();
    forms.dedup();
    AhoCorasick::new(forms).map_err(|error| Error::new("bad-secret", error))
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
