//! Reads a conversation's database, whose rows are Protocol Buffers. Their schema is not published: the field numbers
//! are those that others found in the program, and each is named here beside its use.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::percent_decode_str;
use rusqlite::Result;
use serde_json::{Value, json};

use super::protobuf::Message;
use crate::transcript::database::{Database, bytes};

#[derive(Default)]
pub struct Conversation {
    pub folder: Option<String>,
    pub branch: Option<String>,
    pub parent: Option<String>,
    /// By the index of the step that used the tokens.
    pub usage: BTreeMap<u64, Value>,
    /// In the shape of the log's lines.
    pub steps: Vec<Value>,
}

/// `with_steps` is for a conversation that has no log.
pub fn read(database: &Database, with_steps: bool) -> Result<Conversation> {
    let mut conversation = Conversation::default();
    each_message(database, "trajectory_metadata_blob", "data", |metadata| {
        let workspace = metadata.get(1);
        conversation.folder = workspace.text(1).or(metadata.text(7)).and_then(path_of_uri);
        conversation.branch = workspace.text(4).map(str::to_owned);
        conversation.parent = metadata.text(5).map(str::to_owned);
    })?;

    // A step names its model by a number.
    let mut model_names = HashMap::new();
    each_message(database, "gen_metadata", "data", |generation| {
        let request = generation.get(1);
        if let Some(name) = request.text(19).or(request.text(21)) {
            model_names.entry(request.get(4).number(1)).or_insert_with(|| name.to_owned());
        }
    })?;

    let payload = if with_steps { "step_payload" } else { "NULL" };
    database.each_row(&format!("SELECT idx, metadata, {payload} FROM steps ORDER BY idx"), [], |row| {
        let index = row.get::<_, i64>(0)?.unsigned_abs();
        let metadata = Message(bytes(row, 1).unwrap_or_default());
        let tokens = metadata.get(9);
        if !tokens.0.is_empty() {
            let usage = json!({
                "step_index": index,
                "created_at": created_at(metadata),
                "response": tokens.text(11),
                "model": model_names.get(&tokens.number(1)),
                "input_tokens": tokens.number(2),
                "output_tokens": tokens.number(3),
                "cache_write_tokens": tokens.number(4),
                "cache_read_tokens": tokens.number(5),
            });
            conversation.usage.insert(index, usage);
        }
        conversation.steps.extend(bytes(row, 2).and_then(|step| line_of(index, metadata, Message(step))));
        Ok(())
    })?;
    Ok(conversation)
}

fn each_message(database: &Database, table: &str, column: &str, mut consumer: impl FnMut(Message<'_>)) -> Result<()> {
    if !database.has_table(table)? {
        return Ok(());
    }
    database.each_row(&format!("SELECT {column} FROM {table}"), [], |row| {
        consumer(Message(bytes(row, 0).unwrap_or_default()));
        Ok(())
    })
}

fn path_of_uri(uri: &str) -> Option<String> {
    Some(percent_decode_str(uri.strip_prefix("file://")?).decode_utf8_lossy().into_owned())
}

/// In milliseconds, but only to the second, as in the log.
fn created_at(metadata: Message<'_>) -> Option<u64> {
    metadata.get(1).number(1).checked_mul(1000).filter(|millis| *millis > 0)
}

/// The line that the log would have for a prompt, a reply or a tool's result.
fn line_of(index: u64, metadata: Message<'_>, step: Message<'_>) -> Option<Value> {
    let is_from_user = metadata.number(3) == 4;
    let is_tool_call = metadata.get(4).text(2).is_some();
    let mut line = match step.number(1) {
        14 => {
            let input = step.get(19);
            let source = if is_from_user { "USER_EXPLICIT" } else { "SYSTEM" };
            json!({ "source": source, "type": "USER_INPUT", "content": input.text(2).or(input.text(1)) })
        }
        15 => {
            let reply = step.get(20);
            let calls = reply.all(7).map(|call| json!({ "name": call.text(2), "args": call.text(3) }));
            json!({
                "source": "MODEL",
                "type": "PLANNER_RESPONSE",
                "content": reply.text(1),
                "thinking": reply.text(3),
                "tool_calls": calls.collect::<Value>(),
            })
        }
        _ if is_tool_call => json!({ "source": "MODEL", "type": "GENERIC", "content": step.get(140).get(2).text(1) }),
        _ => return None,
    };
    line["step_index"] = index.into();
    line["created_at"] = created_at(metadata).into();
    line["status"] = match step.number(4) {
        3 => "DONE",
        6 | 7 | 12 => "ERROR",
        _ => "RUNNING",
    }
    .into();
    Some(line)
}
