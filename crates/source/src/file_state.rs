//! One file's part in a fingerprint of many files.

use std::io::{self, Read};
use std::path::Path;

use wb_core::Fingerprint;
use wb_store::{read, unix};

/// A larger file is known by its size and the time of its last change, so it matches in no other clone.
const CONTENT_LIMIT: u64 = 256 << 20;

/// How far into a file we look for a sign that it holds our records.
const SIGN_WITHIN: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileState {
    Missing,
    Empty,
    /// It holds a fingerprint of many files. It can't be a part of that, or saving a record would make it stale.
    SavedRecords,
    Folder,
    /// A symlink, with a text that differs whenever its target's name does.
    Link(String),
    /// A text that differs whenever the content does.
    Holds(String),
}

impl FileState {
    /// A symlink is not followed.
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = match path.symlink_metadata() {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(Self::Missing);
            }
            metadata => metadata?,
        };
        Ok(match metadata.len() {
            _ if metadata.is_dir() => Self::Folder,
            _ if metadata.is_symlink() => {
                let target = fs_err::read_link(path)?;
                Self::Link(format!("link {}", Fingerprint::of_bytes(target.as_os_str().as_encoded_bytes())))
            }
            _ if !metadata.is_file() => Self::Holds("special".to_owned()),
            0 => Self::Empty,
            size if size > CONTENT_LIMIT => Self::Holds(stamp(&metadata)),
            _ => match Self::of_content(path, unix::mode(&metadata) & 0o100 != 0) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Self::Holds(stamp(&metadata)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Self::Missing,
                state => state?,
            },
        })
    }

    fn of_content(path: &Path, is_executable: bool) -> io::Result<Self> {
        let (mut file, size) = read::open_regular(path)?;
        let mut start = Vec::with_capacity(size.min(SIGN_WITHIN) as usize);
        file.by_ref().take(SIGN_WITHIN).read_to_end(&mut start)?;
        if holds_records(&start) {
            return Ok(Self::SavedRecords);
        }
        let fingerprint =
            if size < SIGN_WITHIN { Fingerprint::of_bytes(&start) } else { Fingerprint::of_reader(start.chain(file))? };
        Ok(Self::Holds(format!("{} {fingerprint}", if is_executable { "program" } else { "file" })))
    }
}

fn stamp(metadata: &std::fs::Metadata) -> String {
    let changed = unix::Timestamp::changed(metadata);
    format!("{} bytes at {}.{}", metadata.len(), changed.seconds, changed.nanoseconds)
}

/// Whether this is JSON that cites a tree or a Git status: a record, a packet or a lock file.
fn holds_records(bytes: &[u8]) -> bool {
    const KEY: &[u8] = br#""sourceRef":"#;
    let cites_many_files = |at: usize| {
        let value = bytes[at + KEY.len()..].trim_ascii_start();
        value.starts_with(br#""tree:"#) || value.starts_with(br#""git:status""#)
    };
    let is_json = matches!(bytes.first(), Some(b'{' | b'['));
    is_json && memchr::memmem::find_iter(bytes, KEY).any(cites_many_files)
}
