//! Passwords in URLs.

use std::ops::Range;

use super::values::{begins_a_stand_in, is_stand_in};
use super::{run, run_back};

pub const KIND: &str = "password in a URL";

fn is_in_url(byte: &u8) -> bool {
    !byte.is_ascii_whitespace() && !br#""'`<>\"#.contains(byte)
}

/// The password of `user:password@host`. `mark` is the `://` before it.
pub fn password(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[mark.end..];
    let authority = &rest[..run(rest, |byte| is_in_url(byte) && *byte != b'/')];
    let colon = memchr::memchr(b':', authority)?;
    let at = match memchr::memrchr(b'@', authority) {
        Some(at) => Some(at).filter(|at| *at > colon)?,
        None => end_of_password_with_slash(&text[..mark.start], rest, colon)?,
    };
    let lower = |part: &[u8]| String::from_utf8_lossy(part).to_ascii_lowercase();
    let user = lower(&rest[..colon]);
    let password = lower(&rest[colon + 1..at]);
    let host = lower(&rest[at + 1..rest.len().min(at + 16)]);
    let has_host = host.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '[');
    let is_real = password != user && !is_stand_in(&password) && !is_example(&password, &host);
    (has_host && is_real).then_some(mark.end + colon + 1..mark.end + at)
}

/// A slash should be escaped in a password, and often is not. `host:8080/path@2` looks much the same.
fn end_of_password_with_slash(before: &[u8], rest: &[u8], colon: usize) -> Option<usize> {
    let user = &rest[..colon];
    let url = &rest[colon + 1..rest.len().min(colon + 130)];
    let password = &url[..memchr::memchr(b'@', &url[..run(url, is_in_url)])?];
    let first_part = &password[..run(password, |byte| *byte != b'/')];

    let could_be_port = first_part.iter().all(u8::is_ascii_digit) || first_part.ends_with(b"port");
    let scheme = &before[before.len() - run_back(before, u8::is_ascii_alphanumeric)..];
    let has_paths = [&b"http"[..], b"https", b"ws", b"wss", b"file", b"ssh", b"git", b"ftp"].contains(&scheme);
    let is_host = user.contains(&b'.') || user.starts_with(b"[") || user == b"localhost" || user.len() == 1;
    let is_path = password.ends_with(b"/") && has_paths || password.iter().any(|byte| b"{}?,".contains(byte));
    let is_plain = !password.iter().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_address = (could_be_port && (has_paths || is_host)) || (is_host && is_plain) || is_path;
    (!is_address).then_some(colon + 1 + password.len())
}

/// `secret123` is somebody's real password, but not on a domain that is reserved for examples.
fn is_example(password: &str, host: &str) -> bool {
    let stem = password.trim_end_matches(|c: char| c.is_ascii_digit());
    host.starts_with("example.") && stem.len() >= 4 && begins_a_stand_in(stem)
}

/// Whether what follows `before` is a parameter of a URL: of its query, or after a semicolon as JDBC has them.
pub fn is_parameter(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(1024)..];
    let url = || &near[near.len() - run_back(near, is_in_url)..];
    matches!(before.last(), Some(b'?' | b'&' | b';')) && memchr::memmem::find(url(), b"://").is_some()
}
