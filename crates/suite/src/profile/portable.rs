//! What may leave a machine. Export leaves out what fails these rules, and import refuses it. Pure.

use serde::Serialize;
use serde_json::Value;
use wb_core::Scheme;
use wb_packet::{Entry, Provenance};
use wb_source::secrets;

/// Whether any string in it looks like a secret.
pub fn holds_secret(value: &impl Serialize) -> bool {
    fn search(value: &Value) -> bool {
        match value {
            Value::String(text) => is_secret(text),
            Value::Array(items) => items.iter().any(search),
            Value::Object(fields) => fields.iter().any(|(key, value)| is_secret(key) || search(value)),
            _ => false,
        }
    }
    serde_json::to_value(value).map_or(true, |value| search(&value))
}

/// A bundle travels, so a likely secret counts, and so does one that was purged here.
fn is_secret(text: &str) -> bool {
    secrets::mask(text) != text
}

/// Why a draft's entry can't travel.
pub fn obstacle(entry: &Entry) -> Option<&'static str> {
    let path = entry.source_ref.path_text();
    let names_path =
        matches!(entry.source_ref.scheme(), Some(Scheme::File | Scheme::Glob | Scheme::State | Scheme::Overlay));
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..3).is_some_and(|rest| rest == ":/" || rest == ":\\");
    let escapes = is_absolute || path.contains('\0') || path.split(['/', '\\']).any(|part| part == "..");
    if entry.held.as_ref().is_some_and(|held| !matches!(held.provenance, Provenance::Typed | Provenance::Unchecked)) {
        Some("it is text from a transcript or a run")
    } else if entry.root.is_some() || (names_path && escapes) {
        Some("it lies outside its project")
    } else if holds_secret(entry) {
        Some("it looks like a secret")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labelled_values_are_secrets_and_sentences_are_not() {
        for text in ["Authorization: Bearer a1b2c3d4e5", "password=swordfish", "\"api_key\": \"k3y-k3y-k3y\""] {
            assert!(holds_secret(&[text]), "{text}");
        }
        assert!(!holds_secret(&["The refresh token: rotation happens hourly. The bearer receives it."]));
    }
}
