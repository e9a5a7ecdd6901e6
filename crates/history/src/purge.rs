//! Takes a leaked secret out of the index and the archive, for `wb purge`.

use std::io::{self, Read};
use std::path::PathBuf;

use memchr::memmem::Finder;
use rayon::prelude::*;
use wb_core::Result;
use wb_harness::transcript::{self, Archive, Transcript};
use wb_source::secrets::Blocklist;
use wb_store::{Config, Places};

use crate::history::index_folder;
use crate::{archive, index};

/// Where a secret was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Purged {
    /// The index's folder, if it was built from a transcript that holds the secret.
    pub index: Option<PathBuf>,
    /// Our archived copies that hold it.
    pub archive: Vec<PathBuf>,
    /// The harnesses' own files that hold it. We never change those.
    pub harness_files: Vec<PathBuf>,
    /// Files that could not be searched.
    pub unreadable: Vec<PathBuf>,
}

/// Finds a secret. With `apply` it also masks it in the archive, deletes the index, and notes a salted hash of it, so
/// that neither takes it in again from the harness's files.
pub fn purge(places: &Places, config: &Config, secret: &str, apply: bool) -> Result<Purged> {
    let (archive, spellings) = (Archive::new(places), spellings(secret));
    let _lock = apply.then(|| archive::lock(&archive)).transpose()?;
    let mut blocklist = Blocklist::load(places)?;
    let known_before = blocklist.version();
    spellings.iter().for_each(|spelling| blocklist.add(spelling.as_bytes()));

    let found = transcript::discover(&transcript::roots(places, config)?, &archive);
    let side_files = found.transcripts.iter().flat_map(|found| found.format.side_files(found));
    let files: Vec<Transcript> = side_files.chain(found.transcripts.iter().cloned()).collect();
    let finders: Vec<_> = spellings.iter().map(Finder::new).collect();
    let verdicts: Vec<_> =
        files.par_iter().map(|file| file.open_at(0).and_then(|stream| holds(stream, &finders))).collect();

    let mut purged =
        Purged { unreadable: found.unreadable.into_iter().map(|(path, _)| path).collect(), ..Purged::default() };
    for (file, verdict) in files.into_iter().zip(verdicts) {
        match verdict {
            Ok(false) => {}
            Ok(true) if file.archived => purged.archive.push(file.path),
            Ok(true) => purged.harness_files.push(file.path),
            Err(_) => purged.unreadable.push(file.path),
        }
    }
    for paths in [&mut purged.archive, &mut purged.harness_files] {
        paths.sort();
        paths.dedup();
    }
    let folder = index_folder(places);
    let is_new = blocklist.version() > known_before;
    let was_read = !(purged.archive.is_empty() && purged.harness_files.is_empty());
    purged.index = (is_new && was_read && folder.exists()).then(|| folder.clone());

    if apply {
        blocklist.save(places)?;
        for path in &purged.archive {
            archive::compress(blocklist.masking(archive::decompress(path)?), path)?.replace()?;
        }
        // All of it goes, since it may also hold words of transcripts that have been deleted since.
        let _writing = index::lock_for_writing(&folder, true)?;
        for entry in fs_err::read_dir(&folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "lock") {
                wb_store::atomic::remove(&path)?;
            }
        }
    }
    Ok(purged)
}

/// The secret as it is, inside a JSON string, and inside JSON that is itself in a string, as tool arguments are.
fn spellings(secret: &str) -> Vec<String> {
    let escape = |text: &String| {
        let escaped = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
        Some(escaped.into_iter().fold(text.clone(), |text, (plain, escaped)| text.replace(plain, escaped)))
    };
    let mut spellings: Vec<_> = std::iter::successors(Some(secret.to_owned()), escape).take(3).collect();
    spellings.dedup();
    // A title has its spaces folded.
    spellings.extend(Some(wb_core::text::summary(secret, usize::MAX)).filter(|folded| folded != secret));
    spellings
}

fn holds(mut stream: impl Read, finders: &[Finder<'_>]) -> io::Result<bool> {
    let overlap = finders.iter().map(|finder| finder.needle().len()).max().unwrap_or(0);
    let mut window = Vec::new();
    loop {
        let count = match stream.by_ref().take(1 << 20).read_to_end(&mut window) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
            outcome => outcome?,
        };
        let found = finders.iter().any(|finder| finder.find(&window).is_some());
        if found || count == 0 {
            return Ok(found);
        }
        window.drain(..window.len().saturating_sub(overlap));
    }
}
