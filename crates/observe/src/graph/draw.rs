//! A graph as Mermaid or DOT. Nodes are named by number, so users' text appears only inside labels, escaped.

use std::collections::HashMap;

use super::{Edge, EdgeKind, Graph, Node, NodeKind};

const LABEL_LIMIT: usize = 60;
const WORD_JOINER: &str = "#8288;";
const HAIR_SPACE: &str = "#8202;";

impl Graph {
    pub fn mermaid(&self) -> String {
        let node = |number, node: &Node| {
            let label = label(node).map(|line| mermaid_text(&line)).collect::<Vec<_>>().join("<br>");
            match node.kind {
                NodeKind::Project => format!("  n{number}[(\"{label}\")]\n"),
                NodeKind::Packet => format!("  n{number}[\"{label}\"]\n"),
                NodeKind::Run => format!("  n{number}([\"{label}\"])\n"),
            }
        };
        let edge = |from, to, kind| match kind {
            EdgeKind::Membership => format!("  n{from} -.- n{to}\n"),
            EdgeKind::Offered => format!("  n{from} -.-|{kind}| n{to}\n"),
            EdgeKind::Accepted | EdgeKind::Reply => format!("  n{from} -->|{kind}| n{to}\n"),
            EdgeKind::Handoff => format!("  n{from} ==>|{kind}| n{to}\n"),
        };
        format!("flowchart LR\n{}", self.statements(node, edge))
    }

    pub fn dot(&self) -> String {
        let node = |number, node: &Node| {
            let label = label(node).map(|line| dot_text(&line)).collect::<Vec<_>>().join("\\n");
            let shape = match node.kind {
                NodeKind::Project => "shape=folder",
                NodeKind::Packet => "shape=note",
                NodeKind::Run => "shape=box, style=rounded",
            };
            format!("  n{number} [label=\"{label}\", {shape}];\n")
        };
        let edge = |from, to, kind| {
            let style = match kind {
                EdgeKind::Membership => "style=dotted, dir=none".to_owned(),
                EdgeKind::Offered => format!("style=dotted, dir=none, label=\"{kind}\""),
                EdgeKind::Accepted | EdgeKind::Reply => format!("label=\"{kind}\""),
                EdgeKind::Handoff => format!("penwidth=3, label=\"{kind}\""),
            };
            format!("  n{from} -> n{to} [{style}];\n")
        };
        format!("digraph wb {{\n  rankdir=LR;\n{}}}\n", self.statements(node, edge))
    }

    fn statements(
        &self,
        node: impl Fn(usize, &Node) -> String,
        edge: impl Fn(usize, usize, EdgeKind) -> String,
    ) -> String {
        let numbers: HashMap<_, _> = self.nodes.iter().map(|node| &node.id).zip(1..).collect();
        let edge = |Edge { from, to, kind, .. }: &Edge| Some(edge(*numbers.get(from)?, *numbers.get(to)?, *kind));
        self.nodes
            .iter()
            .zip(1..)
            .map(|(it, number)| node(number, it))
            .chain(self.edges.iter().filter_map(edge))
            .collect()
    }
}

/// A node's lines, each short and free of control characters.
fn label(node: &Node) -> impl Iterator<Item = String> {
    let harness = node.harness.as_ref().map(|harness| format!("{harness}, ")).unwrap_or_default();
    let state = node.state.map(|state| format!("{harness}{state}"));
    let lines = [Some(node.name.clone()), node.title.clone(), state].into_iter().flatten();
    lines
        .map(|line| wb_cli::neutralise(&wb_core::text::summary(&line, LABEL_LIMIT)).into_owned())
        .filter(|line| !line.is_empty())
}

/// Mermaid reads Markdown, HTML and its own keywords even inside quotes, so all but plain prose becomes an entity.
fn mermaid_text(text: &str) -> String {
    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        let after_letter = escaped.ends_with(char::is_alphabetic);
        let is_plain = match character {
            // A line that has `direction TB` anywhere in it is taken for that statement.
            ' ' => !escaped.ends_with("direction"),
            '.' => after_letter && !escaped.ends_with("www"),
            '-' => escaped.ends_with(char::is_alphanumeric),
            '@' => text[offset + 1..].parse::<u64>().is_ok(),
            '~' => offset == 0,
            '_' => after_letter && text[offset + 1..].starts_with(char::is_alphanumeric),
            ',' | '/' => true,
            'ﬂ' | '¶' => false,
            _ => character.is_alphanumeric() || !character.is_ascii(),
        };
        // Mermaid 11 finds emphasis, maths, icons and escapes even in entities, unless something unseen breaks them up.
        let (before, after) = match character {
            _ if is_plain => ("", ""),
            '*' => (HAIR_SPACE, HAIR_SPACE),
            '_' => (WORD_JOINER, WORD_JOINER),
            '$' | '\\' | ':' | 'ﬂ' | '¶' => ("", WORD_JOINER),
            _ => ("", ""),
        };
        let shown = if is_plain { character.to_string() } else { format!("#{};", u32::from(character)) };
        escaped.extend([before, &shown, after]);
    }
    escaped
}

fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
