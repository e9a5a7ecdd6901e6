//! The one model that every back end shares.
//!
//! A [`Scene`] is what is on the screen now. It holds raw text, so it lives in memory only and can't be serialised.
//! An [`Event`] is what may be stored: all its text is a [`Template`], in which variables stand for what was typed.

mod event;
mod scene;
mod template;

pub use event::{Action, Effect, Event, FieldKind, Guard, Location, Step, Target};
pub use scene::{Field, Node, Place, Scene};
pub(crate) use template::{Part, collapse_spaces, letters};
pub use template::{Template, Values};

wb_core::string_enum! {
    /// Where a task was done.
    pub enum Surface {
        Browser = "browser",
        Linux = "linux-desktop",
        Macos = "macos-desktop",
    }
}
