//! Values that have neither a shape nor a name, but stand where one program or format keeps a secret.

use std::ops::Range;

use memchr::memmem;

use super::labels::{is_given_credential, is_given_password, is_given_token, is_long_token};
use super::{Finding, is_base64, is_url_safe, run, run_back, starts_a_word};

/// Given the text and the place of the word that begins a syntax, it finds the secret there.
pub type Rule = fn(&[u8], Range<usize>) -> Option<Finding>;

/// Each word counts in any case of letters.
pub const SYNTAXES: &[(&str, Rule)] = &[
    ("bearer ", bearer_token),
    ("://", token_as_user),
    ("@tcp(", data_source_password),
    ("@unix(", data_source_password),
    (" -u ", curl_password),
    (" --user ", curl_password),
    ("mysql", mysql_password),
    ("mariadb", mysql_password),
    ("docker login ", |text, name| flag_value(text, name, b" -p ")),
    ("redis-cli ", |text, name| flag_value(text, name, b" -a ")),
    ("cookie: ", cookies),
    ("sshpass -p", password_after),
    ("identified by '", password_after),
    (" password '", sql_password),
    ("password ", netrc_password),
];

/// How far a command's flag may be from the command's name.
const COMMAND_LENGTH: usize = 400;

fn ends_word(byte: &u8) -> bool {
    !byte.is_ascii_graphic() || b"\"'`\\".contains(byte)
}

/// The next word from `from` on, without its quotes.
fn word_at(text: &[u8], from: usize) -> Range<usize> {
    let start = from + run(&text[from..text.len().min(from + 4)], |byte| b" \"'\\".contains(byte));
    start..start + run(&text[start..text.len().min(start + COMMAND_LENGTH)], |byte| !ends_word(byte))
}

fn password(text: &[u8], place: Range<usize>) -> Option<Finding> {
    is_given_password(&text[place.clone()]).then(|| Finding::likely("labelled password", place))
}

fn password_after(text: &[u8], mark: Range<usize>) -> Option<Finding> {
    password(text, word_at(text, mark.end))
}

fn follows(text: &[u8], at: usize, word: &str) -> bool {
    let before = text[at.saturating_sub(COMMAND_LENGTH)..at].to_ascii_lowercase();
    memmem::find(&before, word.as_bytes()).is_some()
}

/// `Bearer` and a token, with no header's name before it.
fn bearer_token(text: &[u8], word: Range<usize>) -> Option<Finding> {
    let rest = &text[word.end..];
    let token = &rest[..run(rest, |byte| is_base64(byte) || is_url_safe(byte) || b".~".contains(byte))];
    let token = &token[..token.len() - run_back(token, |byte| *byte == b'.')];
    let header = &text[word.start.saturating_sub(24)..word.start].to_ascii_lowercase();
    let is_in_header = memmem::find(header, b"authorization").is_some();
    (starts_a_word(&text[..word.start]) && (is_given_token(token) || is_in_header && is_given_credential(token)))
        .then(|| Finding::likely("labelled secret", word.end..word.end + token.len()))
}

/// `https://TOKEN@host`, as a Git remote may have it.
fn token_as_user(text: &[u8], mark: Range<usize>) -> Option<Finding> {
    let user = mark.end..mark.end + run(&text[mark.end..], u8::is_ascii_alphanumeric);
    let token = &text[user.clone()];
    let is_token = text.get(user.end) == Some(&b'@') && is_long_token(token) && is_given_token(token);
    is_token.then(|| Finding::likely("labelled secret", user))
}

/// `user:password@tcp(host)/database`, as Go's driver for MySQL has it.
fn data_source_password(text: &[u8], mark: Range<usize>) -> Option<Finding> {
    let near = &text[mark.start.saturating_sub(COMMAND_LENGTH)..mark.start];
    let word = &near[near.len() - run_back(near, |byte| !ends_word(byte))..];
    let pair = memmem::find(word, b"://").map_or(word, |scheme_end| &word[scheme_end + 3..]);
    password(text, mark.start - pair.len() + memchr::memchr(b':', pair)? + 1..mark.start)
}

/// `curl -u user:password`.
fn curl_password(text: &[u8], flag: Range<usize>) -> Option<Finding> {
    let pair = word_at(text, flag.end);
    let colon = memchr::memchr(b':', &text[pair.clone()])?;
    password(text, pair.start + colon + 1..pair.end).filter(|_| follows(text, flag.start, "curl"))
}

/// What follows a command's name on its line.
fn arguments(text: &[u8], from: usize) -> &[u8] {
    let rest = &text[from..text.len().min(from + COMMAND_LENGTH)];
    &rest[..run(rest, |byte| !b"\n|;&".contains(byte))]
}

/// The password after a flag of the command whose name, with a space, is at `name`.
fn flag_value(text: &[u8], name: Range<usize>, flag: &[u8]) -> Option<Finding> {
    let space = name.end - 1;
    password(text, word_at(text, space + memmem::find(arguments(text, space), flag)? + flag.len()))
}

/// All the cookies of a header, if one of them could log somebody in.
fn cookies(text: &[u8], name: Range<usize>) -> Option<Finding> {
    let rest = &text[name.end..];
    let line = &rest[..run(rest, |byte| *byte == b' ' || !ends_word(byte))];
    let is_session = |pair: &[u8]| {
        let value = pair.splitn(2, |byte| *byte == b'=').nth(1).unwrap_or_default();
        is_long_token(value) && is_given_token(value)
    };
    let is_secret = line.split(|byte| b"; ".contains(byte)).take(64).any(is_session);
    is_secret.then(|| Finding::likely("labelled secret", name.end..name.end + line.trim_ascii_end().len()))
}

/// `mysql -u root -pPASSWORD`, and `mysqldump` likewise. With a space after the flag, the word is a database.
fn mysql_password(text: &[u8], name: Range<usize>) -> Option<Finding> {
    let command = arguments(text, name.end);
    let has_flags = command[run(command, u8::is_ascii_lowercase)..].starts_with(b" -");
    let after_flag = name.end + memmem::find(command, b" -p").filter(|_| has_flags)? + 3;
    password(text, word_at(text, after_flag)).filter(|_| text.get(after_flag) != Some(&b' '))
}

/// `CREATE ROLE app WITH LOGIN PASSWORD '…'`.
fn sql_password(text: &[u8], mark: Range<usize>) -> Option<Finding> {
    let statements = ["create user ", "alter user ", "create role ", "alter role "];
    password_after(text, mark.clone()).filter(|_| statements.iter().any(|start| follows(text, mark.start, start)))
}

/// `login NAME password PASSWORD`, on one line or several.
fn netrc_password(text: &[u8], word: Range<usize>) -> Option<Finding> {
    let before = &text[word.start.saturating_sub(COMMAND_LENGTH)..word.start];
    let mut words = before.rsplit(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_entry = words.nth(1)? == b"login" && words.nth(1)? == b"machine";
    is_entry.then(|| password_after(text, word))?
}
