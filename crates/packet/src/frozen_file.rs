//! The frozen file. It is JSONL: a seal, the manifest, then a line for each body.
//!
//! The seal holds a fingerprint of the manifest's line, and the manifest one of all the lines after it. So a change to
//! any byte shows, and the manifest can be trusted without reading a body.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Exit, Fingerprint, Record, Result};
use wb_store::{atomic, document, read};

use crate::{Item, Manifest};

const SEAL_LIMIT: u64 = 4096;
const MANIFEST_LIMIT: u64 = 128 << 20;
const BODIES_LIMIT: u64 = 512 << 20;

/// The first line of a frozen file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seal {
    /// Of the second line, with its newline.
    manifest: Fingerprint,
}

impl Record for Seal {
    const TYPE: &'static str = "packet.seal";
}

/// The text of one item in a frozen file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Body<'a> {
    text: Cow<'a, str>,
}

impl Record for Body<'_> {
    const TYPE: &'static str = "packet.body";
}

/// The lines that hold these items' texts.
pub fn encode_bodies(items: &[Item], texts: &[String]) -> Result<Vec<u8>> {
    let held = items.par_iter().zip(texts).filter(|(item, _)| item.has_body());
    Ok(held.map(|(_, text)| document::to_line(&Body { text: text.into() })).collect::<Result<Vec<_>>>()?.concat())
}

/// Writes the file unless it exists, and says whether it did.
pub fn create(path: &Path, manifest: &Manifest, bodies: &[u8]) -> Result<bool> {
    let manifest = document::to_line(manifest)?;
    if manifest.len() as u64 > MANIFEST_LIMIT || bodies.len() as u64 > BODIES_LIMIT {
        return Err(
            Error::refused(ErrorCode::TooLarge, "the packet is too large to be read back").with_hint("select less")
        );
    }
    let mut staged = atomic::Staged::new(path)?;
    for part in [&document::to_line(&Seal { manifest: Fingerprint::of_bytes(&manifest) })?, &manifest, bodies] {
        staged.write_all(part)?;
    }
    Ok(staged.create()?)
}

/// The bodies of a file whose manifest has been read and verified.
pub struct Bodies {
    reader: BufReader<fs_err::File>,
    path: PathBuf,
}

pub fn open(path: &Path) -> Result<(Manifest, Bodies)> {
    let mut reader = BufReader::new(read::open_regular(path)?.0);
    let mut line = |limit| {
        let mut line = Vec::new();
        reader.by_ref().take(limit).read_until(b'\n', &mut line).map(|_| line)
    };
    let seal: Seal = document::parse(&line(SEAL_LIMIT)?).map_err(|error| match error.code {
        ErrorCode::VersionTooNew => error.within(path.display()).with_exit(Exit::Invalid),
        _ => damaged(path, "it does not start as a frozen packet does"),
    })?;
    let manifest = line(MANIFEST_LIMIT)?;
    if Fingerprint::of_bytes(&manifest) != seal.manifest {
        let cause = if manifest.ends_with(b"\r\n") { "its line endings became CRLF" } else { "its manifest changed" };
        return Err(damaged(path, cause));
    }
    let manifest: Manifest = serde_json::from_slice(&manifest).map_err(|error| damaged(path, error))?;
    if manifest.content_hash() != manifest.hash {
        return Err(damaged(path, "its hash does not match its content"));
    }
    Ok((manifest, Bodies { reader, path: path.to_owned() }))
}

impl Bodies {
    /// Verifies them in bounded memory, and parses nothing.
    pub fn verify(mut self, manifest: &Manifest) -> Result<()> {
        let found = Fingerprint::of_reader(self.reader.by_ref().take(BODIES_LIMIT))?;
        self.compare(found, manifest)
    }

    /// The verified text of each item, empty where the file holds none.
    pub fn texts(mut self, manifest: &Manifest) -> Result<Vec<String>> {
        let bytes = read::stream(&mut self.reader, BODIES_LIMIT).map_err(|error| damaged(&self.path, error))?;
        self.compare(Fingerprint::of_bytes(&bytes), manifest)?;
        let mut bodies = serde_json::Deserializer::from_slice(&bytes).into_iter::<Body>();
        let text_of = |item: &Item| match item.has_body().then(|| bodies.next()) {
            None => Ok(String::new()),
            Some(Some(Ok(body))) => Ok(body.text.into_owned()),
            Some(_) => Err(damaged(&self.path, "an item has no text")),
        };
        manifest.items.iter().map(text_of).collect()
    }

    fn compare(&self, found: Fingerprint, manifest: &Manifest) -> Result<()> {
        if found == manifest.bodies { Ok(()) } else { Err(damaged(&self.path, "its text does not match its hash")) }
    }
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let has_purged = !wb_source::secrets::purged::last_known().is_empty();
    let purge =
        if has_purged { "; `wb purge` alters one that held a secret, and `wb packet rm` deletes it" } else { "" };
    Error::new(ErrorCode::PacketDamaged, format!("the frozen file was altered or is corrupt ({cause}){purge}"))
        .within(path.display())
        .with_exit(Exit::Invalid)
        .with_hint("freeze the packet again; `wb-packet rm` deletes the damaged version")
}
