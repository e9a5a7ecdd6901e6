//! Desktops. Their recordings can be imported and replayed stepwise; there is no back end that captures or drives one.

pub mod mac;

use wb_core::Error;

pub fn unsupported() -> Error {
    Error::new("not-supported", "this wb can't record or drive a desktop")
        .with_hint("record with --browser; an imported desktop recording replays with --step")
}

/// A key with Control, Alt, Shift and Meta held or not, as it is stored. `None` if it only types a character.
pub fn chord(key: &str, held: [bool; 4]) -> Option<String> {
    let is_named = matches!(key, "Enter" | "Tab" | "Escape") || key.starts_with("Arrow");
    let names =
        ["Control", "Alt", "Shift", "Meta"].into_iter().zip(held).filter_map(|(name, held)| held.then_some(name));
    (is_named || held[0] || held[3]).then(|| names.chain([key]).collect::<Vec<_>>().join("+"))
}
