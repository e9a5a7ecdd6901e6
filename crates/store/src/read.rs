//! Reading files that other people wrote: bounded in size, and never blocked by a FIFO or a device.

use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use wb_core::{Error, Result, text};

/// Opens a regular file, and gives its length too.
pub fn open_regular(path: &Path) -> io::Result<(fs_err::File, u64)> {
    let mut options = fs_err::OpenOptions::new();
    // Opening a FIFO would wait for a writer. The flag changes nothing for a regular file.
    options.read(true).options_mut().custom_flags(rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    let file = options.open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("{} is not a regular file", path.display())));
    }
    Ok((file, metadata.len()))
}

/// A regular file's bytes, if there are at most `limit`.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, length) = open_regular(path)?;
    if length > limit {
        return Err(too_large(limit).within(path.display()));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or(0) + 1);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit).within(path.display())) } else { Ok(bytes) }
}

/// All of a stream, if there are at most `limit` bytes.
pub fn stream(reader: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// A text file as people save it: UTF-8 or UTF-16, with or without a BOM or CRLF.
pub fn text(path: &Path, limit: u64) -> Result<String> {
    text::decode(bytes(path, limit)?).map_err(|cause| Error::from(cause).within(path.display()))
}

pub fn text_if_exists(path: &Path, limit: u64) -> Result<Option<String>> {
    if_exists(text(path, limit))
}

/// Turns "no such file" into `None`.
pub fn if_exists<T>(outcome: Result<T, impl Into<Error>>) -> Result<Option<T>> {
    match outcome.map_err(Into::into) {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.code == "not-found" => Ok(None),
        Err(error) => Err(error),
    }
}

/// The names in a folder, sorted, without hidden ones such as unfinished writes. A missing folder is empty.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in if_exists(fs_err::read_dir(folder))?.into_iter().flatten() {
        names.extend(entry?.file_name().into_string().ok().filter(|name| !name.starts_with('.')));
    }
    names.sort();
    Ok(names)
}

fn too_large(limit: u64) -> Error {
    let size = if limit >= 1 << 20 { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
    Error::new("too-large", format!("it is over the limit of {size}")).with_hint("give less at a time")
}
