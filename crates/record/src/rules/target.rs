//! Describing a control so that it can be found again, and finding it.

use std::sync::LazyLock;

use regex::Regex;

use super::field;
use super::redact::Redactor;
use crate::model::{Node, Scene, Target, Template, Values, tidy};

/// Of a longer text near a control only the start is kept: the rest is a page's content, and not ours to keep.
const NEAR_LENGTH: usize = 100;

static RELATIVE_TIME: LazyLock<Regex> =
    LazyLock::new(|| super::pattern(r"(?i)\bago$|^just now$|(秒|分钟|小时|天)前$|^刚刚$"));

pub fn describe(node: &Node, scene: &Scene, redactor: &Redactor) -> Target {
    let is_twin = |other: &&Node| other.role == node.role && other.name == node.name;
    let twins = || scene.nodes.iter().filter(is_twin);
    let name = redactor.text(&node.name);
    let others = || twins().filter(|other| other.handle != node.handle);
    let row = surroundings(&node.row, &name, others().map(|other| &other.row[..]), redactor);
    let near = node.near.as_ref().map(|near| {
        let texts = surroundings(near, &name, others().filter_map(|other| other.near.as_deref()), redactor);
        texts.iter().map(|text| text.head(NEAR_LENGTH)).collect()
    });
    Target {
        role: node.role.clone(),
        name,
        row: if node.row.iter().all(|text| tidy(text) == tidy(&node.name)) { Vec::new() } else { row },
        near,
        group: redactor.text(&node.group),
        frame: node.frame.clone(),
        twins: twins().count() > 1,
        selector: node.selector.as_ref().map(|selector| redactor.text(selector)),
    }
}

/// One template for each text. `rivals` are the texts around the controls that have the same role and name.
fn surroundings<'a>(
    texts: &[String],
    name: &Template,
    mut rivals: impl Iterator<Item = &'a [String]>,
    redactor: &Redactor,
) -> Vec<Template> {
    let has_code = texts.iter().any(|text| field::speaks_of_code(text));
    let template = |text: &String| match text.as_str() {
        Node::UNSTEADY => Template::anything(),
        text if RELATIVE_TIME.is_match(text) || (has_code && field::looks_like_code(text)) => Template::anything(),
        text => redactor.text(text),
    };
    let templates: Vec<Template> = texts.iter().map(template).collect();
    // A row that is known by what the user typed has other cells when the value is another. But if a rival had the
    // same typed text, it was the other cells that made the choice.
    let is_typed = |text: &Template| text.variables().next().is_some();
    let is_alike = |rival: &[String]| {
        rival.len() == texts.len() && (0..texts.len()).all(|at| !is_typed(&templates[at]) || rival[at] == texts[at])
    };
    if templates.iter().chain([name]).any(Template::is_variable) && !rivals.any(is_alike) {
        return templates.into_iter().map(|text| if is_typed(&text) { text } else { Template::anything() }).collect();
    }
    templates
}

/// Every node that could be the target. Only exactly one may be acted on.
pub fn find<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let is_imported = target.role.is_empty() || target.selector.is_some();
    let (name, group) = (target.name.matcher(values), target.group.matcher(values));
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
        // something else has to vouch for it.
        let is_vouched = !target.twins && target.near.as_ref().is_none_or(|texts| !texts.is_empty());
        found.retain(|node| is_vouched && (node.group.is_empty() || target.group.is_empty()));
    }
    found
}

/// A text in what may be the target's row, if there is just one such: pointing at it may bring the target out.
pub fn row_anchor<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Option<&'a Node> {
    let first = target.telling(&target.row).next()?.matcher(values);
    let wanted: Vec<_> = target.row.iter().map(|text| text.matcher(values)).collect();
    // Until the pointer comes, the row lacks the texts that it brings out.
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
        let (scene, mut redactor) = (table(recorded), Redactor::default());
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
