//! Reads the session tables of OpenCode's database, and no others.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Result, Row};
use serde_json::{Map, Value};

use super::Rows;
use crate::transcript::Stamp;
use crate::transcript::sink::hash;

/// Version 2 first: a session that is in both has been migrated.
const SESSION_TABLES: [&str; 2] = ["session_v2", "session"];
const ROW_TABLES: [&str; 3] = ["session_message", "message", "part"];

/// What we take of a row. A session's other columns include the secret by which it is shared.
const COLUMNS: &[&str] = &["id", "parent_id", "directory", "title", "type", "time_created"];

/// Read-only but not immutable, so that what is still in the write-ahead log is seen.
fn open(path: &Path) -> Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    // One snapshot for all the queries that follow.
    connection.execute_batch("BEGIN")?;
    Ok(connection)
}

fn has_table(connection: &Connection, table: &str) -> Result<bool> {
    connection.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?")?.exists([table])
}

/// Each session's id, with a stamp that changes when any of its rows does.
pub fn sessions(path: &Path) -> Result<BTreeMap<String, Stamp>> {
    let connection = open(path)?;
    let mut sessions = BTreeMap::<String, Stamp>::new();
    for table in SESSION_TABLES {
        for state in table_states(&connection, table, "id, 0, format('%s %s', time_updated, title)", "")? {
            state.add_to(sessions.entry(state.session.clone()).or_default());
        }
    }
    // `octet_length` comes from a row's header, so the text itself is not read.
    let totals = "session_id, sum(octet_length(data)), format('%d %d', count(*), max(time_updated))";
    for table in ROW_TABLES {
        for state in table_states(&connection, table, totals, "GROUP BY 1")? {
            if let Some(stamp) = sessions.get_mut(&state.session) {
                state.add_to(stamp);
            }
        }
    }
    Ok(sessions)
}

/// What one table holds of one session.
struct TableState {
    session: String,
    bytes: u64,
    /// A text that changes when the rows do.
    version: String,
}

impl TableState {
    fn add_to(&self, stamp: &mut Stamp) {
        stamp.size += self.bytes;
        stamp.version = hash(&format!("{} {}", stamp.version, self.version));
    }
}

/// `columns` selects the fields of a [`TableState`], in order. A table that does not exist holds nothing.
fn table_states(connection: &Connection, table: &str, columns: &str, grouping: &str) -> Result<Vec<TableState>> {
    if !has_table(connection, table)? {
        return Ok(Vec::new());
    }
    let mut statement = connection.prepare(&format!("SELECT {columns} FROM {table} {grouping}"))?;
    let states = statement.query_map([], |row| {
        let bytes = row.get::<_, Option<i64>>(1)?.unwrap_or(0).cast_unsigned();
        Ok(TableState { session: row.get(0)?, bytes, version: row.get(2)? })
    })?;
    states.collect()
}

/// Adds a session's rows in the order of its conversation: the session, then each message followed by its parts.
pub fn export(path: &Path, id: &str, rows: &mut Rows) -> Result<()> {
    let connection = open(path)?;
    let add_all = |table: &str, clause: &str, key: &str, rows: &mut Rows| -> Result<Vec<Value>> {
        let mut statement = connection.prepare(&format!("SELECT * FROM {table} WHERE {clause}"))?;
        statement.query_map([key], |row| Ok(add(table, row, rows)))?.collect()
    };
    let is_migrated = has_table(&connection, "session_v2")? && !add_all("session_v2", "id = ?", id, rows)?.is_empty();
    if is_migrated {
        return add_all("session_message", "session_id = ? ORDER BY seq", id, rows).map(drop);
    }
    add_all("session", "id = ?", id, rows)?;
    let mut messages = connection.prepare("SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id")?;
    let mut messages = messages.query([id])?;
    while let Some(message) = messages.next()? {
        let message_id = add("message", message, rows);
        add_all("part", "message_id = ? ORDER BY id", message_id.as_str().unwrap_or_default(), rows)?;
    }
    Ok(())
}

/// Exports one row, and returns its id.
fn add(table: &str, row: &Row<'_>, rows: &mut Rows) -> Value {
    let column = |name: &&str| match row.get_ref(*name).ok()? {
        ValueRef::Text(text) => Some(((*name).to_owned(), String::from_utf8_lossy(text).into())),
        ValueRef::Integer(number) => Some(((*name).to_owned(), number.into())),
        _ => None,
    };
    let columns = Value::from(COLUMNS.iter().filter_map(column).collect::<Map<_, _>>());
    let data = row.get_ref("data").ok().and_then(|data| data.as_bytes().ok());
    rows.add(table, &columns, data.unwrap_or(b"null"));
    columns["id"].clone()
}
