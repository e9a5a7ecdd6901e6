//! What a site stores in the browser: which of it is a login, and what it says once it is decoded.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::{Captures, Regex};

use crate::pattern;

/// A larger entry is an app's data, whatever it is called.
const LARGEST_LOGIN: usize = 16 << 10;
/// A token in Base64 may hold JSON that holds an escape.
const LAYERS: usize = 3;

static LOGIN_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)token|auth|session|jwt|log(ged)?.?in|credential|oidc|msal|cognito|user|account|(^|[^a-z])sid$")
});
static LOGIN_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"eyJ[A-Za-z0-9_-]+\.eyJ|(?i:token)\\?":"#));
static BASE64: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9+/_-]{6,}"));
static HEX: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9A-Fa-f]{8,}"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\\%]u([0-9A-Fa-f]{4})|\\[nrt]"));

/// Whether an entry of local storage looks like part of a login. The rest is what the user did on the site.
pub fn is_login(key: &str, value: &str) -> bool {
    key.len() + value.len() <= LARGEST_LOGIN && (LOGIN_KEY.is_match(key) || LOGIN_VALUE.is_match(value))
}

/// The data as it is, and as it reads without percent-encoding, JSON's escapes, Base64 or hexadecimal.
pub fn decoded_forms(data: &str) -> Vec<String> {
    let mut decoded_forms = vec![data.to_owned()];
    let mut done = 0;
    for _ in 0..LAYERS {
        let mut decoded: Vec<String> = decoded_forms[done..].iter().flat_map(|text| decodings(text)).collect();
        decoded.retain(|text| !text.is_empty() && !decoded_forms.contains(text));
        done = decoded_forms.len();
        decoded_forms.extend(decoded);
    }
    decoded_forms
}

fn decodings(text: &str) -> [String; 4] {
    let character = |escape: &Captures| {
        let code = escape.get(1).and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
        code.and_then(char::from_u32).unwrap_or(' ').to_string()
    };
    let base64 = |run: &str| {
        let padded = run.replace('-', "+").replace('_', "/") + &"A".repeat(run.len().wrapping_neg() % 4);
        STANDARD.decode(padded).unwrap_or_default()
    };
    let hex = |run: &str| {
        (2..=run.len()).step_by(2).filter_map(|end| u8::from_str_radix(&run[end - 2..end], 16).ok()).collect()
    };
    [
        percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned(),
        ESCAPE.replace_all(text, character).into_owned(),
        runs(text, &BASE64, 4, base64),
        runs(text, &HEX, 2, hex),
    ]
}

/// Decodes each run from every start within a block, because a prefix of the same alphabet may come before it.
fn runs(text: &str, alphabet: &Regex, block: usize, decode: impl Fn(&str) -> Vec<u8>) -> String {
    let starts = alphabet.find_iter(text).flat_map(|run| (0..block).map(move |start| &run.as_str()[start..]));
    starts.map(|run| String::from_utf8_lossy(&decode(run)).into_owned() + "\n").collect()
}
