//! The scan for secrets, and the search for one that is to be purged. An input is a secret on its first line, and a
//! text on the others.

use serde_json::{Value, json};
use wb_source::secrets::{self, Secret, Syntax};

pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    findings_lie_in_the_text(&text);
    let (secret, rest) = text.split_once('\n').unwrap_or((&text, ""));
    // A longer one takes long to compile, and is no different.
    if let Ok(searched) = Secret::new(secret.get(..40).unwrap_or(secret)) {
        a_purge_leaves_nothing(&searched, &format!("{rest} {secret} {rest}"));
    }
}

fn findings_lie_in_the_text(text: &str) {
    let found = secrets::find_all(text);
    for finding in &found {
        assert!(text.get(finding.range.clone()).is_some_and(|secret| !secret.is_empty()), "{finding:?}");
        assert_eq!(finding.line, 1 + text[..finding.range.start].matches('\n').count(), "{finding:?}");
    }
    assert_eq!(secrets::mask(text) == text, found.is_empty());
    let half = text.floor_char_boundary(text.len() / 2);
    for part in [0..half, half..text.len()] {
        let masked = secrets::mask_part(text, part.clone());
        let is_touched = found.iter().any(|finding| finding.range.start < part.end && part.start < finding.range.end);
        assert!(!is_touched || part.is_empty() || masked != text[part], "a piece of a secret was not masked");
    }
}

fn a_purge_leaves_nothing(secret: &Secret, text: &str) {
    let record = json!({ "t": text }).to_string();
    for (syntax, file) in [(Syntax::Any, text), (Syntax::Json, &record)] {
        let mut scrubbed = Vec::new();
        assert!(secret.scrub(syntax, file.as_bytes(), &mut scrubbed).unwrap().count > 0, "it was not found");
        assert_eq!(scrubbed.len(), file.len());
        if syntax == Syntax::Json {
            assert!(serde_json::from_slice::<Value>(&scrubbed).is_ok(), "{}", String::from_utf8_lossy(&scrubbed));
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let key_line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n";
    let seeds = [
        "hunter2/Pa\"ss&9x\nhunter2%2FPa%22ss%269x \\u0068unter2\\x2fPa&quot;ss&amp;9x hunter2/\\\nPa\"ss&9x"
            .to_owned(),
        "zq7 wombat潮41\nzq7\x1b[31m wom\x1b[mbat潮41 and zq7 wombat… enE3IHdvbWJhdOa9rjQx".to_owned(),
        format!("x\n-----BEGIN {0}-----\n{1}-----END {0}-----\n", "PRIVATE KEY", key_line.repeat(3)),
        format!("x\n+{key_line}@@ -1 +1 @@\n-{key_line}token = \"ghp_{}\"", "a1B2c3D4e".repeat(4)),
        format!("x\nAKIA{} {}", "Q7ZW4RT5YU3IO2PL", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq7wombat4"),
        "x\npostgres://ada:sw0rdfish9@db/a mysql -psw0rdfish9 Authorization: Bearer sw0rdfish9sw0rdfish9".to_owned(),
        "x\nkind: Secret\ndata:\n  a: c3cwcmRmaXNoOQ==\n- name: DB_PASSWORD\n  value: |\n    sw0rdfish9\n".to_owned(),
    ];
    seeds.map(Vec::from).into()
}
