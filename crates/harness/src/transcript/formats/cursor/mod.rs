//! Cursor has three stores, and one session may lie in two of them.
//!
//! Its agent writes a transcript for other programs to read, which has no results and few times. The editor and the CLI
//! each keep their own chats whole, in databases. Where a database has a session, that is what we read, and
//! `missing_turns` adds whatever only the transcript has.

mod bubbles;
mod cli;
mod editor;
mod missing_turns;
mod project;
mod reader;
mod text_form;

use std::path::Path;

pub use cli::CursorCli;
pub use editor::CursorEditor;
use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

/// The agent's transcripts.
#[derive(Debug)]
pub struct Cursor;

impl Format for Cursor {
    fn harness(&self) -> Harness {
        Harness::CURSOR
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        if root.path.is_file() {
            return;
        }
        found.walk(root, &["agent-tools", "terminals", "mcps", "assets"], &|name| {
            let in_place = || root.path.join(name).iter().any(|folder| folder == project::TRANSCRIPTS);
            name.extension().is_some_and(|extension| extension == "jsonl" || (extension == "txt" && in_place()))
        });
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::TranscriptReader::new(transcript))
    }

    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        // The text form is the older of the two.
        SessionCopy::by_file_name(transcript, transcript.file_name().ends_with(".jsonl").into())
    }

    fn is_filed_under(&self, name: &Path, folder: &Path) -> bool {
        project::slug_in(name) == Some(&project::slug_of(&folder.to_string_lossy()))
    }
}
