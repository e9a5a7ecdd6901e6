//! Whether an observation shows enough for an action, and where on the screen that action goes. All of it is pure.

use crate::Action;
use crate::android::Gesture;
use crate::failure::{Code, Failure, Result};
use crate::picture::Focus;
use crate::task::Seen;

/// The points that are tried along each edge of an element whose middle is covered.
const AIMS: i32 = 15;

/// An action, checked against the observation that it rests on.
pub(super) struct Plan<'a> {
    pub action: &'a Action,
    pub seen: Seen,
    /// `None` for a wait.
    pub gesture: Option<Gesture<'a>>,
    pub focus: Focus,
    /// The same for actions that do the same, such as a tap on an element and on its middle.
    pub identity: String,
}

impl<'a> Plan<'a> {
    pub fn new(action: &'a Action, seen: Seen) -> Result<Self> {
        let is_blind = match action {
            Action::Tap { .. } | Action::Swipe { .. } => seen.blank,
            Action::Text(_) | Action::Key(crate::Key::Enter) => seen.is_blind(),
            _ => false,
        };
        if is_blind {
            return Err(Failure::new(Code::ObservationRequired, "the picture is black, so this would be acting blind")
                .with_hint("observe with elements and tap one of those, go back, or ask the user to wake the phone"));
        }
        let size = seen.geometry.picture;
        let on_screen = |point: (i32, i32)| {
            seen.geometry.to_screen(point).ok_or_else(|| {
                Failure::invalid(format!("{},{} is not on the screen", point.0, point.1))
                    .with_hint(format!("give pixels of the picture, which is {} by {}", size.width, size.height))
            })
        };
        let around = |(x, y): (i32, i32)| {
            Focus::Tap(f64::from(x) / f64::from(size.width), f64::from(y) / f64::from(size.height))
        };
        let tap = |point @ (x, y)| -> Result<_> {
            Ok((Some(Gesture::Tap(on_screen(point)?)), around(point), Action::Tap { x, y }.to_string()))
        };
        let plain = |gesture, focus| (gesture, focus, action.to_string());
        let (gesture, focus, identity) = match action {
            Action::Tap { x, y } => tap((*x, *y))?,
            Action::TapElement(number) => tap(aim_at(&seen, *number)?)?,
            Action::Swipe { from, to, milliseconds } => {
                // A long press or a sideways drag acts on what is under the finger. Scrolling doesn't.
                let scrolls = from.1.abs_diff(to.1) > from.0.abs_diff(to.0);
                let focus = if scrolls { Focus::Nowhere } else { around(*from) };
                plain(Some(Gesture::Swipe(on_screen(*from)?, on_screen(*to)?, *milliseconds)), focus)
            }
            Action::Text(text) => plain(Some(Gesture::Text(text)), Focus::Typing),
            Action::Key(key) => plain(Some(Gesture::Key(*key)), Focus::Nowhere),
            Action::Launch(package) => plain(Some(Gesture::Launch(package)), Focus::Nowhere),
            Action::Wait { .. } => plain(None, Focus::Nowhere),
        };
        Ok(Self { action, seen, gesture, focus, identity })
    }
}

fn aim_at(seen: &Seen, number: usize) -> Result<(i32, i32)> {
    let outline = seen.elements.as_ref().ok_or_else(|| {
        Failure::new(Code::ObservationRequired, "that observation has no elements").with_hint("observe with elements")
    })?;
    let all: Vec<_> = outline.bounds.iter().map(|bounds| bounds.map(u32::cast_signed)).collect();
    let element = number
        .checked_sub(1)
        .and_then(|index| all.get(index))
        .ok_or_else(|| Failure::invalid(format!("there is no element {number}: the observation has {}", all.len())))?;
    free_point(*element, &all).ok_or_else(|| {
        Failure::invalid(format!("element {number} is covered by smaller ones")).with_hint("tap one of those")
    })
}

/// An element's middle, unless a smaller one would take that tap, as a row's own button would. Then its clearest spot.
fn free_point(element @ [left, top, right, bottom]: [i32; 4], all: &[[i32; 4]]) -> Option<(i32, i32)> {
    let area = |[left, top, right, bottom]: [i32; 4]| (right - left) * (bottom - top);
    // Negative inside.
    let outside = |[left, top, right, bottom]: [i32; 4], (x, y): (i32, i32)| {
        (left - 1 - x).max(x - right).max(top - 1 - y).max(y - bottom)
    };
    let smaller = all.iter().filter(|other| area(**other) < area(element));
    let clearance = |point| smaller.clone().map(|other| outside(*other, point)).min().unwrap_or(i32::MAX);
    let middle = (left.midpoint(right), top.midpoint(bottom));
    if clearance(middle) >= 0 {
        return Some(middle);
    }
    let along = |from: i32, to: i32| (0..AIMS).map(move |step| from + (2 * step + 1) * (to - from) / (2 * AIMS));
    let points = along(left, right).flat_map(|x| along(top, bottom).map(move |y| (x, y)));
    points.filter(|point| clearance(*point) >= 0).max_by_key(|point| clearance(*point).min(-outside(element, *point)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_on_an_element_never_lands_on_a_smaller_one() {
        let (row, button, page) = ([0, 0, 300, 60], [60, 0, 200, 60], [0, 0, 300, 900]);
        assert_eq!(free_point(row, &[page, row, row, [240, 0, 300, 60]]), Some((150, 30)));
        assert_eq!(free_point(button, &[row, button]), Some((130, 30)));
        assert_eq!(free_point(row, &[row, button]), Some((270, 30)));
        assert_eq!(free_point(row, &[row, [0, 0, 150, 60], [150, 0, 300, 60]]), None);
    }
}
