//! Bytes to text, as people and their editors save it.

use std::borrow::Cow;

/// Why some bytes can't be read as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it is binary, or UTF-16 with no BOM")]
    Binary,
    #[error("line {line} is not UTF-8 (it may be GBK, Latin-1 or another legacy encoding)")]
    Legacy { line: usize },
    #[error("it starts as UTF-16 but is cut short or damaged")]
    BrokenUtf16,
}

impl From<NotText> for crate::Error {
    fn from(cause: NotText) -> Self {
        Self::new(crate::ErrorCode::BadEncoding, cause)
            .with_hint("save it as UTF-8, for example with `iconv -f GBK -t UTF-8`")
    }
}

/// Reads UTF-8, or the UTF-16 that a BOM announces, and gives [`normalise`]d text. No other encoding is guessed at.
pub fn decode(bytes: Vec<u8>) -> Result<String, NotText> {
    let text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        all if memchr::memchr(0, all).is_some() => return Err(NotText::Binary),
        _ => String::from_utf8(bytes).map_err(|error| why_not_utf8(error.as_bytes(), error.utf8_error()))?,
    };
    Ok(match normalise(&text) {
        Cow::Borrowed(same) if same.len() == text.len() => text,
        changed => changed.into_owned(),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(NotText::BrokenUtf16) };
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    match text {
        Ok(text) if text.contains('\0') => Err(NotText::Binary),
        Ok(text) => Ok(text),
        Err(_) => Err(NotText::BrokenUtf16),
    }
}

fn why_not_utf8(bytes: &[u8], error: std::str::Utf8Error) -> NotText {
    let controls = bytes.iter().filter(|byte| matches!(byte, 1..=8 | 14..=26 | 28..=31)).count();
    if controls * 100 > bytes.len() {
        return NotText::Binary;
    }
    NotText::Legacy { line: memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1 }
}

/// Drops a leading BOM and turns CRLF into LF. Doing so twice changes nothing more.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if memchr::memmem::find(text.as_bytes(), b"\r\n").is_none() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(body) => plain.extend([body.trim_end_matches('\r'), "\n"]),
            None => plain.push_str(line),
        }
    }
    plain.into()
}

/// The first `limit` characters.
pub fn head(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// The text on one line, with its spaces folded, cut to `limit` characters with an ellipsis.
pub fn summary(text: &str, limit: usize) -> String {
    let mut folded = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = folded.by_ref().take(limit).collect();
    if folded.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

/// The first `most` things by name, and the rest by number: `a, b and 3 more`.
pub fn listed(things: impl IntoIterator<Item = impl std::fmt::Display>, most: usize) -> String {
    let mut things = things.into_iter();
    let named = things.by_ref().take(most).map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ");
    match things.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_counts_what_it_does_not_name() {
        assert_eq!([0, 2, 5].map(|length| listed(0..length, 2)), ["", "0, 1", "0, 1 and 3 more"]);
    }

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        let units = || "plain text, and 潮\r\n".encode_utf16();
        let forms: [Vec<u8>; 3] = [
            "\u{feff}plain text, and 潮\r\n".into(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
        ];
        for form in forms {
            assert_eq!(decode(form).as_deref(), Ok("plain text, and 潮\n"));
        }
    }

    #[test]
    fn other_bytes_are_refused_by_name() {
        assert_eq!(decode(b"one\ncaf\xe9\n".into()), Err(NotText::Legacy { line: 2 }));
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into()), Err(NotText::Binary));
        assert_eq!(decode(b"n\0o\0 \0B\0O\0M\0".into()), Err(NotText::Binary));
        assert_eq!(decode(b"\xff\xfea".into()), Err(NotText::BrokenUtf16));
    }

    #[test]
    fn a_summary_is_one_short_line() {
        assert_eq!(summary("  one\n\ttwo ", 7), "one two");
        assert_eq!(summary("one two three", 7), "one tw…");
    }

    proptest::proptest! {
        #[test]
        fn normalising_twice_changes_nothing(text in "[a\r\n\u{feff}]{0,12}") {
            let once = normalise(&text).into_owned();
            proptest::prop_assert_eq!(normalise(&once), once.as_str());
        }
    }
}
