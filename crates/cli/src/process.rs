//! Starting our own programs, and work that outlives a command.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wb_core::{Error, ErrorCode, Result};

/// A command that runs one of our tools from the installation that this process belongs to.
pub fn tool_command(tool: &str) -> Result<Command> {
    let this = std::env::current_exe()?;
    let own = this.with_file_name(format!("wb-{tool}"));
    let suite = this.with_file_name("wb");
    if this != suite && is_executable(&own) {
        return Ok(Command::new(own));
    }
    if !is_executable(&suite) {
        return Err(
            Error::new(ErrorCode::NotInstalled, format!("{} is missing", own.display())).with_hint("install wb again")
        );
    }
    let mut command = Command::new(suite);
    command.arg(tool);
    Ok(command)
}

/// Makes a child outlive this process and its terminal, and hold none of its pipes. The caller may set the streams.
pub fn detach(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[expect(unsafe_code, reason = "the standard library has no stable way to start a session")]
    // SAFETY: the closure makes one system call, `setsid`, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?))
    }
}

/// Where the shell would find a program.
pub fn find_on_path(program: &str) -> Option<PathBuf> {
    if program.contains('/') {
        return Some(PathBuf::from(program)).filter(|path| is_executable(path));
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}
