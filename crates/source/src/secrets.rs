//! Finds credentials in text, by shapes that ordinary source code does not have.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Each kind of secret, and its shape. The last group that takes part is the secret itself.
const SHAPES: &[(&str, &str)] = &[
    (
        "private key",
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----((?:[\s\x22]|\\[nr]|[A-Za-z-]+: [^\n]*\n)*[A-Za-z0-9+/]{40}(?:[A-Za-z0-9+/=\s]|\\[nr])*)",
    ),
    ("AWS access key", r"(?-u:\b)((?:AKIA|ASIA)[A-Z2-7]{16})(?-u:\b)"),
    ("GitHub token", r"(?-u:\b)(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_[A-Za-z0-9_]{60,})"),
    ("GitLab token", r"(?-u:\b)(glpat-[A-Za-z0-9_-]{20,})"),
    ("Anthropic key", r"(?-u:\b)(sk-ant-[A-Za-z0-9_-]{24,})"),
    ("OpenAI key", r"(?-u:\b)(sk-(?:(?:proj|svcacct|admin)-[A-Za-z0-9_-]{32,}|[A-Za-z0-9]{32,}))"),
    ("Slack token", r"(?-u:\b)(xox[abeprs]-[0-9]{6,}-[A-Za-z0-9-]{10,})"),
    ("Stripe key", r"(?-u:\b)([sr]k_live_[A-Za-z0-9]{20,})"),
    ("Google API key", r"(?-u:\b)(AIza[A-Za-z0-9_-]{35})"),
    ("npm token", r"(?-u:\b)(npm_[A-Za-z0-9]{36,})"),
    ("PyPI token", r"(?-u:\b)(pypi-AgE[A-Za-z0-9_-]{50,})"),
    ("Hugging Face token", r"(?-u:\b)(hf_[A-Za-z0-9]{34,})"),
    ("JSON web token", r"(?-u:\b)(eyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{20,})"),
    ("password in a URL", r#"://[^\s/:@"'<>]*:([^\s/@"'<>]{3,})@[A-Za-z0-9]"#),
];

/// What documentation and tests write where a password would be.
const PLACEHOLDERS: &[&str] =
    &["pass", "pwd", "secret", "token", "example", "xxx", "***", "redacted", "foo", "bar", "test"];

/// How what [`mask`] writes in the place of a secret begins.
pub const MASK_START: &str = "[REDACTED ";

static PATTERNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    SHAPES.iter().map(|(kind, shape)| (*kind, Regex::new(shape).expect("the shapes are tested"))).collect()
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
    let mut findings = Vec::new();
    for (kind, pattern) in PATTERNS.iter() {
        for value in pattern.captures_iter(text).filter_map(|groups| groups.get(1)) {
            if !is_placeholder(kind, value.as_str()) {
                findings.push(Finding { kind, line: 0, range: value.range() });
            }
        }
    }
    findings.sort_by_key(|finding| finding.range.start);
    findings.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    let (mut line, mut counted) = (1, 0);
    for finding in &mut findings {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..finding.range.start]).count();
        (finding.line, counted) = (line, finding.range.start);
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

fn is_placeholder(kind: &str, value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable = value.starts_with(['$', '%', '{', '[']);
    let is_stand_in = || {
        PLACEHOLDERS.iter().any(|word| lower.trim_start_matches("my").starts_with(word) && lower.len() < word.len() + 7)
    };
    lower.ends_with("example")
        || lower.contains("xxxxxxxx")
        || (kind == "password in a URL" && (is_variable || is_stand_in()))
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
}
