use std::path::{Path, PathBuf};

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(relative)
}

pub fn read(relative: &str) -> Vec<u8> {
    fs_err::read(path(relative)).unwrap()
}

/// In the order of their names, so that a seeded test does the same on every machine.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.path().to_owned()).collect()
}

/// Runs of whole lines, each short enough to mutate quickly. A line that is too long by itself is left out.
pub fn pieces(lines: &[u8]) -> Vec<Vec<u8>> {
    const LENGTH: usize = 3000;
    let mut pieces = Vec::<Vec<u8>>::new();
    for line in lines.split_inclusive(|byte| *byte == b'\n').filter(|line| line.len() <= LENGTH) {
        match pieces.last_mut().filter(|piece| piece.len() + line.len() <= LENGTH) {
            Some(piece) => piece.extend(line),
            None => pieces.push(line.to_vec()),
        }
    }
    pieces
}
