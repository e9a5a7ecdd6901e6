//! The settings that travel.

use std::collections::BTreeMap;

use serde_json::Value;
use toml_edit::DocumentMut;
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Config, Places};

use crate::foreign_file::ForeignFile;
use crate::transaction::Change;

/// Only what is listed travels, so a new setting that runs a command, grants trust or names a path stays by default.
const PORTABLE: &[&str] = &[
    "attention.silent_after",
    "dispatch.approval_timeout",
    "dispatch.receipt_timeout",
    "dispatch.retry_timeout",
    "dispatch.timeout",
    "dispatch.to",
    "phone.capture",
    "phone.command_seconds",
    "phone.elements_seconds",
    "phone.reconnect_seconds",
    "thread.budget",
    "thread.recent_episodes",
];

pub fn is_portable(key: &str, value: &Value) -> bool {
    PORTABLE.contains(&key) && to_toml(value).is_some()
}

/// Every setting, by `table.key`.
pub fn all(config: &Config) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    for (name, table) in config.tables() {
        match serde_json::to_value(table).unwrap_or_default() {
            Value::Object(fields) => {
                all.extend(fields.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)))
            }
            other => all.extend([(name.clone(), other)]),
        }
    }
    all
}

/// The change that adds settings to the config file, and keeps all that is in it.
pub fn add(places: &Places, new: &[(&String, &Value)]) -> Result<Change> {
    let file = ForeignFile::read(&places.config_file)?;
    let bad = |cause: String| {
        Error::new(ErrorCode::BadConfig, cause).within(file.path.display()).with_hint("correct the file")
    };
    let mut document: DocumentMut =
        file.text.parse().map_err(|error: toml_edit::TomlError| bad(error.message().into()))?;
    for ((name, key), value) in new.iter().filter_map(|(key, value)| key.split_once('.').zip(to_toml(value))) {
        let table = document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut();
        table.ok_or_else(|| bad(format!("`{name}` is not a table")))?.insert(key, value.into());
    }
    Ok(file.change(Some(&document.to_string())))
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Bool(flag) => Some((*flag).into()),
        Value::String(text) => Some(text.into()),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into)),
        _ => None,
    }
}
