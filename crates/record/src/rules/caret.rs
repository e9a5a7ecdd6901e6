//! Where the caret stood and what was selected is not recorded, so a step that depends on either can't be replayed.

use crate::model::{Action, Node, Scene};

/// Why a command to an editor would do something else in a replay, which leaves the caret at the end of the text.
pub fn problem(action: &Action, node: Option<&Node>, before: &Scene, after: Option<&Scene>) -> Option<&'static str> {
    let is_format = match action {
        Action::Click => node.is_some_and(|node| node.in_navigation && node.field.is_none()),
        Action::Key { key } => key.rsplit_once('+').is_some_and(|(_, letter)| matches!(letter, "b" | "i" | "u" | "k")),
        _ => return None,
    };
    let mut documents = before.nodes.iter().filter(|node| node.is_multiline());
    if is_format && documents.clone().any(|document| document.selection().is_some()) {
        return Some("it formats a selected text");
    }
    let finds_its_own_place = node.is_some_and(|node| node.name.to_lowercase().contains("replace"));
    let has_grown_inside = |old: &Node| {
        let new = after.and_then(|after| after.nodes.iter().find(|new| new.handle == old.handle));
        new.is_some_and(|new| is_insertion_before_end(old.value(), new.value()))
    };
    (!finds_its_own_place && documents.any(has_grown_inside)).then_some("it inserts in the middle of a text")
}

/// Whether the new text is the old one with something put into it, or around a part of it.
fn is_insertion_before_end(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<String>());
    let (head, tail) = shared_ends(&old, &new);
    let is_kept = new[head..new.len() - tail].contains(&old[head..old.len() - tail]);
    is_kept && !new.starts_with(&old)
}

/// How many bytes two texts have in common at their start, and of the rest at their end.
pub fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let head = new.chars().zip(old.chars()).map_while(shared).sum();
    (head, new[head..].chars().rev().zip(old[head..].chars().rev()).map_while(shared).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_insertion_before_the_end_depends_on_the_caret() {
        for new in ["High **tide** at é", "High [map] tide at é", "# High tide at é"] {
            assert!(is_insertion_before_end("High tide at é", new), "{new}");
        }
        for new in ["High tide at é\n[map]", "High\n  tide at é", "High water at é", "", "Another page"] {
            assert!(!is_insertion_before_end("High tide at é", new), "{new}");
        }
    }
}
