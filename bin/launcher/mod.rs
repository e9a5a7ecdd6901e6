//! The whole of each `wb-` program: it becomes the `wb` beside it, which picks the tool by the name it is started under.
//!
//! Links would do, but `cargo install` can only copy binaries. Hooks wait for this, so it uses only the standard library.

use std::io::{Error, ErrorKind, Result, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

const NAME: &str = env!("CARGO_BIN_NAME");

/// Returns only if `wb` could not be started.
pub fn become_wb() -> ExitCode {
    let error = match wb_beside_this_program() {
        Ok(wb) => Command::new(wb).arg0(NAME).args(std::env::args_os().skip(1)).exec(),
        Err(error) => error,
    };
    let _ =
        writeln!(std::io::stderr(), "{NAME}: can't start the `wb` that belongs beside it: {error}; install wb again");
    exit_code(&error)
}

/// Beside the real file, not beside a link to it.
fn wb_beside_this_program() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.canonicalize()?.with_file_name("wb"))
}

/// The codes that a shell gives. Our usual 2 would tell a harness that its hook had blocked the agent.
fn exit_code(error: &Error) -> ExitCode {
    ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
}
