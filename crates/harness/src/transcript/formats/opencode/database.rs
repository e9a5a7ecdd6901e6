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
    let (connection, mut sessions) = (open(path)?, BTreeMap::<String, Stamp>::new());
    for table in SESSION_TABLES.into_iter().chain(ROW_TABLES) {
        if !has_table(&connection, table)? {
            continue;
        }
        let is_session = SESSION_TABLES.contains(&table);
        // `octet_length` comes from a row's header, so the text itself is not read.
        let sql = if is_session {
            format!("SELECT id, 0, format('%s %s', time_updated, title) FROM {table}")
        } else {
            format!(
                "SELECT session_id, sum(octet_length(data)), format('%d %d', count(*), max(time_updated)) FROM {table} GROUP BY 1"
            )
        };
        let mut statement = connection.prepare(&sql)?;
        for row in statement.query_map([], |row| {
            Ok((row.get::<_, String>(0)?, row.get::<_, Option<i64>>(1)?, row.get::<_, String>(2)?))
        })? {
            let (id, size, state) = row?;
            if let Some(stamp) = if is_session { Some(sessions.entry(id).or_default()) } else { sessions.get_mut(&id) }
            {
                stamp.size += size.unwrap_or(0).cast_unsigned();
                stamp.version = hash(&format!("{} {state}", stamp.version));
            }
        }
    }
    Ok(sessions)
}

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
        add_all(
            "part",
            "message_id = ? ORDER BY id",
            add("message", message, rows).as_str().unwrap_or_default(),
            rows,
        )?;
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
