//! Editing the text in a JSON record.

use std::borrow::Cow;

use serde_json::Value;
use wb_core::Fingerprint;

/// Edits each string. If that changes a record's `text`, its evidence is told, or the next stage of a pipe would take the
/// text for the user's own edit, and stop checking it against its source.
pub(crate) fn edit_record(record: &mut Value, edit: &dyn Fn(&str) -> Cow<'_, str>) {
    let text_before = record.get("text").and_then(Value::as_str).map(str::to_owned);
    edit_strings(record, edit);
    let (Some(before), Some(after)) = (text_before, record.get("text").and_then(Value::as_str)) else { return };
    if before == after {
        return;
    }
    let [before, after] = [&before, after].map(|text| Value::from(Fingerprint::of_text(text).to_string()));
    if let Some(Value::Object(observed)) = record.get_mut("observed")
        && ["fingerprint", "excerptFingerprint"].iter().any(|key| observed.get(*key) == Some(&before))
    {
        observed.insert("excerptFingerprint".to_owned(), after);
    }
}

fn edit_strings(value: &mut Value, edit: &dyn Fn(&str) -> Cow<'_, str>) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(edited) = edit(text) {
                *text = edited;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| edit_strings(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_strings(field, edit)),
        _ => {}
    }
}
