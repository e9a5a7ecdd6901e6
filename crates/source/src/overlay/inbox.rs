//! INBOX.md: the user's reminders. They are never taken for tasks.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{LineRange, SourceRef};

use crate::text_file::TextFile;
use crate::{Detail, Fact, Wanted};

/// One checklist line. It is followed by its content, so lines added above it change nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct InboxItem {
    pub line: usize,
    /// The line without its checkbox.
    pub raw: String,
    pub done: bool,
    pub date: Option<String>,
    pub owner: Option<String>,
    /// It is open, and its heading or its words ask for the user.
    pub attention: bool,
}

impl Detail for InboxItem {
    const TYPE: &'static str = "overlay.inbox";
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are tested")
}

// `\s` takes in the no-break and wide spaces that editors, phones and input methods put for a plain one.
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#{2,3}\s(.*)"));
static CHECKBOX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^-\s\[([\sx])\]"));
static URGENT_HEADING: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)待办|open|needs?.?attention"));
static URGENT_TEXT: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)needs-user|blocked|resume-later|等你|需要你"));
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{4}-[0-9]{2}-[0-9]{2}"));
static OWNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"·\s*([^\s·]+)\s*·"));

pub(super) fn parse(source: &SourceRef, text: &str) -> Vec<Fact<InboxItem>> {
    let mut facts = Vec::new();
    let mut urgent_section = false;
    for (line, content) in (1..).zip(text.split('\n')) {
        if let Some(heading) = HEADING.captures(content) {
            urgent_section = URGENT_HEADING.is_match(&heading[1]);
        }
        let Some(checkbox) = CHECKBOX.captures(content) else { continue };
        let done = &checkbox[1] == "x";
        let raw = content[checkbox[0].len()..].trim();
        let item = InboxItem {
            line,
            raw: raw.to_owned(),
            done,
            date: DATE.find(raw).map(|date| date.as_str().to_owned()),
            owner: OWNER.captures(raw).map(|groups| groups[1].to_owned()),
            attention: !done && (urgent_section || URGENT_TEXT.is_match(raw)),
        };
        let source = source.with_fragment(format!("L{line}"));
        facts.push(Fact::new(format!("inbox:{line}"), format!("INBOX #{line}"), source, content, item));
    }
    tell_twins_apart(&mut facts, text);
    facts
}

/// Gives surroundings to the items whose line occurs twice, so that ticking one is not hidden by the other.
fn tell_twins_apart(facts: &mut [Fact<InboxItem>], text: &str) {
    let mut counts = HashMap::<String, usize>::new();
    for fact in &*facts {
        *counts.entry(fact.text.clone()).or_default() += 1;
    }
    let file = LazyCell::new(|| TextFile::new(text.to_owned(), Path::new(""), Path::new("")));
    for fact in facts.iter_mut().filter(|fact| counts[&fact.text] > 1) {
        let line = LineRange::new(fact.detail.line, fact.detail.line);
        let content = line.and_then(|line| file.lines(line, &Wanted::new(fact.source_ref(), None)).ok());
        fact.observed.surroundings = content.and_then(|content| content.surroundings);
    }
}
