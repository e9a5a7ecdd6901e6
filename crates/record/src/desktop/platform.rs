//! What we need from an operating system. Its implementations only translate.

use std::time::{Duration, Instant};

use wb_core::Result;

use super::geometry::{Point, Rect};
use super::key::Key;
use crate::model::Field;

pub type Pid = u32;
/// What the system knows a widget by, for as long as it lives.
pub type Handle = String;

/// Reads the screen. Every call has a deadline.
pub trait Desktop {
    /// The windows, topmost first. At the least, those at the pointer and in front.
    fn windows(&mut self, pointer: Point) -> Result<Vec<Window>>;

    /// A process's top-level widgets. It is empty if the process shows nothing to accessibility tools.
    fn top_widgets(&mut self, pid: Pid) -> Result<Vec<Handle>>;

    /// Describes the widgets that are on the screen, and leaves out the others.
    fn describe(&mut self, handles: &[Handle]) -> Result<Vec<Widget>>;
}

/// Reports what the user and the apps do. It can't block or change an event.
pub trait InputListener {
    fn next(&mut self, timeout: Duration) -> Result<Option<Input>>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each system tells of only some of these")]
pub enum Input {
    Pointer(Point),
    Press {
        at: Point,
        button: Button,
        time: Instant,
    },
    Release(Point),
    Wheel(Point),
    Key(Key),
    /// The system is hiding the keys from us, as macOS does in a password field. It is repeated while that lasts.
    KeysHidden,
    /// A window came, went, moved or took the focus.
    Restacked,
    /// An app says that something of it changed, and whether its widgets may have moved.
    Changed {
        pid: Pid,
        moved: bool,
    },
    Focused(Handle),
    /// An app says that a text changed. Offsets count characters.
    Edited {
        pid: Pid,
        handle: Handle,
        at: usize,
        removed: usize,
        inserted: String,
    },
    /// The system did not tell us of some events.
    Missed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Other,
}

/// A window as the window system knows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub id: u32,
    pub pid: Pid,
    pub app: String,
    pub title: String,
    /// With its title bar and border, and without.
    pub bounds: Rect,
    pub content: Rect,
    /// It gets the keys.
    pub is_front: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Widget {
    pub handle: Handle,
    pub role: Role,
    /// Its label. For [`Role::Text`], the text.
    pub name: String,
    pub bounds: Rect,
    pub on: Option<bool>,
    pub disabled: bool,
    pub focused: bool,
    pub selected: bool,
    pub modal: bool,
    /// Enter presses it.
    pub is_default: bool,
    pub field: Option<Field>,
    /// A web page's address.
    pub url: String,
    pub children: Vec<Handle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Window,
    Dialog,
    /// It only lays out others.
    #[default]
    Pane,
    /// It cuts off what reaches beyond it.
    Viewport,
    Group,
    MenuBar,
    MenuItem,
    Button,
    Checkbox,
    Radio,
    Tab,
    Link,
    Combobox,
    Textbox,
    Searchbox,
    #[cfg_attr(target_os = "macos", allow(dead_code, reason = "there its field and its arrows are apart"))]
    Spinbutton,
    Scrollbar,
    Table,
    Row,
    Cell,
    Text,
    Image,
    Terminal,
    /// A canvas, a slider, or something too big to read: a click on it means only a position.
    Opaque,
}

impl Role {
    /// What ARIA calls it, if a step can name it.
    pub fn aria(self) -> Option<&'static str> {
        Some(match self {
            Self::Dialog => "dialog",
            Self::MenuItem => "menuitem",
            Self::Button => "button",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Tab => "tab",
            Self::Link => "link",
            Self::Combobox => "combobox",
            Self::Textbox => "textbox",
            Self::Searchbox => "searchbox",
            Self::Spinbutton => "spinbutton",
            Self::Table => "grid",
            Self::Row => "row",
            Self::Cell => "cell",
            Self::Text => "text",
            Self::Image => "image",
            _ => return None,
        })
    }

    /// Whether a click on anything inside it is a click on it, as is the space bar while it has the focus.
    pub fn is_pressable(self) -> bool {
        matches!(self, Self::Button | Self::Checkbox | Self::Radio | Self::Link | Self::MenuItem)
    }
}
