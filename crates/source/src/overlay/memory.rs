//! The memory index, and the bodies that it points to.

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{ProblemKind, SourceRef};

use super::reader::{Reader, source_ref};
use crate::{Detail, Fact};

/// An entry of the memory index. Its text is the one-line hook, or the whole body if that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct MemoryEntry {
    /// The body's path below `memory`, without `.md`.
    pub name: String,
    pub category: String,
    pub hook: String,
}

impl Detail for MemoryEntry {
    const TYPE: &'static str = "overlay.memory";
}

pub(super) fn read(reader: &mut Reader, source: &SourceRef) -> Vec<Fact<MemoryEntry>> {
    let text = reader.text(source).unwrap_or_default();
    let mut facts = Vec::new();
    let mut names = std::collections::HashSet::new();
    let mut category = "uncategorized";
    for line in text.lines() {
        category = after_mark(line, "##").map_or(category, str::trim);
        let Some((title, name, hook)) = entry(line) else { continue };
        if !names.insert(name) {
            reader.report(ProblemKind::Duplicate, source, format!("`{name}` is listed again; the first entry counts"));
            continue;
        }
        let detail = MemoryEntry { name: name.to_owned(), category: category.to_owned(), hook: hook.to_owned() };
        let source = source.with_fragment(format!("entry/{name}"));
        facts.push(Fact::new(format!("memory:{name}"), title, source, hook, detail));
    }
    facts
}

/// What follows a heading's or a list item's mark and one space, which may be a no-break one.
fn after_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    line.strip_prefix(mark)?.strip_prefix(char::is_whitespace)
}

/// The parts of `- [title](name.md) — hook`.
fn entry(line: &str) -> Option<(&str, &str, &str)> {
    let (title, rest) = after_mark(line, "-")?.strip_prefix('[')?.split_once("](")?;
    let (target, rest) = rest.split_once(')')?;
    Some((title, target.strip_suffix(".md").unwrap_or(target), rest.trim_start().strip_prefix('—')?.trim()))
}

pub(super) fn body(reader: &mut Reader, entry: &Fact<MemoryEntry>) -> Option<Fact<MemoryEntry>> {
    let name = &entry.detail.name;
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '/' | '\u{4e00}'..='\u{9fff}');
    if !name.chars().all(allowed) {
        let message =
            format!("the body of `{name}` is not read: a name may hold only letters, digits, `_`, `-` and `/`");
        reader.report(ProblemKind::InvalidStructure, entry.source_ref(), message);
        return None;
    }
    let source = source_ref(&format!("memory/{name}.md"));
    let text = reader.text(&source)?;
    Some(Fact::new(&entry.id, &entry.title, source, &text, entry.detail.clone()))
}
