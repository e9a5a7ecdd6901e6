//! The standard streams and terminals.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pty;
use rustix::termios::{self, LocalModes, OptionalActions};

/// A second handle on a standard stream, as a file.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Whether the other end of a pipe or terminal has been closed, found without a write.
pub fn has_no_reader(stream: impl AsFd) -> bool {
    let mut polled = [PollFd::new(&stream, PollFlags::OUT)];
    let answered = poll(&mut polled, Some(&Timespec::default())).is_ok();
    answered && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// `None` if the stream is no terminal, or one that does not know its size.
pub fn terminal_columns(stream: impl AsFd) -> Option<usize> {
    let columns = termios::tcgetwinsize(stream).ok()?.ws_col;
    (columns > 0).then_some(columns.into())
}

/// Runs `ask` while stdin's terminal does not show what is typed.
pub fn without_echo<T>(unread: UnreadInput, ask: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let usual = termios::tcgetattr(io::stdin())?;
    let mut silent = usual.clone();
    silent.local_modes.remove(LocalModes::ECHO);
    silent.local_modes.insert(LocalModes::ECHONL);
    termios::tcsetattr(io::stdin(), OptionalActions::Now, &silent)?;
    let answer = ask();
    let action = match unread {
        UnreadInput::Keep => OptionalActions::Now,
        UnreadInput::Discard => OptionalActions::Flush,
    };
    termios::tcsetattr(io::stdin(), action, &usual)?;
    answer
}

/// What becomes of lines that were typed or pasted after an answer.
#[derive(Clone, Copy, Debug)]
pub enum UnreadInput {
    Keep,
    Discard,
}

/// A terminal for a child, whose screen we read.
#[derive(Debug)]
pub struct PseudoTerminal {
    pub ours: File,
    pub theirs: File,
}

impl PseudoTerminal {
    pub fn open() -> io::Result<Self> {
        let ours = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let name = pty::ptsname(&ours, Vec::new())?;
        let theirs = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self { ours: ours.into(), theirs: theirs.into() })
    }
}
