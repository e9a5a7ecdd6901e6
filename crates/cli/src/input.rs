//! Records and text from stdin.

use std::io::{self, IsTerminal};

use serde_json::Value;
use serde_json::value::RawValue;
use wb_core::{Error, ErrorCode, Incoming, Result, text};
use wb_store::read;

const LIMIT: u64 = 256 << 20;
const RECORD_LIMIT: usize = 1_000_000;

/// Whether stdin may stand in for a missing operand.
pub fn is_piped() -> bool {
    !io::stdin().is_terminal()
}

/// All of stdin, as it is.
pub fn bytes() -> Result<Vec<u8>> {
    read::stream(io::stdin().lock(), LIMIT).map_err(|error| error.within("stdin"))
}

/// All of stdin as text, from UTF-8 or UTF-16.
pub fn text() -> Result<String> {
    text::decode(bytes()?).map_err(|cause| Error::from(cause).within("stdin"))
}

/// What `pick` makes of the records on stdin. It passes over those that it has no use for by returning `None`.
///
/// If none is left the outcome is a clean no, so that a failed stage stops its pipeline. `wanted` then completes the
/// sentence "stdin holds no …".
pub fn records<T>(wanted: &str, pick: impl FnMut(Incoming) -> Result<Option<T>>) -> Result<Vec<T>> {
    let picked = parse(&text()?)?.into_iter().map(pick).filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    if picked.is_empty() {
        return Err(Error::refused(ErrorCode::NoInput, format!("stdin holds no {wanted}"))
            .with_hint("run the command before the pipe alone, to see what it prints"));
    }
    Ok(picked)
}

pub fn parse(text: &str) -> Result<Vec<Incoming>> {
    check_size(text)?;
    values(text).map(|item| item.and_then(|(line, value)| Incoming::new(line, value))).collect()
}

/// Counts before anything is built, because the refusal must come before memory runs out.
fn check_size(text: &str) -> Result<()> {
    if text.len() <= RECORD_LIMIT {
        return Ok(());
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    for _ in 0..=RECORD_LIMIT {
        let rest = text[stream.byte_offset()..].trim_start();
        read::check_json_size(rest.as_bytes()).map_err(|error| {
            let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
            error.within(format_args!("line {line} of the input")).with_hint("give one record a line: `jq -c '.[]'`")
        })?;
        let Some(Ok(_)) = stream.next() else { return Ok(()) };
    }
    Err(Error::new(ErrorCode::TooLarge, "the input is over the limit of 1,000,000 records")
        .with_hint("give less at a time"))
}

/// Each JSON value with the line where it begins. Takes JSONL, and what `jq` leaves: pretty objects, or an array.
///
/// It ends after the first malformed value, because what follows that can't be told apart with certainty.
pub fn values(text: &str) -> impl Iterator<Item = Result<(usize, Value)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut line = 1;
    let mut counted = 0;
    let mut line_at = move |offset: usize| {
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        line
    };
    let top_level = std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        Some(match stream.next()? {
            Ok(Value::Array(items)) => {
                let starts = item_offsets(&text[start..stream.byte_offset()]);
                starts.into_iter().zip(items).map(|(offset, item)| Ok((line_at(start + offset), item))).collect()
            }
            Ok(value) => vec![Ok((line_at(start), value))],
            Err(error) => vec![Err(not_json(line_at(start), &text[start..], &error))],
        })
    });
    top_level.flatten()
}

/// Where each item begins, in an array that is known to parse.
fn item_offsets(array: &str) -> Vec<usize> {
    let items: Vec<&RawValue> = serde_json::from_str(array).unwrap_or_default();
    items.iter().map(|item| item.get().as_ptr().addr() - array.as_ptr().addr()).collect()
}

fn not_json(line: usize, rest: &str, error: &serde_json::Error) -> Error {
    let (cause, hint) = if rest.starts_with('\u{feff}') {
        (
            "it starts with a BOM, as when files are joined".to_owned(),
            "give one file at a time, or save them with no BOM",
        )
    } else {
        (error.to_string(), r#"give one JSON object a line, such as {"text":"…"}"#)
    };
    Error::new(ErrorCode::MalformedInput, format!("line {line} of the input is not JSON: {cause}")).with_hint(hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jsonl_pretty_json_and_an_array_are_all_records() {
        let records =
            parse("{\"text\":\"a\"}\n\n{\n  \"text\": \"b\"\n}\n[{\"text\":\"c\"},\n{\"text\":\"d\"}]").unwrap();
        let found: Vec<_> = records.iter().map(|record| (record.line, record.text().unwrap())).collect();
        assert_eq!(found, [(1, "a"), (3, "b"), (6, "c"), (7, "d")]);
    }

    #[test]
    fn a_malformed_line_is_named() {
        for bad in ["{\"text\":\"cut\n{}", "plain text", "7"] {
            let error = parse(&format!("{{}}\n{bad}\n")).unwrap_err();
            assert!(error.message.starts_with("line 2 of the input"), "{error}");
        }
        assert!(parse("{}\n\u{feff}{}").unwrap_err().message.contains("BOM"));
    }
}
