//! Reading the overlay's files. What is wrong with one is noted, and reading goes on.

use std::path::Path;

use serde_json::Value;
use wb_core::{ErrorCode, Problem, ProblemKind, Scheme, SourceRef};
use wb_store::read;

use crate::{Unavailable, file};

const FILE_LIMIT: u64 = 4 << 20;

pub(super) struct Reader<'a> {
    pub root: &'a Path,
    pub problems: Vec<Problem>,
}

pub(super) fn source_ref(path: &str) -> SourceRef {
    SourceRef::new(Scheme::Overlay, path)
}

/// A field that counts only if it is a string with something in it.
pub(super) fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, problems: Vec::new() }
    }

    pub fn report(&mut self, kind: ProblemKind, source: &SourceRef, message: impl ToString) {
        self.problems.push(Problem::new(kind, source.clone(), message, wb_store::now()));
    }

    /// The files of a folder whose names end in `suffix`. A missing folder has none.
    pub fn files(&mut self, folder: &str, suffix: &str) -> Vec<SourceRef> {
        let names = read::names_in(&self.root.join(folder))
            .map_err(|error| self.report(ProblemKind::Unreadable, &source_ref(folder), error))
            .unwrap_or_default();
        names.iter().filter(|name| name.ends_with(suffix)).map(|name| source_ref(&format!("{folder}/{name}"))).collect()
    }

    pub fn text(&mut self, source: &SourceRef) -> Option<String> {
        let (kind, message) = match file::locate(self.root, source, false).map(|path| read::text(&path, FILE_LIMIT)) {
            Ok(Ok(text)) => return Some(text),
            Ok(Err(error)) if error.code == ErrorCode::TooLarge => (ProblemKind::TooLarge, error.message),
            Ok(Err(error)) => (ProblemKind::Unreadable, error.message),
            Err(Unavailable::Gone) => (ProblemKind::Missing, "there is no such file".to_owned()),
            Err(Unavailable::Outside) => (ProblemKind::Unreadable, "it leads outside the overlay".to_owned()),
            Err(cause) => (ProblemKind::Unreadable, cause.to_string()),
        };
        self.report(kind, source, message);
        None
    }

    /// A YAML mapping. The parser's own budgets stop alias bombs and deep nesting.
    pub fn yaml(&mut self, source: &SourceRef) -> Option<Value> {
        // As in YAML 1.2, `no` is a word. A snippet of the file would put its content into the message.
        let options = serde_saphyr::options! {
            strict_booleans: true,
            with_snippet: false,
            non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::PassThrough,
        };
        match serde_saphyr::from_str_with_options(&self.text(source)?, options) {
            Ok(value @ (Value::Object(_) | Value::Null)) => return Some(value),
            Ok(_) => self.report(ProblemKind::InvalidStructure, source, "it is not a mapping of keys to values"),
            Err(error) => self.report(ProblemKind::Malformed, source, format!("it can't be read as YAML: {error}")),
        }
        None
    }

    /// A `schema_version` that is absent, or no number, means the supported one.
    pub fn has_version(&mut self, source: &SourceRef, document: &Value, supported: u32) -> bool {
        let found = document["schema_version"].as_f64().filter(|found| *found != f64::from(supported));
        if let Some(found) = found {
            let kind = if found > supported.into() { ProblemKind::TooNew } else { ProblemKind::InvalidStructure };
            self.report(kind, source, format!("it has schema_version {found}, and this wb reads {supported}"));
        }
        found.is_none()
    }

    /// Like [`string`], for a field too important to lose unnoticed when YAML reads it as a number or a boolean.
    pub fn quoted(&mut self, source: &SourceRef, mapping: &Value, key: &str) -> Option<String> {
        if mapping[key].is_number() || mapping[key].is_boolean() {
            self.report(ProblemKind::InvalidStructure, source, format!("`{key}` is not text; put its value in quotes"));
        }
        string(&mapping[key])
    }
}
