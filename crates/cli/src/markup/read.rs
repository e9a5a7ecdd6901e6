//! Finds the prose and the front matter of a Markdown file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// One line of a file, without its newline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The offset of its first byte.
    pub start: usize,
    pub text: &'a str,
}

/// The lines that are neither a code fence nor inside one.
pub fn lines_outside_fences(text: &str) -> impl Iterator<Item = SourceLine<'_>> {
    let mut fences = fenced_lines(text).into_iter().peekable();
    let mut next_start = 0;
    text.split_inclusive('\n').enumerate().filter_map(move |(index, line)| {
        let start = next_start;
        next_start += line.len();
        while fences.next_if(|fence| fence.end <= index).is_some() {}
        let is_fenced = fences.peek().is_some_and(|fence| fence.contains(&index));
        (!is_fenced).then(|| SourceLine { number: index + 1, start, text: line.trim_end_matches('\n') })
    })
}

/// The lines of each fenced block, counted from 0.
fn fenced_lines(text: &str) -> Vec<Range<usize>> {
    if !text.contains("```") && !text.contains("~~~") {
        return Vec::new();
    }
    // People indent a fence as they please, or put it straight after a tag, and mean a fence all the same. So the parser
    // sees the lines without indentation or HTML.
    let mut plain = String::with_capacity(text.len());
    let mut line_starts = Vec::new();
    for line in text.split('\n') {
        line_starts.push(plain.len());
        plain.extend(line.trim().chars().map(|c| if matches!(c, '<' | '\r') { '.' } else { c }));
        plain.push('\n');
    }
    let lines_before = |offset: usize| line_starts.partition_point(|start| *start < offset);
    Parser::new(&plain)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))))
        .map(|(_, bytes)| lines_before(bytes.start + 1) - 1..lines_before(bytes.end))
        .collect()
}

/// The `key: value` lines between two `---` at the start of a file.
///
/// They are read a line at a time and not as YAML, since some programs leave a title with a colon unquoted.
#[derive(Clone, Copy, Debug)]
pub struct FrontMatter<'a> {
    fields: &'a str,
    /// What follows it, or the whole text if it has none or is never closed.
    pub body: &'a str,
}

impl<'a> FrontMatter<'a> {
    pub fn of(text: &'a str) -> Self {
        let Some(rest) = text.trim_start().strip_prefix("---") else { return Self { fields: "", body: text } };
        let (fields, body) = rest.split_once("\n---\n").unwrap_or((rest, text));
        Self { fields, body }
    }

    /// A value that is not empty, without its double quotes.
    pub fn get(&self, key: &str) -> Option<String> {
        let value = self.fields.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
        Some(serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())).filter(|value| !value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(text: &str) -> Vec<&str> {
        lines_outside_fences(text).map(|line| line.text).collect()
    }

    #[test]
    fn a_fence_ends_only_at_its_own_kind_of_fence() {
        assert_eq!(prose("a\n````\n```\n~~~~\n\n````\nb\n~~~\nc"), ["a", "b"]);
        assert_eq!(prose("```one line```\nb"), ["```one line```", "b"]);
    }

    #[test]
    fn a_fence_counts_however_it_is_indented_and_inside_html() {
        assert_eq!(prose("1. a\n      ```\n# no\n  ```\nb"), ["1. a", "b"]);
        assert_eq!(prose("<details>\n```\n# no\n```\n</details>"), ["<details>", "</details>"]);
    }

    #[test]
    fn front_matter_need_not_be_yaml() {
        let front = FrontMatter::of("---\ntitle: Mail: a reply\nid: \"a\\nb\"\n---\nstatus: body\n");
        assert_eq!(front.get("title").as_deref(), Some("Mail: a reply"));
        assert_eq!(front.get("id").as_deref(), Some("a\nb"));
        assert_eq!((front.get("status"), front.body), (None, "status: body\n"));
    }
}
