//! Sessions, process groups and signals, and who and where this process is.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::process::{Pid, Signal};
pub use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// Replaces this process with the command, and returns only if that fails.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

/// Gives the child a session of its own, so that closing our terminal does not end it.
pub(crate) fn start_session(command: &mut Command) -> &mut Command {
    #[expect(unsafe_code, reason = "the standard library has no stable way to start a session")]
    // SAFETY: the closure makes one system call, `setsid`, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?))
    }
}

/// Gives the child a process group of its own, so that [`kill_group`] reaches its children too.
pub fn start_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

pub fn kill_group(leader: &Child) -> io::Result<()> {
    Ok(rustix::process::kill_process_group(Pid::from_child(leader), Signal::KILL)?)
}

/// Sends SIGTERM, which lets the child tidy up.
pub fn ask_to_end(child: &Child) -> io::Result<()> {
    Ok(rustix::process::kill_process(Pid::from_child(child), Signal::TERM)?)
}

/// As a shell gives it: 128 and up for a signal.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

/// A flag that these signals set, in place of ending the process.
pub fn catch_signals(signals: &[i32]) -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in signals {
        signal_hook::flag::register(*signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
