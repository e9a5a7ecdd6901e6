//! Finds credentials in text, by shapes that ordinary source code does not have.

mod blocklist;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use self::shapes::{SHAPES, Shape};

pub use self::blocklist::Blocklist;

/// How what [`mask`] writes in the place of a secret begins.
pub const MASK_START: &str = "[REDACTED ";

/// One pass finds where any shape may begin. Unlike a set of regular expressions, this takes no time to build.
static STARTS: LazyLock<(AhoCorasick, Vec<&Shape>)> = LazyLock::new(|| {
    let (starts, shapes): (Vec<&str>, _) =
        SHAPES.iter().flat_map(|shape| shape.starts.iter().map(move |start| (*start, shape))).unzip();
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(starts);
    (searcher.expect("a few short words always fit"), shapes)
});

/// Where a secret lies. It never holds the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: &'static str,
    /// Counted from 1.
    pub line: usize,
    pub range: Range<usize>,
}

/// The secrets in a text, in order and without overlaps.
pub fn find(text: &str) -> Vec<Finding> {
    let ((starts, shapes), bytes) = (&*STARTS, text.as_bytes());
    let (mut findings, mut from, mut line, mut counted) = (Vec::new(), 0, 1, 0);
    while let Some(start) = starts.find(aho_corasick::Input::new(text).range(from..)) {
        let shape = shapes[start.pattern()];
        from = start.end();
        if let Some(range) = shape.secret_at(bytes, start.range()) {
            line += memchr::memchr_iter(b'\n', &bytes[counted..range.start]).count();
            (counted, from) = (range.start, range.end);
            findings.push(Finding { kind: shape.kind, line, range });
        }
    }
    findings
}

/// The text with each secret replaced by the name of its kind.
pub fn mask(text: &str) -> Cow<'_, str> {
    let findings = find(text);
    if findings.is_empty() {
        return text.into();
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for finding in findings {
        masked.extend([&text[copied..finding.range.start], MASK_START, finding.kind, "]"]);
        copied = finding.range.end;
    }
    masked.push_str(&text[copied..]);
    masked.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_placed_and_masked() {
        // Put together here, so that this file does not trip the scan itself.
        let text = format!("one\ntoken = ghp_{}\npostgres://app:{}@db/x", "aB3".repeat(12), "h7Kq2mZ9");
        let found: Vec<_> = find(&text).iter().map(|finding| (finding.kind, finding.line)).collect();
        assert_eq!(found, [("GitHub token", 2), ("password in a URL", 3)]);
        assert_eq!(
            mask(&text),
            "one\ntoken = [REDACTED GitHub token]\npostgres://app:[REDACTED password in a URL]@db/x"
        );
    }

    #[test]
    fn placeholders_and_mere_mentions_are_no_secrets() {
        let text = "https://user:password@host postgres://u:${PW}@db \"-----BEGIN PRIVATE KEY-----\" task-runner";
        assert_eq!(find(text), []);
    }

    #[test]
    fn each_shape_is_found_also_inside_a_json_string() {
        let fill = |length: usize| "Q7".repeat(length)[..length].to_owned();
        let samples = [
            ("AKIA", 16, "AWS access key"),
            ("AGE-SECRET-KEY-1", 58, "age key"),
            ("github_pat_", 82, "GitHub token"),
            ("glpat-", 20, "GitLab token"),
            ("sk-ant-api03-", 90, "Anthropic key"),
            ("sk-proj-", 120, "OpenAI key"),
            ("sk-or-v1-", 64, "OpenRouter key"),
            ("sk-", 48, "API key"),
            ("xoxb-1234567890-", 24, "Slack token"),
            ("sk_live_", 24, "Stripe key"),
            ("AIza", 35, "Google API key"),
            ("npm_", 36, "npm token"),
            ("pypi-AgE", 60, "PyPI token"),
            ("hf_", 34, "Hugging Face token"),
            ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", 43, "JSON web token"),
        ];
        for (start, length, kind) in samples {
            let secret = format!("{start}{}", fill(length));
            assert_eq!(mask(&format!(r#""one\n{secret}\n""#)), format!(r#""one\n[REDACTED {kind}]\n""#));
            assert_eq!(find(&format!("{start}Q7 word{secret}")), [], "{kind}");
        }
    }

    #[test]
    fn no_line_of_a_key_is_left_however_it_is_quoted() {
        let line = "MIIEvQ9+".repeat(8);
        for between in ["\n", "\\n", "\\n\" +\n        \"", "\n// ", "\n+"] {
            let parts =
                ["-----BEGIN RSA PRIVATE", " KEY-----", between, &line, between, &line, between, "Zq8=", between];
            let masked = mask(&(parts.concat() + "-----END RSA PRIVATE KEY-----\nafter")).into_owned();
            assert!(!masked.contains("MIIE") && !masked.contains("Zq8"), "{masked}");
            assert!(masked.ends_with("KEY-----\nafter") && find(&masked).is_empty(), "{masked}");
        }
    }

    #[test]
    fn a_password_is_told_from_a_stand_in() {
        let is_secret = |credentials: &str| !find(&format!("https://{credentials}/x")).is_empty();
        for real in
            ["app:secret123@db", "a:hunter2@example.com", ":p@ss(w0rd@db", "a:Zq%7B9x%7D@10.0.0.1", "a:Zq9x@[::1]"]
        {
            assert!(is_secret(real), "{real}");
        }
        for made_up in
            ["a:secret123@example.com", "a:{pw}@db", "a:YOUR_API_KEY@db", "pg:****@db", "root:root@db", "host:80"]
        {
            assert!(!is_secret(made_up), "{made_up}");
        }
    }
}
