use std::io::{self, Write};
use std::path::PathBuf;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use wb_cli::Context;
use wb_core::{Error, ErrorCode, Exit, Result};

use crate::TOOL;

/// Print a manual page, or write them all into a folder
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb man history search | man -l -
  wb man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The command, such as `history search` [default: wb itself]
    command: Vec<String>,
    /// Write every page into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let mut wb = TOOL.full_command().disable_help_subcommand(true);
    wb.build();
    if let Some(folder) = args.out.map(|folder| context.path(folder)) {
        fs_err::create_dir_all(&folder)?;
        let mut waiting = vec![&wb];
        while let Some(command) = waiting.pop() {
            fs_err::write(folder.join(Man::new(command.clone()).get_filename()), page(command)?)?;
            waiting.extend(command.get_subcommands().filter(|command| !command.is_hide_set()));
        }
        return Ok(Exit::Yes);
    }
    let command =
        args.command.iter().try_fold(&wb, |command, word| command.find_subcommand(word)).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no command `wb {}`", args.command.join(" ")))
                .with_hint("`wb --help` lists them")
        })?;
    context.out.exact(&String::from_utf8_lossy(&page(command)?));
    Ok(Exit::Yes)
}

/// The usual page, but with the examples' lines kept as they are.
fn page(command: &Command) -> io::Result<Vec<u8>> {
    let examples = command.get_after_long_help().or(command.get_after_help()).map(ToString::to_string);
    let bare = command.clone().after_help(None).after_long_help(None);
    let mut page = Vec::new();
    Man::new(bare).source(concat!("wb ", env!("CARGO_PKG_VERSION"))).render(&mut page)?;
    if let Some(examples) = examples {
        let mut section = Roff::new();
        section.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.lines().filter(|line| *line != "Examples:") {
            section.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
        }
        page.write_all(section.control("fi", []).to_roff().as_bytes())?;
    }
    Ok(page)
}
