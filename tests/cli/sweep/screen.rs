//! The very bytes that a command sends to a terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use regex::Regex;
use rustix::fs::{Mode, OFlags};
use rustix::pty;

pub struct Screen {
    pub status: Option<i32>,
    /// Without our own colours.
    pub text: String,
}

impl Screen {
    /// Runs a command with stdout and stderr on a terminal, and nothing on stdin.
    pub fn of(mut command: Command) -> Self {
        static OUR_COLOURS: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[([0124]|3[1-6])m").unwrap());
        let ours = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours)).unwrap();
        let (name, flags) = (pty::ptsname(&ours, Vec::new()).unwrap(), OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC);
        let theirs = rustix::fs::open(OsStr::from_bytes(name.as_bytes()), flags, Mode::empty()).unwrap();
        // With no TERM there are colours, and no progress bar.
        command.env("WB_PAGER", "").stdin(Stdio::null()).stdout(theirs.try_clone().unwrap()).stderr(theirs);
        let mut child = command.spawn().unwrap();
        drop(command);
        let (sender, shown) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            // Linux gives an error, and not an end, once the other side has closed.
            let _ = File::from(ours).read_to_end(&mut bytes);
            sender.send(bytes)
        });
        let bytes = shown.recv_timeout(Duration::from_secs(600)).inspect_err(|_| drop(child.kill()));
        let (status, bytes) = (child.wait().unwrap().code(), bytes.expect("the command ends"));
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Self { status, text: OUR_COLOURS.replace_all(&text, "").into_owned() }
    }

    /// The lines that tell of a crash, or that a terminal would obey.
    pub fn faults(&self) -> Vec<String> {
        let is_obeyed = |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{202e}' | '\u{2066}');
        let lines = self.text.split('\n').filter(|line| line.contains(is_obeyed) || line.contains("panicked at"));
        let crash = self.status.is_none_or(|status| status > 4).then(|| format!("it ended with {:?}", self.status));
        lines.map(|line| format!("{line:?}")).chain(crash).collect()
    }
}
