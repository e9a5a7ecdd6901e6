//! The ways in which programs write a text.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Syntax;

const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_BY_JAVASCRIPT: &AsciiSet =
    &ESCAPED_IN_URLS.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');

/// A line of base64 this long, in a secret of several lines, is a secret by itself.
const KEY_LINE: usize = 40;

/// The usual forms of a secret in a file that is not JSON.
pub fn plain(text: &str) -> Vec<String> {
    let mut forms = vec![
        text.to_owned(),
        // Titles and notes have their spaces folded.
        wb_core::text::summary(text, usize::MAX),
        text.replace('\n', "\r\n"),
        utf8_percent_encode(text, ESCAPED_IN_URLS).to_string(),
        utf8_percent_encode(text, ESCAPED_BY_JAVASCRIPT).to_string(),
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"),
        // In CSV, and in SQL.
        text.replace('"', "\"\""),
        text.replace('\'', "''"),
        // Inside a shell's single quotes.
        text.replace('\'', r"'\''"),
    ];
    // A token's payload and Docker's settings are JSON in base64.
    forms.extend(json_forms(text).iter().map(String::as_str).chain([text]).flat_map(base64_forms));
    // A tool shows a key with numbers or signs before its lines, or shows only some of them.
    let is_base64 = |line: &str| line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let lines = text.split('\n').flat_map(|line| line.split("\\n")).map(str::trim);
    forms.extend(lines.filter(|line| line.len() >= KEY_LINE && is_base64(line)).map(str::to_owned));
    distinct(forms)
}

/// These forms inside a JSON string, and inside JSON that is itself in a string, as a tool call's arguments are.
pub fn in_json(forms: &[String]) -> Vec<String> {
    let once = distinct(forms.iter().flat_map(|form| json_forms(form)).collect());
    let twice = once.iter().map(|form| json_string(form));
    distinct(twice.chain(once.clone()).collect())
}

/// As PowerShell saves a file, in either order of bytes.
pub fn in_utf16(text: &str) -> Vec<Vec<u8>> {
    let encode = |form: &str| [u16::to_le_bytes, u16::to_be_bytes].map(|to| form.encode_utf16().flat_map(to).collect());
    [encode(text), encode(&text.replace('\n', "\r\n"))].concat()
}

fn distinct(mut forms: Vec<String>) -> Vec<String> {
    forms.sort();
    forms.dedup();
    forms
}

/// Base64 works in threes, so within a longer text, such as `user:password`, a secret has three forms. Each is the
/// characters that depend on the secret alone.
fn base64_forms(text: &str) -> Vec<String> {
    let mut forms = Vec::new();
    for shift in 0..3 {
        let shifted = [&[0; 2][..shift], text.as_bytes()].concat();
        let own = (shift * 8).div_ceil(6)..shifted.len() * 8 / 6;
        forms.extend([STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|engine| engine.encode(&shifted)[own.clone()].to_owned()));
    }
    forms
}

pub fn json_string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// As we and JavaScript write it, as Python does, as Go does, and with `/` escaped.
fn json_forms(text: &str) -> [String; 4] {
    let usual = json_string(text);
    let as_ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let python = usual.encode_utf16().map(as_ascii).collect();
    let go = usual.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    [usual.replace('/', "\\/"), python, go, usual]
}

/// A regular expression for the text with each sign escaped in any way, or not at all. No list of forms has every
/// mixture, since programs disagree on what needs escaping, and one escapes what another has.
///
/// Letters and digits stay as they are, which keeps the search fast. `gaps` undoes their escapes beforehand.
pub fn pattern(text: &str, syntax: Syntax) -> String {
    let mut pattern = String::from("(?-u)");
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_ascii_alphanumeric() {
            pattern.push(character);
        } else if character.is_ascii_whitespace() {
            while characters.next_if(char::is_ascii_whitespace).is_some() {}
            pattern += r"(?:\\*\s|\\+[nrt]|\+|&#32;|&nbsp;|%(?:25)?20|%0[9AaDd])+";
        } else {
            pattern += &format!("(?:{})", escapes_of(character, syntax).join("|"));
        }
    }
    pattern
}

/// The longest first, so that a match never ends inside an escape.
fn escapes_of(character: char, syntax: Syntax) -> Vec<String> {
    let each_byte = |write: fn(u8) -> String| character.to_string().bytes().map(write).collect::<String>();
    let code = u32::from(character);
    let units: String =
        character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u(?i:{unit:04x})")).collect();
    let mut escapes =
        vec![each_byte(|byte| format!("%(?:25)?(?i:{byte:02x})")), units, format!("&#(?:0*{code}|x0*(?i:{code:x}));")];
    // As C, Python, `printf %q` and Git write bytes, and as Python, Rust and JavaScript write a whole character.
    escapes.push(each_byte(|byte| format!(r"\\+(?:x(?i:{byte:02x})|0?{byte:03o})")));
    escapes.push(format!(r"\\+(?:x(?i:{code:02x})|U(?i:{code:08x})|u\{{0*(?i:{code:x})\}})"));
    let own: &[&str] = match (character, syntax) {
        ('"', Syntax::Json) => &["&quot;", r#"\\"\\""#, r#"(?:\\\\)*\\""#],
        ('"', Syntax::Any) => &["&quot;", r#"\\"\\""#, r#"\\*""?"#],
        ('\\', Syntax::Json) => &[r"(?:\\\\)+"],
        ('\\', Syntax::Any) => &[r"(?:\\\\)+", r"\\"],
        ('\'', _) => &["&apos;", r"'\\+''", r#"'\\*"'\\*"'"#, r"\\*''?"],
        ('&', _) => &["&amp;"],
        ('<', _) => &["&lt;"],
        ('>', _) => &["&gt;"],
        _ => &[],
    };
    escapes.extend(own.iter().map(ToString::to_string));
    if !matches!(character, '"' | '\\' | '\'') {
        // A shell, Markdown and regular expressions put a backslash before it.
        escapes.push(format!(r"\\*{}", each_byte(|byte| format!(r"\x{byte:02x}"))));
    }
    escapes
}
