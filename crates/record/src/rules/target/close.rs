//! The controls that are the target still, although the page has changed around them.

use super::{Care, keep_in_group, named, of_its_kind, prefer, same_texts};
use crate::model::{Neighbour, Node, Part, Scene, Target, Template, Values, letters};
use crate::rules::counts;

/// So many recorded texts may be only a sample of a large box, which says nothing of those between them.
const TEXTS_OF_A_SAMPLE: usize = 10;

pub(super) fn close_matches<'a>(target: &Target, scene: &'a Scene, values: &Values, care: Care) -> Vec<&'a Node> {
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
            |known: &&Neighbour| !node.around[..at].iter().any(|nearer| nearer.text == known.text);
        let mut further =
            node.around[at + 1..].iter().filter(|known| known.shape == new.shape).filter(is_nearest_of_shape);
        let may_have_been_there = recorded.len() >= TEXTS_OF_A_SAMPLE && !near.contains(&new.text);
        !new.shape.is_empty()
            && !may_have_been_there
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
