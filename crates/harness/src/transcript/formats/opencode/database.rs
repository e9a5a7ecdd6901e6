//! Reads the session tables of OpenCode's database, and no others.

use rusqlite::{Result, Row};

use crate::transcript::database::{Database, Sessions, bytes, columns, text};
use crate::transcript::export::Export;

const SESSION_TABLES: [&str; 2] = ["session_v2", "session"];
const ROW_TABLES: [&str; 3] = ["session_message", "message", "part"];

/// What we take of a row. A session's other columns include the secret by which it is shared.
const COLUMNS: &[&str] = &["id", "parent_id", "directory", "title", "type", "time_created"];

pub fn sessions(database: &Database) -> Result<Sessions> {
    let mut sessions = Sessions::new();
    for table in SESSION_TABLES {
        if database.has_table(table)? {
            database.list(&format!("SELECT id, 0, time_updated, title FROM {table}"), &mut sessions)?;
        }
    }
    for table in ROW_TABLES {
        if database.has_table(table)? {
            let totals = "session_id, sum(octet_length(data)), count(*), max(time_updated)";
            database.refine(&format!("SELECT {totals} FROM {table} GROUP BY 1"), &mut sessions)?;
        }
    }
    Ok(sessions)
}

/// A session's rows in the order of its conversation: the session, then each message followed by its parts.
pub fn export(database: &Database, id: &str) -> Result<Export> {
    let mut export = Export::default();
    // A session that is in the tables of both versions has been migrated.
    if database.has_table("session_v2")? && add_all(database, "session_v2", "id = ?", id, &mut export)? > 0 {
        return with_whole_messages(database, id, export);
    }
    add_all(database, "session", "id = ?", id, &mut export)?;
    // Between the versions, the newer messages belonged to the older table of sessions.
    if database.has_table("session_message")? && !has_older_messages(database, id)? {
        return with_whole_messages(database, id, export);
    }
    database.each_row("SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id", [id], |message| {
        add("message", message, &mut export);
        let message_id = text(message, "id").unwrap_or_default();
        add_all(database, "part", "message_id = ? ORDER BY id", &message_id, &mut export).map(drop)
    })?;
    Ok(export)
}

fn has_older_messages(database: &Database, id: &str) -> Result<bool> {
    Ok(database.has_table("message")? && database.has_row("SELECT 1 FROM message WHERE session_id = ?", id)?)
}

/// Adds the messages of version 2, which hold their parts.
fn with_whole_messages(database: &Database, id: &str, mut export: Export) -> Result<Export> {
    let is_numbered = database.has_row("SELECT 1 FROM pragma_table_info(?) WHERE name = 'seq'", "session_message")?;
    let order = if is_numbered { "seq" } else { "time_created, id" };
    add_all(database, "session_message", &format!("session_id = ? ORDER BY {order}"), id, &mut export)?;
    Ok(export)
}

/// Returns how many rows there were.
fn add_all(database: &Database, table: &str, clause: &str, key: &str, export: &mut Export) -> Result<usize> {
    let mut count = 0;
    database.each_row(&format!("SELECT * FROM {table} WHERE {clause}"), [key], |row| {
        add(table, row, export);
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

fn add(table: &str, row: &Row<'_>, export: &mut Export) {
    export.add(table, &columns(row, COLUMNS), bytes(row, "data"));
}
