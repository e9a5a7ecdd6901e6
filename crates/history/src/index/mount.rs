//! A stand-in folder for tantivy, which expects one file for each part of a segment. On disk we keep them in one.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tantivy::HasLen;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, FileHandle, OwnedBytes, RamDirectory, TerminatingWrite, WatchCallback, WatchHandle,
    WritePtr,
};

type Files = HashMap<PathBuf, Arc<dyn FileHandle>>;

/// Tantivy's own bookkeeping goes to memory, and is thrown away: the catalogue does that job.
#[derive(Clone, Debug)]
pub struct Mount {
    files: Arc<Mutex<Files>>,
    /// Where the files that tantivy writes are kept. With `None` they stay in memory.
    spill_folder: Option<PathBuf>,
    memory: RamDirectory,
}

impl Mount {
    /// Shows the files inside our packed segments.
    pub fn showing(files: Files) -> Self {
        Self { files: Arc::new(files.into()), spill_folder: None, memory: RamDirectory::create() }
    }

    /// Takes a merge of any size in bounded memory. Its files have no names, so a killed merge leaves nothing.
    pub fn spilling_into(folder: &Path) -> Self {
        Self { spill_folder: Some(folder.to_owned()), ..Self::showing(Files::new()) }
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Directory for Mount {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.files().get(path).cloned().map_or_else(|| self.memory.get_file_handle(path), Ok)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.files().contains_key(path) || self.memory.exists(path)?)
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.memory.delete(path)
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let Some(folder) = &self.spill_folder else { return self.memory.open_write(path) };
        let file = tempfile::tempfile_in(folder).map_err(|error| OpenWriteError::wrap_io_error(error, path.into()))?;
        let spill = SpillWriter { file, path: path.to_owned(), mount: self.clone() };
        Ok(BufWriter::with_capacity(256 << 10, Box::new(spill)))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        self.memory.atomic_read(path)
    }

    fn atomic_write(&self, path: &Path, data: &[u8]) -> io::Result<()> {
        self.memory.atomic_write(path, data)
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

struct SpillWriter {
    file: File,
    path: PathBuf,
    mount: Mount,
}

impl Write for SpillWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for SpillWriter {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        let length = self.file.stream_position()? as usize;
        let spilled = Spilled { file: Mutex::new(self.file.try_clone()?), length };
        self.mount.files().insert(self.path.clone(), Arc::new(spilled));
        Ok(())
    }
}

#[derive(Debug)]
struct Spilled {
    file: Mutex<File>,
    length: usize,
}

impl HasLen for Spilled {
    fn len(&self) -> usize {
        self.length
    }
}

impl FileHandle for Spilled {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; range.len()];
        file.seek(SeekFrom::Start(range.start as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(OwnedBytes::new(bytes))
    }
}
