//! Puts text into a document so that it stays text.

use crate::neutralise;

/// Text for an element or a quoted attribute of a page. Control characters become visible, as on a terminal.
///
/// All text on a page passes here or [`super::to_html`], so both mask its secrets.
pub fn escape_html(text: &str) -> String {
    escape_xml(&neutralise(&wb_secrets::mask(text))).replace('"', "&quot;")
}

/// Text for an XML element. XML has no way at all to write most control characters, so they are replaced.
pub fn escape_xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\r' => escaped.push_str("&#13;"),
            '\n' | '\t' => escaped.push(character),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// How much of a line of Markdown to escape. Every backslash makes the source harder to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// Nothing in the line is markup.
    Everything,
    /// It can open no link, picture, code span or HTML. Emphasis may remain.
    Links,
    /// The same, for the text of a link, which it can't close either. What is escaped already stays as it is.
    LinkText,
}

/// One line of text, for a line of Markdown.
pub fn escape_markdown(line: &str, escape: Escape) -> String {
    let special = match escape {
        Escape::Everything => r"\`*_[]<>&#|~",
        Escape::Links => r"\`[<",
        Escape::LinkText => r"\`[]<",
    };
    let mut escaped = String::with_capacity(line.len());
    let mut rest = line.chars().peekable();
    while let Some(character) = rest.next() {
        if special.contains(character) {
            escaped.push('\\');
        }
        let may_be_escape = escape == Escape::LinkText && character == '\\';
        escaped.push(rest.next_if(|next| may_be_escape && special.contains(*next)).unwrap_or(character));
    }
    escaped
}

/// The text as a block of code, in a fence that is longer than any run of backticks in it.
pub fn fenced(text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    [&fence, "\n", text, line_end, &fence, "\n"].concat()
}

fn longest_run_of_backticks(text: &str) -> usize {
    let mut longest = 0;
    let mut rest = text;
    while let Some(start) = rest.find('`') {
        let run_and_rest = &rest[start..];
        rest = run_and_rest.trim_start_matches('`');
        longest = longest.max(run_and_rest.len() - rest.len());
    }
    longest
}
