//! Describing a control so that it can be found again, and finding it.

use std::sync::LazyLock;

use regex::Regex;

use super::field;
use super::redact::Redactor;
use crate::model::{Node, Scene, Target, Template, Values, collapse_spaces};

/// Of a longer text near a control only the start is kept: the rest is a page's content, and not ours to keep.
const NEAR_LENGTH: usize = 100;

static RELATIVE_TIME: LazyLock<Regex> =
    LazyLock::new(|| crate::pattern(r"(?i)\bago$|^just now$|(秒|分钟|小时|天)前$|^刚刚$"));

pub fn describe(node: &Node, scene: &Scene, redactor: &Redactor) -> Target {
    let alike: Vec<_> = scene.nodes.iter().filter(|other| other.role == node.role && other.name == node.name).collect();
    let others = || alike.iter().filter(|other| other.handle != node.handle);
    let name = redactor.text(&node.name);
    let row = surroundings(&node.row, &name, others().map(|other| &other.row[..]), redactor);
    let near = node.near.as_ref().map(|near| {
        let texts = surroundings(near, &name, others().filter_map(|other| other.near.as_deref()), redactor);
        texts.iter().map(|text| text.head(NEAR_LENGTH)).collect()
    });
    Target {
        role: node.role.clone(),
        name,
        row: if node.row.iter().all(|text| collapse_spaces(text) == collapse_spaces(&node.name)) {
            Vec::new()
        } else {
            row
        },
        near,
        group: redactor.text(&node.group),
        frame: node.frame.clone(),
        has_lookalikes: alike.len() > 1,
        selector: node.selector.as_ref().map(|selector| redactor.text(selector)),
    }
}

/// One template for each text. `lookalikes` are the texts around the controls that have the same role and name.
fn surroundings<'a>(
    texts: &[String],
    name: &Template,
    mut lookalikes: impl Iterator<Item = &'a [String]>,
    redactor: &Redactor,
) -> Vec<Template> {
    let has_code = texts.iter().any(|text| field::speaks_of_code(text));
    let template = |text: &String| match text.as_str() {
        Node::CHANGING_TEXT => Template::anything(),
        text if RELATIVE_TIME.is_match(text) || (has_code && field::looks_like_code(text)) => Template::anything(),
        text => redactor.text(text),
    };
    let templates: Vec<Template> = texts.iter().map(template).collect();
    // If the row is identified by typed text, its other cells will differ for another value, so they become wildcards.
    // Not if a lookalike had the same typed text: then the user chose by those other cells.
    let is_typed = |text: &Template| text.variables().next().is_some();
    let is_alike = |other: &[String]| {
        other.len() == texts.len() && (0..texts.len()).all(|at| !is_typed(&templates[at]) || other[at] == texts[at])
    };
    if templates.iter().chain([name]).any(Template::is_variable) && !lookalikes.any(is_alike) {
        return templates.into_iter().map(|text| if is_typed(&text) { text } else { Template::anything() }).collect();
    }
    templates
}

/// Every node that could be the target. Only exactly one may be acted on.
pub fn find<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let is_imported = target.role.is_empty() || target.selector.is_some();
    let name = target.name.matcher(values);
    let group = target.group.matcher(values);
    let row = same_texts(&target.row, values);
    let near = target.near.as_deref().map(|texts| same_texts(texts, values));
    let fits = |node: &&Node| {
        (target.role.is_empty() || target.role == node.role)
            && (target.selector.is_none() || node.selector.is_some())
            && (name(&node.name) || target.selector.is_some() && target.name.is_empty())
            && (is_imported || target.frame == node.frame)
            && (target.row.is_empty() || row(&node.row))
            && near.as_ref().is_none_or(|near| node.near.as_deref().is_some_and(near))
    };
    let mut found: Vec<_> = scene.nodes.iter().filter(fits).collect();
    if is_imported {
        // A label has the name of its control.
        if found.iter().any(|node| node.role != "text") {
            found.retain(|node| node.role != "text");
        }
    } else if found.iter().any(|node| group(&node.group)) {
        found.retain(|node| group(&node.group));
    } else {
        // Under another heading it is another control. Under none, the page may just be built differently, but then
        // it must be identified in another way.
        let is_identified = !target.has_lookalikes && target.near.as_ref().is_none_or(|texts| !texts.is_empty());
        found.retain(|node| is_identified && (node.group.is_empty() || target.group.is_empty()));
    }
    found
}

/// A text in the one row that could be the target's. Pointing at it may make the target appear.
pub fn row_anchor<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Option<&'a Node> {
    let first = target.distinguishing(&target.row).next()?.matcher(values);
    let wanted: Vec<_> = target.row.iter().map(|text| text.matcher(values)).collect();
    // Until it is pointed at, the row has only some of its recorded texts.
    let is_part = |node: &Node| {
        let mut wanted = wanted.iter();
        !node.row.is_empty() && node.row.iter().all(|text| wanted.any(|fits| fits(text)))
    };
    let mut anchors = scene.nodes.iter().filter(|node| first(&node.name) && is_part(node));
    anchors.next().filter(|_| anchors.next().is_none())
}

/// Order and number count: neither “Bo · Ada” nor “Ada · Bo · Refunded” is the row that said “Ada · Bo”.
fn same_texts(wanted: &[Template], values: &Values) -> impl Fn(&[String]) -> bool + use<> {
    let wanted: Vec<_> = wanted.iter().map(|text| text.matcher(values)).collect();
    move |texts| texts.len() == wanted.len() && wanted.iter().zip(texts).all(|(fits, text)| fits(text))
}

/// The selector with its values, unless one of them would be read as syntax.
pub fn selector(target: &Target, values: &Values) -> Option<String> {
    let selector = target.selector.as_ref()?;
    let is_plain =
        |name| values.get(name).is_some_and(|value: &String| !value.contains(['"', '\'', '\\', '(', '[', ',']));
    selector.variables().all(is_plain).then(|| selector.fill(values))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[&str]) -> Scene {
        let button = |row: &&str| Node {
            handle: (*row).to_owned(),
            row: row.split('|').map(str::to_owned).collect(),
            ..Node::new("button", "Open")
        };
        Scene { nodes: rows.iter().map(button).collect(), ..Scene::default() }
    }

    /// Records a click in the first row after typing Ada, and gives the rows that fit later, with Cy typed instead.
    fn fitting(recorded: &[&str], later: &[&str]) -> Vec<String> {
        let scene = table(recorded);
        let mut redactor = Redactor::default();
        redactor.learn(Some("who"), "Ada", false);
        let target = describe(&scene.nodes[0], &scene, &redactor);
        let values = Values::from([("who".to_owned(), "Cy".to_owned())]);
        find(&target, &table(later), &values).iter().map(|node| node.handle.clone()).collect()
    }

    #[test]
    fn only_a_relative_time_may_differ_in_a_row() {
        let later = ["Bo|3 days ago|Open", "Bo|Refunded|3 days ago|Open", "Bo|Open"];
        assert_eq!(fitting(&["Bo|just now|Open"], &later), ["Bo|3 days ago|Open"]);
    }

    #[test]
    fn typed_text_names_a_row_only_in_its_column_and_if_it_was_alone() {
        assert_eq!(fitting(&["Ada|Oslo", "Bo|Rome"], &["Cy|Lima", "Lima|Cy"]), ["Cy|Lima"]);
        assert_eq!(fitting(&["Ada|Oslo", "Ada|Rome"], &["Cy|Rome", "Cy|Oslo"]), ["Cy|Oslo"]);
    }

    #[test]
    fn a_code_on_the_screen_is_not_kept_as_a_landmark() {
        let scene = table(&["Your verification code|481 516|Or use the backup code 23420815"]);
        let target = describe(&scene.nodes[0], &scene, &Redactor::default());
        assert_eq!(
            target.to_string(),
            "the button “Open” in the row “Your verification code · Or use the backup code {{*}}”"
        );
    }
}
