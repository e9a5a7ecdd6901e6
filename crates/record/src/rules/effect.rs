//! What an action brought about while recording, and whether it did so again.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::redact::Redactor;
use super::{address, target};
use crate::model::{Action, Effect, Node, Part, Scene, Step, Template, Values, collapse_spaces, letters};

/// How many texts that appeared, and how many that went, are kept of one action.
const MOST_TEXTS: usize = 6;
/// Longer texts are a page's content rather than its state, and are not ours to keep.
const LONGEST_TEXT: usize = 100;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| crate::pattern("[0-9]+"));
static CODE: LazyLock<Regex> = LazyLock::new(|| crate::pattern("[0-9]{3}[ -]?[0-9]{3}"));

/// The differences between two scenes, for an action on `node`.
pub fn between(before: &Scene, after: &Scene, node: Option<&Node>, redactor: &Redactor) -> Vec<Effect> {
    let mut effects = Vec::new();
    if let Some((node, now)) = node.and_then(|node| Some((node, same_node(node, after)?))) {
        effects.extend(now.on.filter(|_| now.on != node.on).map(|on| Effect::Turned { on }));
        effects.extend((!node.value().is_empty() && now.value().is_empty()).then_some(Effect::Emptied));
    }
    let old = &before.place;
    let new = &after.place;
    if address::clean(&old.url) != address::clean(&new.url) && !address::clean(&new.url).is_empty() {
        effects.push(Effect::Page { url: redactor.url(&new.url) });
    } else if old.url != new.url {
        effects.push(Effect::Address);
    }
    effects.extend((after.tabs > before.tabs).then_some(Effect::NewTab));
    effects.extend(
        (old.title != new.title && !new.title.is_empty()).then(|| Effect::Title { title: redactor.text(&new.title) }),
    );

    let appeared = extra_texts(after, before, redactor);
    // Also accept any text that mentions the variable: with another value, its surroundings may differ, as search
    // results do.
    let mentioned = appeared.iter().filter(|text| !text.is_variable()).find_map(|text| text.variables().next());
    let mention = mentioned.map(|name| Template::of([Part::Anything, Part::Whole(name), Part::Anything]));
    effects.extend(appeared.into_iter().chain(mention).map(|text| Effect::Appeared { text }));
    if !effects.iter().any(|effect| matches!(effect, Effect::Page { .. })) {
        // A menu closes whether or not its item worked.
        let is_item = |node: &Node| node.role.starts_with("menuitem");
        let mut before = Cow::Borrowed(before);
        if node.is_some_and(is_item) {
            before.to_mut().nodes.retain(|node| !is_item(node));
        }
        effects.extend(extra_texts(&before, after, redactor).into_iter().map(|text| Effect::Gone { text }));
    }
    effects
}

/// The node itself, or the one that an app drew in its place.
fn same_node<'a>(node: &Node, scene: &'a Scene) -> Option<&'a Node> {
    let mut alike = scene.nodes.iter().filter(|other| {
        (&other.role, &other.name, &other.row, &other.group) == (&node.role, &node.name, &node.row, &node.group)
    });
    let only = alike.next().filter(|_| alike.next().is_none());
    only.or_else(|| scene.nodes.iter().find(|other| other.handle == node.handle && other.row == node.row))
}

/// The texts that one scene has more of than the other. Only the best few: typed text, then labels, then figures.
fn extra_texts(more: &Scene, fewer: &Scene, redactor: &Redactor) -> Vec<Template> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for node in &fewer.nodes {
        *counts.entry(collapse_spaces(&node.name)).or_default() += 1;
    }
    let is_extra = |name: &String| match counts.get_mut(name) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => !name.is_empty(),
    };
    let mut texts: Vec<Template> = Vec::new();
    for text in more
        .nodes
        .iter()
        .map(|node| collapse_spaces(&node.name))
        .filter(is_extra)
        .take(400)
        .map(|name| redactor.text(&name))
    {
        let fixed = text.fixed_text();
        let says_something = !letters(&fixed).is_empty() || text.variables().next().is_some();
        if says_something && fixed.chars().count() <= LONGEST_TEXT && !CODE.is_match(&fixed) && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts.sort_by_key(|text| (!text.is_variable(), NUMBER.is_match(&text.fixed_text())));
    texts.truncate(MOST_TEXTS);
    texts
}

/// The effects that decide a gate.
#[derive(Debug)]
pub struct RequiredEffects<'a> {
    pub effects: Vec<&'a Effect>,
    /// All are needed, rather than any one.
    pub all: bool,
}

/// How well an effect shows that a step worked. Lower is better, and 0 follows from the step itself.
fn rank(effect: &Effect) -> u8 {
    match effect {
        Effect::Turned { .. } | Effect::Page { .. } | Effect::NewTab | Effect::Download => 0,
        Effect::Appeared { text } | Effect::Gone { text } if text.is_variable() => 0,
        Effect::Appeared { .. } => 1,
        Effect::Wrote => 3,
        _ => 2,
    }
}

/// Effects that follow from the step itself are all needed. Failing those, one of the best kind that was seen will do,
/// because the rest of a page differs from day to day.
pub fn required_effects(step: &Step) -> RequiredEffects<'_> {
    let best = step.effects.iter().map(rank).min();
    RequiredEffects {
        effects: step.effects.iter().filter(|effect| Some(rank(effect)) == best).collect(),
        all: best == Some(0),
    }
}

/// What must be seen after a step, in words. Empty if the recording saw nothing.
pub fn expectation(step: &Step) -> String {
    match &step.action {
        Action::Type { variable, .. } => format!("the field holds {{{{{variable}}}}}"),
        Action::Select { option } => format!("“{option}” is chosen"),
        _ => {
            let required = required_effects(step);
            required.effects.iter().map(ToString::to_string).collect::<Vec<_>>().join(if required.all {
                " and "
            } else {
                " or "
            })
        }
    }
}

/// Whether the step, done to `node`, has had its effect.
pub fn verified(step: &Step, node: Option<&Node>, before: &Scene, after: &Scene, values: &Values) -> bool {
    let now = node.and_then(|node| same_node(node, after)).or_else(|| {
        let found = target::find(step.target.as_ref()?, after, values);
        found.first().copied().filter(|_| found.len() == 1)
    });
    let happened = |effect: &&Effect| match effect {
        Effect::Turned { on } => now.is_some_and(|node| node.on == Some(*on)),
        Effect::Page { url } => {
            address::is_same_page(url, &after.place.url, values)
                && (step.action == Action::Open || before.place.url != after.place.url)
        }
        Effect::Download => after.downloads > before.downloads,
        Effect::NewTab => after.tabs > before.tabs,
        Effect::Appeared { text } => occurs_more(text, before, after, values),
        Effect::Gone { text } => occurs_more(text, after, before, values),
        Effect::Title { title } => before.place.title != after.place.title && title.matches(&after.place.title, values),
        Effect::Address => before.place.url != after.place.url,
        Effect::Emptied => now.is_some_and(|node| node.value().is_empty()),
        Effect::Changed => differ(before, after),
        Effect::Wrote => after.writes_done > before.writes_done,
    };
    match &step.action {
        Action::Type { variable, append, .. } => now.zip(values.get(variable)).is_some_and(|(now, value)| {
            let wanted = format!("{}{value}", node.filter(|_| *append).map_or("", Node::value));
            holds(now, &wanted) || now.field.as_ref().is_some_and(|field| field.sent.as_ref() == Some(value))
        }),
        Action::Select { option } if now.is_some() => now.is_some_and(|node| option.matches(node.value(), values)),
        _ => {
            let RequiredEffects { effects, all } = required_effects(step);
            if all { effects.iter().all(happened) } else { effects.iter().any(happened) }
        }
    }
}

/// Whether the text occurs more often in `to` than in `from`.
///
/// Numbers may differ, so "Order 18 placed" counts for "Order 17 placed". A clock that ticks does not count, because it
/// replaces one text of that shape with another.
fn occurs_more(text: &Template, from: &Scene, to: &Scene, values: &Values) -> bool {
    let shape = without_numbers(text.as_str());
    let has_grown = |fits: &dyn Fn(&str) -> bool| count_named(to, fits) > count_named(from, fits);
    has_grown(&text.matcher(values))
        || (NUMBER.is_match(text.as_str()) && has_grown(&|name| without_numbers(name) == shape))
}

fn count_named(scene: &Scene, fits: &dyn Fn(&str) -> bool) -> usize {
    scene.nodes.iter().filter(|node| fits(&node.name)).count()
}

fn without_numbers(text: &str) -> String {
    NUMBER.replace_all(&collapse_spaces(text), "0").to_lowercase()
}

/// Whether a field holds the text. It may space out what it is given, and a desktop's password field shows only how long it is.
fn holds(node: &Node, wanted: &str) -> bool {
    let shown = node.value();
    let is_masked = node.field.as_ref().is_some_and(|field| field.concealed) && letters(shown).is_empty();
    shown == wanted
        || (is_masked && shown.chars().count() == wanted.chars().count())
        || (!letters(wanted).is_empty() && letters(shown) == letters(wanted))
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
