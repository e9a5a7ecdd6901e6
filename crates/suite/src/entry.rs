//! Which program a `wb` command line is for.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitCode};

use wb_cli::Tool;
use wb_cli::process::find_on_path;
use wb_store::unix;

use crate::TOOL;
use crate::tools::TOOLS;

/// The whole of `wb`'s `main`. Hooks come this way, so a tool is reached without building any other's command line.
pub fn main() -> ExitCode {
    if let Some(tool) = tool_named_by_program() {
        return wb_cli::main(tool);
    }
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some((at, name)) = first_operand(&arguments) {
        if let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) {
            arguments.remove(at);
            return wb_cli::run(tool, &format!("wb {}", tool.name), arguments);
        }
        let is_unknown = !crate::commands::is_own(name);
        if is_unknown
            && !name.contains('/')
            && let Some(program) = find_on_path(&format!("wb-{name}"))
        {
            arguments.remove(at);
            let error = unix::exec(Command::new(&program).args(arguments));
            wb_cli::warn(format!("{} could not be started: {error}", program.display()));
            return wb_core::Exit::Error.code().into();
        }
        if is_unknown && std::io::stdout().is_terminal() {
            mention_tools_with(name);
        }
    }
    wb_cli::run(&TOOL, "wb", arguments)
}

/// For someone who has typed `wb ask`, before the usage error.
fn mention_tools_with(subcommand: &str) {
    let owners = TOOLS.iter().filter(|tool| (tool.command)().find_subcommand(subcommand).is_some());
    let commands: Vec<_> = owners.map(|tool| format!("`wb {} {subcommand}`", tool.name)).collect();
    if !commands.is_empty() {
        wb_cli::warn(format!("did you mean {}?", commands.join(" or ")));
    }
}

/// The tool whose name this program was started under, as it is by a launcher such as `wb-history`.
fn tool_named_by_program() -> Option<&'static Tool> {
    let program = std::env::args_os().next()?;
    let name = Path::new(&program).file_name()?.to_str()?.strip_prefix("wb-")?;
    TOOLS.iter().find(|tool| tool.name == name)
}

/// The first word after the flags that all tools share.
fn first_operand(arguments: &[OsString]) -> Option<(usize, &str)> {
    let mut at = 0;
    loop {
        match arguments.get(at)?.as_encoded_bytes() {
            b"-C" | b"--format" => at += 2,
            word if word.starts_with(b"-C") || word.starts_with(b"--format=") => at += 1,
            [b'-', ..] => return None,
            _ => return Some((at, arguments[at].to_str()?)),
        }
    }
}
