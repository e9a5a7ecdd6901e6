//! A stored key, such as `Control+s`, as input events.

use serde_json::{Value, json};

pub const SELECT_ALL: &str = if cfg!(target_os = "macos") { "Meta+a" } else { "Control+a" };
pub const GO_TO_END: &str = if cfg!(target_os = "macos") { "Meta+ArrowDown" } else { "Control+End" };

const MODIFIERS: [(&str, u8); 4] = [("Control+", 2), ("Alt+", 1), ("Shift+", 8), ("Meta+", 4)];
/// Windows' virtual key codes, which the protocol takes on every system.
const BEFORE_F1: u8 = 111;
const KEY_CODES: &[(&str, u8)] = &[
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Delete", 46),
];

/// The parameters of `Input.dispatchKeyEvent`, for the press and for the release.
pub fn events(chord: &str) -> [Value; 2] {
    let mut key = chord;
    let mut modifiers = 0;
    for (name, bit) in MODIFIERS {
        if let Some(rest) = key.strip_prefix(name) {
            key = rest;
            modifiers |= bit;
        }
    }
    let function_key = key.strip_prefix('F').and_then(|number| number.parse::<u8>().ok()?.checked_add(BEFORE_F1));
    let named = KEY_CODES.iter().find(|(name, _)| *name == key).map(|(_, code)| *code).or(function_key);
    let number = named.or(key.bytes().next().map(|byte| byte.to_ascii_uppercase()));
    let code = if named.is_some() { key.to_owned() } else { format!("Key{}", key.to_uppercase()) };
    [("keyDown", if key == "Enter" { "\r" } else { "" }), ("keyUp", "")].map(|(kind, text)| {
        json!({
            "type": kind, "key": key, "code": code, "text": text,
            "modifiers": modifiers, "windowsVirtualKeyCode": number,
        })
    })
}

/// What follows text that came from an input method or a phone's keyboard.
pub fn release_of_unknown_key() -> Value {
    json!({ "type": "keyUp", "key": "Unidentified", "windowsVirtualKeyCode": 229 })
}
