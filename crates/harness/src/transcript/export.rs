//! One session as JSONL, put together from rows of a database or from several files.
//!
//! Each line is `{"table", "row", "data"}`: where it came from, the columns that were taken, and a JSON value. An
//! export holds all that its reader needs, so an archived copy reads as the original did.

use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use super::reading::DOCUMENT_LIMIT;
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
