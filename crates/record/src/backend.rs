//! What a back end, the browser or a desktop, offers to the rest of the crate.
//!
//! To be recorded it is a [`SignalSource`] of [`Signal`]s. To be replayed it is a [`Driver`].

use std::path::PathBuf;
use std::time::Duration;

use wb_core::Result;

use crate::model::{Action, Effect, Location, Node, Place, Scene, Side, Wanted};
use crate::rules::login::Account;
use crate::rules::redact::Redactor;

/// What a back end saw. Before an action it sends the scene as it was at that moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    Scene(Scene),
    /// A frame reports late that `old` became `new` before the last action, so that change is not the action's effect.
    ChangedBeforeAction {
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
    DoubleClicked,
    /// The page has sent a message on a WebSocket, which may write or only read.
    UsedSocket,
    /// The last click has changed how its target looks.
    Restyled,
    /// A slider has a new value, by the last click or by a key.
    Slid {
        place: Place,
        node: Node,
    },
    /// The last click's target came out when the user pointed at these.
    PointedAt(Vec<Node>),
    /// The last click was the start of a drag that can't be described.
    Dragged,
    /// The last click was the start of a drag of the item with this label.
    Dropped {
        label: String,
        to: Node,
        side: Side,
    },
    /// The last click has opened a file chooser.
    ChooserOpened,
    /// The user gave the page the files with these names.
    Uploaded {
        place: Place,
        node: Option<Node>,
        names: Vec<String>,
        dropped: bool,
    },
    /// The user selected all of a field's text, so what is typed next replaces it.
    SelectedAll,
    /// The user changed a field. `node` has its new value.
    Typed {
        place: Place,
        node: Node,
        before: String,
        /// The Enter or Tab before this has only changed the text.
        newline: bool,
    },
    /// The user chose an option, which is now the node's value.
    Chose {
        place: Place,
        node: Node,
    },
    /// The user typed this where no field showed it. It must not be stored if it turns up later.
    TypedUnseen {
        text: String,
        secret: bool,
    },
    /// What changes from now on is not the last action's doing.
    Settled,
    /// A writing request left.
    WriteSent(WriteKind),
    /// A writing request succeeded.
    WriteSucceeded,
    /// The last action had this effect, which no scene shows.
    Caused(Effect),
    /// An import says that the last action led to this URL.
    Reached(String),
    /// The user closed what was being recorded.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteKind {
    Stores,
    Deletes,
    /// It deletes what the same recording has stored, such as a draft.
    DeletesOwn,
}

impl Signal {
    pub fn gap(place: Place, reason: &str) -> Self {
        Self::Act { place, action: Action::Gap { reason: reason.to_owned() }, node: None }
    }
}

/// A back end while it is being recorded.
pub trait SignalSource {
    /// What has happened, waiting up to `timeout` for it. An error ends the recording as interrupted.
    fn poll(&mut self, timeout: Duration) -> Result<Vec<Signal>>;

    /// A last look, so that the last action has its effect.
    fn finish(&mut self) -> Vec<Signal>;

    /// Saves what should outlast the recording, such as logins, unless it holds something that was typed.
    fn save_state(&mut self, _redactor: &Redactor, _accounts: &[Account]) -> Result<()> {
        Ok(())
    }
}

/// What a driver is asked to do, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverAction<'a> {
    Open { tab: usize, url: &'a str },
    Click { node: &'a Node, count: u8, right: bool },
    Fill { node: &'a Node, text: &'a str, append: bool },
    Choose { node: &'a Node, option: &'a str },
    Press { node: Option<&'a Node>, key: &'a str },
    Answer { accept: bool },
    Upload { node: &'a Node, files: &'a [PathBuf], dropped: bool },
    Drag { node: &'a Node, to: &'a Node, side: Side },
}

/// Looks and acts, and decides nothing. Every call has a deadline.
pub trait Driver {
    /// Fresh state.
    fn look(&mut self, at: &Location, wanted: &Wanted) -> Result<Scene>;

    /// Brings the node into view and the pointer onto it. Gives what covers it, if anything does.
    fn aim(&mut self, node: &Node) -> Result<Option<String>>;

    /// Scrolls down by one view, and says whether anything moved.
    fn scroll(&mut self) -> Result<bool>;

    /// The labels that can be chosen in a select.
    fn options(&mut self, node: &Node) -> Result<Vec<String>>;

    /// Whether a dragged node stands on that side of another.
    fn is_placed(&mut self, _node: &Node, _to: &Node, _side: Side) -> Result<bool> {
        Ok(false)
    }

    /// Takes the focus from a field, which is when many apps reformat its value.
    fn leave_field(&mut self, _field: &Node) -> Result<()> {
        Ok(())
    }

    /// While this is on, writing requests are stopped before they leave.
    fn hold_writes(&mut self, _hold: bool) -> Result<()> {
        Ok(())
    }

    fn note_login(&mut self, _account: &Account) {}

    /// An error with exit 1 means that nothing was done. After any other, nobody knows.
    fn act(&mut self, action: DriverAction) -> Result<()>;
}
