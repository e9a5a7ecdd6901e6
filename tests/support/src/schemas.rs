//! Checks records against the committed schemas, and those against the types.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use jsonschema::Validator;
use serde_json::Value;
use wb_core::Schema;

use crate::{generated, repo_path};

/// Fails if a file in `schemas/` differs from what its type gives.
#[track_caller]
pub fn assert_current(schemas: &[Schema]) {
    for schema in schemas {
        let json = serde_json::to_string_pretty(&schema.document).unwrap() + "\n";
        generated::assert_current(&format!("schemas/{}.json", schema.name), &json);
    }
}

/// Validates each line that is one of our records: a JSON object with `type` first, and a `v`.
#[track_caller]
pub fn assert_lines_valid(text: &str) {
    for line in text.split('\n').filter(|line| line.starts_with("{\"type\":")) {
        if let Ok(record) = serde_json::from_str::<Value>(line)
            && record["v"].is_u64()
        {
            assert_valid(&record);
        }
    }
}

#[track_caller]
pub fn assert_valid(record: &Value) {
    let validator = validator_for(record["type"].as_str().expect("a record has a type"));
    let faults: Vec<_> =
        validator.iter_errors(record).map(|error| format!("{}: {error}", error.instance_path())).collect();
    assert!(faults.is_empty(), "{record}\nbreaks its schema: {faults:#?}");
}

fn validator_for(kind: &str) -> Arc<Validator> {
    static VALIDATORS: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> = LazyLock::new(Mutex::default);
    let compile = || {
        let schema = fs_err::read(repo_path(&format!("schemas/{kind}.json"))).expect("every record type has a schema");
        Arc::new(jsonschema::validator_for(&serde_json::from_slice(&schema).unwrap()).unwrap())
    };
    VALIDATORS.lock().unwrap_or_else(PoisonError::into_inner).entry(kind.to_owned()).or_insert_with(compile).clone()
}
