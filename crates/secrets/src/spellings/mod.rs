//! A secret in each form in which a file may spell it.

mod forms;
mod parts;

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use wb_core::{Error, ErrorCode, Result};

use self::parts::{Forms, MARGIN, SEED};
use crate::gaps::Joined;

/// Anything shorter would match ordinary text, and a purge can't be undone.
const SHORTEST: usize = SEED;
const LONGEST: usize = 64 << 10;
/// How much of a file is read at a time.
const CHUNK: usize = 1 << 16;

/// What is to be purged. It has no `Debug` or `Display`, so that it can't be printed by accident.
pub struct Secret {
    text: String,
    plain: Vec<String>,
    anywhere: Finder,
    /// Without the forms that could match JSON's own quotes and escapes.
    in_json: Finder,
}

/// How a file holds text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Any,
}

/// One way in which a secret is written. It has no `Debug` either.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    pub(crate) bytes: Vec<u8>,
    /// Of a part that was cut: how many bytes at the start and at the end are not the secret's, but show the cut.
    pub(crate) margins: [usize; 2],
}

impl Spelling {
    /// Itself, and if it is whole, how it reads once it is put into a JSON string or taken out of one. What a transcript
    /// has in its JSON is shown, typed and stored without that.
    pub fn with_relatives(self) -> Vec<Self> {
        let mut texts = Vec::new();
        if let (Ok(text), [0, 0]) = (str::from_utf8(&self.bytes), self.margins) {
            texts.push(forms::json_string(text));
            texts.extend(serde_json::from_str::<String>(&format!("\"{text}\"")));
        }
        texts.retain(|text| text.len() >= SHORTEST);
        texts.into_iter().map(|text| Self { bytes: text.into_bytes(), margins: [0, 0] }).chain([self]).collect()
    }

    /// Whether it is all of the secret, and no excerpt of it.
    pub fn is_whole(&self) -> bool {
        self.margins == [0, 0]
    }
}

/// What a search of one file found.
#[derive(Default)]
pub struct Sightings {
    pub count: usize,
    pub spellings: BTreeSet<Spelling>,
}

/// One place that holds the secret.
struct Match {
    range: Range<usize>,
    /// See [`Spelling::margins`]. They lie outside `range`.
    margins: [usize; 2],
}

struct Finder {
    /// The usual forms, whole or cut.
    forms: Forms,
    /// Any other way of escaping it, whole.
    pattern: Regex,
}

impl Finder {
    fn new(text: &str, forms: Vec<Vec<u8>>, syntax: Syntax) -> Result<Self> {
        // The library's error would show the pattern, and so the secret.
        let pattern = RegexBuilder::new(&forms::pattern(text, syntax)).size_limit(1 << 30).build();
        let pattern =
            pattern.map_err(|_| Error::new(ErrorCode::BadSecret, "the secret is too complex to search for"))?;
        Ok(Self { forms: Forms::new(forms)?, pattern })
    }

    fn find_unbroken(&self, bytes: &[u8]) -> Vec<Match> {
        let mut found = self.forms.find(bytes);
        found.extend(self.pattern.find_iter(bytes).map(|whole| Match { range: whole.range(), margins: [0, 0] }));
        found
    }

    /// In order and without overlaps.
    fn find(&self, bytes: &[u8]) -> Vec<Match> {
        let mut found = self.find_unbroken(bytes);
        for joined in Joined::variants(bytes) {
            let whole = self.find_unbroken(&joined.bytes).into_iter().filter(|place| place.margins == [0, 0]);
            found.extend(whole.map(|place| Match { range: joined.original(place.range), margins: [0, 0] }));
        }
        found.sort_by_key(|place| (place.range.start, place.margins[0]));
        found.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps && next.range.end > kept.range.end {
                kept.range.end = next.range.end;
                kept.margins[1] = next.margins[1];
            }
            overlaps
        });
        found
    }
}

impl Secret {
    pub fn new(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.chars().count() < SHORTEST || text.len() > LONGEST {
            return Err(Error::new(ErrorCode::BadSecret, format!("a secret has from {SHORTEST} characters to 64 KiB"))
                .with_hint("give the whole secret and nothing else on stdin"));
        }
        Self::with_forms(text, forms::plain(text))
    }

    /// The same secret, which also knows excerpts of the unusual spellings among these. `None` if there is none.
    ///
    /// Any spelling is found whole, but a part only if its form is known.
    pub fn knowing<'s>(&self, seen: impl IntoIterator<Item = &'s Spelling>) -> Result<Option<Self>> {
        let usual: BTreeSet<_> = self.usual_spellings().collect();
        let unusual = seen.into_iter().filter(|spelling| spelling.is_whole() && !usual.contains(spelling));
        let relatives = unusual.cloned().flat_map(Spelling::with_relatives);
        let learnt: BTreeSet<_> = relatives.filter_map(|spelling| String::from_utf8(spelling.bytes).ok()).collect();
        if learnt.is_empty() {
            return Ok(None);
        }
        Self::with_forms(&self.text, self.plain.iter().cloned().chain(learnt).collect()).map(Some)
    }

    fn with_forms(text: &str, plain: Vec<String>) -> Result<Self> {
        let in_json: Vec<_> = forms::in_json(&plain).into_iter().map(String::into_bytes).collect();
        let mut anywhere: Vec<_> = plain.iter().cloned().map(String::into_bytes).collect();
        anywhere.extend(in_json.iter().cloned().chain(forms::in_utf16(text)));
        Ok(Self {
            text: text.to_owned(),
            plain,
            anywhere: Finder::new(text, anywhere, Syntax::Any)?,
            in_json: Finder::new(text, in_json, Syntax::Json)?,
        })
    }

    /// Its usual forms in the text of a message.
    pub fn expose(&self) -> &[String] {
        &self.plain
    }

    /// The spellings to keep out from now on, whether or not a file has them yet.
    pub fn usual_spellings(&self) -> impl Iterator<Item = Spelling> {
        let all = self.plain.iter().cloned().chain(forms::in_json(&self.plain));
        all.filter(|form| form.len() >= SHORTEST).map(|form| Spelling { bytes: form.into_bytes(), margins: [0, 0] })
    }

    pub fn search(&self, syntax: Syntax, reader: impl Read) -> io::Result<Sightings> {
        self.scrub(syntax, reader, io::sink())
    }

    /// Copies a stream without the secret, and says what was there.
    pub fn scrub(&self, syntax: Syntax, mut reader: impl Read, mut writer: impl Write) -> io::Result<Sightings> {
        let finder = if syntax == Syntax::Json { &self.in_json } else { &self.anywhere };
        // Escapes and colour codes can make a match several times as long as any usual form.
        let reach = 4 * finder.forms.longest() + 4096;
        let mut sightings = Sightings::default();
        // The window begins with bytes that are written already, which show what lies before a match.
        let mut window = Vec::new();
        let mut written = 0;
        loop {
            let wanted = CHUNK + reach;
            let is_last = reader.by_ref().take(wanted as u64).read_to_end(&mut window)? < wanted;
            let settled = if is_last { window.len() } else { window.len() - reach };
            let mut found = finder.find(&window);
            found.retain(|place| (written..settled).contains(&place.range.start));
            sightings.count += found.len();
            sightings.spellings.extend(found.iter().map(|place| place.spelling_in(&window)));
            found.into_iter().for_each(|place| overwrite(&mut window[place.range]));
            writer.write_all(&window[written..settled])?;
            if is_last {
                return Ok(sightings);
            }
            window.drain(..settled - MARGIN);
            written = MARGIN;
        }
    }

    /// For a path or a message that we print.
    pub fn hide_in(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_owned();
        self.anywhere.find(text.as_bytes()).into_iter().for_each(|place| overwrite(&mut bytes[place.range]));
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Match {
    fn spelling_in(&self, bytes: &[u8]) -> Spelling {
        let [before, after] = self.margins;
        Spelling { bytes: bytes[self.range.start - before..self.range.end + after].to_owned(), margins: self.margins }
    }
}

/// The stand-in is as long as what it replaces, so positions in logs still hold, and is a plain word in JSON, YAML and
/// Markdown alike. The zeros of UTF-16 stay.
fn overwrite(found: &mut [u8]) {
    let stand_in = b"PURGED".iter().chain(std::iter::repeat(&b'_'));
    found.iter_mut().filter(|byte| **byte != 0).zip(stand_in).for_each(|(byte, new)| *byte = *new);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_found_on_either_side_of_a_chunks_end() {
        let secret = Secret::new("zq7wombat41kx-and-more").unwrap();
        for offset in (0..80).step_by(7) {
            let padding = " ".repeat(CHUNK - 40 + offset);
            let text = format!("{padding}zq7wombat41kx-and-more zq7wombat… zq7wombat41kx-and-less{padding}");
            let mut scrubbed = Vec::new();
            assert_eq!(secret.scrub(Syntax::Any, text.as_bytes(), &mut scrubbed).unwrap().count, 2);
            assert_eq!(scrubbed.len(), text.len());
            assert_eq!(scrubbed.trim_ascii(), "PURGED________________ PURGED___… zq7wombat41kx-and-less".as_bytes());
        }
    }

    #[test]
    fn colours_line_breaks_and_doubled_quotes_do_not_hide_it() {
        let secret = Secret::new("zq7wombat \"41kx").unwrap();
        let encoded = "enE3d29tYmF0ICI0MWt4";
        let gaps = ["\n", "\r\n", "\n    ", "\x1b[01;31m\x1b[K", "\x1b[m\n"];
        let broken = gaps.iter().flat_map(|gap| (1..20).map(move |at| [&encoded[..at], gap, &encoded[at..]].concat()));
        for written in broken.chain(["zq7\x1b[31mwombat\x1b[m \"41kx", "zq7wombat \"\"41kx"].map(String::from)) {
            let plain = format!("a {written} b");
            let once = serde_json::json!([plain]).to_string();
            let twice = serde_json::json!([once]).to_string();
            for (syntax, text) in [(Syntax::Any, plain), (Syntax::Json, once), (Syntax::Json, twice)] {
                let mut scrubbed = Vec::new();
                assert_eq!(secret.scrub(syntax, text.as_bytes(), &mut scrubbed).unwrap().count, 1, "{text}");
                let scrubbed = String::from_utf8(scrubbed).unwrap();
                assert!(scrubbed.contains("a PURGED_") && scrubbed.contains("_ b"), "{scrubbed}");
            }
        }
    }

    #[test]
    fn continued_lines_and_escapes_of_any_character_do_not_hide_it() {
        use base64::Engine;
        let text = "hunter2/Pa\"ss&w0rd+é9x";
        let secret = Secret::new(text).unwrap();
        let all = |write: fn(u32) -> String| text.chars().map(|c| write(c.into())).collect::<String>();
        let bytes = |write: fn(u8) -> String| text.bytes().map(write).collect::<String>();
        let spellings = [
            text.replace('/', "/\\\n  "),
            text.replace('/', "\\\r\n/"),
            text.replace('/', r"\x2f").replace('é', r"\xe9"),
            text.replace('/', r"\057").replace('é', r"\303\251"),
            text.replace('é', r"\u{e9}"),
            all(|code| format!(r"\u{code:04x}")),
            all(|code| format!("&#{code};")),
            all(|code| format!("&#x{code:X};")),
            bytes(|byte| format!("%{byte:02X}")),
            bytes(|byte| format!("%25{byte:02x}")),
            bytes(|byte| format!(r"\x{byte:02x}")),
            bytes(|byte| format!(r"\{byte:03o}")),
            base64::engine::general_purpose::STANDARD.encode(forms::json_string(text)),
        ];
        for written in spellings {
            let plain = format!("a {written} b");
            for (syntax, text) in [(Syntax::Json, serde_json::json!(plain).to_string()), (Syntax::Any, plain)] {
                let mut scrubbed = Vec::new();
                assert_eq!(secret.scrub(syntax, text.as_bytes(), &mut scrubbed).unwrap().count, 1, "{text}");
                let scrubbed = String::from_utf8(scrubbed).unwrap();
                assert!(scrubbed.contains("a PURGED_") && scrubbed.contains("_ b"), "{scrubbed}");
            }
        }
    }

    #[test]
    fn every_spelling_goes_and_the_json_stays_whole() {
        let text = "p\"w\\/潮\nline";
        let secret = Secret::new(text).unwrap();
        let nested = serde_json::json!({ "command": text }).to_string();
        let python = r#""p\"w\\/\u6f6e\nline""#;
        let json = format!("[{},{python}]", serde_json::json!([text, nested]));
        assert_eq!(secret.search(Syntax::Json, json.as_bytes()).unwrap().count, 3);

        let mut scrubbed = Vec::new();
        secret.scrub(Syntax::Json, json.as_bytes(), &mut scrubbed).unwrap();
        assert_eq!(scrubbed.len(), json.len());
        let scrubbed: serde_json::Value = serde_json::from_slice(&scrubbed).unwrap();
        assert!(!scrubbed.to_string().contains("line"), "{scrubbed}");
    }
}
