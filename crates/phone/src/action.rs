use std::fmt;
use std::ops::RangeInclusive;

use crate::failure::{Failure, Result};

pub(crate) const DEFAULT_SWIPE_MS: u32 = 300;
pub(crate) const DEFAULT_WAIT_MS: u32 = 1000;

wb_core::string_enum! {
    pub enum Key {
        Back = "back",
        Home = "home",
        Enter = "enter",
        AppSwitch = "app-switch",
    }
}

/// Everything that an agent may do to a phone. Coordinates are pixels of the observation's picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Tap {
        x: i32,
        y: i32,
    },
    /// By its number in the observation.
    TapElement(usize),
    Swipe {
        from: (i32, i32),
        to: (i32, i32),
        milliseconds: u32,
    },
    Text(String),
    Key(Key),
    Launch(String),
    Wait {
        milliseconds: u32,
    },
}

impl Action {
    /// Checks what doesn't depend on the screen.
    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Swipe { milliseconds, .. } => require_in_range("a swipe", *milliseconds as usize, 50..=2000, "ms"),
            Self::Wait { milliseconds } => require_in_range("a wait", *milliseconds as usize, 100..=10_000, "ms"),
            Self::Text(text) if text.contains('\0') => Err(Failure::invalid("text can't hold a NUL character")),
            Self::Text(text) => require_in_range("text", text.chars().count(), 1..=500, "characters"),
            Self::Launch(package) if !is_package(package) => {
                Err(Failure::invalid(format!("`{}` is not a package name", wb_core::text::summary(package, 80)))
                    .with_hint("it looks like com.android.settings"))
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
            Self::TapElement(number) => write!(f, "tap element {number}"),
            Self::Swipe { from: (x1, y1), to: (x2, y2), milliseconds } => {
                write!(f, "swipe {x1} {y1} {x2} {y2} in {milliseconds} ms")
            }
            Self::Text(text) => write!(f, "text of {}", wb_cli::table::count(text.chars().count(), "character")),
            Self::Key(key) => write!(f, "key {key}"),
            Self::Launch(package) => write!(f, "launch {}", wb_core::text::head(package, 255)),
            Self::Wait { milliseconds } => write!(f, "wait {milliseconds} ms"),
        }
    }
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
