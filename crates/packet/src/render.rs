//! A packet as the text that a model gets. Pure.
//!
//! In Markdown each part ends in a newline and the next starts with `#` or `-`. No token spans such a seam, so the
//! parts' token counts add up to exactly the document's.

use std::borrow::Cow;
use std::fmt::Write;

use wb_cli::markup::{escape_xml, fenced};
use wb_cli::table;
use wb_core::{Scheme, SourceRef};

use crate::{Cause, Item, Provenance};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markup {
    #[default]
    Markdown,
    Xml,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Governance,
    Task,
    Context,
    References,
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Governance, Self::Task, Self::Context, Self::References];

    pub fn of(item: &Item) -> Self {
        match item.reference {
            _ if item.governance => Self::Governance,
            Some(_) => Self::References,
            None => Self::Context,
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Governance => "# Governance\n\n",
            Self::Task => "# Task\n\n",
            Self::Context => "# Context\n\n",
            Self::References => "# References\n\n",
        }
    }

    fn tag(self) -> &'static str {
        match self {
            Self::Governance => "governance",
            Self::Task => "task",
            Self::Context => "context",
            Self::References => "references",
        }
    }
}

pub fn document(markup: Markup, task: Option<&str>, items: &[Item], texts: &[String]) -> String {
    let mut out = String::new();
    for section in Section::ALL {
        let mut members = items.iter().zip(texts).filter(|(item, _)| Section::of(item) == section).peekable();
        match (markup, task.filter(|_| section == Section::Task)) {
            (Markup::Markdown, Some(task)) => out.push_str(&task_section(task)),
            (Markup::Xml, Some(task)) => out.extend(["<task>\n", &escape_xml(task), "\n</task>\n"]),
            _ if members.peek().is_none() => {}
            (Markup::Markdown, None) => {
                out.push_str(section.heading());
                out.extend(members.map(|(item, text)| block(item, text)));
            }
            (Markup::Xml, None) => {
                out.extend(["<", section.tag(), ">\n"]);
                out.extend(members.map(|(item, text)| element(item, text)));
                out.extend(["</", section.tag(), ">\n"]);
            }
        }
    }
    match markup {
        Markup::Markdown => out,
        Markup::Xml => format!("<packet>\n{out}</packet>\n"),
    }
}

/// The task reads best bare. It is fenced only if it could open a section, or a fence that an item would then close.
pub fn task_section(task: &str) -> String {
    let is_structure = |line: &str| ["#", "<", "==", "--"].iter().any(|mark| line.trim_start().starts_with(mark));
    let needs_fence = task.contains("```") || task.contains("~~~") || task.split(['\n', '\r']).any(is_structure);
    let body = if needs_fence { fenced(task) } else { format!("{task}\n") };
    format!("{}{body}\n", Section::Task.heading())
}

/// One item in Markdown.
pub fn block(item: &Item, text: &str) -> String {
    let notes = notes(item);
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", one_line(&notes.join("; "))) };
    let title = one_line(&item.title);
    let source = one_line(item.source_ref.as_str());
    match (Section::of(item), item.reference) {
        (Section::References, _) if item.title == title_of(&item.source_ref) => format!("- {source}{notes}\n"),
        (Section::References, _) => format!("- {source}{notes}: {title}\n"),
        (_, Some(_)) => format!("## {title}\nSource: {source}{notes}\n\n"),
        (_, None) => format!("## {title}\nSource: {source}{notes}\n\n{}\n", fenced(text)),
    }
}

/// What a source is called when its record gave no title: for a file, what one would type.
pub fn title_of(source: &SourceRef) -> String {
    match (source.scheme(), source.fragment()) {
        (Some(Scheme::File), Some(lines)) => format!("{}:{}", source.path_text(), lines.trim_start_matches('L')),
        (Some(Scheme::File | Scheme::Glob), None) => source.path_text(),
        _ => source.to_string(),
    }
}

/// What a reader should know before trusting an item.
pub fn notes(item: &Item) -> Vec<String> {
    let provenance = match item.provenance {
        Provenance::Source | Provenance::Record => None,
        Provenance::Typed => Some("provided by the user"),
        Provenance::Unchecked => Some("unchecked"),
        Provenance::Edited => Some("edited since it was read; unchecked"),
        Provenance::Snapshot => Some("snapshot; no longer checked"),
    };
    let reference = item.reference.map(|cause| match cause {
        Cause::Asked => table::bytes(item.bytes),
        Cause::Binary => format!("binary, {}", table::bytes(item.bytes)),
        Cause::Encoding => format!("not UTF-8, {}", table::bytes(item.bytes)),
        Cause::Alias => "the same file as an earlier item".to_owned(),
        Cause::Budget => "over budget".to_owned(),
    });
    let root = item.root.as_ref().map(|root| format!("in {root}"));
    let redacted = item.redacted.then(|| "secrets redacted".to_owned());
    [root, provenance.map(str::to_owned), redacted, reference].into_iter().flatten().collect()
}

fn one_line(text: &str) -> Cow<'_, str> {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    if text.contains(breaks) { text.replace(breaks, " ").into() } else { text.into() }
}

fn element(item: &Item, text: &str) -> String {
    let notes = notes(item).join("; ");
    let mut out = "<item".to_owned();
    for (name, value) in [("title", &*item.title), ("source", item.source_ref.as_str()), ("note", &notes)] {
        if !value.is_empty() {
            let _ = write!(out, " {name}=\"{}\"", escape_xml(&one_line(value)).replace('"', "&quot;"));
        }
    }
    match item.reference {
        Some(_) => out.push_str("/>\n"),
        None => out.extend([">\n", &escape_xml(text.strip_suffix('\n').unwrap_or(text)), "\n</item>\n"]),
    }
    out
}
