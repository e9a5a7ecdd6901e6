//! Actions that go on until a text is on the screen: waiting and scrolling.

use std::time::{Duration, Instant};

use wb_cli::table::count;
use wb_core::text::summary;

use super::operation::Operation;
use super::plan::PlannedAction;
use crate::Direction;
use crate::android::elements::UiTree;
use crate::failure::{Code, Failure, Result};
use crate::picture::ChangeRegion;

const POLL: Duration = Duration::from_millis(250);

impl Operation<'_> {
    /// A dump fails while the screen is moving, so that too is waited out.
    pub fn wait_for_text(&self, plan: &PlannedAction, text: &str, milliseconds: u32) -> Result<()> {
        let end = Instant::now() + Duration::from_millis(milliseconds.into());
        loop {
            match self.read_tree(plan) {
                Ok(tree) if tree.shows(text) => return Ok(()),
                last if Instant::now() >= end => {
                    return last.and(Err(not_shown(text, &format!("after {milliseconds} ms"))));
                }
                _ => self.pause_until(Instant::now() + POLL)?,
            }
        }
    }

    pub fn scroll_to(&self, plan: &PlannedAction, text: &str, direction: Direction, most_swipes: u32) -> Result<()> {
        let mut tree = self.read_tree(plan)?;
        for done in 0..most_swipes {
            if tree.shows(text) {
                return Ok(());
            }
            let next = self.swipe_once(plan, &tree, direction, done == 0);
            let next = next.map_err(|failure| if done == 0 { failure } else { failure.after_earlier_steps() })?;
            if next == tree {
                return Err(not_shown(text, &format!("and it scrolls no further {direction}")).after_execution());
            }
            tree = next;
        }
        let bound = format!("after {}", count(most_swipes as usize, "swipe"));
        if tree.shows(text) { Ok(()) } else { Err(not_shown(text, &bound).after_execution()) }
    }

    /// Gives the tree after the swipe.
    fn swipe_once(&self, plan: &PlannedAction, tree: &UiTree, direction: Direction, is_first: bool) -> Result<UiTree> {
        let area = tree.scrolling_area().ok_or_else(|| {
            Failure::new(Code::OperationFailed, "the text is not on the screen, and nothing there says that it scrolls")
                .with_hint("observe the phone, and swipe by coordinates")
        })?;
        let ready = self.device().prepare(plan.scroll_within(area, direction)?, &|| self.require_open())?;
        let screen = self.look()?;
        let seen = &plan.seen;
        if is_first {
            self.require_unchanged(plan, &screen)?;
        } else if (screen.connection, screen.size, &screen.foreground)
            != (seen.connection, seen.geometry.screen, &seen.foreground)
        {
            return Err(Failure::new(Code::ScreenChanged, "the app, the screen's size or the connection has changed"));
        }
        self.send_once(plan, ready, is_first)?;
        let still = self.await_still_screen(ChangeRegion::WholeFrame);
        let tree = still.and_then(|(screen, _)| {
            if screen.foreground != seen.foreground {
                return Err(Failure::new(Code::ScreenChanged, "another app has come to the front"));
            }
            self.read_tree(plan)
        });
        tree.map_err(Failure::after_execution)
    }
}

fn not_shown(text: &str, when: &str) -> Failure {
    Failure::new(Code::OperationFailed, format!("`{}` is not on the screen {when}", summary(text, 80)))
        .with_hint("observe with elements to see what is")
}
