//! The one door through which text leaves for a model, a log or a page.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use wb_core::{Result, text};

use crate::record_text::edit_record;
use crate::{Finding, find_all, find_in_part, purged};

/// How what [`mask`] writes in the place of a secret begins.
pub const MASK_START: &str = "[REDACTED ";

/// The text with each secret replaced by the name of its kind: purged, certain and likely ones alike.
///
/// Mask a text before you cut it, because a piece of a secret is not recognised.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut findings = find_all(text);
    findings.extend(purged::last_known().findings(text));
    replace_findings(text, &findings)
}

/// A part of a text, with whatever it has of the whole's secrets masked.
pub fn mask_part(whole: &str, part: Range<usize>) -> String {
    let mut findings = find_in_part(whole, part.clone());
    let purged = purged::last_known().findings(whole);
    findings.extend(purged.into_iter().filter_map(|found| found.within(&part)));
    replace_findings(&whole[part], &findings).into_owned()
}

/// The masked text on one line, cut to `limit` characters.
pub fn summary(whole: &str, limit: usize) -> String {
    /// The scan looks this far past the cut, so that it sees whole any secret that begins before it.
    const LOOK_AHEAD: usize = 4096;
    let whole = whole.trim_start();
    let near = text::head(whole, limit.saturating_add(LOOK_AHEAD));
    let mut findings = find_all(near);
    let purged = purged::last_known().findings(whole);
    findings.extend(purged.into_iter().filter_map(|found| found.within(&(0..near.len()))));
    let line = text::summary(&replace_findings(near, &findings), limit);
    if near.len() < whole.len() && !line.ends_with('…') { text::summary(&format!("{line} …"), limit) } else { line }
}

/// The text with the name of each finding's kind in its place. Findings may overlap.
pub fn replace_findings<'a>(text: &'a str, findings: &[Finding]) -> Cow<'a, str> {
    if findings.is_empty() {
        return text.into();
    }
    let mut in_order: Vec<_> = findings.iter().collect();
    in_order.sort_by_key(|found| found.range.start);
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for found in in_order {
        if found.range.start >= copied {
            masked.extend([&text[copied..found.range.start], MASK_START, found.kind, "]"]);
        }
        copied = copied.max(found.range.end);
    }
    masked.push_str(&text[copied..]);
    masked.into()
}

/// Masks each string in a record, or in any other JSON value.
pub fn mask_record(record: &mut Value) {
    edit_record(record, &mask);
}

/// Text that a user sends to a model. What starts a run takes nothing else, and only this module can make one.
#[derive(Clone, Debug)]
pub struct Prompt {
    text: String,
    masked: Vec<Finding>,
}

impl Prompt {
    /// Masks the purged secrets, and those of the scan's findings that `is_allowed` does not let through.
    ///
    /// It fails if the list of purged secrets can't be read.
    pub fn new(text: &str, is_allowed: impl Fn(&Finding) -> bool) -> Result<Self> {
        let mut masked = find_all(text);
        masked.retain(|found| !is_allowed(found));
        masked.extend(purged::list()?.findings(text));
        Ok(Self { text: replace_findings(text, &masked).into_owned(), masked })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// What to tell the user, if anything was masked.
    pub fn warning(&self) -> Option<String> {
        let first = self.masked.iter().min_by_key(|found| found.line)?;
        let more = if self.masked.len() > 1 { format!(", and {} more", self.masked.len() - 1) } else { String::new() };
        Some(format!(
            "masked a secret in line {} of the prompt ({}){more}; --allow-secrets lets through any that was not purged",
            first.line, first.kind
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;
    use wb_core::{Observed, Scheme, SourceRef, Time};

    use super::*;
    use crate::purged::tests::blocklist_of;

    #[test]
    fn no_piece_of_a_secret_is_left_where_a_text_is_cut() {
        let secret = "zq7wombat41kx".repeat(500);
        let text = format!("use {secret} or ghp_{} now", "aB3".repeat(12));
        purged::with_list(Arc::new(blocklist_of(&secret)), || {
            assert_eq!(mask(&text), "use [REDACTED purged secret] or [REDACTED GitHub token] now");
            assert_eq!(summary(&text, 40), "use [REDACTED purged secret] …");
            assert_eq!(mask_part(&text, 6000..text.len() - 9), "[REDACTED purged secret] or [REDACTED GitHub token]");
        });
    }

    #[test]
    fn a_masked_record_still_vouches_for_its_text() {
        let text = "run it with DB_PASSWORD=swordfish";
        let observed = Observed::file(SourceRef::new(Scheme::File, "a"), Time::EPOCH).of_text(text);
        let mut record = json!({ "text": text, "more": [{ "title": text }], "observed": observed });
        mask_record(&mut record);
        assert!(!record.to_string().contains("swordfish"));
        let after: Observed = serde_json::from_value(record["observed"].take()).unwrap();
        assert!(after.vouches_for(record["text"].as_str().unwrap()) && after.fingerprint == observed.fingerprint);
    }
}
