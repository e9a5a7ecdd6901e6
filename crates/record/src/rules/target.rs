//! Finding a control again.
//!
//! A control that fits the whole description wins. Failing that, the page may have changed around it in ways that
//! can't make it another control: texts have come or gone, but none has taken another's place.

use std::sync::LazyLock;

use regex::Regex;

use super::counts;
use crate::backend::Wanted;
use crate::model::{Action, CalendarPart, Node, Part, Scene, Step, Target, Template, Values, figure, letters, words};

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

fn close_matches<'a>(target: &Target, scene: &'a Scene, values: &Values, care: Care) -> Vec<&'a Node> {
    if target.shows_value {
        return showing_another_value(target, scene, values);
    }
    let mut found = named(target, scene, values);
    if !target.row.is_empty() {
        keep_in_group(&mut found, target, values);
        found.retain(|node| has_typed_cells(target, node, values));
        return found;
    }
    let Some(near) = &target.near else { return Vec::new() };
    if found.is_empty() {
        found = with_another_badge(target, scene, values);
    }
    if let [address] = &near[..]
        && target.role == "link"
        && (address.as_str().contains('/') || *address == target.name)
    {
        // A link is known by its address, wherever it stands. One that only spells the link's name is kept as that name.
        let is_same = |live: &String| {
            address.matches(live, values)
                || (!address.as_str().contains('/') || !live.contains('/'))
                    && letters(live) == letters(address.as_str())
        };
        found.retain(|node| matches!(node.near.as_deref(), Some([live]) if is_same(live)));
        return found;
    }
    keep_in_group(&mut found, target, values);
    let is_only_one = found.len() == 1 && (!target.has_lookalikes || !target.marks.is_empty());
    let stands_alone = |node: &Node| node.field.is_some() || node.in_navigation || node.role == "combobox";
    found.retain(|node| {
        node.near.is_some()
            && ((is_only_one && care == Care::Ordinary && stands_alone(node))
                || has_like_surroundings(near, node, is_only_one, values))
    });
    found
}

/// Whether a row that is known by typed text has that text in the same cells. Its other cells may be more or fewer.
fn has_typed_cells(target: &Target, node: &Node, values: &Values) -> bool {
    let mut known = target.row.iter().enumerate().filter(|(_, text)| **text != Template::anything()).peekable();
    known.peek().is_some()
        && known
            .all(|(at, text)| text.has_variable() && node.row.get(at).is_some_and(|cell| text.matches(cell, values)))
}

/// “Issues 2” and “Issues” for “Issues 1”, if that is a count and no name, or the link leads to the same address.
fn with_another_badge<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let recorded = target.name.fill(values).replace("{{#}}", "0");
    let is_counted = |name: &str| {
        name == counts::without_badge(name)
            || counts::loosen(&Template::literal(name), &[]).parts().contains(&Part::Count)
    };
    let mut found = of_its_kind(target, scene, values);
    found.retain(|node| {
        let stem = counts::without_badge(&node.name);
        !stem.is_empty() && stem == counts::without_badge(&recorded) && is_counted(&recorded) && is_counted(&node.name)
    });
    found
}

/// Whether texts have only come or only gone around the node. With `may_lack`, recorded ones may be among those gone.
fn has_like_surroundings(recorded: &[Template], node: &Node, may_lack: bool, values: &Values) -> bool {
    let is_typed_piece = |text: &Template| text.parts().iter().any(|part| matches!(part, Part::Piece(_)));
    let landmarks = recorded.iter().filter(|text| **text != Template::anything() && !is_typed_piece(text));
    let landmarks: Vec<_> = landmarks.map(|text| text.matcher(values)).collect();
    let typed: Vec<_> = values.keys().map(|name| Template::of([Part::Piece(name)]).matcher(values)).collect();
    let is_new = |text: &str| {
        let is_passing = text == Node::CHANGING_TEXT || counts::is_relative_time(text) || counts::is_time_stamp(text);
        !is_passing && !landmarks.iter().chain(&typed).any(|fits| fits(text))
    };
    let near = node.near.as_deref().unwrap_or_default();
    let live = || near.iter().chain(node.around.iter().map(|neighbour| &neighbour.text));
    let lacks_one = landmarks.iter().any(|fits| !live().any(|text| fits(text)));
    // In a list of cards, a new text that is shaped like a recorded one and stands nearer is the next card's.
    let hides_one = node.around.iter().enumerate().any(|(at, new)| {
        let is_nearest_of_shape =
            |known: &&crate::model::Neighbour| !node.around[..at].iter().any(|nearer| nearer.text == known.text);
        let mut further =
            node.around[at + 1..].iter().filter(|known| known.shape == new.shape).filter(is_nearest_of_shape);
        !new.shape.is_empty()
            && is_new(&new.text)
            && further.any(|known| landmarks.iter().any(|fits| fits(&known.text)))
    });
    let has_new = near.iter().any(|text| is_new(text));
    !hides_one && if lacks_one { may_lack && !has_new } else { may_lack || !landmarks.is_empty() }
}

/// A cell in the same row and column, or a list with the same key, whatever value it shows by now.
fn showing_another_value<'a>(target: &Target, scene: &'a Scene, values: &Values) -> Vec<&'a Node> {
    let is_in_frame = |node: &&Node| node.frame == target.frame;
    if target.column.is_empty() {
        let is_same = |node: &&Node| node.role == target.role && node.key == target.key && target.key.starts_with('[');
        return scene.nodes.iter().filter(is_in_frame).filter(is_same).collect();
    }
    // The first cell names the row, so a change there makes it another.
    let others: Vec<_> = target.row.iter().filter(|text| **text != target.name).cloned().collect();
    let is_named = target.row.first() != Some(&target.name) && target.distinguishing(&others).next().is_some();
    let same_others = same_texts(&others, values);
    let is_same_cell = |node: &&Node| {
        let others: Vec<_> = node.row.iter().filter(|text| **text != node.name).cloned().collect();
        is_named
            && target.column.matches(&node.column, values)
            && (same_others(&others) || has_typed_cells(target, node, values))
    };
    let mut found = scene.nodes.iter().filter(is_in_frame).filter(is_same_cell).collect();
    prefer(&mut found, |node| node.role == target.role);
    prefer(&mut found, |node| node.role == "text");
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

/// The innermost of the menus that the user pointed at which is there now. Pointing is harmless, so its name will do.
pub fn menu_to_point_at<'a>(step: &Step, scene: &'a Scene, values: &Values) -> Option<&'a Node> {
    step.pointed_at.iter().rev().find_map(|menu| named(menu, scene, values).first().copied())
}

/// The day in the target's calendar, or else the arrow that leads towards it. Several fit if there are two calendars.
pub fn in_calendar<'a>(target: &Target, day: &str, scene: &'a Scene) -> Vec<&'a Node> {
    let mut parts: Vec<_> =
        scene.nodes.iter().filter(|node| node.calendar.is_some() && node.frame == target.frame).collect();
    prefer(&mut parts, |node| node.key == target.key);
    let day_of = |node: &Node| match node.calendar {
        Some(CalendarPart::Day(day)) => Some(day),
        _ => None,
    };
    let Some((wanted, shown)) = figure::date(day).zip(parts.iter().find_map(|node| day_of(node))) else {
        return Vec::new();
    };
    let towards = if wanted < shown { CalendarPart::PreviousMonth } else { CalendarPart::NextMonth };
    let part = if parts.iter().any(|node| day_of(node) == Some(wanted)) { CalendarPart::Day(wanted) } else { towards };
    parts.retain(|node| node.calendar.as_ref() == Some(&part));
    prefer(&mut parts, |node| !node.disabled);
    // Two months side by side both show the days at their edges.
    parts.dedup_by(|node, earlier| node.key == earlier.key);
    parts
}

/// What a look must describe in full so that these steps' targets can be found.
pub fn wanted<'a>(steps: impl IntoIterator<Item = &'a Step>, values: &Values) -> Wanted {
    let mut wanted = Wanted::default();
    let mut extra = Vec::new();
    let mut may_be_any_text = false;
    for step in steps {
        let destination = match &step.action {
            Action::Drag { to, .. } => Some(&**to),
            _ => None,
        };
        for target in step.target.iter().chain(destination).chain(&step.pointed_at) {
            wanted.selector = wanted.selector.or_else(|| selector(target, values));
            wanted.roles.push(target.role.clone());
            extra.extend((target.role == "generic" && !target.key.is_empty()).then_some(target.key.as_str()));
            if target.shows_value && !target.column.is_empty() {
                wanted.roles.extend(["text", "generic"].map(str::to_owned));
                extra.push("td:empty,[role=gridcell]");
            }
            let name = target.name.fixed_text().to_lowercase();
            let word =
                words(&name).map(|word| &name[word]).max_by_key(|word| word.len()).filter(|_| target.name.is_exact());
            may_be_any_text |= target.shows_value || (target.role == "text" && word.is_none());
            wanted.words.extend(word.map(str::to_owned));
        }
    }
    if may_be_any_text {
        wanted.words.clear();
    }
    Wanted { extra: (!extra.is_empty()).then(|| extra.join(",")), ..wanted }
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
    use super::super::describe::{describe, pin_down};
    use super::super::redact::Redactor;
    use super::*;
    use crate::model::{FieldKind, Neighbour};

    fn table(rows: &[&str]) -> Scene {
        let button = |row: &&str| Node {
            handle: (*row).to_owned(),
            row: row.split('|').map(str::to_owned).collect(),
            ..Node::new("button", "Open")
        };
        Scene { nodes: rows.iter().map(button).collect(), ..Scene::default() }
    }

    /// A button after these texts, each a paragraph.
    fn card(texts: &[&str]) -> Scene {
        let neighbour = |text: &&str| Neighbour {
            text: (*text).to_owned(),
            shape: if text.ends_with('!') { "div" } else { "p" }.to_owned(),
        };
        let near = Some(texts.iter().map(|text| (*text).to_owned()).collect());
        let button = Node {
            handle: "it".to_owned(),
            near,
            around: texts.iter().rev().map(neighbour).collect(),
            ..Node::new("button", "Open")
        };
        Scene { nodes: vec![button], ..Scene::default() }
    }

    /// Records a click on the first node after typing Ada, and gives the nodes that fit later, with Cy typed instead.
    fn fitting(recorded: &Scene, later: &Scene) -> Vec<String> {
        let mut redactor = Redactor::default();
        redactor.learn(Some("who"), "Ada", FieldKind::Text);
        let node = &recorded.nodes[0];
        let target = pin_down(describe(node, recorded, &redactor), node, recorded, &redactor).unwrap();
        let values = Values::from([("who".to_owned(), "Cy".to_owned())]);
        find(&target, later, &values, Care::Utmost).iter().map(|node| node.handle.clone()).collect()
    }

    #[test]
    fn only_a_relative_time_or_a_count_may_differ_in_a_row() {
        let later = table(&["Bo|3 days ago|2 notes", "Bo|Refunded|3 days ago|1 note", "Bo|1 note"]);
        assert_eq!(fitting(&table(&["Bo|just now|1 note"]), &later), ["Bo|3 days ago|2 notes"]);
        assert_eq!(fitting(&table(&["Bo|1 note", "Bo|2 notes"]), &table(&["Bo|2 notes"])), [""; 0]);
        assert_eq!(fitting(&table(&["Bo|100"]), &table(&["Bo|200"])), [""; 0]);
    }

    #[test]
    fn typed_text_names_a_row_only_in_its_column_and_if_it_was_alone() {
        assert_eq!(fitting(&table(&["Ada|Oslo", "Bo|Rome"]), &table(&["Cy|Lima", "Lima|Cy"])), ["Cy|Lima"]);
        assert_eq!(fitting(&table(&["Ada|Oslo", "Bo|Rome"]), &table(&["Cy", "Lima|Cy"])), ["Cy"]);
        assert_eq!(fitting(&table(&["Ada|Oslo", "Ada|Rome"]), &table(&["Cy|Rome", "Cy|Oslo"])), ["Cy|Oslo"]);
    }

    #[test]
    fn texts_may_come_or_go_around_a_control_but_none_may_be_replaced() {
        let recorded = card(&["Alpha", "3 invoices", "Active"]);
        let is_found = |later: &[&str]| fitting(&recorded, &card(later)).len() == 1;
        assert!(is_found(&["Alpha", "1 invoice", "Active"]));
        assert!(is_found(&["Alpha", "4 invoices", "Active", "Saved!"]));
        assert!(is_found(&["Alpha", "4 invoices"]));
        assert!(!is_found(&["Beta", "3 invoices", "Active"]));
        assert!(!is_found(&["Alpha", "3 invoices", "Active", "Beta", "3 invoices", "Active"]));
        assert_eq!(fitting(&card(&["Invoice 17"]), &card(&["Invoice 18"])), [""; 0]);
    }

    #[test]
    fn twins_that_nothing_tells_apart_are_known_at_once() {
        let mut scene = table(&["Bo", "Bo"]);
        scene.nodes[1].handle = "twin".to_owned();
        let redactor = Redactor::default();
        let pin =
            |scene: &Scene| pin_down(describe(&scene.nodes[0], scene, &redactor), &scene.nodes[0], scene, &redactor);
        assert_eq!(pin(&scene).unwrap_err().1, "nothing tells it from 1 other");
        scene.nodes[0].traits = vec!["button.icon".to_owned(), "icon i.pencil".to_owned()];
        scene.nodes[1].traits = vec!["button.icon".to_owned(), "icon i.bin".to_owned()];
        assert_eq!(pin(&scene).unwrap().marks, [Template::literal("icon i.pencil")]);
    }

    #[test]
    fn a_code_on_the_screen_is_not_kept_as_a_landmark() {
        let scene = table(&["Your verification code|481 516|Or use the backup code 23420815"]);
        let row = describe(&scene.nodes[0], &scene, &Redactor::default()).row;
        assert_eq!(
            row.iter().map(Template::as_str).collect::<Vec<_>>(),
            ["Your verification code", "{{*}}", "Or use the backup code {{*}}"]
        );
    }
}
