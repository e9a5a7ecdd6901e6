//! Replays a chat's log. Each line is `{kind, k, v, i}`: an operation, a path, a value, and for an array a length.

use std::collections::HashSet;

use serde_json::Value;

use crate::transcript::export::finished_lines;
use crate::transcript::json::{Json, Parser};

const START: u64 = 0;
const SET: u64 = 1;
const APPEND: u64 = 2;
const DELETE: u64 = 3;

/// No real path is a tenth as long, and a longer one would let values nest without end.
const PATH_LIMIT: usize = 64;

#[derive(Default)]
pub struct Replayed {
    pub chat: Value,
    /// Counted from 1.
    pub damaged_lines: Vec<usize>,
    /// Requests that the user took back.
    undone: Vec<Value>,
}

pub fn replay(log: &[u8]) -> Replayed {
    let mut replayed = Replayed::default();
    let mut parser = Parser::default();
    for (index, line) in finished_lines(log).enumerate() {
        if parser.whole(line).and_then(|change| replayed.apply(change)).is_none() {
            replayed.damaged_lines.push(index + 1);
        }
    }
    replayed.restore_undone();
    replayed
}

impl Replayed {
    /// `None` if the change makes no sense.
    fn apply(&mut self, change: Json<'_>) -> Option<()> {
        let kind = change.get("kind").number()?;
        let path: Vec<Json<'_>> = change.get("k").items().collect();
        if kind == START {
            self.chat = change.get("v").to_value();
            return Some(());
        }
        let mut target = Some(&mut self.chat).filter(|_| path.len() <= PATH_LIMIT)?;
        for step in &path {
            target = child(target, *step)?;
        }
        match kind {
            SET => *target = change.get("v").to_value(),
            DELETE => *target = Value::Null,
            APPEND => {
                if target.is_null() {
                    *target = Value::Array(Vec::new());
                }
                let items = target.as_array_mut()?;
                let kept = change.get("i").number().map_or(items.len(), |length| items.len().min(length as usize));
                let cut = items.split_off(kept);
                items.extend(change.get("v").items().map(Json::to_value));
                if matches!(path[..], [only] if only.word() == "requests") {
                    self.undone.extend(cut);
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// They were said, and the file still has them. Each goes back where its time puts it.
    fn restore_undone(&mut self) {
        let Some(requests) = self.chat.get_mut("requests").and_then(Value::as_array_mut) else { return };
        let mut ids: HashSet<String> = requests.iter().map(|request| request["requestId"].to_string()).collect();
        let count = requests.len();
        requests.extend(self.undone.drain(..).rev().filter(|request| ids.insert(request["requestId"].to_string())));
        if requests.len() > count {
            requests.sort_by_key(|request| request["timestamp"].as_u64());
        }
    }
}

/// A member is made if it is missing, and so is the item just past an array's end.
fn child<'v>(parent: &'v mut Value, step: Json<'_>) -> Option<&'v mut Value> {
    if parent.is_null() && step.is_string() {
        *parent = Value::Object(serde_json::Map::new());
    }
    match parent {
        Value::Object(members) => Some(members.entry(step.text()?).or_insert(Value::Null)),
        Value::Array(items) => {
            let index = usize::try_from(step.number()?).ok()?;
            if index == items.len() {
                items.push(Value::Null);
            }
            items.get_mut(index)
        }
        _ => None,
    }
}
