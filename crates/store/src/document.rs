//! One record in a file of its own, with its `type` and format version.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wb_core::{Error, ErrorCode, Record, Result};

use crate::{atomic, read};

const LIMIT: u64 = 256 << 20;

/// What every stored record begins with: its type, and the version of that.
#[derive(Deserialize)]
pub struct Tag {
    #[serde(rename = "type")]
    pub kind: String,
    pub v: u64,
}

/// A record as one line, with its newline. Whatever we store passes here, and so never holds a purged secret.
pub fn to_line<R: Record>(record: &R) -> Result<Vec<u8>> {
    let json =
        serde_json::to_string(&record.tagged()).map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
    let mut line = wb_secrets::purged::last_known().masked_json(json).into_bytes();
    line.push(b'\n');
    Ok(line)
}

pub fn write<R: Record>(path: &Path, record: &R) -> Result<()> {
    Ok(atomic::write(path, &to_line(record)?)?)
}

/// Writes the file unless it exists, and says whether it did.
pub fn create<R: Record>(path: &Path, record: &R) -> Result<bool> {
    Ok(atomic::create(path, &to_line(record)?)?)
}

/// `None` if there is no such file.
pub fn read<R: Record + DeserializeOwned>(path: &Path) -> Result<Option<R>> {
    let bytes = read::if_exists(read::bytes(path, LIMIT))?;
    bytes.map(|bytes| parse(&bytes).map_err(|error| error.within(path.display()))).transpose()
}

/// Checks the type and the version, then reads the rest.
pub fn parse<R: Record + DeserializeOwned>(bytes: &[u8]) -> Result<R> {
    let corrupt =
        |cause: String| Error::new(ErrorCode::CorruptState, cause).with_hint("restore the file, or move it away");
    let tag: Tag = serde_json::from_slice(bytes).map_err(|error| corrupt(error.to_string()))?;
    if tag.kind != R::TYPE {
        return Err(corrupt(format!("it holds a {} record, not a {} record", tag.kind, R::TYPE)));
    }
    if tag.v > R::VERSION.into() {
        return Err(Error::too_new(format_args!("this {} record", R::TYPE), tag.v, R::VERSION));
    }
    serde_json::from_slice(bytes).map_err(|error| corrupt(error.to_string()))
}
