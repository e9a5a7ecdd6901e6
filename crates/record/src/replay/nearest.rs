//! Saying what is there instead of a target.

use std::collections::HashSet;

use crate::model::{Node, Scene, Target, Template, Values, letters};
use crate::rules::describe::describe;
use crate::rules::redact::Redactor;

/// Of several controls or options, a message names so many.
const NAMED: usize = 3;

/// How alike two texts are, in thousandths: the share of the pairs of letters that both have.
fn likeness(a: &str, b: &str) -> usize {
    let pairs = |text: &str| {
        let letters: Vec<_> = format!(" {} ", letters(text)).chars().collect();
        letters.windows(2).map(|pair| (pair[0], pair[1])).collect::<HashSet<_>>()
    };
    let (a, b) = (pairs(a), pairs(b));
    2000 * a.intersection(&b).count() / (a.len() + b.len())
}

/// The node with all that tells it from a target of its name.
fn in_full(node: &Node, scene: &Scene, redactor: &Redactor) -> String {
    if !node.choice.is_empty() {
        return format!("the option “{}”", redactor.text(&node.choice).readable());
    }
    let texts = |texts: &[String]| texts.iter().map(|text| redactor.text(text)).collect::<Vec<_>>();
    let plain = Target {
        selector: None,
        has_lookalikes: false,
        row: Vec::new(),
        near: None,
        ..describe(node, scene, redactor)
    };
    let mut words = vec![Target { group: Template::default(), ..plain.clone() }.to_string()];
    words.extend(plain.quote(&texts(&node.row), 6).map(|row| format!("in the row {row}")));
    words.extend(plain.quote(&texts(node.near.as_deref().unwrap_or_default()), 4).map(|near| format!("near {near}")));
    words.extend((!plain.group.is_empty()).then(|| format!("under “{}”", plain.group.readable())));
    words.join(" ")
}

pub fn list(nodes: &[&Node], scene: &Scene, redactor: &Redactor) -> String {
    nodes.iter().take(NAMED).map(|node| in_full(node, scene, redactor)).collect::<Vec<_>>().join("; ")
}

/// Names the control that is most like a target which is not there.
pub fn miss(wanted: &Target, scene: &Scene, values: &Values, redactor: &Redactor) -> String {
    let filled = |texts: &[Template]| texts.iter().map(|text| text.fill(values)).collect::<Vec<_>>().join(" ");
    let name = wanted.name.fill(values);
    let surroundings = filled(&wanted.row) + &filled(wanted.near.as_deref().unwrap_or_default());
    let is_of_kind = |node: &Node| if wanted.pick { !node.choice.is_empty() } else { node.role == wanted.role };
    let score = |node: &Node| {
        let own = likeness(&name, if wanted.pick { &node.choice } else { &node.name });
        let around = node.row.join(" ") + &node.near.as_deref().unwrap_or_default().join(" ");
        (own + 400 * usize::from(is_of_kind(node)), likeness(&surroundings, &around))
    };
    let place = redactor.location(&scene.place);
    // Of equals, the first on the page.
    let nearest = scene.nodes.iter().rev().map(|node| (score(node), node)).max_by_key(|(score, _)| *score);
    match nearest.filter(|((own, _), _)| *own >= 400) {
        None => format!("nothing like it is in {place}"),
        Some((_, node)) => {
            let lacking = lacking_texts(wanted, node, values);
            let recorded = wanted.quote(&lacking, 4).filter(|_| wanted.name.matches(&node.name, values));
            let but = recorded.map(|near| format!(", and not near {near}")).unwrap_or_default();
            format!("it is not in {place}; the nearest is {}{but}", in_full(node, scene, redactor))
        }
    }
}

/// The texts that were near the target, and are not near the node.
fn lacking_texts(wanted: &Target, node: &Node, values: &Values) -> Vec<Template> {
    let is_there = |text: &Template| node.near.iter().flatten().any(|near| text.matches(near, values));
    wanted.near.iter().flatten().filter(|text| !is_there(text)).cloned().collect()
}

/// The same for an option of a select.
pub fn option(wanted: &str, labels: &[String], redactor: &Redactor) -> String {
    let mut labels: Vec<_> =
        labels.iter().filter(|label| !letters(label).is_empty() || label.contains(['=', '<', '>'])).collect();
    labels.sort_by_key(|label| std::cmp::Reverse(likeness(wanted, label)));
    let named: Vec<_> =
        labels.iter().take(NAMED).map(|label| format!("“{}”", redactor.text(label).readable())).collect();
    if named.is_empty() {
        "it has no options".to_owned()
    } else {
        format!("no one option has that label; the nearest are {}", named.join(", "))
    }
}
