//! Finding a control again.
//!
//! A control that fits the whole description wins. Failing that, the page may have changed around it in ways that
//! can't make it another control: texts have come or gone, but none has taken another's place.

mod close;
mod reveal;
#[cfg(test)]
mod tests;
mod wanted;

use std::sync::LazyLock;

use regex::Regex;

use self::close::close_matches;
pub use self::reveal::{in_calendar, menu_to_point_at, row_anchor};
pub use self::wanted::wanted;
use crate::model::{Node, Part, Scene, Step, Target, Template, Values};

/// A list of suggestions often ends with an offer to create what was typed, or says that nothing was found.
static NO_SUGGESTION: LazyLock<Regex> =
    LazyLock::new(|| crate::pattern(r"(?i)^(add|create|new|use|search|no (results?|match\w*|options?))\b"));

/// How sure a search must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    /// The step only fills in or gets somewhere, and a later one would stop before any harm.
    Ordinary,
    Utmost,
}

impl Care {
    pub fn of(step: &Step) -> Self {
        if step.has_consequences() { Self::Utmost } else { Self::Ordinary }
    }
}

/// Every node that could be the target. Only exactly one may be acted on.
pub fn find<'a>(target: &Target, scene: &'a Scene, values: &Values, care: Care) -> Vec<&'a Node> {
    let mut found = exact_matches(target, scene, values);
    if found.is_empty() && !is_imported(target) && !target.pick {
        found = close_matches(target, scene, values, care);
    }
    prefer(&mut found, |node| node.key == target.key && target.key.starts_with('['));
    if found.iter().all(|node| !node.does.is_empty() && node.does == found[0].does) {
        found.truncate(1);
    }
    found
}

/// The nodes that fit the whole description.
pub fn exact_matches<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    if target.pick {
        return choices(target, scene, values);
    }
    let row = same_texts(&target.row, values);
    let near = target.near.as_deref().map(|texts| same_texts(texts, values));
    let mut found = named(target, scene, values);
    found.retain(|node| {
        (target.row.is_empty() || row(&node.row))
            && near.as_ref().is_none_or(|near| node.near.as_deref().is_some_and(near))
    });
    if is_imported(target) {
        // A label has the name of its control.
        prefer(&mut found, |node| node.role != "text");
        return found;
    }
    keep_in_group(&mut found, target, values);
    // Of search results, the one that is the very value is meant.
    for text in [&target.name].into_iter().chain(&target.row) {
        if let [Part::Containing(name)] = text.parts()[..] {
            let is_value = Template::variable(name).matcher(values);
            prefer(&mut found, |node| node.row.iter().chain([&node.name]).any(|text| is_value(text)));
        }
    }
    found
}

fn is_imported(target: &Target) -> bool {
    target.role.is_empty() || target.selector.is_some()
}

/// Keeps those that are so, if any is.
fn prefer(nodes: &mut Vec<&Node>, is_so: impl Fn(&Node) -> bool) {
    if nodes.iter().any(|node| is_so(node)) {
        nodes.retain(|node| is_so(node));
    }
}

/// The nodes with the target's role, frame and marks.
fn of_its_kind<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let marks: Vec<_> = target.marks.iter().map(|mark| mark.matcher(values)).collect();
    let fits = |node: &&Node| {
        (target.role.is_empty() || target.role == node.role)
            && (target.selector.is_none() || node.selector.is_some())
            && (is_imported(target) || target.frame == node.frame)
            // An element that is no control has only its key to go by.
            && (target.role != "generic" || !target.name.is_empty() || target.key.is_empty() || target.key == node.key)
            && marks.iter().all(|mark| node.traits.iter().any(|has| mark(has)))
    };
    scene.nodes.iter().filter(fits).collect()
}

fn named<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let name = target.name.matcher(values);
    let needs_no_name = target.selector.is_some() && target.name.is_empty();
    let mut found = of_its_kind(target, scene, values);
    found.retain(|node| needs_no_name || name(&node.name) || node.aliases.iter().any(|alias| name(alias)));
    found
}

fn keep_in_group(found: &mut Vec<&Node>, target: &Target, values: &Values) {
    let group = target.group.matcher(values);
    if found.iter().any(|node| group(&node.group)) {
        found.retain(|node| group(&node.group));
    } else {
        // Under another heading it is another control. Under none, the page may just be built differently, but then
        // it must be identified in another way.
        let is_identified = !target.has_lookalikes && target.near.as_ref().is_none_or(|texts| !texts.is_empty());
        found.retain(|node| is_identified && (node.group.is_empty() || target.group.is_empty()));
    }
}

/// Order and number count: neither “Bo · Ada” nor “Ada · Bo · Refunded” is the row that said “Ada · Bo”.
fn same_texts(wanted: &[Template], values: &Values) -> impl Fn(&[String]) -> bool + use<> {
    let wanted: Vec<_> = wanted.iter().map(|text| text.matcher(values)).collect();
    move |texts| texts.len() == wanted.len() && wanted.iter().zip(texts).all(|(fits, text)| fits(text))
}

/// The options with the label. Of suggestions, the value itself is best, and then one that begins with it.
fn choices<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let label = target.name.matcher(values);
    let mut found: Vec<_> = scene
        .nodes
        .iter()
        .filter(|node| !node.choice.is_empty() && node.frame == target.frame && label(&node.choice))
        .collect();
    if let [Part::Containing(name)] = target.name.parts()[..] {
        let starts_with_value = Template::of([Part::Whole(name), Part::Anything]).matcher(values);
        found.retain(|node| starts_with_value(&node.choice) || !is_no_suggestion(&node.choice));
        prefer(&mut found, |node| Template::variable(name).matches(&node.choice, values));
        prefer(&mut found, |node| starts_with_value(&node.choice));
    }
    found.dedup_by(|node, earlier| node.does == earlier.does);
    found
}

pub fn is_no_suggestion(label: &str) -> bool {
    NO_SUGGESTION.is_match(label)
}
