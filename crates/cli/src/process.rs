//! Finding programs: our own, and those on the `PATH`.

use std::path::{Path, PathBuf};
use std::process::Command;

use wb_core::{Error, ErrorCode, Result};
use wb_store::unix;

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

/// Runs a command in place of this process, with its terminal and its signals. It returns only if that can't be done.
pub fn replace_with(command: &mut Command) -> Error {
    let error = unix::exec(command);
    let program = command.get_program().display();
    match error.kind() {
        std::io::ErrorKind::NotFound => Error::new(ErrorCode::NotInstalled, format!("`{program}` is not on the PATH"))
            .with_hint("install it, or add its folder to the PATH"),
        _ => Error::from(error).within(program),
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
    path.metadata().is_ok_and(|metadata| metadata.is_file() && unix::mode(&metadata) & 0o111 != 0)
}
