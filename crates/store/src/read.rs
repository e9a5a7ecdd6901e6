//! Reading files that other people wrote: bounded in size, and never blocked by a FIFO or a device.

use std::io::{self, Read};
use std::path::Path;

use crate::unix;
use wb_core::{Error, ErrorCode, Result, text};

/// Even in bounded memory, a larger file (a sparse disk image, say) would take minutes to get through.
const FILE_LIMIT: u64 = 64 << 30;

/// A parsed value takes up to a hundred times the room of its text, so a limit on bytes does not bound memory.
const JSON_VALUE_LIMIT: usize = 1_000_000;

/// Opens a regular file, and gives its length too.
pub fn open_regular(path: &Path) -> io::Result<(fs_err::File, u64)> {
    let (file, length) = open_any_size(path)?;
    if length > FILE_LIMIT {
        let message = format!("{} is over the limit of {} GiB", path.display(), FILE_LIMIT >> 30);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok((file, length))
}

fn open_any_size(path: &Path) -> io::Result<(fs_err::File, u64)> {
    let mut options = fs_err::OpenOptions::new();
    // Opening a FIFO would wait for a writer. The flag changes nothing for a regular file.
    unix::make_nonblocking(options.read(true).options_mut());
    let file = options.open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("{} is not a regular file", path.display())));
    }
    Ok((file, metadata.len()))
}

/// A regular file's bytes, if there are at most `limit`.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, length) = open_any_size(path)?;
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

/// A decompressed stream that ends, without an error, where its file is cut short, as one that is being written is.
pub fn until_cut(stream: impl Read) -> impl Read {
    struct UntilCut<R>(R);
    impl<R: Read> Read for UntilCut<R> {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            match self.0.read(into) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(0),
                outcome => outcome,
            }
        }
    }
    UntilCut(stream)
}

/// A text file as people save it: UTF-8 or UTF-16, with or without a BOM or CRLF.
pub fn text(path: &Path, limit: u64) -> Result<String> {
    text::decode(bytes(path, limit)?).map_err(|cause| Error::from(cause).within(path.display()))
}

pub fn text_if_exists(path: &Path, limit: u64) -> Result<Option<String>> {
    if_exists(text(path, limit))
}

/// Refuses JSON whose first value holds too many others to be parsed. Bad syntax is left for the parser to name.
pub fn check_json_size(json: &[u8]) -> Result<()> {
    if json.len() <= JSON_VALUE_LIMIT {
        return Ok(());
    }
    let mut at = 0;
    let mut depth = 0_usize;
    let mut values = 0;
    while values <= JSON_VALUE_LIMIT {
        match json.get(at) {
            None => return Ok(()),
            Some(b'{' | b'[') => (depth, values) = (depth + 1, values + 1),
            Some(b'}' | b']') if depth > 1 => depth -= 1,
            Some(b',') if depth > 0 => values += 1,
            Some(b'"') if depth > 0 => at = end_of_string(json, at),
            Some(byte) if depth == 0 && !byte.is_ascii_whitespace() => return Ok(()),
            Some(b'}' | b']') => return Ok(()),
            Some(_) => {}
        }
        at += 1;
    }
    // In a record that was cut off the brackets never close, so the count would include the records after it.
    if serde_json::from_slice::<serde::de::IgnoredAny>(&json[..at]).is_err_and(|error| !error.is_eof()) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::TooLarge, "it is over the limit of 1,000,000 JSON values")
        .with_hint("give less at a time"))
}

fn end_of_string(json: &[u8], opening: usize) -> usize {
    let is_closing = |quote: &usize| json[..*quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0;
    let quotes = memchr::memchr_iter(b'"', &json[opening + 1..]);
    quotes.map(|found| opening + 1 + found).find(is_closing).unwrap_or(json.len())
}

/// Turns "no such file" into `None`.
pub fn if_exists<T>(outcome: Result<T, impl Into<Error>>) -> Result<Option<T>> {
    match outcome.map_err(Into::into) {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.code == ErrorCode::NotFound => Ok(None),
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
    Error::new(ErrorCode::TooLarge, format!("it is over the limit of {size}")).with_hint("give less at a time")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_values_of_the_first_document_count() {
        let zeros = "0,".repeat(JSON_VALUE_LIMIT);
        let is_refused = |json: String| check_json_size(json.as_bytes()).is_err();
        assert!(is_refused(format!(r#" {{"\\":[{zeros}0]}}"#)) && is_refused(format!("[{zeros}")));
        assert!(!is_refused(format!("[{}0]", &zeros[2..])));
        assert!(!is_refused(format!(r#"["\",{zeros}"]"#)));
        assert!(!is_refused(format!("{{}}\n[{zeros}0]")));
        assert!(!is_refused(format!("{{\"torn\":1\n[{zeros}0]")));
    }
}
