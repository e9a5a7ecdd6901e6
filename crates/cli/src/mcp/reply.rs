use std::fmt::Display;

use serde_json::Value;
use wb_core::Record;

/// What an operation gives back. Its secrets are not masked yet: the server does that to every part.
#[derive(Debug, Default)]
pub struct Reply {
    pub parts: Vec<Part>,
    pub jpegs: Vec<Vec<u8>>,
    pub is_error: bool,
    /// Sent in place of `parts` if those need more than one page.
    pub parts_if_too_long: Option<Vec<Part>>,
    /// Set by an operation that gives only the [portion](super::Call::portion) that it was asked for.
    pub continuation: Option<Continuation>,
}

/// What comes after one portion of a reply that is too long to make whole for each page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Continuation {
    End,
    At(usize),
}

/// Each part begins a line.
#[derive(Debug)]
pub enum Part {
    Text(String),
    Json(Value),
}

impl Reply {
    pub fn text(text: &str) -> Self {
        Self::default().and_text(text)
    }

    pub fn record(record: &impl Record) -> Self {
        Self::default().and_record(record)
    }

    pub fn records<R: Record>(records: &[R]) -> Self {
        records.iter().fold(Self::default(), Self::and_record)
    }

    pub fn failure(record: &impl Record) -> Self {
        Self { is_error: true, ..Self::record(record) }
    }

    /// Says `if_empty` rather than nothing.
    #[must_use]
    pub fn or(self, if_empty: &str) -> Self {
        if self.parts.is_empty() { self.and_text(if_empty) } else { self }
    }

    #[must_use]
    pub fn and_text(mut self, text: &str) -> Self {
        self.parts.push(Part::Text(text.to_owned()));
        self
    }

    #[must_use]
    pub fn and_warnings(self, warnings: impl IntoIterator<Item = impl Display>) -> Self {
        warnings.into_iter().fold(self, |reply, warning| reply.and_text(&format!("Warning: {warning}")))
    }

    /// Adds a record without its version, which only programs need.
    #[must_use]
    pub fn and_record(self, record: &impl Record) -> Self {
        let mut value = serde_json::to_value(record.tagged()).unwrap_or_default();
        if let Some(fields) = value.as_object_mut() {
            fields.shift_remove("v");
        }
        self.and_json(value)
    }

    #[must_use]
    pub fn and_json(mut self, value: Value) -> Self {
        self.parts.push(Part::Json(value));
        self
    }
}
