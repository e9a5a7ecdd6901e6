//! Values that have no shape of their own, and are known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`,
//! `Authorization: Bearer …`.
//!
//! Programs use the same names for variables and types, so the way in which a value is written decides how much it must
//! look like a secret.

use std::ops::Range;

use super::values::{changes, has_digit, is_made_up, is_random, is_stand_in};
use super::{Certainty, Finding, LONGEST, aws, is_base64, is_url_safe, run, run_back, urls};

/// What the last word of a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A person chose it, so it may be a plain word.
    Password,
    /// A program made it.
    Token,
    /// A token if the rest of the name says so. Most keys are a map's.
    Key,
}

pub const LABELS: &[(&str, Label)] = &[
    ("password", Label::Password),
    ("passwd", Label::Password),
    ("passphrase", Label::Password),
    ("pass", Label::Password),
    ("pwd", Label::Password),
    ("密码", Label::Password),
    ("密钥", Label::Token),
    ("secret", Label::Token),
    ("token", Label::Token),
    ("credential", Label::Token),
    ("credentials", Label::Token),
    ("auth", Label::Token),
    ("authorization", Label::Token),
    ("key", Label::Key),
    // Whoever has a signed URL may use it.
    ("sig", Label::Key),
    ("signature", Label::Key),
];

/// The words that make the `key` after them a secret one.
const KINDS_OF_KEY: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "account",
    "encryption",
    "signing",
    "master",
    "license",
    "app",
    "application",
    "subscription",
    "admin",
    "client",
    "service",
];

/// What may follow the label in a name, as in `SECRET_KEY_BASE`.
const ENDINGS: &[&str] = &["base", "prod", "production", "live", "staging", "dev", "old", "new", "value", "data"];

const NAME_LIMIT: usize = 64;
const LONG_VALUE: usize = 1024;

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    /// `NAME=value`, `--name value` or `<name>value</name>`: data, not a program's text.
    Setting,
    Quoted,
    /// `NAME: value`, as Compose and CI files set a variable.
    Variable,
    /// `name: value` or `name = value`, which YAML and INI files share with programs.
    Bare,
    /// After a word, a space or a bracket, as in "the password is …" or `setPassword("…")`. Anything may stand there.
    Loose,
    /// Not quoted, and followed by a comma, a semicolon or a bracket: nearly always a variable.
    Expression,
}

/// Reads the values after the labels of one text, in order.
#[derive(Default)]
pub struct LabelReader {
    /// Where the last long value ended. Reading on from each label inside it would take quadratic time.
    long_value_end: usize,
}

impl LabelReader {
    /// The secret that follows a label, if there is one. `word` is where the label stands.
    pub fn value_after(&mut self, label: Label, text: &[u8], word: Range<usize>) -> Option<Finding> {
        if word.start < self.long_value_end {
            return None;
        }
        let name_end = word.end + ending_length(&text[word.end..])?;
        // Most labels are followed by nothing of the kind, and this spares them the rest.
        text.get(name_end).filter(|next| b"=: \t\r\n\"'\\]>(*".contains(next) || !next.is_ascii())?;
        let stem = run_back(&text[word.start.saturating_sub(NAME_LIMIT)..word.start], is_url_safe);
        let name = Name { before: &text[..word.start - stem], whole: &text[word.start - stem..name_end], stem };
        let mut finding_in = |(value, style): (Range<usize>, Style)| {
            if value.len() > LONG_VALUE && !text[value.clone()].contains(&b' ') {
                self.long_value_end = value.end;
            }
            let (certainty, kind) = judge(label, &name, &text[value.clone()], style)?;
            Some(Finding { kind, certainty, line: 1, range: value })
        };
        if let Some(block) = block_scalar(&name, text, name_end) {
            let first_line = block.start..block.start + run(&text[block.clone()], |byte| !b"\r\n".contains(byte));
            if let Some(found) = finding_in((first_line, Style::Variable)) {
                return Some(Finding { range: block, ..found });
            }
        }
        let written = read_value(&name, text, name_end).and_then(&mut finding_in);
        written
            .or_else(|| finding_in((default_value(&name, text, name_end)?, name.style_of_default())))
            .or_else(|| finding_in((loose_value(text, name_end)?, Style::Loose)))
    }
}

/// The length of the name past its label. `None` if it goes on as another name, such as `password_file` or `tokens`.
fn ending_length(after: &[u8]) -> Option<usize> {
    let ending = &after[..run(&after[..after.len().min(16)], is_url_safe)];
    let word = &ending[run(ending, |byte| matches!(byte, b'_' | b'-'))..];
    let is_known = ENDINGS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    (is_known || word.iter().all(u8::is_ascii_digit)).then_some(ending.len())
}

struct Name<'a> {
    before: &'a [u8],
    whole: &'a [u8],
    /// How many of its bytes come before the label.
    stem: usize,
}

impl Name<'_> {
    /// In lower case, with nothing between its words.
    fn letters(part: &[u8]) -> String {
        part.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(|byte| byte.to_ascii_lowercase() as char).collect()
    }

    /// Whether it is written as an environment variable is. In a string it may begin with the `n` of `\n`.
    fn is_capitals(&self) -> bool {
        !self.whole.iter().skip(self.before.ends_with(b"\\").into()).any(u8::is_ascii_lowercase)
    }

    /// Such as `DB_PASSWORD`. One word in capitals may as well be a prompt or a heading.
    fn is_variable(&self) -> bool {
        self.is_capitals() && self.stem > 1
    }

    /// Beside a variable's name a plain word may be a password. Beside any other it is more often another name.
    fn style_of_default(&self) -> Style {
        if self.is_variable() { Style::Variable } else { Style::Bare }
    }

    /// The `api` of `API key`.
    fn word_before(&self) -> String {
        let before = self.before.strip_suffix(b" ").unwrap_or_default();
        let near = &before[before.len().saturating_sub(NAME_LIMIT)..];
        Self::letters(&near[near.len() - run_back(near, u8::is_ascii_alphabetic)..])
    }

    fn is_flag(&self) -> bool {
        self.whole.starts_with(b"--")
    }

    /// Whether the label is a word of its own, and not the end of `bypass` or `monkey`.
    fn label_is_a_word(&self) -> bool {
        let (stem, label) = self.whole.split_at(self.stem);
        !stem.last().is_some_and(u8::is_ascii_alphabetic)
            || (stem.last().is_some_and(u8::is_ascii_lowercase) && label[0].is_ascii_uppercase())
    }
}

/// The value after a name, and how it is written.
fn read_value(name: &Name<'_>, text: &[u8], name_end: usize) -> Option<(Range<usize>, Style)> {
    if name.before.ends_with(b"${")
        && let Some(default) = expansion_default(text, name.before.len() - 2)
    {
        return Some((default, name.style_of_default()));
    }
    let (separator_end, style) = read_separator(name, text, name_end)?;
    let start = separator_end + run(&text[separator_end..], is_space);
    let quote_at = start + run(&text[start..], |byte| *byte == b'\\');
    let is_variable = style == Style::Setting && name.is_capitals();
    let unquoted_at = quote_at + run(&text[quote_at..text.len().min(quote_at + 1)], is_quote);
    if let Some(default) = expansion_default(text, unquoted_at) {
        return Some((default, Style::Variable));
    }
    match text.get(quote_at) {
        Some(b'"' | b'\'' | b'`') => {
            read_quoted(text, quote_at).map(|value| (value, if is_variable { Style::Setting } else { Style::Quoted }))
        }
        _ => Some(read_unquoted(name, text, start + scheme_length(&text[start..]), style)),
    }
}

/// The default in `${NAME:-default}`, or in Spring's `${name:default}`, if one of those begins at `at`.
fn expansion_default(text: &[u8], at: usize) -> Option<Range<usize>> {
    let inside = text[at..].strip_prefix(b"${")?;
    let name = run(inside, |byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte));
    let separator = match inside[name..] {
        [b':', b'?' | b'+', ..] => return None,
        [b':', b'-' | b'=', ..] => 2,
        [b':' | b'=', ..] => 1,
        [b'-', ..] if !inside[..name].iter().any(u8::is_ascii_lowercase) => 1,
        _ => return None,
    };
    let start = at + 2 + name + separator;
    let start = start + run(&text[start..], is_quote);
    Some(start..start + run(&text[start..], |byte| !b"}\n".contains(byte) && !is_quote(byte)))
}

/// The string that a call pairs with a name, as in `setenv("NAME", "…")`, or that stands in for a variable that is not
/// set, as in `env.NAME || "…"`.
fn default_value(name: &Name<'_>, text: &[u8], name_end: usize) -> Option<Range<usize>> {
    const FALLBACKS: &[&str] = &["||", "??", "?:", "or ", ".unwrap_or(", ".unwrap_or_else(|_|"];
    let skip = |at: usize, signs: &[u8]| at + run(&text[at..text.len().min(at + 32)], |byte| signs.contains(byte));
    let after = |at: usize, word: &str| text[at..].starts_with(word.as_bytes()).then_some(at + word.len());
    let near = &name.before[name.before.len().saturating_sub(NAME_LIMIT)..];
    let opening = &near[..near.len() - run_back(near, |byte| is_url_safe(byte) || *byte == b'.')];
    let opening = &opening[..opening.len() - run_back(opening, |byte| is_quote(byte) || *byte == b'\\')];
    let closed = skip(name_end, b"\"'\\");
    let separator_end =
        if closed > name_end && opening.trim_ascii_end().ends_with(b"(") && text[closed..].starts_with(b",") {
            let argument = skip(closed + 1, b" \t\r\n");
            after(argument, "default=").unwrap_or(argument)
        } else {
            FALLBACKS.iter().find_map(|word| after(skip(closed, b")] "), word))?
        };
    let quote_at = skip(separator_end, b" \\");
    text.get(quote_at).filter(|byte| is_quote(byte)).and_then(|_| read_quoted(text, quote_at))
}

/// The lines of a YAML value that is written below its name, after `|` or `>`.
fn block_scalar(name: &Name<'_>, text: &[u8], name_end: usize) -> Option<Range<usize>> {
    let (separator_end, _) = read_separator(name, text, name_end)?;
    let sign = separator_end + run(&text[separator_end..], is_space);
    text.get(sign).filter(|sign| b"|>".contains(sign))?;
    let line_end = sign + 1 + run(&text[sign + 1..], |byte| b"+-123456789 \r".contains(byte));
    let indent = run(text[line_end..].strip_prefix(b"\n")?, is_space);
    let line_break = &text[line_end..=line_end + indent];
    let start = line_end + line_break.len();
    let mut end = line_end;
    while indent > 0 && end - line_end < LONGEST && text[end..].starts_with(line_break) {
        end += 1 + run(&text[end + 1..], |byte| *byte != b'\n');
    }
    (end > start).then(|| start..start + text[start..end].trim_ascii_end().len())
}

fn is_quote(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

/// The next word after a name, if only signs, white space or a word for "is" stand between them.
fn loose_value(text: &[u8], name_end: usize) -> Option<Range<usize>> {
    const LONGEST_GAP: usize = 24;
    let gap_at =
        |at: usize| run(&text[at..text.len().min(at + LONGEST_GAP)], |byte| b" \t\r\n:*|,(\"'`".contains(byte));
    let mut start = name_end + gap_at(name_end);
    if let Some(word) = ["is ", "是", "为", "："].iter().find(|word| text[start..].starts_with(word.as_bytes())) {
        start += word.len();
        start += gap_at(start);
    }
    let length = run(&text[start..], |byte| byte.is_ascii_graphic() && !b"\"'`\\<>,;()|".contains(byte));
    let end = start + length - run_back(&text[start..start + length], |byte| b".:*".contains(byte));
    (start > name_end).then_some(start..end)
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Where the `=` or the like after a name ends, and what it says of the value.
fn read_separator(name: &Name<'_>, text: &[u8], name_end: usize) -> Option<(usize, Style)> {
    let closing = run(&text[name_end..text.len().min(name_end + 5)], |byte| b"\"'\\]".contains(byte));
    let spaces = run(&text[name_end + closing..], is_space);
    let at = name_end + closing + spaces;
    let is_tight = at == name_end;
    let (length, style) = match &text[at..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b':', b'=', ..] | [b'=', b'>', ..] => (2, Style::Bare),
        rest if rest.starts_with("：".as_bytes()) => ("：".len(), Style::Bare),
        [b'=', next, ..] if is_tight && !is_space(next) => (1, Style::Setting),
        // An environment variable that is set to nothing.
        [b'=', ..] if is_tight && name.is_capitals() => return None,
        [b':', rest @ ..] if name.is_variable() && type_length(rest) == 0 => (1, Style::Variable),
        [b':', rest @ ..] => (1 + type_length(rest), Style::Bare),
        [b'=', ..] => (1, Style::Bare),
        [b'>', rest @ ..] if is_tight && name.before.ends_with(b"<") && is_element_text(rest) => (1, Style::Setting),
        // As in NuGet's `<add key="Password" value="…">`.
        rest if closing > 0 && rest.starts_with(b"value=") => (6, Style::Bare),
        _ if name.is_flag() && closing == 0 && spaces == 1 => (0, Style::Bare),
        _ if name.before.ends_with(b"ENV ") && closing == 0 && spaces > 0 => (0, Style::Variable),
        rest if name.is_variable() => (paired_value_start(rest)?, Style::Variable),
        _ => return None,
    };
    Some((at + length, style))
}

/// Kubernetes and many clouds set a variable by a `name` and a `value`. This is where that value begins.
fn paired_value_start(after_name: &[u8]) -> Option<usize> {
    let gap = run(&after_name[..after_name.len().min(64)], |byte| byte.is_ascii_whitespace() || *byte == b',');
    let keys: [&[u8]; 2] = [b"value:", br#""value":"#];
    keys.iter().find(|key| after_name[gap..].starts_with(key)).map(|key| gap + key.len())
}

/// Whether a closing tag comes next, so that `<password>` was an element and no stand-in.
fn is_element_text(rest: &[u8]) -> bool {
    rest[run(rest, |byte| !b"<\n".contains(byte))..].starts_with(b"</")
}

fn read_quoted(text: &[u8], quote_at: usize) -> Option<Range<usize>> {
    let start = quote_at + 1 + scheme_length(&text[quote_at + 1..]);
    let inside = &text[start..start + run(&text[start..], |byte| *byte != text[quote_at] && *byte != b'\n')];
    // In `"PASSWORD=" + value` the quote closes a string.
    let is_closing = inside.first().is_some_and(|first| b" ),;".contains(first));
    (!is_closing).then(|| start..start + inside.len() - run_back(inside, |byte| *byte == b'\\'))
}

fn read_unquoted(name: &Name<'_>, text: &[u8], start: usize, style: Style) -> (Range<usize>, Style) {
    const ENDS_AN_ITEM: &[u8] = b",;)}";
    // An environment variable may hold any sign. Other values stand in lists.
    let in_list = !(style == Style::Setting && name.is_capitals()) || urls::is_parameter(name.before);
    let in_query = matches!(name.before.last(), Some(b'?' | b'&'));
    let ends = |byte: &u8| {
        // The bytes of accented, Greek and Cyrillic letters.
        let is_letter = !in_list && matches!(byte, 0x80..=0xbf | 0xc3..=0xd4);
        !(byte.is_ascii_graphic() || is_letter)
            || b"\"'`\\<".contains(byte)
            || (in_list && ENDS_AN_ITEM.contains(byte))
            || (in_query && *byte == b'&')
    };
    let value = &text[start..start + run(&text[start..], |byte| !ends(byte))];
    let end = start + value.len() - run_back(value, |byte| b".,;:".contains(byte));
    let in_connection_string = style == Style::Setting && name.before.ends_with(b";");
    let is_argument =
        in_list && !in_connection_string && !in_query && text.get(end).is_some_and(|next| ENDS_AN_ITEM.contains(next));
    // As in `const BAD_PASSWORD: Code32 = 86`.
    let is_type = style == Style::Variable && text[end..].starts_with(b" =");
    (start..end, if is_argument || is_type { Style::Expression } else { style })
}

/// The length of the type and the `=` in `password: &str = "…"`, or 0.
fn type_length(rest: &[u8]) -> usize {
    let types: [&[u8]; 5] = [b" &str =", b" &'static str =", b" str =", b" string =", b" String ="];
    types.iter().find(|known| rest.starts_with(known)).map_or(0, |known| known.len())
}

/// The length of `Bearer ` or the like, or 0.
fn scheme_length(value: &[u8]) -> usize {
    let schemes: [&[u8]; 5] = [b"bearer ", b"basic ", b"token ", b"apikey ", b"bot "];
    let is_there = |scheme: &&&[u8]| value.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    schemes.iter().find(is_there).map_or(0, |scheme| scheme.len())
}

/// How sure it is that this value is a secret, and of what kind.
fn judge(label: Label, name: &Name<'_>, value: &[u8], style: Style) -> Option<(Certainty, &'static str)> {
    if value.len() < 4 {
        return None;
    }
    let letters = Name::letters(name.whole);
    let stem = Name::letters(&name.whole[..name.stem]);
    if let Some(kind) = cloud_key(&letters, value) {
        return Some((Certainty::Certain, kind));
    }
    let is_short_label = name.whole.len() - name.stem <= 4;
    let qualifier = if stem.is_empty() { name.word_before() } else { stem.clone() };
    let is_secret_key = label == Label::Key && KINDS_OF_KEY.iter().any(|kind| qualifier.ends_with(kind));
    let is_other_word = is_short_label && !name.label_is_a_word() && !is_secret_key;
    // Public keys, and the tokens by which an API gives the next page.
    let is_public = ["public", "publishable", "page", "next", "continuation"].iter().any(|word| stem.contains(word));
    if is_other_word || is_public || is_reference(value, style) {
        return None;
    }
    let in_url = urls::is_parameter(name.before);
    let is_secret = match label {
        _ if style == Style::Loose => (!is_short_label && label != Label::Key || is_secret_key) && is_generated(value),
        // Alone, `PASS:` is a test's result, and `PWD` and `pass` have other meanings too.
        Label::Password if name.whole == b"PASS" && style != Style::Setting => false,
        Label::Password if is_short_label && stem.is_empty() && !in_url => is_password(value, Style::Bare),
        Label::Password => is_password(value, style),
        Label::Key if !is_secret_key => {
            (in_url || (name.is_capitals() && !stem.is_empty() && style == Style::Setting)) && is_long_token(value)
        }
        _ => is_token(value, style),
    };
    is_secret.then_some(match label {
        Label::Password if in_url => (Certainty::Certain, urls::KIND),
        Label::Password => (Certainty::Likely, "labelled password"),
        _ => (Certainty::Likely, "labelled secret"),
    })
}

/// The keys that have no prefix, but a name and a length that leave no doubt.
fn cloud_key(name: &str, value: &[u8]) -> Option<&'static str> {
    let names_aws_secret = name.contains("secretaccesskey") || (name.contains("aws") && name.contains("secret"));
    let is_encoded = || value.iter().all(is_base64) && !is_made_up(value);
    if names_aws_secret && aws::could_be_secret(value) {
        Some(aws::SECRET_KEY)
    } else if (name.ends_with("sessiontoken") || name.ends_with("securitytoken")) && value.len() >= 100 && is_encoded()
    {
        Some("AWS session token")
    } else if (name.ends_with("accountkey") || name.ends_with("sharedaccesskey")) && value.len() >= 44 && is_encoded() {
        Some("Azure key")
    } else {
        None
    }
}

/// Whether it stands for a value that is elsewhere: a template, a variable, a call, a path or an address.
fn is_reference(value: &[u8], style: Style) -> bool {
    let written = String::from_utf8_lossy(value).to_ascii_lowercase();
    // In a file of settings any sign may be part of a password, and programs seldom have a digit in what they put there.
    let is_literal = style == Style::Setting && has_digit(value) && !written.ends_with(['(', '[', ')', ']', '%']);
    let is_template = (written.starts_with(['{', '<', '[', '(', '%', '*']) && !(is_literal && is_generated(value)))
        || written.contains("${")
        || written.contains("{{");
    let is_place = ["./", "../", "~/", "--"].iter().any(|start| written.starts_with(start))
        || written.contains("://")
        || (written.starts_with('/') && !is_random(value));
    let is_cut_short = written.contains("...") || written.contains('…');
    let is_code = style != Style::Quoted && !is_literal && is_expression(value, style);
    is_template || is_place || is_cut_short || is_code || is_stand_in(&written) || is_made_up(value)
}

/// `read(x)`, `env[x]`, `self.token`, `Kind::Word`, `0x2a`, `Ed25519PrivateKey` or YAML's `!tag`.
fn is_expression(value: &[u8], style: Style) -> bool {
    let is_tag = value.starts_with(b"!") && !has_digit(value);
    let is_key_type = memchr::memmem::find(value, b"PrivateKey").is_some();
    if style != Style::Setting && (is_tag || is_key_type || (value.starts_with(b"0x") && value.len() <= 20)) {
        return true;
    }
    let value = &value[run(value, |byte| b"&*!@#:-+".contains(byte))..];
    let (first, rest) = value.split_at(run(value, |byte| byte.is_ascii_alphanumeric() || *byte == b'_'));
    let goes_on = [&b"("[..], b"[", b".", b"?.", b"::", b"->", b"!(", b"|", b"{", b"=>"]
        .iter()
        .any(|next| rest.starts_with(next));
    let is_call = style != Style::Setting && rest.starts_with(b"(");
    is_call || goes_on && !is_random(first) && !(rest.starts_with(b".") && is_random(rest) && !rest.contains(&b'('))
}

/// Words with `_` or `-` between them, or in camel case: how programs name things.
fn is_name(value: &[u8]) -> bool {
    let is_plain = value.iter().all(|byte| is_url_safe(byte) || b"./:".contains(byte));
    let has_words =
        value.iter().any(|byte| !byte.is_ascii_alphanumeric()) || value.iter().skip(1).any(u8::is_ascii_uppercase);
    is_plain && has_words && !is_random(value)
}

/// Whether a value that stands where only a password can, such as after a program's flag for one, is a real one.
pub fn is_given_password(value: &[u8]) -> bool {
    is_password(value, Style::Quoted) && !is_reference(value, Style::Quoted)
}

/// The same for what follows the scheme in an `Authorization` header.
pub fn is_given_credential(value: &[u8]) -> bool {
    let is_one_long_word = value.len() >= 16 && value.iter().all(u8::is_ascii_alphabetic);
    value.len() >= 8 && (has_digit(value) || is_one_long_word) && !is_reference(value, Style::Quoted)
}

/// The same for a token.
pub fn is_given_token(value: &[u8]) -> bool {
    is_token(value, Style::Quoted) && !is_reference(value, Style::Quoted)
}

fn is_password(value: &[u8], style: Style) -> bool {
    let has_symbol = value.iter().any(|byte| b"!@#$%^&*+=~".contains(byte));
    let has_letter = value.iter().any(u8::is_ascii_alphabetic);
    let is_mixed = has_letter && (has_digit(value) || has_symbol) && value.len() >= 6;
    let is_one_word = value.len() >= 6 && value.iter().all(u8::is_ascii_lowercase);
    match style {
        Style::Setting => value.len() >= 6,
        _ if value.contains(&b' ') => false,
        Style::Quoted => {
            is_mixed || is_one_word || is_random(value) || (value.len() >= 6 && value.iter().all(u8::is_ascii_digit))
        }
        Style::Variable => is_random(value) || is_mixed || is_one_word,
        Style::Bare => is_random(value) || (is_mixed && !is_name(value)),
        Style::Expression | Style::Loose => has_digit(value) && is_random(value),
    }
}

fn is_token(value: &[u8], style: Style) -> bool {
    let is_one_piece = value.len() >= 8 && value.iter().all(u8::is_ascii_graphic);
    is_one_piece
        && match style {
            Style::Setting => !is_name(value) || changes(value) >= 2 && has_digit(value),
            Style::Quoted => {
                is_long_token(value) || has_digit(value) && (is_random(value) || !is_name(value) && changes(value) > 0)
            }
            Style::Variable | Style::Bare | Style::Expression | Style::Loose => has_digit(value) && is_random(value),
        }
}

/// Beyond doubt no word, name or commit: capitals, small letters and digits, changing at nearly every other character.
fn is_generated(value: &[u8]) -> bool {
    let has_both_cases = value.iter().any(u8::is_ascii_uppercase) && value.iter().any(u8::is_ascii_lowercase);
    // A short name can have a few changes too, so a short value needs more of them.
    let least_changes = value.len().div_ceil(3).max(5);
    value.len() >= 10 && has_both_cases && has_digit(value) && changes(value) >= least_changes
}

pub fn is_long_token(value: &[u8]) -> bool {
    value.len() >= 20 && is_random(value)
}
