use std::fs::TryLockError;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::atomic::open_private;

/// An exclusive OS lock on a file. It ends when it is dropped or its holder dies, so none is ever left behind.
///
/// The file itself stays and means nothing. Deleting it while others may use it would let two processes in.
#[derive(Debug)]
pub struct Lock(std::fs::File);

impl Lock {
    /// Waits for as long as it takes.
    pub fn acquire(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        file.lock()?;
        Ok(Self(file))
    }

    /// `None` if another process holds it.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        loop {
            if attempt(file.try_lock())? {
                return Ok(Some(Self(file)));
            }
            // `is_held` takes a shared lock for an instant, and that must not be mistaken for a holder.
            if !attempt(file.try_lock_shared())? {
                return Ok(None);
            }
            file.unlock()?;
            std::thread::yield_now();
        }
    }

    /// `None` if it is still held after `timeout`.
    pub fn acquire_within(path: &Path, timeout: Duration) -> io::Result<Option<Self>> {
        let start = Instant::now();
        loop {
            match Self::try_acquire(path)? {
                None if start.elapsed() < timeout => std::thread::sleep(Duration::from_millis(5)),
                outcome => return Ok(outcome),
            }
        }
    }

    /// Whether a living process holds the lock. It creates nothing, so it works in a read-only folder.
    ///
    /// To learn whether some work is alive, ask [`crate::worker::is_alive`], which also says what an error means.
    pub fn is_held(path: &Path) -> io::Result<bool> {
        match fs_err::File::open(path) {
            Ok(file) => attempt(file.file().try_lock_shared()).map(|taken| !taken),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// The locked file. The lock lasts until it is closed.
    pub fn into_file(self) -> std::fs::File {
        self.0
    }

    /// A copy of the locked file, to pass to a child. The lock then lasts until both have let go.
    pub(crate) fn share(&self) -> io::Result<std::fs::File> {
        self.0.try_clone()
    }
}

fn open(path: &Path) -> io::Result<std::fs::File> {
    // NFS locks only what is open for writing. On a read-only disk, a reader must still be able to wait its turn.
    match open_private(path, fs_err::OpenOptions::new().read(true).write(true)) {
        Err(error) if error.kind() == io::ErrorKind::ReadOnlyFilesystem => std::fs::File::open(path).map_err(|_| error),
        opened => opened.map(fs_err::File::into_file),
    }
}

fn attempt(outcome: Result<(), TryLockError>) -> io::Result<bool> {
    match outcome {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_lock_dies_with_its_holder() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("run/lock");
        assert!(!Lock::is_held(&path).unwrap());

        let mut holder =
            Command::new("sleep").arg("60").stdin(Lock::acquire(&path).unwrap().into_file()).spawn().unwrap();
        assert!(Lock::is_held(&path).unwrap());
        assert!(Lock::try_acquire(&path).unwrap().is_none());

        holder.kill().unwrap();
        holder.wait().unwrap();
        assert!(!Lock::is_held(&path).unwrap());
        assert!(Lock::try_acquire(&path).unwrap().is_some());
    }
}
