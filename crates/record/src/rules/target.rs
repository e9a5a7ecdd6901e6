//! Describing a control so that it can be found again, and finding it.

use std::sync::LazyLock;

use regex::Regex;

use super::redact::Redactor;
use crate::model::{Node, Scene, Target, Template, Values, tidy};

const ROW_TEXTS: usize = 8;

static RELATIVE_TIME: LazyLock<Regex> =
    LazyLock::new(|| super::pattern(r"(?i)\bago$|^just now$|(秒|分钟|小时|天)前$|^刚刚$"));

pub fn describe(node: &Node, scene: &Scene, redactor: &Redactor) -> Target {
    let texts = node.row.iter().filter(|text| tidy(text) != tidy(&node.name) && !RELATIVE_TIME.is_match(text));
    let mut row: Vec<Template> = texts.map(|text| redactor.text(text)).collect();
    let name = redactor.text(&node.name);
    // A row that is known by what the user typed has other cells when the value is another.
    let has_variable = |text: &Template| text.variables().next().is_some();
    if row.iter().chain([&name]).any(Template::is_variable) {
        row.retain(has_variable);
    }
    row.truncate(ROW_TEXTS);
    Target {
        role: node.role.clone(),
        name,
        row,
        group: redactor.text(&node.group),
        frame: node.frame.clone(),
        twins: scene.nodes.iter().filter(|other| other.role == node.role && other.name == node.name).count() > 1,
        selector: node.selector.as_ref().map(|selector| redactor.text(selector)),
    }
}

/// Every node that could be the target. Only exactly one may be acted on.
pub fn find<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let is_imported = target.role.is_empty() || target.selector.is_some();
    let (name, group, in_row) = (target.name.matcher(values), target.group.matcher(values), row_test(target, values));
    let fits = |node: &&Node| {
        (target.role.is_empty() || target.role == node.role)
            && (target.selector.is_none() || node.selector.is_some())
            && (name(&node.name) || target.selector.is_some() && target.name.is_empty())
            && (is_imported || target.frame == node.frame)
            && in_row(node)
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
        // Under another heading it is another control. Under none, the page may just be built differently.
        found.retain(|node| !target.twins && (node.group.is_empty() || target.group.is_empty()));
    }
    found
}

/// Something in the target's row, if just one row fits: pointing at it may bring the target out.
pub fn row_anchor<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Option<&'a Node> {
    let first = target.row.first()?.matcher(values);
    let in_row = row_test(target, values);
    let mut anchors = scene.nodes.iter().filter(|node| first(&node.name) && in_row(node));
    anchors.next().filter(|_| anchors.next().is_none())
}

/// The order counts: a row that says “Bo · Ada” is not the one that said “Ada · Bo”.
fn row_test(target: &Target, values: &Values) -> impl Fn(&Node) -> bool + use<> {
    let texts: Vec<_> = target.row.iter().map(|text| text.matcher(values)).collect();
    move |node| {
        let mut cells = node.row.iter();
        texts.iter().all(|wanted| cells.any(|text| wanted(text)))
    }
}

/// The selector with its values, unless one of them would be read as syntax.
pub fn selector(target: &Target, values: &Values) -> Option<String> {
    let selector = target.selector.as_ref()?;
    let is_plain =
        |name| values.get(name).is_some_and(|value: &String| !value.contains(['"', '\'', '\\', '(', '[', ',']));
    selector.variables().all(is_plain).then(|| selector.fill(values))
}
