//! Looking at a phone during an operation.

use std::time::{Duration, Instant};

use wb_store::read;

use super::operation::Operation;
use crate::android::Screen;
use crate::failure::Result;
use crate::picture::{ChangeRegion, Thumbnail};
use crate::task::StoredObservation;

const SETTLE_STEP: Duration = Duration::from_millis(250);
const SETTLE_LIMIT: Duration = Duration::from_secs(2);

impl Screen {
    pub(super) fn differs(&self, other: &Self, focus: ChangeRegion) -> bool {
        (self.size, &self.foreground) != (other.size, &other.foreground)
            || self.frame.thumbnail.differs(&other.frame.thumbnail, self.status_bar, focus)
    }
}

impl Operation<'_> {
    pub fn look(&self) -> Result<Screen> {
        let display = self.phone().seen.as_ref().and_then(|seen| seen.display.as_deref());
        self.device().look(display, &|| self.require_open())
    }

    /// Whether the screen is no longer what was seen. `None` if there is nothing left to compare with.
    pub fn differs_from(&self, seen: &StoredObservation, screen: &Screen, focus: ChangeRegion) -> Option<bool> {
        let (file, _) = read::open_regular(&self.control.ledger.thumbnail(&seen.task, &seen.id)).ok()?;
        let before = Thumbnail::read_from(file)?;
        let is_elsewhere = (seen.geometry.screen, &seen.foreground) != (screen.size, &screen.foreground);
        Some(is_elsewhere || screen.frame.thumbnail.differs(&before, screen.status_bar, focus))
    }

    /// Looks until two frames in a row agree, and returns the last with whether they did in time.
    pub fn await_still_screen(&self, focus: ChangeRegion) -> Result<(Screen, bool)> {
        let start = Instant::now();
        self.pause_until(start + SETTLE_STEP)?;
        let mut looked_at = Instant::now();
        let mut screen = self.look()?;
        loop {
            self.pause_until(looked_at + SETTLE_STEP)?;
            looked_at = Instant::now();
            let next = self.look()?;
            let is_still = !next.differs(&screen, focus);
            if is_still || (looked_at + SETTLE_STEP).max(Instant::now()) > start + SETTLE_LIMIT {
                return Ok((next, is_still));
            }
            screen = next;
        }
    }

    pub fn pause_until(&self, end: Instant) -> Result<()> {
        while Instant::now() < end {
            self.require_open()?;
            std::thread::sleep(end.saturating_duration_since(Instant::now()).min(SETTLE_STEP));
        }
        Ok(())
    }
}
