//! What goes before the model. Nothing gets into a [`Reply`] without its secrets being masked.

use serde_json::Value;
use wb_core::{Error, Record, Result};
use wb_source::secrets;

/// The most bytes of text in one reply: under the size at which either harness cuts a result.
const PAGE_BYTES: usize = 24_000;

/// Text, and perhaps pictures. It has no structured content, with which Codex would drop them.
#[derive(Debug, Default)]
pub struct Reply {
    text: String,
    pub jpegs: Vec<Vec<u8>>,
    pub is_error: bool,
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

    /// Says `if_empty` rather than nothing.
    #[must_use]
    pub fn or(self, if_empty: &str) -> Self {
        if self.text.is_empty() { self.and_text(if_empty) } else { self }
    }

    pub fn failure(record: &impl Record) -> Self {
        Self { is_error: true, ..Self::record(record) }
    }

    #[must_use]
    pub fn and_text(mut self, text: &str) -> Self {
        self.text.push_str(&secrets::mask(text));
        self.text.push('\n');
        self
    }

    #[must_use]
    pub fn and_warnings(self, warnings: impl IntoIterator<Item = impl std::fmt::Display>) -> Self {
        warnings.into_iter().fold(self, |reply, warning| reply.and_text(&format!("Warning: {warning}")))
    }

    /// Adds a record without what only programs need. Of `observed`, the source and the grade stay.
    #[must_use]
    pub fn and_record(self, record: &impl Record) -> Self {
        let mut value = serde_json::to_value(record.tagged()).unwrap_or_default();
        if let Some(fields) = value.as_object_mut() {
            fields.shift_remove("v");
        }
        self.and_json(value)
    }

    #[must_use]
    pub fn and_json(mut self, mut value: Value) -> Self {
        prepare(&mut value);
        self.text.push_str(&format!("{value}\n"));
        self
    }

    pub fn as_text(&self) -> &str {
        self.text.trim_end_matches('\n')
    }

    pub fn is_too_long(&self) -> bool {
        self.as_text().len() > PAGE_BYTES
    }

    /// The page that starts at `cursor`. The text was masked whole, so no secret can hide across two pages.
    pub(super) fn page(self, cursor: usize) -> Result<Self> {
        let Some(rest) = self.as_text().get(cursor..).filter(|rest| cursor == 0 || !rest.is_empty()) else {
            return Err(Error::new("bad-cursor", "the cursor does not fit this reply").with_hint("call without it"));
        };
        let (page, left) = first_page(rest);
        let more =
            format!("\n[{left} more bytes. Repeat this call with \"cursor\": {} to go on.]", cursor + page.len());
        Ok(Self { text: format!("{page}{}", if left > 0 { &more } else { "" }), ..self })
    }

    /// The first page, for a call that must not be repeated.
    pub(super) fn cut(self) -> Self {
        match first_page(self.as_text()) {
            (_, 0) => self,
            (page, left) => Self { text: format!("{page}\n[{left} more bytes were left out.]"), ..self },
        }
    }
}

/// A page that ends with a line where it can, and the number of bytes after it.
fn first_page(text: &str) -> (&str, usize) {
    let room = &text[..text.floor_char_boundary(PAGE_BYTES)];
    let line_end = room.rfind('\n').filter(|end| room.len() < text.len() && *end > PAGE_BYTES / 2);
    let page = line_end.map_or(room, |end| &room[..=end]);
    (page, text.len() - page.len())
}

/// Strings are masked before they are escaped, because `\n` before a token would hide where it begins.
fn prepare(value: &mut Value) {
    match value {
        Value::String(text) => *text = secrets::mask(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(prepare),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            if let Some(Value::Object(observed)) = fields.get_mut("observed") {
                observed.retain(|key, _| key == "sourceRef" || key == "verification");
            }
            fields.values_mut().for_each(prepare);
        }
        _ => {}
    }
}
