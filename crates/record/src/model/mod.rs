//! The one model that every back end shares.
//!
//! A [`Scene`] is what is on the screen now. It holds raw text, so it lives in memory only and can't be serialised.
//! An [`Event`] is what may be stored: all its text is a [`Template`], in which variables stand for what was typed.

mod effect;
pub(crate) mod figure;
mod matcher;
mod scene;
mod sentence;
mod spelling;
mod step;
mod target;
mod template;
mod variable;

pub use effect::Effect;
pub use scene::{CalendarPart, Field, Neighbour, Node, Notice, Place, Scene, Selection, Wanted};
pub(crate) use spelling::{Spellings, letters, lower, words};
pub use step::{Action, Event, Guard, Location, Side, Step};
pub use target::Target;
pub(crate) use template::{Part, collapse_spaces};
pub use template::{Template, Values};
pub use variable::{FieldKind, Variable};

wb_core::string_enum! {
    /// Where a task was done.
    pub enum Surface {
        Browser = "browser",
        Linux = "linux-desktop",
        Macos = "macos-desktop",
    }
}
