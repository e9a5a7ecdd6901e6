//! A packet as the text that a model gets. Pure.
//!
//! In Markdown each part ends in a newline and the next starts with `#`, `-` or a fence. No token spans such a
//! seam, so the parts' token counts add up to exactly the document's.

use std::borrow::Cow;
use std::collections::HashMap;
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

/// Items that are rendered together, where the first of them stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Messages of one session, under one heading.
    Messages { session: SourceRef, heading: Option<String> },
    /// Messages of one session whose text is left out. They fold into one line.
    LeftOut { session: SourceRef, heading: Option<String>, is_over_budget: bool },
    /// Sources that are only counted.
    Unlisted,
}

impl Group {
    pub fn of(item: &Item) -> Option<Self> {
        if item.speaker.is_none() {
            return (item.reference == Some(Cause::Unlisted)).then_some(Self::Unlisted);
        }
        let session = item.source_ref.without_fragment();
        let heading = item.heading.clone();
        Some(match item.reference {
            None => Self::Messages { session, heading },
            Some(cause) => Self::LeftOut { session, heading, is_over_budget: cause != Cause::Asked },
        })
    }

    /// What stands in Markdown before the blocks of its members.
    pub fn lines(&self, members: usize) -> String {
        match self {
            Self::Messages { session, heading } => {
                let heading = heading.as_deref().map(|heading| format!(": {}", one_line(heading))).unwrap_or_default();
                format!("## Session{heading}\nSource: {}\n\n", one_line(session.as_str()))
            }
            Self::LeftOut { session, heading, .. } => {
                let heading = heading.as_deref().map(|heading| format!(": {}", one_line(heading))).unwrap_or_default();
                format!("- {} ({}){heading}\n", one_line(session.as_str()), self.note(members))
            }
            Self::Unlisted => format!("- file:… ({})\n", self.note(members)),
        }
    }

    fn note(&self, members: usize) -> String {
        match self {
            Self::Messages { .. } => String::new(),
            Self::LeftOut { is_over_budget: true, .. } => format!("{}, over budget", table::count(members, "message")),
            Self::LeftOut { .. } => table::count(members, "message"),
            Self::Unlisted => format!("{members} more, over budget"),
        }
    }

    fn element(&self, members: &[Member<'_>]) -> String {
        let note = self.note(members.len());
        let (source, title) = match self {
            Self::Messages { session, heading } | Self::LeftOut { session, heading, .. } => {
                (session.as_str(), heading.as_deref().unwrap_or_default())
            }
            Self::Unlisted => ("", ""),
        };
        let attributes = [("title", title), ("source", source), ("note", &note)];
        if !matches!(self, Self::Messages { .. }) {
            return opening_tag("item", &attributes) + "/>\n";
        }
        let mut out = opening_tag("session", &attributes) + ">\n";
        for (item, text) in members {
            let notes = notes(item).join("; ");
            out += &opening_tag("message", &[("from", item.speaker.as_deref().unwrap_or_default()), ("note", &notes)]);
            out.extend([">\n", &escape_xml(text.strip_suffix('\n').unwrap_or(text)), "\n</message>\n"]);
        }
        out + "</session>\n"
    }
}

type Member<'a> = (&'a Item, &'a String);

/// Each group with its members, and each item that is in none by itself, in order.
fn grouped<'a>(members: impl Iterator<Item = Member<'a>>) -> Vec<(Option<Group>, Vec<Member<'a>>)> {
    let mut parts: Vec<(Option<Group>, Vec<Member>)> = Vec::new();
    let mut places = HashMap::new();
    for member in members {
        let group = Group::of(member.0);
        let place = group.clone().map_or(parts.len(), |group| *places.entry(group).or_insert(parts.len()));
        match parts.get_mut(place) {
            Some((_, members)) => members.push(member),
            None => parts.push((group, vec![member])),
        }
    }
    parts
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
                for (group, members) in grouped(members) {
                    out.extend(group.map(|group| group.lines(members.len())));
                    out.extend(members.iter().map(|(item, text)| block(item, text)));
                }
            }
            (Markup::Xml, None) => {
                out.extend(["<", section.tag(), ">\n"]);
                for (group, members) in grouped(members) {
                    match group {
                        Some(group) => out.push_str(&group.element(&members)),
                        None => out.extend(members.iter().map(|(item, text)| element(item, text))),
                    }
                }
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

/// One item in Markdown, without what it shares with its [`Group`].
pub fn block(item: &Item, text: &str) -> String {
    let notes = notes(item);
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", one_line(&notes.join("; "))) };
    match (Group::of(item), &item.speaker) {
        (Some(Group::Messages { .. }), Some(speaker)) => return message_block(&format!("{speaker}{notes}"), text),
        (Some(_), _) => return String::new(),
        (None, _) => {}
    }
    let title = one_line(&item.title);
    let source = one_line(item.source_ref.as_str());
    match (Section::of(item), item.reference) {
        (Section::References, _) if item.title == title_of(&item.source_ref) => format!("- {source}{notes}\n"),
        (Section::References, _) => format!("- {source}{notes}: {title}\n"),
        (_, Some(_)) => format!("## {title}\nSource: {source}{notes}\n\n"),
        (_, None) => format!("## {title}\nSource: {source}{notes}\n\n{}\n", fenced(text)),
    }
}

/// The label goes on the line that opens the fence, where it costs least and no text can imitate it.
fn message_block(label: &str, text: &str) -> String {
    let block = fenced(text);
    let (fence, rest) = block.split_at(block.find('\n').unwrap_or_default());
    format!("{fence}{}{rest}\n", one_line(label).replace('`', "'"))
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
        Cause::Budget | Cause::Unlisted => "over budget".to_owned(),
    });
    let root = item.root.as_ref().map(|root| format!("in {root}"));
    let redacted = item.redacted.then(|| "secrets redacted".to_owned());
    let shortened = item.shortened.then(|| "shortened".to_owned());
    [root, provenance.map(str::to_owned), redacted, shortened, reference].into_iter().flatten().collect()
}

fn one_line(text: &str) -> Cow<'_, str> {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    if text.contains(breaks) { text.replace(breaks, " ").into() } else { text.into() }
}

/// A tag with those of these attributes that have a value, and without its closing `>`.
fn opening_tag(tag: &str, attributes: &[(&str, &str)]) -> String {
    let mut out = format!("<{tag}");
    for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = write!(out, " {name}=\"{}\"", escape_xml(&one_line(value)).replace('"', "&quot;"));
    }
    out
}

fn element(item: &Item, text: &str) -> String {
    let notes = notes(item).join("; ");
    let mut out =
        opening_tag("item", &[("title", &item.title), ("source", item.source_ref.as_str()), ("note", &notes)]);
    match item.reference {
        Some(_) => out.push_str("/>\n"),
        None => out.extend([">\n", &escape_xml(text.strip_suffix('\n').unwrap_or(text)), "\n</item>\n"]),
    }
    out
}
