//! What a person would call a control, and the variable that is typed into it.

use std::sync::LazyLock;

use regex::Regex;

use super::naming::{from_code, from_label};
use super::redact::Redactor;
use crate::model::{Node, Template};

/// What a person would call a node that has no name: its label, its column, the key beside it, or its name in the code.
pub fn label_of(node: &Node, redactor: &Redactor) -> Option<Template> {
    let beside = node.traits.iter().find_map(|mark| mark.strip_prefix("beside ")).unwrap_or_default();
    let selector =
        node.selector.as_deref().and_then(|selector| selector.strip_prefix('#')).filter(|id| !id.contains(' '));
    let in_code = node.key.split('"').nth(1).or(selector).unwrap_or_default();
    let is_icon = !node.icon.is_empty() && node.field.is_none() && node.role != "combobox";
    let icon = if is_icon { format!("{} icon", node.icon) } else { String::new() };
    let mut shown = [icon.as_str(), &node.label, &node.column, beside].into_iter().map(|text| redactor.text(text));
    shown
        .find(|text| from_label(&text.fixed_text()).is_some())
        .or_else(|| Some(Template::literal(&from_code(&redactor.text(in_code).fixed_text())?.replace('_', " "))))
}

/// A variable's name from the node's own, or else from its label or the text before it.
pub fn variable_name(node: &Node, redactor: &Redactor) -> Option<String> {
    // An import's variables keep the names that they have always had.
    let is_live = !node.key.is_empty();
    let of_text = |text: &String| {
        let text = redactor.text(text).fixed_text();
        from_label(subject_of(&text)).filter(|_| is_live).or_else(|| from_label(&text))
    };
    let is_editor = node.field.as_ref().is_some_and(|field| field.editor);
    // In a larger box, the first text is too far away to be its label.
    let near = node.near.iter().filter(|near| near.len() <= 3).flatten();
    let before = node.row.iter().chain(near).next().filter(|_| !is_editor);
    of_text(&node.name)
        .or_else(|| from_label(&label_of(node, redactor)?.fixed_text()))
        .or_else(|| before.and_then(of_text))
        .or_else(|| of_text(&node.group).filter(|_| is_editor))
}

/// `comment` of “Leave a comment”, and `Description` of “Description: you may use Markdown”.
fn subject_of(label: &str) -> &str {
    static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(r"(?i)^(no|(please )?(enter|type|write|leave|add|select|choose|pick)( (an?|the|your))?) ")
    });
    let label = label.split(':').next().unwrap_or_default();
    REQUEST.find(label).map_or(label, |request| &label[request.end()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_without_a_label_is_named_by_the_next_best_thing() {
        let name = |node: Node| variable_name(&node, &Redactor::default());
        let unnamed = || Node { near: Some(vec!["1".to_owned()]), ..Node::new("textbox", "") };
        assert_eq!(name(Node::new("textbox", "What needs to be done?")).unwrap(), "what_needs_to_be_done");
        assert_eq!(name(Node { key: r#"[name="q"]"#.to_owned(), ..Node::new("textbox", "[F]") }).unwrap(), "search");
        assert_eq!(name(Node { key: r#"[name="_filter_op_1"]"#.to_owned(), ..unnamed() }).unwrap(), "filter_operator");
        assert_eq!(name(Node { key: r#"[id="id_dueDate"]"#.to_owned(), ..unnamed() }).unwrap(), "due_date");
        assert_eq!(name(Node { column: "Unit price".to_owned(), ..unnamed() }).unwrap(), "unit_price");
        assert_eq!(
            name(Node { key: "textarea".to_owned(), ..Node::new("textbox", "Leave a comment") }).unwrap(),
            "comment"
        );
        assert_eq!(name(unnamed()), None);
    }
}
