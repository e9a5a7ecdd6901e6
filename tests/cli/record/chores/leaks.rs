//! Looks for typed text in the files of a home.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use wb_test_support::Home;

/// What gives a value away: itself, its Base64, and each word of six letters or more. The words outlast a slug, a
/// change of case and any escaping, so a chore's long words must be ones that its app has no other use for.
pub fn traces_of(value: &str) -> Vec<String> {
    let words = value.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() >= 6);
    let mut traces: Vec<_> = words.chain([value]).map(str::to_owned).collect();
    // Whole groups of three bytes are encoded alike whatever follows them.
    traces.extend((value.len() >= 6).then(|| STANDARD_NO_PAD.encode(&value.as_bytes()[..value.len() / 3 * 3])));
    traces
}

/// Each trace that is in a file, with one such file. A download is the user's own, and may hold anything.
pub fn find(home: &Home, traces: &[String]) -> BTreeMap<String, PathBuf> {
    let mut found = BTreeMap::new();
    for (path, mut bytes) in home.files_under("") {
        let path = path.strip_prefix(home.root()).unwrap();
        if path.starts_with("Downloads") {
            continue;
        }
        // Chromium writes some text as UTF-16.
        bytes.retain(|byte| *byte != 0);
        bytes.make_ascii_lowercase();
        let text = format!("{}\n{}", path.to_string_lossy().to_ascii_lowercase(), String::from_utf8_lossy(&bytes));
        for trace in traces.iter().filter(|trace| text.contains(&trace.to_ascii_lowercase())) {
            found.insert(trace.clone(), path.to_owned());
        }
    }
    found
}

#[test]
fn a_value_is_found_however_it_is_spelled() {
    let traces = traces_of("Quokka & co");
    for (text, is_leak) in [
        ("/shop/quokka-co/", true),
        ("?q=QUOKKA+%26+co", true),
        ("Q\0u\0o\0k\0k\0a\0", true),
        ("UXVva2thICYgY28=", true),
        ("{{name}} & co", false),
    ] {
        let home = Home::new();
        home.write("Downloads/export.csv", "Quokka & co");
        home.write(".local/file", text);
        assert_eq!(!find(&home, &traces).is_empty(), is_leak, "{text}");
    }
}
