//! Cursor. Its sessions belong to the editor, which has no command for reopening one.

use wb_core::Harness;

use crate::description::{Description, Transcripts};
use crate::location::Location::{self, Home, Inside};
use crate::transcript::formats;

const ID: &Harness = &Harness::CURSOR;

const FOLDER: Location = Home(".cursor");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    shell_marks: &["CURSOR_AGENT"],
    transcripts: Some(Transcripts::new(formats::CURSOR, &[Inside(&FOLDER, "projects")])),
    ..Description::new(ID, "Cursor")
};
