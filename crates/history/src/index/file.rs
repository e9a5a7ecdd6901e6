//! What the index knows of one transcript.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};
use wb_core::{Harness, Result, SessionId};
use wb_harness::transcript::{Facts, Stamp, Transcript, format_by_name, format_of};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::bookmarks::BookmarkLocation;

/// One reading of one transcript. Ids are never used again.
pub type FileId = u32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IndexedFile {
    pub id: FileId,
    pub harness: Harness,
    pub path: OsString,
    pub name: OsString,
    pub part: Option<String>,
    pub archived: bool,
    /// When the file was created, in milliseconds, where the file system knows.
    pub created: Option<u64>,
    pub facts: Facts,
    pub is_damaged: bool,
    /// More than some lines are lost: reading failed, or gave nothing that can be searched.
    pub is_unread: bool,
    pub bookmark: BookmarkLocation,
}

impl IndexedFile {
    pub fn session(&self) -> Option<SessionId> {
        Some(SessionId::new(self.harness.clone(), self.facts.native_id.as_ref()?))
    }

    pub fn transcript(&self) -> Result<Transcript> {
        Ok(Transcript {
            format: format_by_name(format_of(&self.harness)?, self.name.as_ref()),
            path: self.path.clone().into(),
            name: self.name.clone().into(),
            part: self.part.clone(),
            stamp: Stamp::default(),
            archived: self.archived,
        })
    }

    /// Of the files that hold the same message, the least is taken to be where it was first said.
    pub fn seniority(&self) -> impl Ord + use<> {
        let facts = &self.facts;
        (facts.has_copies, facts.parent.is_some(), facts.started, self.archived, self.created, self.path.clone())
    }
}

/// The same for one transcript from one look to the next.
pub fn transcript_key(transcript: &Transcript) -> u64 {
    let harness = xxh3_64(transcript.format.harness().as_str().as_bytes());
    let part = xxh3_64(transcript.part.as_deref().unwrap_or_default().as_bytes());
    xxh3_64_with_seed(transcript.path.as_os_str().as_encoded_bytes(), harness ^ part)
}

/// The same for all the files of a session.
pub fn session_key(session: &SessionId) -> u64 {
    xxh3_64_with_seed(session.native.as_bytes(), xxh3_64(session.harness.as_str().as_bytes()))
}
