//! A JSON reader for transcript records: one pass that checks the syntax and notes where each value lies.
//!
//! Most of a transcript is images and second copies, so nothing is decoded until it is asked for. `serde_json` does
//! not fit: it refuses the lone surrogates that cut output leaves, and fields here change type between versions.

use std::borrow::Cow;

use serde_json::Value;

const DEPTH_LIMIT: usize = 200;

/// Each takes twelve bytes here, and as few as two in the record.
const NODE_LIMIT: usize = 8_000_000;

/// One value: its bytes, and the index of the node after it and all that it holds.
#[derive(Clone, Copy, Debug)]
struct Node {
    start: u32,
    end: u32,
    next: u32,
}

/// Reusable room for the nodes of one record.
#[derive(Debug, Default)]
pub struct Parser {
    nodes: Vec<Node>,
    exceeded: Option<&'static str>,
}

impl Parser {
    /// Parses the value at the start of `bytes`, which may be followed by anything. The error is where it went wrong.
    pub fn prefix<'a>(&'a mut self, bytes: &'a [u8]) -> Result<Json<'a>, usize> {
        self.nodes.clear();
        let bytes = &bytes[..bytes.len().min(u32::MAX as usize)];
        let mut scan = Scan { bytes, at: 0, nodes: &mut self.nodes, exceeded: None };
        let outcome = scan.value(0);
        self.exceeded = scan.exceeded;
        outcome.map(|()| Json { bytes, nodes: &self.nodes, index: 0 })
    }

    /// The limit that stopped the last parse, in words, if one did.
    pub(super) fn exceeded(&self) -> Option<&'static str> {
        self.exceeded
    }

    /// Parses `bytes` if they are exactly one value.
    pub fn whole<'a>(&'a mut self, bytes: &'a [u8]) -> Option<Json<'a>> {
        let bytes = bytes.trim_ascii();
        self.prefix(bytes).ok().filter(|json| json.raw().len() == bytes.len())
    }
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    nodes: &'a mut Vec<Node>,
    exceeded: Option<&'static str>,
}

impl Scan<'_> {
    /// Skips spaces and gives the byte after them.
    fn peek(&mut self) -> Result<u8, usize> {
        loop {
            match self.bytes.get(self.at) {
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.at += 1,
                byte => return byte.copied().ok_or(self.at),
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<(), usize> {
        let first = self.peek()?;
        let start = self.at;
        let index = self.nodes.len();
        if index == NODE_LIMIT {
            return self.exceed("8,000,000 JSON keys and values");
        }
        self.nodes.push(Node { start: 0, end: 0, next: 0 });
        match first {
            b'"' => self.string()?,
            b'{' | b'[' if depth == DEPTH_LIMIT => return self.exceed("200 levels of nesting"),
            b'{' => self.container(b'}', depth)?,
            b'[' => self.container(b']', depth)?,
            _ => self.scalar()?,
        }
        self.nodes[index] = Node { start: start as u32, end: self.at as u32, next: self.nodes.len() as u32 };
        Ok(())
    }

    #[cold]
    fn exceed(&mut self, limit: &'static str) -> Result<(), usize> {
        self.exceeded = Some(limit);
        Err(self.at)
    }

    fn string(&mut self) -> Result<(), usize> {
        let body = self.at + 1;
        for quote in memchr::memchr_iter(b'"', &self.bytes[body..]) {
            let backslashes = self.bytes[body..body + quote].iter().rev().take_while(|byte| **byte == b'\\').count();
            if backslashes % 2 == 0 {
                self.at = body + quote + 1;
                return Ok(());
            }
        }
        Err(self.bytes.len())
    }

    fn container(&mut self, close: u8, depth: usize) -> Result<(), usize> {
        self.at += 1;
        if self.peek()? == close {
            self.at += 1;
            return Ok(());
        }
        loop {
            if close == b'}' {
                self.require(b'"')?;
                self.value(depth + 1)?;
                self.require(b':')?;
                self.at += 1;
            }
            self.value(depth + 1)?;
            let separator = self.peek()?;
            if separator != b',' && separator != close {
                return Err(self.at);
            }
            self.at += 1;
            if separator == close {
                return Ok(());
            }
        }
    }

    fn require(&mut self, wanted: u8) -> Result<(), usize> {
        if self.peek()? == wanted { Ok(()) } else { Err(self.at) }
    }

    fn scalar(&mut self) -> Result<(), usize> {
        let rest = &self.bytes[self.at..];
        let in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        self.at += match rest {
            [b'-' | b'0'..=b'9', ..] => rest.iter().take_while(in_number).count(),
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            _ => return Err(self.at),
        };
        Ok(())
    }
}

/// A value in a parsed record, or the absence of one. Asking for the wrong type gives nothing, never an error.
#[derive(Clone, Copy, Debug)]
pub struct Json<'a> {
    bytes: &'a [u8],
    nodes: &'a [Node],
    index: usize,
}

impl<'a> Json<'a> {
    pub const ABSENT: Self = Self { bytes: &[], nodes: &[], index: 0 };

    /// The value as it was written.
    pub fn raw(self) -> &'a [u8] {
        self.nodes.get(self.index).map_or(&[], |node| &self.bytes[node.start as usize..node.end as usize])
    }

    /// There, and not `null`.
    pub fn exists(self) -> bool {
        !matches!(self.raw().first(), None | Some(b'n'))
    }

    pub fn is_true(self) -> bool {
        self.raw() == b"true"
    }

    pub fn is_object(self) -> bool {
        self.raw().starts_with(b"{")
    }

    pub fn is_array(self) -> bool {
        self.raw().starts_with(b"[")
    }

    pub fn is_string(self) -> bool {
        self.raw().starts_with(b"\"")
    }

    #[must_use]
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn get(self, key: &str) -> Self {
        self.members()
            .find(|(name, _)| name.inside_quotes() == Some(key.as_bytes()))
            .map_or(Self::ABSENT, |(_, value)| value)
    }

    /// An object's keys and values.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(self.is_object());
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// An array's items.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(self.is_array())
    }

    fn children(self, wanted: bool) -> impl Iterator<Item = Self> {
        let end = if wanted { self.nodes[self.index].next as usize } else { 0 };
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Self { index, ..self })?;
            index = self.nodes[index].next as usize;
            Some(child)
        })
    }

    fn inside_quotes(self) -> Option<&'a [u8]> {
        self.raw().strip_prefix(b"\"")?.strip_suffix(b"\"")
    }

    /// A string that is never escaped, such as a type or an id. Anything else is empty.
    pub fn word(self) -> &'a str {
        self.inside_quotes().and_then(|bytes| std::str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// The same, if it is not empty.
    pub fn id(self) -> Option<&'a str> {
        Some(self.word()).filter(|word| !word.is_empty())
    }

    /// A string, decoded. Lone surrogates and bytes that aren't UTF-8 become U+FFFD.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let bytes = self.inside_quotes()?;
        let text = std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        Some(if memchr::memchr(b'\\', bytes).is_some() { unescape(&text).into() } else { text })
    }

    /// A string that is not empty, owned.
    pub fn string(self) -> Option<String> {
        self.text().filter(|text| !text.is_empty()).map(Cow::into_owned)
    }

    /// A number that is not negative, without its fraction.
    pub fn number(self) -> Option<u64> {
        let text = std::str::from_utf8(self.raw()).ok()?;
        text.parse()
            .ok()
            .or_else(|| text.parse::<f64>().ok().filter(|number| *number >= 0.0).map(|number| number as u64))
    }

    pub fn decimal(self) -> Option<f64> {
        std::str::from_utf8(self.raw()).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A number that is whole, such as an exit status.
    pub fn integer(self) -> Option<i32> {
        std::str::from_utf8(self.raw()).ok()?.parse().ok()
    }

    /// The value and all that it holds, decoded.
    pub fn to_value(self) -> Value {
        if self.is_object() {
            self.members().map(|(key, member)| (key.text().unwrap_or_default(), member.to_value())).collect()
        } else if self.is_array() {
            self.items().map(Self::to_value).collect()
        } else {
            self.text().map_or_else(|| serde_json::from_slice(self.raw()).unwrap_or_default(), Value::from)
        }
    }

    /// An RFC 3339 string, or milliseconds since the epoch.
    pub fn time(self) -> Option<wb_core::Time> {
        match self.id() {
            Some(text) => text.parse().ok(),
            None => wb_core::Time::from_millis(self.number()?.try_into().ok()?),
        }
    }
}

fn unescape(escaped: &str) -> String {
    let unit = |text: &str| u32::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut text = String::with_capacity(escaped.len());
    let mut rest = escaped;
    while let Some(backslash) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (character, length) = match rest.as_bytes().get(1) {
            Some(b'n') => ('\n', 2),
            Some(b't') => ('\t', 2),
            Some(b'r') => ('\r', 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{c}', 2),
            Some(byte @ (b'"' | b'\\' | b'/')) => (char::from(*byte), 2),
            _ => match (unit(rest), rest.get(6..).and_then(unit)) {
                (Some(high @ 0xd800..=0xdbff), Some(low @ 0xdc00..=0xdfff)) => {
                    (scalar(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)), 12)
                }
                (Some(code), _) => (scalar(code), 6),
                (None, _) => ('\\', 1),
            },
        };
        text.push(character);
        rest = &rest[length..];
    }
    text.push_str(rest);
    text
}

fn scalar(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_and_wrong_types_are_nothing() {
        let mut parser = Parser::default();
        let json = parser.whole(br#" {"a":{"b":[1,{"c":"x\\"},null]}, "d": "\ud83d \ud83d\ude00\u0000"} "#).unwrap();
        let items: Vec<_> = json.get("a").get("b").items().collect();
        assert_eq!(
            (items[0].number(), items[1].get("c").string(), items[2].exists()),
            (Some(1), Some("x\\".into()), false)
        );
        assert_eq!(json.get("d").text().unwrap(), "\u{fffd} 😀\0");
        assert!(!json.get("d").get("deeper").get("still").exists());
    }

    #[test]
    fn deep_nesting_is_an_error_not_a_crash() {
        assert!(Parser::default().prefix("[".repeat(100_000).as_bytes()).is_err());
    }

    proptest::proptest! {
        #[test]
        fn it_agrees_with_serde_json(key in "[a-z]{1,4}", text: String, number: u32) {
            let written = serde_json::json!({ "first": [[], {}], key.clone(): [text, number] }).to_string();
            let mut parser = Parser::default();
            let items: Vec<_> = parser.whole(written.as_bytes()).unwrap().get(&key).items().collect();
            proptest::prop_assert_eq!(items[0].text().unwrap(), text);
            proptest::prop_assert_eq!(items[1].number(), Some(number.into()));
            for cut in 0..written.len() {
                proptest::prop_assert!(parser.prefix(&written.as_bytes()[..cut]).is_err());
            }
        }

        #[test]
        fn no_input_panics(text in r#"["\\u{}\[\]:,0-9dé ]{0,24}"#) {
            if let Ok(json) = Parser::default().prefix(format!("\"{text}\"").as_bytes()) {
                proptest::prop_assert!(json.text().is_some());
            }
        }
    }
}
