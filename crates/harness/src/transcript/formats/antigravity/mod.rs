//! Antigravity, the editor and the CLI. A conversation is spread over these files, which an export joins:
//!
//! - `brain/<id>/.system_generated/logs/transcript_full.jsonl` has its steps, and `transcript.jsonl` the same cut short.
//!   Older editors call the short one `overview.txt`.
//! - `conversations/<id>.db` has the steps again, with their tokens, and the folder.
//! - `annotations/<id>.pbtxt` has its title.
//! - `history.jsonl` has the CLI's prompts, with the folder that each was typed in.

mod database;
mod export;
mod protobuf;
mod reader;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::{Found, Root, Stamp, Transcript};

#[derive(Debug)]
pub struct Antigravity;

impl Format for Antigravity {
    fn harness(&self) -> Harness {
        Harness::ANTIGRAVITY
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let conversations = root.path.join("conversations");
        let stored = found.names_in(&conversations);
        let mut ids = BTreeSet::from_iter(found.names_in(&root.path.join("brain")));
        ids.extend(stored.iter().filter_map(|name| Some(name.strip_suffix(".db")?.to_owned())));
        ids.retain(|id| add_conversation(root, id, found));

        let encrypted =
            stored.iter().filter_map(|name| name.strip_suffix(".pb")).filter(|id| !ids.contains(*id)).count();
        if encrypted > 0 {
            let cause = format!("{encrypted} of these conversations exist only in encrypted form");
            found.note(conversations, io::Error::other(cause));
        }
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::AntigravityReader::new(
            transcript.name.file_stem().unwrap_or_default().to_string_lossy().into(),
        ))
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let id = transcript.part.as_deref().unwrap_or_default();
        let is_database = transcript.path.extension().is_some_and(|extension| extension == "db");
        let root = transcript.path.ancestors().nth(if is_database { 2 } else { 5 }).unwrap_or(&transcript.path);
        export::export(&Files { root, id }, (!is_database).then_some(&transcript.path))?.finish()
    }
}

/// Says whether the conversation has steps that can be read.
fn add_conversation(root: &Root, id: &str, found: &mut Found) -> bool {
    let files = Files { root: &root.path, id };
    for path in
        [files.log("transcript_full.jsonl"), files.log("transcript.jsonl"), files.log("overview.txt"), files.database()]
    {
        match path.metadata() {
            Ok(metadata) if metadata.len() > 0 => {
                let others = [files.database(), files.database().with_extension("db-wal"), files.annotations()];
                let stamp = others.iter().fold(Stamp::of(&metadata), |stamp, other| stamp.with_file(other));
                if found.is_new(&path) {
                    found.transcripts.push(Transcript::exported(root, &path, id.to_owned(), stamp));
                }
                return true;
            }
            Err(error) if error.kind() != io::ErrorKind::NotADirectory => found.note(path, error),
            _ => {}
        }
    }
    false
}

/// Where one conversation's files lie. They need not exist.
struct Files<'a> {
    root: &'a Path,
    id: &'a str,
}

impl Files<'_> {
    fn log(&self, name: &str) -> PathBuf {
        self.root.join(format!("brain/{}/.system_generated/logs/{name}", self.id))
    }

    fn database(&self) -> PathBuf {
        self.root.join(format!("conversations/{}.db", self.id))
    }

    fn annotations(&self) -> PathBuf {
        self.root.join(format!("annotations/{}.pbtxt", self.id))
    }
}
