use std::fmt;
use std::ops::RangeInclusive;

use crate::failure::{Failure, Result};

pub(crate) const DEFAULT_SWIPE_MS: u32 = 300;
const DEFAULT_WAIT_MS: u32 = 1000;
const DEFAULT_TEXT_WAIT_MS: u32 = 10_000;
pub(crate) const DEFAULT_SWIPES: u32 = 10;
pub(crate) const MOST_CHARACTERS: usize = 500;

wb_core::string_enum! {
    pub enum Key {
        Back = "back",
        Home = "home",
        Enter = "enter",
        AppSwitch = "app-switch",
        Delete = "delete",
        Tab = "tab",
        Up = "up",
        Down = "down",
        Left = "left",
        Right = "right",
    }
}

wb_core::string_enum! {
    /// Where in a list to look.
    pub enum Direction {
        Down = "down",
        Up = "up",
    }
}

/// Names one element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// Its number in the observation.
    Number(usize),
    /// Its whole text, description or hint.
    Text(String),
    /// Its resource id, with or without `package:id/`.
    Id(String),
}

impl Selector {
    /// The one that was given, if any.
    pub(crate) fn one_of(number: Option<usize>, text: Option<String>, id: Option<String>) -> Result<Option<Self>> {
        let mut given = [number.map(Self::Number), text.map(Self::Text), id.map(Self::Id)].into_iter().flatten();
        match (given.next(), given.next()) {
            (first, None) => Ok(first),
            _ => Err(Failure::invalid("name the element in one way only")),
        }
    }

    fn validate(&self) -> Result<()> {
        match self {
            Self::Number(_) => Ok(()),
            Self::Text(words) | Self::Id(words) => require_words(words),
        }
    }
}

/// A text to look for may be one that was typed, so it too is left out.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "element {number}"),
            Self::Text(text) => write!(f, "a label of {}", length_of(text)),
            Self::Id(id) => write!(f, "id {}", wb_core::text::summary(id, 120)),
        }
    }
}

/// Everything that an agent may do to a phone. Coordinates are pixels of the observation's picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Tap {
        x: i32,
        y: i32,
    },
    TapElement(Selector),
    Swipe {
        from: (i32, i32),
        to: (i32, i32),
        milliseconds: u32,
    },
    Text(String),
    Key(Key),
    /// Replaces the text of a field, or of the one with the focus.
    Fill {
        field: Option<Selector>,
        text: String,
    },
    Launch(String),
    OpenLink {
        link: String,
        package: Option<String>,
    },
    StopApp(String),
    ScrollTo {
        text: String,
        direction: Direction,
        swipes: u32,
    },
    WaitForText {
        text: String,
        milliseconds: u32,
    },
    Wait {
        milliseconds: u32,
    },
}

impl Action {
    pub(crate) fn launch(package: Option<String>, link: Option<String>) -> Result<Self> {
        match link {
            Some(link) => Ok(Self::OpenLink { link, package }),
            None => package.map(Self::Launch).ok_or_else(|| Failure::invalid("this action needs `package` or `link`")),
        }
    }

    pub(crate) fn wait(milliseconds: Option<u32>, text: Option<String>) -> Self {
        match text {
            Some(text) => Self::WaitForText { text, milliseconds: milliseconds.unwrap_or(DEFAULT_TEXT_WAIT_MS) },
            None => Self::Wait { milliseconds: milliseconds.unwrap_or(DEFAULT_WAIT_MS) },
        }
    }

    /// Checks what doesn't depend on the screen.
    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Swipe { milliseconds, .. } => require_in_range("a swipe", *milliseconds as usize, 50..=2000, "ms"),
            Self::Wait { milliseconds } => require_in_range("a wait", *milliseconds as usize, 100..=10_000, "ms"),
            Self::Text(text) | Self::Fill { text, .. } if text.contains('\0') => {
                Err(Failure::invalid("text can't hold a NUL character"))
            }
            Self::Text(text) => require_in_range("text", text.chars().count(), 1..=MOST_CHARACTERS, "characters"),
            Self::Fill { field, text } => {
                field.as_ref().map_or(Ok(()), Selector::validate)?;
                require_in_range("a field", text.chars().count(), 0..=MOST_CHARACTERS, "characters")
            }
            Self::TapElement(selector) => selector.validate(),
            Self::Launch(package) | Self::StopApp(package) => require_package(package),
            Self::OpenLink { link, package } => {
                require_link(link).and(package.as_deref().map_or(Ok(()), require_package))
            }
            Self::ScrollTo { text, swipes, .. } => {
                require_words(text).and(require_in_range("scrolling", *swipes as usize, 1..=20, "swipes"))
            }
            Self::WaitForText { text, milliseconds } => {
                require_words(text).and(require_in_range("a wait for text", *milliseconds as usize, 100..=30_000, "ms"))
            }
            _ => Ok(()),
        }
    }
}

/// How it is stored and shown, which leaves out typed text. Even a hash of that would give away a PIN.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap { x, y } => write!(f, "tap {x} {y}"),
            Self::TapElement(selector) => write!(f, "tap {selector}"),
            Self::Swipe { from: (x1, y1), to: (x2, y2), milliseconds } => {
                write!(f, "swipe {x1} {y1} {x2} {y2} in {milliseconds} ms")
            }
            Self::Text(text) => write!(f, "text of {}", length_of(text)),
            Self::Fill { field: Some(field), text } => write!(f, "fill {field} with {}", length_of(text)),
            Self::Fill { field: None, text } => write!(f, "fill with {}", length_of(text)),
            // A link may hold a code that logs in.
            Self::OpenLink { link, package } => {
                let app = wb_core::text::head(package.as_deref().unwrap_or("an app"), 255);
                write!(f, "launch {app} with a link of {}", length_of(link))
            }
            Self::StopApp(package) => write!(f, "stop-app {}", wb_core::text::head(package, 255)),
            Self::ScrollTo { text, direction, .. } => write!(f, "scroll {direction} to a text of {}", length_of(text)),
            Self::WaitForText { text, .. } => write!(f, "wait for a text of {}", length_of(text)),
            Self::Key(key) => write!(f, "key {key}"),
            Self::Launch(package) => write!(f, "launch {}", wb_core::text::head(package, 255)),
            Self::Wait { milliseconds } => write!(f, "wait {milliseconds} ms"),
        }
    }
}

fn length_of(text: &str) -> String {
    wb_cli::table::count(text.chars().count(), "character")
}

fn require_words(words: &str) -> Result<()> {
    require_in_range("a text or id to look for", words.trim().chars().count(), 1..=MOST_CHARACTERS, "characters")
}

fn require_link(link: &str) -> Result<()> {
    require_in_range("a link", link.len(), 1..=2000, "bytes")?;
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
    };
    let is_one_word = !link.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_one_word && link.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) {
        return Ok(());
    }
    Err(Failure::invalid("a link starts with a scheme, and holds no spaces").with_hint("it looks like shop://cart/42"))
}

pub(crate) fn require_package(name: &str) -> Result<()> {
    if is_package(name) {
        return Ok(());
    }
    Err(Failure::invalid(format!("`{}` is not a package name", wb_core::text::summary(name, 80)))
        .with_hint("it looks like com.android.settings"))
}

/// Fails, naming `what` and its `unit`, if the value is out of range.
pub(crate) fn require_in_range(what: &str, value: usize, range: RangeInclusive<usize>, unit: &str) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Failure::invalid(format!("{what} takes {} to {} {unit}, not {value}", range.start(), range.end())))
}

pub(crate) fn is_package(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    name.len() <= 255 && name.contains('.') && name.split('.').all(is_part)
}
