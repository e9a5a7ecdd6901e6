//! The names of variables: what a person would call the field.

use super::redact::Redactor;
use crate::model::{FieldKind, Node, Template};

/// Parts of a field's name in a page's code that say nothing of what it is for.
const FILLERS: [&str; 14] = [
    "id",
    "input",
    "field",
    "txt",
    "fld",
    "form",
    "select",
    "select2",
    "container",
    "ctl",
    "ts",
    "control",
    "box",
    "js",
];
/// What the code of most sites means by these.
const ABBREVIATIONS: [(&str, &str); 8] = [
    ("q", "search"),
    ("s", "search"),
    ("u", "user"),
    ("p", "page"),
    ("op", "operator"),
    ("col", "column"),
    ("qty", "quantity"),
    ("desc", "description"),
];

/// The names that a recording has given out.
#[derive(Default)]
pub struct Names(Vec<String>);

impl Names {
    /// `stem`, or else `stem_2`, `stem_3` and so on.
    pub fn take(&mut self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name =
            std::iter::once(stem.to_owned()).chain(numbered).find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.push(name.clone());
        name
    }
}

/// A label as a name, `what_needs_to_be_done`, unless it has no word in it.
fn from_label(label: &str) -> Option<String> {
    let label = label.to_lowercase();
    let words: Vec<_> = label
        .split(|c: char| !c.is_alphabetic() && !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .take(5)
        .collect();
    let has_word =
        words.iter().any(|word| word.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum::<usize>() > 1);
    has_word.then(|| wb_core::text::head(&words.join("_"), 32).trim_end_matches('_').to_owned())
}

/// The same of a name in a page's code, such as `id_dueDate`, `items[0][qty]` or `_filter_column_1`.
pub fn from_code(name: &str) -> Option<String> {
    let spaced: String = name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    let spaced = if name.contains(char::is_lowercase) { spaced.to_lowercase() } else { name.to_lowercase() };
    let all: Vec<_> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| word.contains(char::is_alphabetic)).collect();

    let is_made_up = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let telling: Vec<_> = all
        .iter()
        .copied()
        .filter(|word| (all == ["id"] || !FILLERS.contains(word)) && !is_made_up(word))
        .map(spelled_out)
        .collect();
    from_label(&telling.join(" "))
}

fn spelled_out(word: &str) -> &str {
    ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
}

/// What a person would call a node that has no name: its label, its column, the key beside it, or its name in the code.
pub fn label_of(node: &Node, redactor: &Redactor) -> Option<Template> {
    let beside = node.traits.iter().find_map(|mark| mark.strip_prefix("beside ")).unwrap_or_default();
    let selector =
        node.selector.as_deref().and_then(|selector| selector.strip_prefix('#')).filter(|id| !id.contains(' '));
    let in_code = node.key.split('"').nth(1).or(selector).unwrap_or_default();
    let mut shown = [node.label.as_str(), &node.column, beside].into_iter().map(|text| redactor.text(text));
    shown
        .find(|text| from_label(&text.fixed_text()).is_some())
        .or_else(|| Some(Template::literal(&from_code(&redactor.text(in_code).fixed_text())?.replace('_', " "))))
}

/// A variable's name from the node's own, or else from its label or the text before it.
pub fn of_node(node: &Node, redactor: &Redactor) -> Option<String> {
    let of_text = |text: &String| from_label(&redactor.text(text).fixed_text());
    let is_editor = node.field.as_ref().is_some_and(|field| field.editor);
    // In a larger box, the first text is too far away to be its label.
    let near = node.near.iter().filter(|near| near.len() <= 3).flatten();
    let before = node.row.iter().chain(near).next().filter(|_| !is_editor);
    of_text(&node.name)
        .or_else(|| from_label(&label_of(node, redactor)?.fixed_text()))
        .or_else(|| before.and_then(of_text))
        .or_else(|| of_text(&node.group).filter(|_| is_editor))
}

/// The name of a variable of which nothing else is known.
pub fn of_kind(kind: FieldKind) -> String {
    kind.as_str().replace('-', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_without_a_label_is_named_by_the_next_best_thing() {
        let name = |node: Node| of_node(&node, &Redactor::default());
        let unnamed = || Node { near: Some(vec!["1".to_owned()]), ..Node::new("textbox", "") };
        assert_eq!(name(Node::new("textbox", "What needs to be done?")).unwrap(), "what_needs_to_be_done");
        assert_eq!(name(Node { key: r#"[name="q"]"#.to_owned(), ..Node::new("textbox", "[F]") }).unwrap(), "search");
        assert_eq!(name(Node { key: r#"[name="_filter_op_1"]"#.to_owned(), ..unnamed() }).unwrap(), "filter_operator");
        assert_eq!(name(Node { key: r#"[id="id_dueDate"]"#.to_owned(), ..unnamed() }).unwrap(), "due_date");
        assert_eq!(name(Node { column: "Unit price".to_owned(), ..unnamed() }).unwrap(), "unit_price");
        assert_eq!(name(unnamed()), None);
    }
}
