//! OpenCode: rows in one SQLite database, or the same objects as files in its oldest layout.
//!
//! Either way a session is first exported as JSONL, one `{"table", "row", "data"}` object a line, and read from that.
//! The export is also what gets archived: the database holds credentials, and is never copied.

mod database;
mod files;
mod reader;

use std::io::{self, Read};
use std::path::Path;

use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::{Found, Root, Stamp, Transcript};

#[derive(Debug)]
pub struct OpenCode;

impl Format for OpenCode {
    fn harness(&self) -> Harness {
        Harness::OPENCODE
    }

    /// A root is OpenCode's data folder, or one database.
    fn discover(&self, root: &Root, found: &mut Found) {
        let is_database = |name: &String| name.starts_with("opencode") && name.ends_with(".db");
        let databases = match wb_store::read::names_in(&root.path) {
            _ if root.path.is_file() => vec![root.path.clone()],
            Ok(names) => names.into_iter().filter(is_database).map(|name| root.path.join(name)).collect(),
            Err(error) => return found.note(root.path.clone(), io::Error::other(error)),
        };
        let session = |path: &Path, (id, stamp): (String, Stamp)| {
            // An id becomes the name of an archived file.
            let name = format!("{}.jsonl", id.replace(['/', '\0'], "_")).into();
            Transcript { format: root.format, path: path.to_owned(), name, part: Some(id), stamp, archived: false }
        };
        let first = found.transcripts.len();
        for path in databases {
            match found.is_new(&path).then(|| database::sessions(&path)) {
                Some(Ok(sessions)) => found.transcripts.extend(sessions.into_iter().map(|one| session(&path, one))),
                Some(Err(error)) => found.note(path, io::Error::other(error)),
                None => {}
            }
        }
        // A migration leaves the files behind.
        let migrated: std::collections::HashSet<_> =
            found.transcripts[first..].iter().filter_map(|one| one.part.clone()).collect();
        let unmigrated = files::sessions(&root.path.join("storage"), &migrated);
        found.transcripts.extend(unmigrated.into_iter().map(|(path, one)| session(&path, one)));
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::OpenCodeReader::default())
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let path = &transcript.path;
        let id = transcript.part.as_deref().unwrap_or_default();
        let mut rows = Rows::default();
        if path.extension().is_some_and(|extension| extension == "json") {
            files::export(path, id, &mut rows)?;
        } else {
            database::export(path, id, &mut rows).map_err(io::Error::other)?;
        }
        rows.finish()
    }
}

/// The export of one session.
#[derive(Default)]
struct Rows {
    lines: Vec<u8>,
}

impl Rows {
    const LIMIT: usize = crate::transcript::reading::DOCUMENT_LIMIT;

    /// `data` is JSON as OpenCode wrote it. If it is damaged, so is just this line.
    fn add(&mut self, table: &str, row: &serde_json::Value, data: &[u8]) {
        if self.lines.len() <= Self::LIMIT {
            self.lines.extend(format!(r#"{{"table":"{table}","row":{row},"data":"#).bytes());
            // Valid JSON has newlines only between its tokens.
            self.lines.extend(data.iter().map(|byte| if *byte == b'\n' { b' ' } else { *byte }));
            self.lines.extend(b"}\n");
        }
    }

    fn finish(self) -> io::Result<Box<dyn Read>> {
        if self.lines.len() > Self::LIMIT {
            return Err(io::Error::other(format!("the session is over the limit of {} MiB", Self::LIMIT >> 20)));
        }
        Ok(Box::new(io::Cursor::new(self.lines)))
    }
}
