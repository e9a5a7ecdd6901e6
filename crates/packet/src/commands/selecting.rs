//! The operands and flags with which `add` and `freeze` select items.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint;
use wb_cli::{input, warn};
use wb_core::{Error, ErrorCode, Result};
use wb_store::read;

use crate::{Entry, Packets, Provenance};

const LIST_LIMIT: u64 = 256 << 20;

#[derive(Debug, clap::Args)]
pub struct Selecting {
    /// A file, `path:40-90`, a folder or a quoted glob; `-` takes records from stdin
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub operands: Vec<OsString>,
    /// Add this text as a note (repeatable)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    text: Vec<String>,
    /// Add stdin as plain text, under this title
    #[arg(long, value_name = "TITLE")]
    stdin_text: Option<String>,
    /// Add the files in a list such as `rg -l`, `rg -n` or `git diff --name-only` prints; `-` is stdin
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// With `rg -n` output, take only the matching lines and N lines round them
    #[arg(long, value_name = "N", requires = "files_from")]
    context: Option<usize>,
    /// Name these items and check them, but leave their text out
    #[arg(long = "ref")]
    reference: bool,
    /// Keep these items whole under a budget
    #[arg(long)]
    pin: bool,
    /// Allow paths outside the project
    #[arg(long)]
    pub outside: bool,
}

impl Selecting {
    pub fn is_empty(&self) -> bool {
        self.operands.is_empty() && self.text.is_empty() && self.stdin_text.is_none() && self.files_from.is_none()
    }

    /// `known` may find an operand in a draft before it is taken as a path.
    pub fn entries(&self, packets: &Packets, known: impl Fn(&OsString) -> Result<Option<Entry>>) -> Result<Vec<Entry>> {
        let list_is_stdin = self.files_from.as_ref().is_some_and(|list| list.as_os_str() == "-");
        let readers = self.operands.iter().filter(|operand| *operand == "-").count();
        if readers + usize::from(list_is_stdin) + usize::from(self.stdin_text.is_some()) > 1 {
            return Err(Error::new(
                ErrorCode::Usage,
                "only one of `-`, --stdin-text and `--files-from -` can read stdin",
            )
            .with_hint("stage them one at a time with `wb-packet add`"));
        }
        let mut entries = Vec::new();
        for operand in &self.operands {
            if operand == "-" {
                let of_records = input::records("record with text", |record| {
                    Ok(packets
                        .entry_for_record(&record)?
                        .map(|own| [vec![own], crate::blame::entries_behind(&record)].concat()))
                })?;
                entries.extend(of_records.into_iter().flatten());
            } else {
                entries.push(known(operand)?.map_or_else(|| packets.entry_for_operand(operand), Ok)?);
            }
        }
        if let Some(list) = &self.files_from {
            let list = if list_is_stdin { input::bytes()? } else { read::bytes(&packets.dir.join(list), LIST_LIMIT)? };
            let (listed, notices) = packets.entries_for_list(&list, self.context)?;
            notices.iter().for_each(warn);
            if listed.is_empty() {
                return Err(no_input("the list names no file"));
            }
            entries.extend(listed);
        }
        if let Some(title) = &self.stdin_text {
            let text = Some(input::text()?).filter(|text| !text.trim().is_empty());
            entries.push(Entry::of_text(
                Provenance::Unchecked,
                title,
                &text.ok_or_else(|| no_input("stdin holds no text"))?,
            ));
        }
        for text in &self.text {
            if text.trim().is_empty() {
                return Err(
                    Error::new(ErrorCode::Usage, "--text is empty").with_hint("give some text, or leave the flag out")
                );
            }
            entries.push(Entry::typed(None, text));
        }
        let decide = |entry: Entry| Entry { reference: self.reference, pinned: entry.pinned || self.pin, ..entry };
        Ok(entries.into_iter().map(decide).collect())
    }
}

fn no_input(message: &str) -> Error {
    Error::refused(ErrorCode::NoInput, message)
        .with_hint("run the command before the pipe alone, to see what it prints")
}
