//! Whether an observation shows enough for an action, and where on the screen that action goes. All of it is pure.

use crate::android::Gesture;
use crate::android::elements::{UiTree, View};
use crate::failure::{Code, Failure, Recovery, Result};
use crate::picture::ChangeRegion;
use crate::task::StoredObservation;
use crate::{Action, Direction, Key, Selector};

/// The points that are tried along each edge of an element whose middle is covered.
const POINTS_PER_EDGE: i32 = 15;

/// Slow enough that a list doesn't fly on past what is sought.
const SCROLL_MS: u32 = 600;

/// An action, checked against the observation that it rests on.
pub(super) struct PlannedAction<'a> {
    pub action: &'a Action,
    pub seen: StoredObservation,
    /// `None` for a wait, and for an action that must read the UI tree first.
    pub gesture: Option<Gesture<'a>>,
    pub focus: ChangeRegion,
    /// The same for actions that do the same, such as a tap on an element and on its middle.
    pub identity: String,
}

impl<'a> PlannedAction<'a> {
    pub fn new(action: &'a Action, seen: StoredObservation) -> Result<Self> {
        require_visible(action, &seen)?;
        let (gesture, focus) = match action {
            Action::Tap { x, y } => return Self::tap(action, (*x, *y), seen),
            Action::TapElement(Selector::Number(number)) => {
                return Self::tap(action, tap_point_of(&seen, *number)?, seen);
            }
            Action::Swipe { from, to, milliseconds } => {
                let gesture = Gesture::Swipe(on_screen(&seen, *from)?, on_screen(&seen, *to)?, *milliseconds);
                // A long press or a sideways drag acts on what is under the finger. Scrolling doesn't.
                let scrolls = from.1.abs_diff(to.1) > from.0.abs_diff(to.0);
                (Some(gesture), if scrolls { ChangeRegion::WholeFrame } else { around(&seen, *from) })
            }
            Action::Text(text) => (Some(Gesture::Text(text)), ChangeRegion::Typing),
            Action::Key(key @ (Key::Back | Key::Home | Key::Enter | Key::AppSwitch)) => {
                (Some(Gesture::Key(*key)), ChangeRegion::WholeFrame)
            }
            Action::Key(key) => (Some(Gesture::Key(*key)), ChangeRegion::Typing),
            Action::Fill { field, .. } => {
                if let Some(Selector::Number(number)) = field {
                    bounds_of(&seen, *number)?;
                }
                (None, ChangeRegion::Typing)
            }
            Action::OpenLink { link, package } => {
                (Some(Gesture::OpenLink { link, package: package.as_deref() }), ChangeRegion::WholeFrame)
            }
            Action::StopApp(package) => (Some(Gesture::StopApp(package)), ChangeRegion::WholeFrame),
            Action::Launch(package) => (Some(Gesture::Launch(package)), ChangeRegion::WholeFrame),
            Action::Wait { .. } | Action::WaitForText { .. } | Action::ScrollTo { .. } | Action::TapElement(_) => {
                (None, ChangeRegion::WholeFrame)
            }
        };
        Ok(Self { action, seen, gesture, focus, identity: action.to_string() })
    }

    /// The same action as a tap on a view of the tree that was read for it.
    pub fn aimed_at(&self, tree: &UiTree, target: &View) -> Result<Self> {
        let others: Vec<_> = tree.other_controls(target).into_iter().map(signed).collect();
        let point = free_point(signed(target.bounds), &others).ok_or_else(|| {
            Failure::invalid("that element is covered by smaller ones").with_recovery(Recovery::Observe)
        })?;
        Self::tap(self.action, point, self.seen.clone())
    }

    /// Fails if a number of the observation has come to mean another element.
    pub fn require_same_element(&self, number: usize, now: &View) -> Result<()> {
        if bounds_of(&self.seen, number)? == signed(now.bounds) {
            return Ok(());
        }
        Err(Failure::new(Code::ScreenChanged, format!("element {number} has moved since that observation")))
    }

    /// A swipe over the middle half of an area, so that each line of it is on the screen at least once.
    pub fn scroll_within(&self, area: [u32; 4], direction: Direction) -> Result<Gesture<'a>> {
        let [left, top, right, bottom] = signed(area);
        let at = |quarters| on_screen(&self.seen, (left.midpoint(right), top + (bottom - top) * quarters / 4));
        let (from, to) = if direction == Direction::Down { (at(3)?, at(1)?) } else { (at(1)?, at(3)?) };
        Ok(Gesture::Swipe(from, to, SCROLL_MS))
    }

    fn tap(action: &'a Action, point @ (x, y): (i32, i32), seen: StoredObservation) -> Result<Self> {
        let gesture = Some(Gesture::Tap(on_screen(&seen, point)?));
        Ok(Self { action, gesture, focus: around(&seen, point), identity: Action::Tap { x, y }.to_string(), seen })
    }
}

/// Coordinates need a picture. Whatever else acts on what is shown needs a picture or elements.
fn require_visible(action: &Action, seen: &StoredObservation) -> Result<()> {
    let is_unseen = match action {
        Action::Tap { .. } | Action::Swipe { .. } => seen.blank,
        Action::Key(Key::Back | Key::Home | Key::AppSwitch) | Action::TapElement(Selector::Number(_)) => false,
        Action::Text(_) | Action::Key(_) | Action::TapElement(_) | Action::Fill { .. } | Action::ScrollTo { .. } => {
            seen.shows_nothing()
        }
        _ => false,
    };
    if is_unseen {
        return Err(Failure::new(Code::ObservationRequired, "the picture is black, so this would be acting blind")
            .with_hint("observe with elements and tap one of those, go back, or ask the user to wake the phone"));
    }
    Ok(())
}

/// From the picture's pixels to the screen's.
fn on_screen(seen: &StoredObservation, point: (i32, i32)) -> Result<(u32, u32)> {
    let size = seen.geometry.picture;
    seen.geometry.to_screen(point).ok_or_else(|| {
        Failure::invalid(format!("{},{} is not on the screen", point.0, point.1))
            .with_hint(format!("give pixels of the picture, which is {} by {}", size.width, size.height))
    })
}

fn around(seen: &StoredObservation, (x, y): (i32, i32)) -> ChangeRegion {
    let size = seen.geometry.picture;
    ChangeRegion::Tap(f64::from(x) / f64::from(size.width), f64::from(y) / f64::from(size.height))
}

fn signed(bounds: [u32; 4]) -> [i32; 4] {
    bounds.map(u32::cast_signed)
}

/// Of a tappable element.
fn bounds_of(seen: &StoredObservation, number: usize) -> Result<[i32; 4]> {
    let outline = seen.elements.as_ref().ok_or_else(|| {
        Failure::new(Code::ObservationRequired, "that observation has no elements").with_hint("observe with elements")
    })?;
    let total = outline.bounds.len().saturating_add(outline.read_only);
    match number.checked_sub(1).map(|index| outline.bounds.get(index)) {
        Some(Some(bounds)) => Ok(signed(*bounds)),
        Some(None) if number <= total => Err(Failure::invalid(format!("element {number} is plain text or disabled"))),
        _ => Err(Failure::invalid(format!("there is no element {number}: the observation has {total}"))),
    }
}

fn tap_point_of(seen: &StoredObservation, number: usize) -> Result<(i32, i32)> {
    let all: Vec<_> = seen.elements.iter().flat_map(|outline| &outline.bounds).copied().map(signed).collect();
    free_point(bounds_of(seen, number)?, &all).ok_or_else(|| {
        Failure::invalid(format!("element {number} is covered by smaller ones")).with_hint("tap one of those")
    })
}

fn area([left, top, right, bottom]: [i32; 4]) -> i32 {
    (right - left) * (bottom - top)
}

/// How far the point lies outside the bounds. It is negative inside them.
fn distance_outside([left, top, right, bottom]: [i32; 4], (x, y): (i32, i32)) -> i32 {
    (left - 1 - x).max(x - right).max(top - 1 - y).max(y - bottom)
}

/// The centres of equal parts of a range.
fn spread_between(from: i32, to: i32) -> impl Iterator<Item = i32> {
    (0..POINTS_PER_EDGE).map(move |step| from + (2 * step + 1) * (to - from) / (2 * POINTS_PER_EDGE))
}

/// Where to tap an element: its middle, unless a smaller element is there, such as a row's own button. Then the point
/// that is furthest from the smaller elements and from its own edges.
fn free_point(element @ [left, top, right, bottom]: [i32; 4], all: &[[i32; 4]]) -> Option<(i32, i32)> {
    let smaller = all.iter().filter(|other| area(**other) < area(element));
    let clearance = |point| smaller.clone().map(|other| distance_outside(*other, point)).min().unwrap_or(i32::MAX);
    let middle = (left.midpoint(right), top.midpoint(bottom));
    if clearance(middle) >= 0 {
        return Some(middle);
    }
    let points = spread_between(left, right).flat_map(|x| spread_between(top, bottom).map(move |y| (x, y)));
    points
        .filter(|point| clearance(*point) >= 0)
        .max_by_key(|point| clearance(*point).min(-distance_outside(element, *point)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_on_an_element_never_lands_on_a_smaller_one() {
        let row = [0, 0, 300, 60];
        let button = [60, 0, 200, 60];
        let page = [0, 0, 300, 900];
        assert_eq!(free_point(row, &[page, row, row, [240, 0, 300, 60]]), Some((150, 30)));
        assert_eq!(free_point(button, &[row, button]), Some((130, 30)));
        assert_eq!(free_point(row, &[row, button]), Some((270, 30)));
        assert_eq!(free_point(row, &[row, [0, 0, 150, 60], [150, 0, 300, 60]]), None);
    }
}
