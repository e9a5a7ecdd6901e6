//! Which row is chosen, and whether a key may act on it.
//!
//! The choice stays with its row wherever that moves. When rows come or go, a key that is already on its way may have
//! been meant for another row. So until the keyboard has been quiet for a moment, keys act only on the row that was
//! chosen before the change.

use std::time::{Duration, Instant};

/// Longer than a person takes to notice a change, and than a held key waits before it repeats.
const PAUSE: Duration = Duration::from_millis(750);

#[derive(Debug)]
pub struct Selection<K> {
    keys: Vec<K>,
    index: usize,
    change: Option<RecentChange<K>>,
}

#[derive(Debug)]
struct RecentChange<K> {
    at: Instant,
    chosen_before: Option<K>,
}

impl<K: Clone + PartialEq> Selection<K> {
    pub fn new() -> Self {
        Self { keys: Vec::new(), index: 0, change: None }
    }

    pub fn index(&self) -> Option<usize> {
        (self.index < self.keys.len()).then_some(self.index)
    }

    pub fn move_to(&mut self, index: usize) {
        self.index = index.min(self.keys.len().saturating_sub(1));
    }

    pub fn set_rows(&mut self, keys: Vec<K>, now: Instant) {
        if keys == self.keys {
            return;
        }
        let chosen = self.keys.get(self.index).cloned();
        let index = keys.iter().position(|key| Some(key) == chosen.as_ref()).unwrap_or(self.index);
        let chosen_before = self.change.take().map_or(chosen, |earlier| earlier.chosen_before);
        self.change = Some(RecentChange { at: now, chosen_before });
        self.keys = keys;
        self.move_to(index);
    }

    /// Whether the user can have seen the chosen row in its place.
    pub fn is_steady(&self) -> bool {
        self.change.as_ref().is_none_or(|change| change.chosen_before.as_ref() == self.keys.get(self.index))
    }

    /// Starts the pause again, so that a key that is held or hammered never gets through.
    pub fn prolong_pause(&mut self, now: Instant) {
        if let Some(change) = &mut self.change {
            change.at = now;
        }
    }

    /// To be called when no key is waiting. Time alone is not enough, because a key may have been typed long before it
    /// is read. It tells whether the pause has ended.
    pub fn note_quiet(&mut self, now: Instant) -> bool {
        self.change.take_if(|change| now.duration_since(change.at) >= PAUSE).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(keys: &str) -> (Selection<char>, Instant) {
        let (mut selection, start) = (Selection::new(), Instant::now());
        selection.set_rows(keys.chars().collect(), start);
        assert!(!selection.is_steady(), "a key typed before the first frame");
        assert!(selection.note_quiet(start + PAUSE) && selection.is_steady());
        (selection, start + PAUSE)
    }

    #[test]
    fn the_choice_moves_with_its_row_and_stays_usable() {
        let (mut selection, now) = settled("ab");
        selection.set_rows("xyab".chars().collect(), now);
        assert_eq!((selection.index(), selection.is_steady()), (Some(2), true));
        selection.move_to(1);
        assert!(!selection.is_steady(), "Up was meant for whatever stood there before");
    }

    #[test]
    fn a_row_that_takes_anothers_place_waits_for_a_quiet_keyboard() {
        let (mut selection, now) = settled("ab");
        selection.set_rows("b".chars().collect(), now);
        selection.set_rows("bc".chars().collect(), now);
        assert_eq!((selection.index(), selection.is_steady()), (Some(0), false));
        selection.prolong_pause(now + PAUSE / 2);
        assert!(!selection.note_quiet(now + PAUSE) && !selection.is_steady());
        assert!(selection.note_quiet(now + PAUSE * 2) && selection.is_steady());
    }
}
