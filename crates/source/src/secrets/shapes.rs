//! What each kind of secret looks like, and what documentation and tests write in its place.

use std::ops::Range;

/// One kind of secret.
pub struct Shape {
    pub kind: &'static str,
    /// It begins with one of these.
    pub starts: &'static [&'static str],
    rest: Rest,
}

/// What follows the start.
enum Rest {
    /// At least so many bytes of an alphabet.
    AtLeast(usize, fn(&u8) -> bool),
    Exactly(usize, fn(&u8) -> bool),
    WebToken,
    KeyBody,
    UrlPassword,
}

const fn shape(kind: &'static str, starts: &'static [&'static str], rest: Rest) -> Shape {
    Shape { kind, starts, rest }
}

const ALPHANUMERIC: fn(&u8) -> bool = u8::is_ascii_alphanumeric;

pub const SHAPES: &[Shape] = &[
    shape("private key", &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], Rest::KeyBody),
    shape("age key", &["AGE-SECRET-KEY-1"], Rest::Exactly(58, ALPHANUMERIC)),
    shape("AWS access key", &["AKIA", "ASIA"], Rest::Exactly(16, is_upper_or_digit)),
    shape("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], Rest::AtLeast(36, ALPHANUMERIC)),
    shape("GitHub token", &["github_pat_"], Rest::AtLeast(60, is_url_safe)),
    shape("GitLab token", &["glpat-"], Rest::AtLeast(20, is_url_safe)),
    shape("Anthropic key", &["sk-ant-"], Rest::AtLeast(24, is_url_safe)),
    shape("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], Rest::AtLeast(32, is_url_safe)),
    shape("OpenRouter key", &["sk-or-v1-"], Rest::AtLeast(32, ALPHANUMERIC)),
    shape("API key", &["sk-"], Rest::AtLeast(32, ALPHANUMERIC)),
    shape("Slack token", &["xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-"], Rest::AtLeast(17, is_url_safe)),
    shape("Stripe key", &["sk_live_", "rk_live_"], Rest::AtLeast(20, ALPHANUMERIC)),
    shape("Google API key", &["AIza"], Rest::Exactly(35, is_url_safe)),
    shape("npm token", &["npm_"], Rest::AtLeast(36, ALPHANUMERIC)),
    shape("PyPI token", &["pypi-AgE"], Rest::AtLeast(50, is_url_safe)),
    shape("Hugging Face token", &["hf_"], Rest::AtLeast(34, ALPHANUMERIC)),
    shape("JSON web token", &["eyJ"], Rest::WebToken),
    shape("password in a URL", &["://"], Rest::UrlPassword),
];

/// No token, URL credential or key header is longer. It bounds the work for each start, whatever the text.
const LONGEST: usize = 8192;

fn is_upper_or_digit(byte: &u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn is_url_safe(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

fn run(bytes: &[u8], fits: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take(LONGEST).take_while(|byte| fits(byte)).count()
}

impl Shape {
    /// Where the secret lies, if one of this shape has its start at `start`.
    pub fn secret_at(&self, text: &[u8], start: Range<usize>) -> Option<Range<usize>> {
        let (before, rest) = (&text[..start.start], &text[start.end..]);
        let within_rest = |inner: Range<usize>| start.end + inner.start..start.end + inner.end;
        let length = match self.rest {
            Rest::KeyBody => return key_body(before, rest).map(within_rest),
            Rest::UrlPassword => return url_password(rest).map(within_rest),
            _ if !starts_a_word(before) => return None,
            Rest::AtLeast(least, fits) => Some(run(rest, fits)).filter(|length| *length >= least)?,
            Rest::Exactly(length, fits) => {
                let ends = run(rest, fits) == length && !rest.get(length).is_some_and(u8::is_ascii_alphanumeric);
                ends.then_some(length)?
            }
            Rest::WebToken => web_token(rest)?,
        };
        (!is_made_up(&rest[..length])).then_some(start.start..start.end + length)
    }
}

/// In JSON and string literals a line ends in the letters `\n`, and in a URL `=` may be `%3D`.
fn starts_a_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] => true,
        _ => !before.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}

fn is_made_up(value: &[u8]) -> bool {
    let value = String::from_utf8_lossy(value).to_ascii_lowercase();
    let is_prose = value.contains(['-', '_']) && value.contains("your") && !value.contains(char::is_numeric);
    is_prose || value.contains("example") || value.contains("xxxxxxxx")
}

/// Three parts, of which the second is JSON too.
fn web_token(rest: &[u8]) -> Option<usize> {
    let header = run(rest, is_url_safe);
    let claims = rest[header..].strip_prefix(b".eyJ")?;
    let signature = claims[run(claims, is_url_safe)..].strip_prefix(b".")?;
    let length = run(signature, is_url_safe);
    (header >= 10 && length >= 20).then(|| rest.len() - signature.len() + length)
}

/// From the first line of base64 after a `BEGIN` line to the last, however the lines are quoted, escaped or indented.
fn key_body(before: &[u8], rest: &[u8]) -> Option<Range<usize>> {
    memchr::memmem::find(&before[before.len().saturating_sub(32)..], b"-----BEGIN ")?;
    // The longest keys, PGP's, are some tens of kilobytes.
    let rest = &rest[..rest.len().min(LONGEST * 16)];
    let end = memchr::memmem::find(rest, b"-----");
    let (mut body, mut at) = (None::<Range<usize>>, 0);
    while at < end.unwrap_or(rest.len()) {
        let length = run(&rest[at..], is_base64);
        let gap = at - body.as_ref().map_or(0, |body| body.end);
        match &mut body {
            // Headers such as `Proc-Type:` may come first.
            None if gap > 256 => break,
            // A short run counts only right below the header, where it can't be some name in a parser.
            None if length >= if gap <= 4 { 16 } else { 40 } && !is_made_up(&rest[at..at + length]) => {
                body = Some(at..at + length)
            }
            Some(_) if gap > 64 => break,
            Some(body) if length >= 16 || (length > 0 && end.is_some_and(|end| end - at < 160)) => {
                body.end = at + length
            }
            _ => {}
        }
        at += if rest[at] == b'\\' { 2 } else { length.max(1) };
    }
    body
}

/// The password of `user:password@host`.
fn url_password(rest: &[u8]) -> Option<Range<usize>> {
    let authority = &rest[..run(rest, |byte| !byte.is_ascii_whitespace() && !br#"/"'`<>\"#.contains(byte))];
    let at = memchr::memrchr(b'@', authority)?;
    let colon = memchr::memchr(b':', &authority[..at])?;
    let [user, password, host] = [0..colon, colon + 1..at, at + 1..authority.len()]
        .map(|part| String::from_utf8_lossy(&authority[part]).to_ascii_lowercase());
    let has_host = host.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '[');
    (has_host && !is_stand_in(&user, &password, &host)).then_some(colon + 1..at)
}

/// Whether a password is what documentation, a template or a test writes.
fn is_stand_in(user: &str, written: &str, host: &str) -> bool {
    const WORDS: &[&str] = &[
        "password", "passwd", "pass", "pwd", "secret", "token", "example", "redacted", "changeme", "test", "user",
        "name", "my", "your", "some", "the", "foo", "bar", "baz", "api", "key", "access", "here",
    ];
    let encloses = |[open, close]: [char; 2]| written.contains(open) && written.ends_with(close);
    let is_template = written.starts_with('$') || [['{', '}'], ['[', ']'], ['(', ')']].into_iter().any(encloses);
    let password = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let mut left = &*password;
    while let Some(shorter) = WORDS.iter().find_map(|word| left.strip_prefix(word)) {
        left = shorter.trim_start_matches(['-', '_']);
    }
    let says_nothing = left.len() <= 1 || left.chars().all(|c| c == 'x' || !c.is_alphanumeric());
    // `secret123` is somebody's real password, but not on a domain that is reserved for examples.
    let stem = password.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_example = host.starts_with("example.") && stem.len() >= 4 && WORDS.iter().any(|word| word.starts_with(stem));
    password.chars().count() < 4 || is_template || says_nothing || is_example || password == user
}
