//! OpenCode, and Kilo Code, which is built on it: rows in one SQLite database, or the same objects as files in the oldest
//! layout. Either way a session is first exported, and read from that.

mod database;
mod files;
mod reader;

use std::collections::HashSet;
use std::io::{self, Read};

use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::database::Database;
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct OpenCode(pub &'static Harness);

impl Format for OpenCode {
    fn harness(&self) -> Harness {
        self.0.clone()
    }

    /// A root is the data folder, or one database.
    fn discover(&self, root: &Root, found: &mut Found) {
        // Kilo Code's first releases kept OpenCode's name for the database.
        let is_database = |name: &String| {
            (name.starts_with("opencode") || name.starts_with(self.0.as_str())) && name.ends_with(".db")
        };
        let databases = match wb_store::read::names_in(&root.path) {
            _ if root.path.is_file() => vec![root.path.clone()],
            Ok(names) if names.is_empty() => return,
            Ok(names) => names.into_iter().filter(is_database).map(|name| root.path.join(name)).collect(),
            Err(error) => return found.note(root.path.clone(), io::Error::other(error)),
        };
        // A migration leaves the files behind.
        let mut migrated = HashSet::new();
        for path in databases {
            let sessions = found.add_database(root, &path, database::sessions);
            migrated.extend(sessions.iter().filter_map(|session| session.part.clone()));
        }
        for (path, (id, stamp)) in files::sessions(&root.path.join("storage"), &migrated) {
            found.transcripts.push(Transcript::exported(root, &path, id, stamp));
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::OpenCodeReader::default())
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let path = &transcript.path;
        let id = transcript.part.as_deref().unwrap_or_default();
        if path.extension().is_some_and(|extension| extension == "json") {
            files::export(path, id)?.finish()
        } else {
            Database::read(path, |database| database::export(database, id))?.finish()
        }
    }
}
