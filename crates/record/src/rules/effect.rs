//! What an action brought about while recording.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::redact::Redactor;
use super::{address, counts, notice};
use crate::model::{Effect, Node, Scene, Template, collapse_spaces, letters};

/// How many texts that appeared, and how many that went, are kept of one action.
const MOST_TEXTS: usize = 6;
/// Longer texts are a page's content rather than its state, and are not ours to keep.
const LONGEST_TEXT: usize = 100;

static CODE: LazyLock<Regex> = LazyLock::new(|| crate::pattern("[0-9]{3}[ -]?[0-9]{3}"));

/// The differences between two scenes, for an action on `node`.
pub fn between(before: &Scene, after: &Scene, node: Option<&Node>, redactor: &Redactor) -> Vec<Effect> {
    let mut effects = Vec::new();
    if let Some((node, now)) = node.and_then(|node| Some((node, same_node(node, after)?))) {
        effects.extend(now.on.filter(|_| now.on != node.on).map(|on| Effect::Turned { on }));
        effects.extend((!node.value().trim().is_empty() && now.value().trim().is_empty()).then_some(Effect::Emptied));
    }
    let old = &before.place;
    let new = &after.place;
    if address::clean(&old.url) != address::clean(&new.url) && !address::clean(&new.url).is_empty() {
        effects.push(Effect::Page { url: redactor.url(&new.url) });
    } else if old.url != new.url {
        effects.push(Effect::Address { query: redactor.query(&new.url) });
    }
    effects.extend((offers(after) > offers(before)).then_some(Effect::Offered));
    effects.extend((after.tabs > before.tabs).then_some(Effect::NewTab));
    effects.extend(
        (old.title != new.title && !new.title.is_empty()).then(|| Effect::Title { title: redactor.text(&new.title) }),
    );

    // A document that was edited shows again once it is saved. What was in it before is its content, and no sign.
    let documents: Vec<_> =
        before.nodes.iter().filter(|node| node.is_multiline()).map(|node| collapse_spaces(node.value())).collect();
    let is_old_content = |node: &Node| {
        documents.iter().any(|text| text.contains(&node.name))
            && !letters(&redactor.text(&node.name).fixed_text()).is_empty()
    };
    let mut appeared = notice::new_texts(after, before);
    appeared.retain(|node| !is_old_content(node));
    let appeared = best_texts(&appeared, redactor);
    effects.extend(appeared.into_iter().map(|text| Effect::Appeared { text, message: false }));
    if !effects.iter().any(|effect| matches!(effect, Effect::Page { .. })) {
        // A menu closes whether or not its item worked.
        let is_item = |node: &Node| node.role.starts_with("menuitem");
        let mut before = Cow::Borrowed(before);
        if node.is_some_and(is_item) {
            before.to_mut().nodes.retain(|node| !is_item(node));
        }
        effects.extend(
            best_texts(&notice::new_texts(&before, after), redactor).into_iter().map(|text| Effect::Gone { text }),
        );
    }
    effects
}

/// How many options and days there are to pick from.
pub fn offers(scene: &Scene) -> usize {
    scene.nodes.iter().filter(|node| !node.choice.is_empty() || node.calendar.is_some()).count()
}

/// Marks these texts as the app's word on the action. They may have gone again by its end.
pub fn add_messages(effects: &mut Vec<Effect>, messages: &[Node], redactor: &Redactor) {
    let texts = messages.iter().map(|node| counts::without_clock(&redactor.text(&node.name)).head(LONGEST_TEXT));
    for text in texts
        .take(MOST_TEXTS)
        .map(|text| if CODE.is_match(&text.fixed_text()) { counts::loosen_all(&text) } else { text })
    {
        effects.retain(|effect| !matches!(effect, Effect::Appeared { text: known, .. } if *known == text));
        effects.push(Effect::Appeared { text, message: true });
    }
}

/// Also accepts any text that mentions a variable: with another value its surroundings may differ, as search results do.
/// A refusal mentions the value too, so this is only for a step that changes nothing.
pub fn add_mention(effects: &mut Vec<Effect>) {
    let mentioned = effects.iter().find_map(|effect| match effect {
        Effect::Appeared { text, .. } if !text.is_variable() => text.variables().next(),
        _ => None,
    });
    let mention = mentioned.map(|name| Template::variable(name).anywhere());
    effects.extend(mention.map(|text| Effect::Appeared { text, message: false }));
}

/// The node itself, or the one that an app drew in its place.
pub fn same_node<'a>(node: &Node, scene: &'a Scene) -> Option<&'a Node> {
    let mut alike = scene.nodes.iter().filter(|other| {
        (&other.role, &other.name, &other.row, &other.group) == (&node.role, &node.name, &node.row, &node.group)
    });
    let only = alike.next().filter(|_| alike.next().is_none());
    let is_itself = |other: &&Node| {
        other.handle == node.handle && other.role == node.role && (other.row == node.row || node.field.is_some())
    };
    only.or_else(|| scene.nodes.iter().find(is_itself))
}

/// Only the best few: typed text, then labels, then figures and the contents of rows.
fn best_texts(nodes: &[&Node], redactor: &Redactor) -> Vec<Template> {
    let mut texts: Vec<(Template, bool)> = Vec::new();
    let is_lasting =
        |node: &&&Node| node.calendar.is_none() && node.choice.is_empty() && !counts::is_relative_time(&node.name);
    for node in nodes.iter().filter(is_lasting).take(400) {
        let text = redactor.text(&node.name);
        let fixed = text.fixed_text();
        let says_something = !letters(&fixed).is_empty() || text.has_variable();
        let is_known = texts.iter().any(|(known, _)| *known == text);
        if says_something && fixed.chars().count() <= LONGEST_TEXT && !CODE.is_match(&fixed) && !is_known {
            texts.push((text, counts::has_number(&fixed) || node.row.len() > 1));
        }
    }
    texts.sort_by_key(|(text, is_data)| (!text.is_variable(), !text.has_variable(), *is_data));
    texts.into_iter().take(MOST_TEXTS).map(|(text, _)| text).collect()
}

/// Whether a person would see a difference.
pub fn differ(before: &Scene, after: &Scene) -> bool {
    fn visible_state(node: &Node) -> (&str, &str, Option<bool>, &str) {
        (&node.role, &node.name, node.on, node.value())
    }
    before.place != after.place
        || before.tabs != after.tabs
        || !before.nodes.iter().map(visible_state).eq(after.nodes.iter().map(visible_state))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_menu_that_closes_proves_nothing() {
        let item = Node::new("menuitem", "Save");
        let before = Scene { nodes: vec![item.clone(), Node::new("text", "Edited")], ..Scene::default() };
        let effects = between(&before, &Scene::default(), Some(&item), &Redactor::default());
        assert_eq!(effects, [Effect::Gone { text: Template::literal("Edited") }]);
    }
}
