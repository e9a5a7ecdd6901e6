//! Every record type, and checking records against them.

use std::collections::HashMap;

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wb_core::{Error, ErrorCode, Observed, Record, Result, Schema};
use wb_store::hook_failures::HookFailure;

use crate::TOOL;
use crate::tools::TOOLS;

/// The schemas of all records and stored files, by name.
pub fn all() -> Vec<Schema> {
    let of_tools = TOOLS.iter().chain([&TOOL]).flat_map(|tool| (tool.schemas)());
    let mut all: Vec<_> = wb_core::schemas().into_iter().chain([Schema::of::<HookFailure>()]).chain(of_tools).collect();
    all.sort_by_key(|schema| schema.name);
    all.dedup_by_key(|schema| schema.name);
    all
}

/// One type of record.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RecordType {
    /// What such a record has as its `type`.
    pub id: String,
    /// The highest `v` that this release reads.
    pub version: u32,
    pub description: String,
    pub observed: Observed,
}

impl Record for RecordType {
    const TYPE: &'static str = "schema";
}

impl From<&Schema> for RecordType {
    fn from(schema: &Schema) -> Self {
        let description = schema.document["description"].as_str().and_then(|text| text.split("\n\n").next());
        Self {
            id: schema.name.to_owned(),
            version: schema.version,
            description: description.unwrap_or_default().replace('\n', " "),
            observed: crate::observed_now(&format!("schema:{}", schema.name)),
        }
    }
}

/// A place where a record breaks its schema. It never repeats the value.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Violation {
    pub id: String,
    /// Where the record begins, counted from 1.
    pub line: usize,
    /// Such as `observed.sourceRef` or `items.0.title`. Empty if the whole record is at fault.
    pub field: String,
    pub message: String,
    pub observed: Observed,
}

impl Record for Violation {
    const TYPE: &'static str = "violation";
}

impl Violation {
    pub fn new(line: usize, field: &str, message: impl ToString) -> Self {
        let id = format!("violation:{line}:{field}");
        Self { observed: crate::observed_now(&id), id, line, field: field.to_owned(), message: message.to_string() }
    }
}

/// Checks records, compiling each schema when it is first needed.
#[derive(Debug)]
pub struct Checker {
    schemas: Vec<Schema>,
    compiled: HashMap<&'static str, Validator>,
}

impl Default for Checker {
    fn default() -> Self {
        Self { schemas: all(), compiled: HashMap::new() }
    }
}

impl Checker {
    /// What is wrong with the record that begins on `line`.
    pub fn check(&mut self, line: usize, record: &Value) -> Result<Vec<Violation>> {
        if !record.is_object() {
            return Ok(vec![Violation::new(line, "", "a record is a JSON object")]);
        }
        let Some(schema) = self.schemas.iter().find(|schema| record["type"] == schema.name) else {
            return Ok(check_foreign(line, record));
        };
        if let Some(version) = record["v"].as_u64().filter(|version| *version > schema.version.into()) {
            return Ok(vec![Violation::new(line, "v", Error::too_new(schema.name, version, schema.version))]);
        }
        if !self.compiled.contains_key(schema.name) {
            let validator = jsonschema::options().should_validate_formats(true).build(&schema.document);
            self.compiled.insert(schema.name, validator.map_err(|error| Error::new(ErrorCode::Internal, error))?);
        }
        let violations = self.compiled[schema.name].iter_errors(record).map(|error| {
            let mut pointer = error.instance_path().to_string();
            let mut message = error.masked_with("it").to_string();
            if let ValidationErrorKind::Required { property: Value::String(name) } = error.kind() {
                (pointer, message) = (format!("{pointer}/{name}"), "it is missing".to_owned());
            }
            Violation::new(line, &pointer.trim_start_matches('/').replace('/', "."), message)
        });
        Ok(violations.collect())
    }
}

/// Another program's line needs only `text`, and may have `title`.
fn check_foreign(line: usize, record: &Value) -> Vec<Violation> {
    let mut violations = Vec::new();
    match (record.get("text"), record.get("type")) {
        (Some(Value::String(_)), _) => {}
        (Some(_), _) => violations.push(Violation::new(line, "text", "it is not a string")),
        (None, None) => violations.push(Violation::new(line, "text", "it is missing")),
        (None, Some(_)) => {
            let message = "wb does not know this type and the record has no `text`, so every tool passes over it";
            violations.push(Violation::new(line, "type", message));
        }
    }
    if !(record["title"].is_string() || record["title"].is_null()) {
        violations.push(Violation::new(line, "title", "it is not a string"));
    }
    violations
}
