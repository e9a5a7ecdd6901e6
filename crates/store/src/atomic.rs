//! Writes that happen whole or not at all: a hidden temporary file beside the target, an fsync, then a rename.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::io::Errno;

use crate::{fault, read, unix};

/// Creates a folder and its parents, private to the user.
pub fn create_dir(path: &Path) -> io::Result<()> {
    fault::step().and_then(|()| make_folders(path))
}

fn make_folders(path: &Path) -> io::Result<()> {
    unix::create_private_folders(path).map_err(|error| {
        io::Error::new(error.kind(), format!("failed to create the folder `{}`: {error}", path.display()))
    })
}

/// Opens a file with `options`, creating it and its folder as private if need be.
pub(crate) fn open_private(path: &Path, options: &mut fs_err::OpenOptions) -> io::Result<fs_err::File> {
    match options.open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => create_private(path, options.create(true)),
        opened => opened,
    }
}

fn create_private(path: &Path, options: &mut fs_err::OpenOptions) -> io::Result<fs_err::File> {
    fault::step()?;
    unix::make_private(options.options_mut());
    match options.open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            make_folders(folder_of(path))?;
            options.open(path)
        }
        opened => opened,
    }
}

/// Replaces or creates `path`.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::holding(path, bytes)?.replace()
}

/// Creates `path` unless it exists, and says whether it did. Of many processes that try at once, one succeeds.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    Staged::holding(path, bytes)?.create()
}

/// Replaces a cache file without waiting for the disk. A power cut may lose or spoil it, so its reader must check it.
pub fn write_cache(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::holding(path, bytes)?.replace_cache()
}

/// Deletes a file for good, and says whether it was there.
pub fn remove(path: &Path) -> io::Result<bool> {
    fault::step()?;
    match fs_err::remove_file(path) {
        Ok(()) => sync_folder_of(path).map(|()| true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

/// Deletes a file or a folder that only takes room. If that fails, or a power cut undoes it, nothing is lost.
pub fn discard(path: &Path) {
    let _ = fault::step().and_then(|()| std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path)));
}

/// Deletes the unfinished files that dead processes left in a folder. A living writer holds a lock on its own.
pub fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let id = name.to_str().and_then(|name| name.strip_prefix(Staged::PREFIX));
        if id.is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
            && let Ok((file, _)) = read::open_regular(&entry.path())
            && file.file().try_lock_shared().is_ok()
        {
            // A leftover that can't be removed does no harm, and the next writer tries again.
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Once for each folder, or writing many files into one would take quadratic time.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.to_owned())) {
        sweep(folder);
    }
}

/// Makes the creation, renaming or removal of `path` survive a power cut.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    fault::kill_point();
    match sync(&fs_err::File::open(folder_of(path))?) {
        // Some file systems can't sync a folder at all, and then there is nothing more to ask of them.
        Err(error) if is_refusal(&error) => Ok(()),
        synced => synced,
    }
}

/// Waits until a file is on the disk.
pub fn sync(file: &fs_err::File) -> io::Result<()> {
    sync_by(file, std::fs::File::sync_all)
}

/// On macOS `full_sync` also empties the drive's own cache. Network and FUSE file systems refuse that, and get an fsync.
pub(crate) fn sync_by(file: &fs_err::File, full_sync: fn(&std::fs::File) -> io::Result<()>) -> io::Result<()> {
    let synced = match full_sync(file.file()) {
        Err(error) if is_refusal(&error) => rustix::fs::fsync(file.file()).map_err(io::Error::from),
        synced => synced,
    };
    synced.map_err(|error| {
        let kind = if is_refusal(&error) { io::ErrorKind::Unsupported } else { error.kind() };
        io::Error::new(kind, format!("failed to sync `{}`: {error}", file.path().display()))
    })
}

/// The file system does not offer the call. Any other error may mean lost data, and a second try would hide it.
fn is_refusal(error: &io::Error) -> bool {
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    error.kind() == io::ErrorKind::Unsupported || Errno::from_io_error(error).is_some_and(|it| refusals.contains(&it))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file being written, which nobody sees until it is put in place. Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct Staged {
    file: fs_err::File,
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// How the names of unfinished writes begin. Only a killed process leaves one, and the next write there deletes it.
    pub const PREFIX: &str = ".wb-tmp-";

    pub fn new(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        sweep_once(folder);
        loop {
            let temporary = folder.join(format!("{}{}", Self::PREFIX, crate::random_id()));
            let file = create_private(&temporary, fs_err::OpenOptions::new().write(true).create_new(true))?;
            // The lock keeps `sweep` off this file, but a sweep may have deleted it before we got the lock.
            // On a file system without locks, `sweep` gets none either and deletes nothing.
            if file.file().lock().is_err() || unix::has_a_name(&file.metadata()?) {
                return Ok(Self { file, temporary, target: target.to_owned() });
            }
        }
    }

    pub fn holding(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        let mut staged = Self::new(target)?;
        staged.write_all(bytes)?;
        Ok(staged)
    }

    /// Where it lies until it is put in place.
    pub fn path(&self) -> &Path {
        &self.temporary
    }

    /// For files outside our state, whose mode is not ours to choose.
    pub fn set_mode(&self, mode: u32) -> io::Result<()> {
        unix::set_mode(&self.file, mode)
    }

    pub fn set_modified(&self, time: std::time::SystemTime) -> io::Result<()> {
        self.file.file().set_modified(time)
    }

    pub fn replace(self) -> io::Result<()> {
        self.sync()?;
        fs_err::rename(&self.temporary, &self.target)?;
        sync_folder_of(&self.target)
    }

    /// Like [`Self::replace`], but does not wait for the disk. See [`write_cache`].
    pub fn replace_cache(self) -> io::Result<()> {
        fault::step()?;
        fs_err::rename(&self.temporary, &self.target)?;
        fault::kill_point();
        Ok(())
    }

    /// Like [`Self::replace`], but leaves an existing file alone and returns `false`.
    pub fn create(self) -> io::Result<bool> {
        self.sync()?;
        match fs_err::hard_link(&self.temporary, &self.target) {
            Ok(()) => sync_folder_of(&self.target).map(|()| true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn sync(&self) -> io::Result<()> {
        sync(&self.file)?;
        fault::step()
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a rename there is nothing left to remove.
        let _ = std::fs::remove_file(&self.temporary);
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn files_and_their_folders_are_private_and_leave_no_litter() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a/b/file");
        write(&path, b"one").unwrap();
        write(&path, b"two").unwrap();
        drop(Staged::holding(&path, b"abandoned").unwrap());
        let mode = |path: &Path| unix::mode(&path.metadata().unwrap()) & 0o777;
        assert_eq!((mode(&path), mode(&root.path().join("a"))), (0o600, 0o700));
        assert_eq!(fs_err::read(&path).unwrap(), b"two");
        assert_eq!(fs_err::read_dir(folder_of(&path)).unwrap().count(), 1);
    }

    #[test]
    fn a_write_deletes_what_a_dead_writer_left_and_spares_a_living_one() {
        let root = tempfile::tempdir().unwrap();
        let dead = root.path().join(format!("{}{}", Staged::PREFIX, crate::random_id()));
        fs_err::write(&dead, "half").unwrap();
        let living = Staged::holding(&root.path().join("file"), b"whole").unwrap();
        assert!(!dead.exists());
        sweep(root.path());
        living.replace().unwrap();
    }

    #[test]
    fn a_refused_full_sync_becomes_an_ordinary_one_and_a_failed_one_stays_failed() {
        let root = tempfile::tempdir().unwrap();
        let file = fs_err::File::create(root.path().join("file")).unwrap();
        sync_by(&file, |_| Err(Errno::NOTSUP.into())).unwrap();
        sync_by(&file, |_| Err(Errno::NOTTY.into())).unwrap();
        assert_eq!(sync_by(&file, |_| Err(Errno::NOSPC.into())).unwrap_err().kind(), io::ErrorKind::StorageFull);
        // No system can fsync a socket, so this error shows that the ordinary sync is really tried.
        let socket = std::os::fd::OwnedFd::from(std::os::unix::net::UnixStream::pair().unwrap().0);
        let socket = fs_err::File::from_parts(socket.into(), "socket");
        assert!(sync_by(&socket, |_| Err(Errno::NOTSUP.into())).is_err());
    }

    #[test]
    fn of_many_creators_one_wins() {
        let root = tempfile::tempdir().unwrap();
        let path = &root.path().join("file");
        let winners: Vec<u8> = std::thread::scope(|scope| {
            let tries: Vec<_> = (0..8).map(|n| scope.spawn(move || create(path, &[n]).unwrap().then_some(n))).collect();
            tries.into_iter().filter_map(|attempt| attempt.join().unwrap()).collect()
        });
        assert_eq!(fs_err::read(path).unwrap(), winners);
    }
}
