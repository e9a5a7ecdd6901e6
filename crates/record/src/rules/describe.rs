//! Describing a control so that it can be found again.

use super::redact::Redactor;
use super::{address, counts, field, labels, target};
use crate::model::{Node, Part, Scene, Target, Template, collapse_spaces};

/// Of a longer text near a control only the start is kept: the rest is a page's content, and not ours to keep.
const NEAR_LENGTH: usize = 100;

/// The node by its texts as they are.
pub fn describe(node: &Node, scene: &Scene, redactor: &Redactor) -> Target {
    let is_lookalike =
        |other: &&Node| other.role == node.role && other.name == node.name && other.handle != node.handle;
    let lookalikes: Vec<_> = scene.nodes.iter().filter(is_lookalike).collect();
    let is_result = node.role == "link" || !node.row.is_empty();
    let name = redactor.search_result(&node.name).filter(|_| is_result).unwrap_or_else(|| redactor.text(&node.name));

    let is_only_its_name = node.row.iter().all(|text| collapse_spaces(text) == collapse_spaces(&node.name));
    let row = if is_only_its_name { &[][..] } else { &node.row };
    let row_texts = row.iter().map(|text| lasting(text, row, redactor));
    let other_rows: Vec<_> = lookalikes.iter().map(|other| &other.row[..]).collect();
    let near = node.near.as_ref().map(|near| {
        let texts = near
            .iter()
            .map(|text| if counts::is_time_stamp(text) { Template::anything() } else { lasting(text, near, redactor) });
        let others: Vec<_> = lookalikes.iter().filter_map(|other| other.near.as_deref()).collect();
        let texts = known_by_typed_text(texts.collect(), near, &name, &others, redactor);
        texts.iter().map(|text| text.head(NEAR_LENGTH)).collect()
    });
    let row = known_by_typed_text(row_texts.collect(), row, &name, &other_rows, redactor);
    // In the row of another value, a link that is a record's number has another number.
    let is_data = node.role == "link" && counts::has_number(&name.fixed_text()) && !node.column.is_empty();
    Target {
        role: node.role.clone(),
        shows_value: is_data && row.iter().any(Template::has_variable) && !row.contains(&name),
        row,
        near,
        group: redactor.text(&node.group),
        frame: node.frame.clone(),
        has_lookalikes: !lookalikes.is_empty(),
        selector: node.selector.as_ref().map(|selector| redactor.text(selector)),
        key: Some(&node.key).filter(|key| redactor.text(key) == Template::literal(key)).cloned().unwrap_or_default(),
        label: if name.is_empty() { labels::label_of(node, redactor).unwrap_or_default() } else { Template::default() },
        column: redactor.text(&node.column),
        name,
        ..Target::default()
    }
}

/// One of the texts around a control, or anything if it will be another tomorrow.
fn lasting(text: &str, all: &[String], redactor: &Redactor) -> Template {
    let is_code = field::looks_like_code(text) && all.iter().any(|text| field::speaks_of_code(text));
    if text == Node::CHANGING_TEXT || counts::is_relative_time(text) || is_code {
        Template::anything()
    } else {
        redactor.search_result(text).unwrap_or_else(|| redactor.text(text))
    }
}

/// If a row or a card is identified by typed text, its other texts will differ for another value, so they become
/// wildcards. Not if a lookalike had the same typed text: then the user chose by those other texts.
fn known_by_typed_text(
    templates: Vec<Template>,
    texts: &[String],
    name: &Template,
    lookalikes: &[&[String]],
    redactor: &Redactor,
) -> Vec<Template> {
    let identifies = |text: &Template| match text.parts()[..] {
        [Part::Whole(name) | Part::Containing(name)] => redactor.can_name_a_row(name, lookalikes.is_empty()),
        _ => false,
    };
    let is_alike = |other: &&[String]| {
        let fits = |at: usize| !templates[at].has_variable() || templates[at].matches(&other[at], &redactor.values());
        other.len() == texts.len() && (0..texts.len()).all(fits)
    };
    if !templates.iter().chain([name]).any(identifies) || lookalikes.iter().any(is_alike) {
        return templates;
    }
    let is_kept = |text: &Template| text.variables().any(|name| redactor.can_name_a_row(name, lookalikes.is_empty()));
    templates.into_iter().map(|text| if is_kept(&text) { text } else { Template::anything() }).collect()
}

/// The loosest description that fits the node and no other. The error has the best there is, and what is wrong with it.
pub fn pin_down(
    exact: Target,
    node: &Node,
    scene: &Scene,
    redactor: &Redactor,
) -> Result<Target, Box<(Target, String)>> {
    // An import has no scene to try it in.
    if scene.nodes.iter().all(|other| other.handle != node.handle) {
        return Ok(exact);
    }
    let loose = without_counts(&exact, node, scene);
    let is_alone = |target: &Target| rivals(target, node, scene, redactor).is_some_and(|rivals| rivals.is_empty());
    // Counts that alone tell two controls apart are no counts.
    let same_rivals = rivals(&loose, node, scene, redactor) == rivals(&exact, node, scene, redactor);
    let mut target = if same_rivals { loose } else { exact };
    let Some(mut others) = rivals(&target, node, scene, redactor) else {
        return Err(Box::new((target, "it could not be found again by its description".to_owned())));
    };
    let mut traits: Vec<&String> = node.traits.iter().collect();
    // A name that the page's author gave outlasts a value beside it, and a numbered one does not.
    traits.sort_by_key(|given| !given.starts_with('[') || counts::has_number(given));
    while !others.is_empty() {
        let left_by = |mark: &String| others.iter().filter(|other| other.traits.contains(mark)).count();
        let useful = traits.iter().filter(|mark| left_by(mark) < others.len());
        let Some(mark) = useful.min_by_key(|mark| (mark.starts_with("number "), left_by(mark))) else { break };
        others.retain(|other| other.traits.contains(mark));
        target.marks.push(redactor.text(mark));
    }
    if is_alone(&target) {
        return Ok(target);
    }
    Err(Box::new((target, format!("nothing tells it from {}", wb_cli::table::count(others.len(), "other")))))
}

/// The other nodes that fit. `None` if the node itself does not.
fn rivals<'a>(target: &Target, node: &Node, scene: &'a Scene, redactor: &Redactor) -> Option<Vec<&'a Node>> {
    let mut found = target::exact_matches(target, scene, &redactor.values());
    let own = found.iter().position(|other| other.handle == node.handle)?;
    found.remove(own);
    found.retain(|other| node.does.is_empty() || other.does != node.does);
    Some(found)
}

fn without_counts(exact: &Target, node: &Node, scene: &Scene) -> Target {
    // A page that was reached by its own steps may have another id next time, and says so in its headings and links.
    let path = address::split(&scene.place.url).unwrap_or_default().1;
    let ids: Vec<_> = path.split('/').filter(|segment| segment.parse::<u64>().is_ok()).collect();
    let loosen = |text: &Template| counts::loosen(text, &ids);
    let mut target = Target { name: loosen(&exact.name), group: loosen(&exact.group), ..exact.clone() };

    let loose_row: Vec<_> = exact.row.iter().map(|text| counts::loosen(text, &[])).collect();
    let is_named_otherwise = target.distinguishing(&loose_row).any(|text| !text.parts().contains(&Part::Count));
    if is_named_otherwise || target.name != exact.name {
        target.row = loose_row;
    }
    if let Some((near, texts)) = target.near.as_mut().zip(node.near.as_ref()) {
        for (at, template) in near.iter_mut().enumerate() {
            let before = at.checked_sub(1).and_then(|before| texts.get(before));
            let is_badge = !template.has_variable() && counts::is_badge(before, &texts[at], texts.get(at + 1));
            *template = if is_badge { Template::of([Part::Count]) } else { loosen(template) };
        }
    }
    target
}
