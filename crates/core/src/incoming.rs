use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, ErrorCode, Observed, Record, Result};

/// A record read from a pipe, ours or another program's. Everything in it is a claim.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    /// The line of input on which it began.
    pub line: usize,
    observed: Option<Observed>,
    fields: Map<String, Value>,
}

/// The newest `v` of any record type that this release writes.
const NEWEST_VERSION: u32 = 1;

impl Incoming {
    pub fn new(line: usize, value: Value) -> Result<Self> {
        let Value::Object(fields) = value else {
            return Err(malformed(line, "a record is a JSON object"));
        };
        let mut record = Self { line, observed: None, fields };
        // Other programs may use `v` and `observed` for things of their own; ours always have both `type` and `v`.
        let (Some(kind), Some(version)) = (record.kind(), record.fields.get("v").and_then(Value::as_u64)) else {
            record.observed = record.read_observed().ok().flatten();
            return Ok(record);
        };
        if version > NEWEST_VERSION.into() {
            return Err(Error::too_new(format_args!("the {kind} record on line {line}"), version, NEWEST_VERSION));
        }
        record.observed = record.read_observed().map_err(|error| malformed(line, format!("observed: {error}")))?;
        Ok(record)
    }

    fn read_observed(&self) -> serde_json::Result<Option<Observed>> {
        self.fields.get("observed").map_or(Ok(None), serde::Deserialize::deserialize)
    }

    /// The record's `type`.
    pub fn kind(&self) -> Option<&str> {
        self.string("type")
    }

    pub fn id(&self) -> Option<&str> {
        self.string("id")
    }

    pub fn text(&self) -> Option<&str> {
        self.string("text")
    }

    pub fn title(&self) -> Option<&str> {
        self.string("title")
    }

    /// The project root where the record was made.
    pub fn root(&self) -> Option<&str> {
        self.string("root")
    }

    pub fn observed(&self) -> Option<&Observed> {
        self.observed.as_ref()
    }

    pub fn string(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    pub fn fields(&self) -> &Map<String, Value> {
        &self.fields
    }

    /// The typed record, or `None` if it is of another type.
    pub fn parse<R: Record + DeserializeOwned>(&self) -> Result<Option<R>> {
        if self.kind() != Some(R::TYPE) {
            return Ok(None);
        }
        R::deserialize(&self.fields).map(Some).map_err(|error| malformed(self.line, format!("{}: {error}", R::TYPE)))
    }
}

fn malformed(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::MalformedInput, format!("line {line} of the input: {cause}"))
        .with_hint(r#"give one JSON object a line, such as {"text":"…"}"#)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_version_that_is_too_new_is_refused_by_name() {
        let error = Incoming::new(3, json!({ "type": "packet", "v": 9 })).unwrap_err();
        assert_eq!(error.message, "the packet record on line 3 has version 9, and this wb reads up to version 1");
    }

    #[test]
    fn another_program_may_use_our_keys_for_its_own_ends() {
        let record = Incoming::new(1, json!({ "text": "hi", "v": 7, "observed": "yesterday" })).unwrap();
        assert_eq!((record.text(), record.observed()), (Some("hi"), None));
    }
}
