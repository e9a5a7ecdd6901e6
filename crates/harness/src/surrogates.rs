//! JSON as JavaScript programs write it.

/// Rewrites the escapes of unpaired surrogates as U+FFFD. JavaScript leaves them when it cuts a string, and
/// `serde_json` refuses them.
pub fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let unit_at = |at: usize| match json.get(at..at + 6)? {
        [b'\\', b'u', digits @ ..] => u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok(),
        _ => None,
    };
    let (mut mended, mut at) = (json.to_vec(), 0);
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            _ => 2,
        };
    }
    mended
}
