//! Work that outlives the command that began it, such as a run's supervisor or a recorder.
//!
//! A worker is a detached child process that holds a [`Lock`] for as long as it lives. The command takes the lock and
//! passes it on as the child's stdin, so there is no moment at which the work looks dead. Nobody stores the child's
//! process id or signals it: any process stops it by creating a file, which the worker polls for.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{Lock, atomic, unix};

/// The two files through which other processes know a worker.
#[derive(Clone, Debug)]
pub struct Worker {
    lock: PathBuf,
    stop_request: PathBuf,
}

impl Worker {
    pub fn new(lock: PathBuf, stop_request: PathBuf) -> Self {
        Self { lock, stop_request }
    }

    /// Takes the lock of a new worker, to pass to [`start`].
    pub fn claim(&self) -> io::Result<Lock> {
        Lock::acquire(&self.lock)
    }

    /// Like [`Self::claim`], for files that an earlier worker may have used. `None` if that one is still alive.
    pub fn claim_if_dead(&self) -> io::Result<Option<Lock>> {
        let Some(lock) = Lock::try_acquire(&self.lock)? else { return Ok(None) };
        atomic::remove(&self.stop_request)?;
        Ok(Some(lock))
    }

    /// See [`is_alive`].
    pub fn is_alive(&self) -> bool {
        is_alive(&self.lock)
    }

    /// Fails if the lock can't be tested. Such a worker counts as alive for ever, so check this before waiting on one.
    pub fn require_testable(&self) -> io::Result<()> {
        Lock::is_held(&self.lock).map(drop)
    }

    /// Whether this process was started as the worker: its stdin is the lock, and that is held.
    pub fn is_this_process(&self) -> bool {
        let stdin = unix::duplicate(io::stdin()).and_then(|file| file.metadata());
        let (Ok(stdin), Ok(lock)) = (stdin, self.lock.metadata()) else {
            return false;
        };
        let is_same_file = unix::FileId::of(&stdin) == unix::FileId::of(&lock);
        is_same_file && matches!(Lock::is_held(&self.lock), Ok(true))
    }

    /// Asks the worker to stop, without waiting for it.
    pub fn request_stop(&self) -> io::Result<()> {
        atomic::write_cache(&self.stop_request, b"")
    }

    /// What the worker polls.
    pub fn is_stop_requested(&self) -> bool {
        self.stop_request.exists()
    }

    /// Asks the worker to stop, and gives its lock once it has. `None` if it is still alive after `timeout`.
    pub fn stop(&self, timeout: Duration) -> io::Result<Option<Lock>> {
        self.request_stop()?;
        let Some(lock) = Lock::acquire_within(&self.lock, timeout)? else { return Ok(None) };
        atomic::remove(&self.stop_request)?;
        Ok(Some(lock))
    }
}

/// Whether the process that took this lock still lives. Every tool asks here, so that all give the same answer.
///
/// A lock that can't be tested counts as held. Work that is called dead gets marked as lost, cleaned up or started a
/// second time, and none of that may happen on a guess.
pub fn is_alive(lock: &Path) -> bool {
    Lock::is_held(lock).unwrap_or(true)
}

/// Starts `command` as a worker that shares `lock`. Drop the lock afterwards, so that it ends with the worker.
pub fn start(mut command: Command, lock: &Lock) -> io::Result<Detached> {
    detach(&mut command).stdin(lock.share()?).stdout(Stdio::piped());
    Ok(Detached(Some(command.spawn()?)))
}

/// Starts a detached child that nobody needs to find again, and so has no lock.
pub fn start_untracked(mut command: Command) -> io::Result<Detached> {
    Ok(Detached(Some(detach(&mut command).spawn()?)))
}

/// A child that goes on when this is dropped. A thread then awaits its exit, so a long-lived parent gathers no zombies.
#[derive(Debug)]
pub struct Detached(Option<Child>);

impl Detached {
    /// Waits for the one line that a worker prints once it is under way. It is empty if the worker ended first.
    pub fn read_first_line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        if let Some(stdout) = self.0.as_mut().and_then(|child| child.stdout.take()) {
            BufReader::new(stdout).read_line(&mut line)?;
        }
        Ok(line)
    }

    pub fn wait_for_exit(mut self) -> io::Result<()> {
        self.0.take().map_or(Ok(()), |mut child| child.wait().map(drop))
    }
}

impl Drop for Detached {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            std::thread::spawn(move || child.wait());
        }
    }
}

/// Makes a child outlive this process and its terminal, and hold none of its pipes.
fn detach(command: &mut Command) -> &mut Command {
    unix::start_session(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_is_alive_from_its_start_until_it_is_stopped() {
        let root = tempfile::tempdir().unwrap();
        let worker = Worker::new(root.path().join("lock"), root.path().join("stop"));
        assert!(!worker.is_alive());

        let mut command = Command::new("sh");
        command.current_dir(&root).args(["-c", "echo ready; while [ -e lock ] && [ ! -e stop ]; do sleep 0.05; done"]);
        let mut child = start(command, &worker.claim().unwrap()).unwrap();
        assert!(worker.is_alive());
        assert_eq!(child.read_first_line().unwrap(), "ready\n");
        assert!(worker.claim_if_dead().unwrap().is_none());

        assert!(worker.stop(Duration::from_secs(60)).unwrap().is_some());
        assert!(!worker.is_stop_requested());
    }
}
