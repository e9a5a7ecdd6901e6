//! What to point at or to turn so that a target comes into view.

use super::{named, prefer};
use crate::model::{CalendarPart, Node, Scene, Step, Target, Values, figure};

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
