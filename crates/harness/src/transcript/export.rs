//! One session as JSONL, put together from rows of a database or from several files.
//!
//! Each line is `{"table", "row", "data"}`: where it came from, the columns that were taken, and a JSON value. An
//! export holds all that its reader needs, so an archived copy reads as the original did.

use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use super::json::{Json, Parser};
use super::lines::DOCUMENT_LIMIT;
use super::{Root, Stamp, Transcript};

#[derive(Default)]
pub(super) struct Export {
    lines: Vec<u8>,
}

impl Export {
    /// `data` is JSON as the harness wrote it. If it is damaged, so is just this line.
    pub fn add(&mut self, table: &str, row: &Value, data: Option<&[u8]>) {
        if self.lines.len() <= DOCUMENT_LIMIT {
            self.lines.extend(format!(r#"{{"table":"{table}","row":{row},"data":"#).bytes());
            // Valid JSON has newlines only between its tokens.
            self.lines.extend(data.unwrap_or(b"null").iter().map(|byte| if *byte == b'\n' { b' ' } else { *byte }));
            self.lines.extend(b"}\n");
        }
    }

    pub fn finish(self) -> io::Result<Box<dyn Read>> {
        if self.lines.len() > DOCUMENT_LIMIT {
            return Err(too_large());
        }
        Ok(Box::new(io::Cursor::new(self.lines)))
    }
}

/// All of a stream that is to go into an export.
pub(super) fn read_whole(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(DOCUMENT_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > DOCUMENT_LIMIT { Err(too_large()) } else { Ok(bytes) }
}

pub(super) fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("the session is over the limit of {} MiB", DOCUMENT_LIMIT >> 20),
    )
}

impl Transcript {
    /// A session that its format exports from the file at `path`.
    pub(super) fn exported(root: &Root, path: &Path, id: String, stamp: Stamp) -> Self {
        // An id becomes the name of an archived file.
        let name = format!("{}.jsonl", id.replace(['/', '\0'], "_")).into();
        Self { format: root.format, path: path.to_owned(), name, part: Some(id), stamp, archived: false }
    }
}

/// A whole file of a session.
pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, size) = wb_store::read::open_regular(path)?;
    if size > DOCUMENT_LIMIT as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(DOCUMENT_LIMIT as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The value in a file that is one JSON document.
pub(super) fn document<'a>(bytes: &'a [u8], parser: &'a mut Parser) -> io::Result<Json<'a>> {
    let value = parser.whole(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    value.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "it is not one whole JSON document"))
}

/// The items of a document's list of messages. Without one, the format has changed, and that must not pass in silence.
pub(super) fn messages(list: Json<'_>) -> io::Result<impl Iterator<Item = Json<'_>>> {
    let missing = || io::Error::new(io::ErrorKind::InvalidData, "it has no list of messages where one is expected");
    list.is_array().then(|| list.items()).ok_or_else(missing)
}

/// The lines of a JSONL file, but for blank ones and a last one that is still being written.
pub(super) fn finished_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_finished = |line: &&[u8]| line.ends_with(b"\n") || Parser::default().whole(line).is_some();
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(is_finished);
    lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// An object with just these members of another. What a format does not name is never exported.
pub(super) fn pick(object: Json<'_>, keys: &[&str]) -> Vec<u8> {
    let mut picked = vec![b'{'];
    for (key, value) in object.members().filter(|(key, value)| value.exists() && keys.contains(&key.word())) {
        if picked.len() > 1 {
            picked.push(b',');
        }
        picked.extend([key.raw(), b":", value.raw()].into_iter().flatten());
    }
    picked.push(b'}');
    picked
}

/// The same, from a file that only describes a session. If that is missing or damaged, the messages are still read.
pub(super) fn pick_from_file(path: &Path, keys: &[&str]) -> Vec<u8> {
    let bytes = read_file(path).unwrap_or_default();
    pick(document(&bytes, &mut Parser::default()).unwrap_or(Json::ABSENT), keys)
}
