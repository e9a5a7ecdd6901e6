//! From what a person typed to a session's native id.

use std::collections::BTreeSet;

use uuid::Uuid;
use wb_core::{Error, ErrorCode, Harness, Result, by_prefix};
use wb_harness::transcript::{self, Archive};
use wb_store::Places;

use crate::{Run, Start};

pub fn resolve(places: &Places, harness: &Harness, start: &Start) -> Result<Start> {
    Ok(match start {
        Start::New => Start::New,
        Start::Resume(given) => Start::Resume(native_id(places, harness, given)?),
        Start::Fork(given) => Start::Fork(native_id(places, harness, given)?),
    })
}

/// An id that we have not seen goes to the harness as it is, which then says whether it knows it.
fn native_id(places: &Places, harness: &Harness, given: &str) -> Result<String> {
    let wanted = given.strip_prefix(&format!("{harness}:")).unwrap_or(given);
    if wanted.is_empty() || wanted.starts_with('-') {
        return Err(Error::new(ErrorCode::BadId, format!("`{given}` is not a session id"))
            .with_hint("`wb-history list` shows the sessions"));
    }
    if Uuid::try_parse(wanted).is_ok() {
        return Ok(wanted.to_owned());
    }
    let mut known = in_transcript_names(places, harness);
    for run in Run::all(places)?.value.iter().filter(|run| run.plan().intent.harness == *harness) {
        known.extend(run.dispatch().ok().flatten().and_then(|sent| sent.session).map(|session| session.native));
    }
    match by_prefix(wanted, "session", known, String::clone) {
        Err(error) if error.code == ErrorCode::NotFound => Ok(wanted.to_owned()),
        found => found,
    }
}

/// The UUIDs that end the names of a harness's transcripts.
fn in_transcript_names(places: &Places, harness: &Harness) -> BTreeSet<String> {
    let roots = transcript::own_roots(places, harness);
    transcript::discover(&roots, &Archive::new(places)).transcripts.iter().filter_map(id_in_name).collect()
}

fn id_in_name(transcript: &transcript::Transcript) -> Option<String> {
    const UUID_LENGTH: usize = 36;
    let stem = transcript.name.file_stem()?.to_str()?;
    if let Some(part) = transcript.part.as_deref() {
        return Some(part.to_owned());
    }
    let ending = stem.get(stem.len().checked_sub(UUID_LENGTH)?..)?;
    Uuid::try_parse(ending).is_ok().then(|| ending.to_owned())
}
