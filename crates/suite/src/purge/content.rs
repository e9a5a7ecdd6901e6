//! Searches and cleans one file, whatever its format.

use std::io::{self, BufRead, BufReader, BufWriter, Read};
use std::path::Path;

use wb_core::Result;
use wb_source::secrets::{Secret, Sightings, Syntax};
use wb_store::atomic::Staged;
use wb_store::{Log, read, unix};

use super::files::{File, is_json};

/// How a file's bytes are packed. Its first bytes tell, since an unfinished write has no telling name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Packing {
    Plain,
    Zstd,
    /// Compressed in a way that we can't read.
    Other,
}

impl Packing {
    fn of(start: &[u8]) -> Self {
        const OTHERS: [&[u8]; 6] =
            [b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ\0", b"BZh9", b"7z\xbc\xaf\x27\x1c", b"\x04\x22\x4d\x18"];
        if start.starts_with(b"\x28\xb5\x2f\xfd") {
            Self::Zstd
        } else if OTHERS.iter().any(|magic| start.starts_with(magic)) {
            Self::Other
        } else {
            Self::Plain
        }
    }
}

/// A person may have saved a file that is called JSON as UTF-16.
fn syntax_of(path: &Path, start: &[u8]) -> Syntax {
    if is_json(path) && !matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) { Syntax::Json } else { Syntax::Any }
}

/// Its bytes, decompressed where we can.
fn open(file: &File) -> io::Result<(Box<dyn Read>, Packing, Syntax)> {
    let mut reader = BufReader::new(read::open_regular(&file.real)?.0);
    let start = reader.fill_buf()?;
    let packing = Packing::of(start);
    let syntax = syntax_of(&file.path, start);
    let bytes: Box<dyn Read> = match packing {
        Packing::Zstd => Box::new(zstd::Decoder::with_buffer(reader)?),
        Packing::Plain | Packing::Other => Box::new(reader),
    };
    Ok((bytes, packing, syntax))
}

/// What the file holds, and why some of it could not be searched, if that is so.
pub fn search(secret: &Secret, file: &File) -> io::Result<(Sightings, Option<&'static str>)> {
    let (bytes, packing, syntax) = open(file)?;
    match secret.search(syntax, bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            let sightings = secret.search(syntax, read::until_cut(open(file)?.0))?;
            Ok((sightings, Some("it is cut short, and its end can't be decompressed")))
        }
        outcome => Ok((outcome?, (packing == Packing::Other).then_some("it is compressed"))),
    }
}

/// Replaces the file with one that lacks the secret.
pub fn scrub(secret: &Secret, file: &File) -> Result<()> {
    let (bytes, packing, syntax) = open(file)?;
    if file.path.extension().is_some_and(|extension| extension == "jsonl") && packing == Packing::Plain {
        // It is read again under its lock, so that nothing that is appended meanwhile is lost.
        return Log::new(&file.real).rewrite(|log| {
            let mut scrubbed = Vec::with_capacity(log.len());
            secret.scrub(syntax, log.as_slice(), &mut scrubbed).map_or(log, |_| scrubbed)
        });
    }
    let staged = Staged::new(&file.real)?;
    staged.set_mode(unix::mode(&fs_err::metadata(&file.real)?))?;
    let mut writer = BufWriter::new(staged);
    if packing == Packing::Zstd {
        let mut encoder = zstd::Encoder::new(&mut writer, 0)?;
        secret.scrub(syntax, read::until_cut(bytes), &mut encoder)?;
        encoder.finish()?;
    } else {
        secret.scrub(syntax, bytes, &mut writer)?;
    }
    Ok(writer.into_inner().map_err(io::IntoInnerError::into_error)?.replace()?)
}
