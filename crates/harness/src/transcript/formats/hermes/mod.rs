//! Hermes Agent: one SQLite database, and one more for each profile.

mod database;
mod prompt;
mod reader;

use std::io::{self, Read};
use std::path::Path;

use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::database::Database;
use crate::transcript::{Found, Root, Transcript};

const DATABASE: &str = "state.db";
const PROFILES: &str = "profiles";

#[derive(Debug)]
pub struct Hermes;

impl Format for Hermes {
    fn harness(&self) -> Harness {
        Harness::HERMES
    }

    /// A root is Hermes's home, or one database.
    fn discover(&self, root: &Root, found: &mut Found) {
        if root.path.is_file() {
            found.add_database(root, &root.path, database::sessions);
            return;
        }
        found.add_database(root, &root.path.join(DATABASE), database::sessions);
        for profile in found.names_in(&root.path.join(PROFILES)) {
            let folder = Path::new(PROFILES).join(profile);
            for session in found.add_database(root, &root.path.join(&folder).join(DATABASE), database::sessions) {
                session.name = folder.join(&session.name);
            }
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::HermesReader)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let id = transcript.part.as_deref().unwrap_or_default();
        Database::read(&transcript.path, |database| database::export(database, id))?.finish()
    }

    fn profile_arguments(&self, name: &Path) -> Vec<String> {
        let profile = name.parent().and_then(|folder| folder.strip_prefix(PROFILES).ok()?.to_str());
        profile.map_or_else(Vec::new, |profile| vec!["--profile".to_owned(), profile.to_owned()])
    }
}
