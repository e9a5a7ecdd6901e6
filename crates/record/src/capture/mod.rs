//! Recording. A back end is a [`Source`] of [`Signal`]s, which hold raw text; a [`Session`] turns them into redacted
//! steps; the recorder process writes those, and nothing else, to the disk.

pub mod control;
mod pending;
pub mod recorder;
mod session;
mod trail;
mod typing;

use std::time::Duration;

pub use session::{Keep, Session};
use wb_core::Result;

use crate::model::{Action, Effect, Node, Place, Scene};
use crate::rules::redact::Redactor;

/// What a back end saw. Before an action it sends the scene as it was at that moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    Scene(Scene),
    /// These nodes had already given way to those when the last action was done.
    Earlier {
        old: Vec<Node>,
        new: Vec<Node>,
    },
    /// Anything but typing and choosing.
    Act {
        place: Place,
        action: Action,
        node: Option<Node>,
    },
    /// The last click was the second of a pair.
    Doubled,
    /// The last click was the start of a drag.
    Dragged,
    /// The user changed a field. `node` has its new value.
    Typed {
        place: Place,
        node: Node,
        before: String,
        newline: bool,
    },
    /// The user chose an option, which is now the node's value.
    Chose {
        place: Place,
        node: Node,
    },
    /// The user typed this where no field showed it. It must not be stored if it turns up later.
    Hidden {
        text: String,
        secret: bool,
    },
    /// What changes from now on is not the last action's doing.
    Settled,
    /// A writing request left.
    Wrote {
        deletes: bool,
    },
    /// A writing request succeeded.
    Written,
    /// The last action had this effect, which no scene shows.
    Caused(Effect),
    /// An import says that the last action led to this URL.
    Reached(String),
    /// The user closed what was being recorded.
    Closed,
}

impl Signal {
    pub fn gap(place: Place, reason: &str) -> Self {
        Self::Act { place, action: Action::Gap { reason: reason.to_owned() }, node: None }
    }
}

pub trait Source {
    /// What has happened, waiting up to `patience` for it. An error ends the recording as interrupted.
    fn poll(&mut self, patience: Duration) -> Result<Vec<Signal>>;

    /// A last look, so that the last action has its effect.
    fn finish(&mut self) -> Vec<Signal>;

    /// Keeps what should outlast the recording, if it holds nothing that was typed.
    fn checkpoint(&mut self, _redactor: &Redactor) -> Result<()> {
        Ok(())
    }
}
