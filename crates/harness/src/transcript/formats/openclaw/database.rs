//! Reads the transcript tables of an agent's database, and no others: it holds the agent's credentials too.

use std::io;
use std::path::Path;

use rusqlite::Result;
use serde_json::{Value, json};
use wb_store::read;

use crate::transcript::database::{Database, Sessions, bytes, columns, text};
use crate::transcript::export::{Export, read_whole};
use crate::transcript::json::Parser;

/// Whole transcripts from before a reset, or of sessions that were deleted.
const ARCHIVES: &str = "session_transcript_archives";
/// The events of sessions that have long been idle.
const COLD_ARCHIVES: &str = "session_transcript_cold_archives";

const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

pub fn sessions(database: &Database) -> Result<Sessions> {
    let mut sessions = Sessions::new();
    // Before its sessions moved here, the database held only credentials and memory.
    if !database.has_table("transcript_events")? {
        return Ok(sessions);
    }
    // The index alone answers this. The size is an estimate.
    database.list("SELECT session_id, count(*) * 2000, max(seq) FROM transcript_events GROUP BY 1", &mut sessions)?;
    for table in [ARCHIVES, COLD_ARCHIVES] {
        if database.has_table(table)? {
            let query = format!("SELECT session_id, length(archive_blob), archive_sha256 FROM {table}");
            database.list(&query, &mut sessions)?;
        }
    }
    if database.has_table("transcript_rewrite_watermarks")? {
        database.refine("SELECT session_id, 0, generation FROM transcript_rewrite_watermarks", &mut sessions)?;
    }
    if database.has_table("session_nodes")? {
        database.refine("SELECT current_session_id, 0, label FROM session_nodes", &mut sessions)?;
    }
    Ok(sessions)
}

/// Bytes of a transcript, perhaps compressed.
enum Stored {
    Event(Vec<u8>),
    Archive(Vec<u8>),
    Cold(Vec<u8>),
    /// The name of a cold archive that lies outside the database.
    ColdFile(String),
}

pub fn export(path: &Path, id: &str) -> io::Result<Export> {
    let (window, pieces) = Database::read(path, |database| Ok((window(database, id)?, pieces(database, id)?)))?;
    let mut export = Export::default();
    export.add("window", &window, None);
    for piece in pieces {
        match piece {
            Stored::Event(event) => export.add("event", &Value::Null, Some(&decompress(event)?)),
            Stored::Archive(archive) => {
                lines(&decompress(archive)?).for_each(|event| export.add("event", &Value::Null, Some(event)));
            }
            Stored::Cold(archive) => add_cold(&decompress(archive)?, &mut export),
            Stored::ColdFile(name) => {
                let folder = path.ancestors().nth(2).unwrap_or(path).join("sessions/cold");
                let file = folder.join(Path::new(&name).file_name().unwrap_or_default());
                let archive = read_whole(read::open_regular(&file)?.0)?;
                add_cold(&decompress(archive)?, &mut export);
            }
        }
    }
    Ok(export)
}

/// What the database says of a session, which it calls a window: one key, such as a chat's, has many in turn.
fn window(database: &Database, id: &str) -> Result<Value> {
    let mut window = json!({ "id": id });
    if !database.has_table("session_nodes")? || !database.has_table("session_windows")? {
        return Ok(window);
    }
    database.each_row("SELECT * FROM session_nodes WHERE current_session_id = ?", [id], |node| {
        window["label"] = text(node, "label").into();
        Ok(())
    })?;
    let parent = "SELECT parent.session_id FROM session_windows child JOIN session_windows parent \
        ON parent.session_key = child.spawned_by AND parent.created_at <= child.created_at \
        WHERE child.session_id = ? ORDER BY parent.created_at DESC LIMIT 1";
    database.each_row(parent, [id], |row| {
        window["parent"] = columns(row, &["session_id"])["session_id"].take();
        Ok(())
    })?;
    Ok(window)
}

/// Oldest first.
fn pieces(database: &Database, id: &str) -> Result<Vec<Stored>> {
    let mut pieces = Vec::new();
    if database.has_table(ARCHIVES)? {
        let query = format!("SELECT archive_blob FROM {ARCHIVES} WHERE session_id = ? ORDER BY created_at");
        database.each_row(&query, [id], |row| {
            pieces.extend(bytes(row, 0).map(|archive| Stored::Archive(archive.to_owned())));
            Ok(())
        })?;
    }
    if database.has_table(COLD_ARCHIVES)? {
        let query = format!("SELECT archive_blob, archive_name FROM {COLD_ARCHIVES} WHERE session_id = ?");
        database.each_row(&query, [id], |row| {
            let inside = bytes(row, 0).map(|archive| Stored::Cold(archive.to_owned()));
            pieces.extend(inside.or_else(|| text(row, 1).map(Stored::ColdFile)));
            Ok(())
        })?;
    }
    database.each_row("SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq", [id], |row| {
        let event = bytes(row, "event_json").or(bytes(row, "event_zstd"));
        pieces.extend(event.map(|event| Stored::Event(event.to_owned())));
        Ok(())
    })?;
    Ok(pieces)
}

fn decompress(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !bytes.starts_with(ZSTD_MAGIC) {
        return Ok(bytes);
    }
    // Bytes that don't decompress make one damaged line, and the rest of the session is still read.
    match read_whole(zstd::Decoder::new(bytes.as_slice())?) {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(error),
        outcome => Ok(outcome.unwrap_or_else(|_| b"<damaged zstd>".to_vec())),
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty())
}

/// A cold archive is a dump of rows, some of which are events.
fn add_cold(archive: &[u8], export: &mut Export) {
    let mut parser = Parser::default();
    for line in lines(archive) {
        match parser.whole(line) {
            Some(row) if row.get("kind").word() == "event" => {
                let event = row.get("row").get("event_json").text().unwrap_or_default();
                export.add("event", &Value::Null, Some(event.as_bytes()));
            }
            Some(_) => {}
            None => export.add("event", &Value::Null, Some(line)),
        }
    }
}
