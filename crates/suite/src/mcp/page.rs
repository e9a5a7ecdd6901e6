//! What goes before the model: one page of a reply, with its secrets masked.

use serde_json::{Map, Value};
use wb_cli::mcp::{Call, Continuation, Effect, Operation, Part, Reply, bad_arguments};
use wb_core::{Error, ErrorCode, Result};
use wb_source::secrets;

/// The most bytes of text in one reply: under the size at which either harness cuts a result.
const PAGE_BYTES: usize = 24_000;

/// A cursor is a portion of the reply times this, plus the bytes of that portion that were sent already.
const PORTION_STEP: usize = 1_000_000_000;

/// Text, and perhaps pictures. It has no structured content, with which Codex would drop them.
#[derive(Debug)]
pub struct Page {
    pub text: String,
    pub jpegs: Vec<Vec<u8>>,
    pub is_error: bool,
}

impl Page {
    /// Runs an operation, and gives the page of its reply that the arguments ask for.
    pub fn of_call(operation: &Operation, call: &Call, mut arguments: Map<String, Value>) -> Result<Self> {
        // Nothing is said to a model while it is unknown what was purged.
        secrets::purged::list()?;
        if operation.effect != Effect::Reads {
            return Ok(Self::whole(operation.call(call, arguments)?).cut());
        }
        let cursor = arguments.shift_remove("cursor").unwrap_or_default();
        let cursor: Option<usize> = serde_json::from_value(cursor).map_err(bad_arguments)?;
        let cursor = cursor.unwrap_or(0);
        let reply = operation.call(&Call { portion: cursor / PORTION_STEP, ..call.clone() }, arguments)?;
        let continuation = reply.continuation;
        Self::whole(reply).starting_at(cursor, continuation)
    }

    pub fn of_error(error: &Error) -> Self {
        Self::whole(Reply::failure(error)).cut()
    }

    /// The text is masked before it is cut, so no secret can hide across two pages.
    fn whole(reply: Reply) -> Self {
        let mut text = masked_text(reply.parts);
        if let Some(parts) = reply.parts_if_too_long.filter(|_| text.len() > PAGE_BYTES) {
            text = masked_text(parts);
        }
        Self { text, jpegs: reply.jpegs, is_error: reply.is_error }
    }

    fn starting_at(self, cursor: usize, continuation: Option<Continuation>) -> Result<Self> {
        let sent = if continuation.is_some() { cursor % PORTION_STEP } else { cursor };
        let Some(rest) = self.text.get(sent..).filter(|rest| sent == 0 || !rest.is_empty()) else {
            return Err(
                Error::new(ErrorCode::BadCursor, "the cursor does not fit this reply").with_hint("call without it")
            );
        };
        let (page, left) = first_page(rest);
        let go_on = |cursor: usize| format!("Repeat this call with \"cursor\": {cursor} to go on.");
        let notice = match (left, continuation) {
            (0, None | Some(Continuation::End)) => String::new(),
            // The pages make the whole when they are joined, so a portion's last line must end.
            (0, Some(Continuation::At(next))) => format!("\n\n[There is more. {}]", go_on(next * PORTION_STEP)),
            (_, Some(Continuation::At(_))) => format!("\n[There is more. {}]", go_on(cursor + page.len())),
            _ => format!("\n[{left} more bytes. {}]", go_on(cursor + page.len())),
        };
        Ok(Self { text: format!("{page}{notice}"), ..self })
    }

    /// The first page, for a call that must not be repeated.
    fn cut(self) -> Self {
        match first_page(&self.text) {
            (_, 0) => self,
            (page, left) => Self { text: format!("{page}\n[{left} more bytes were left out.]"), ..self },
        }
    }
}

fn masked_text(parts: Vec<Part>) -> String {
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Text(words) => text.push_str(&secrets::mask(&words)),
            Part::Json(mut value) => {
                prepare(&mut value);
                text.push_str(&value.to_string());
            }
        }
        text.push('\n');
    }
    text.truncate(text.trim_end_matches('\n').len());
    text
}

/// A page that ends with a line where it can, and the number of bytes after it.
fn first_page(text: &str) -> (&str, usize) {
    let room = &text[..text.floor_char_boundary(PAGE_BYTES)];
    let line_end = room.rfind('\n').filter(|end| room.len() < text.len() && *end > PAGE_BYTES / 2);
    let page = line_end.map_or(room, |end| &room[..=end]);
    (page, text.len() - page.len())
}

/// Masks a value, and drops its nulls and all of `observed` but the source and the grade.
///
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
