//! What a shell command line in a transcript does, as far as its words show.
//!
//! It expands no variable or glob and runs nothing, so whatever a command finds out for itself is missed. `splitter`
//! cuts the line into commands, `files` says what those do with files, and `tasks` whether they test or commit.

mod files;
mod splitter;
mod tasks;

pub use files::{FileUse, file_uses, may_format};

/// Programs that run the rest of their command line, with the word that some of them need first.
const WRAPPERS: &[&str] =
    &["env", "time", "timeout", "nice", "sudo", "npx", "bunx", "uvx", "xvfb-run", "then", "do", "else", "{"];
const TWO_WORD_WRAPPERS: &[(&str, &str)] = &[
    ("bundle", "exec"),
    ("mise", "exec"),
    ("npm", "exec"),
    ("pdm", "run"),
    ("pipenv", "run"),
    ("pnpm", "exec"),
    ("poetry", "run"),
    ("uv", "run"),
];

/// Flags of Git and of task runners that take the next word as their value.
const FLAGS_WITH_VALUE: &[&str] =
    &["-C", "-c", "-f", "-F", "--filter", "--prefix", "--cwd", "--dir", "--manifest-path"];

/// What follows a simple command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Then {
    And,
    Or,
    Pipe,
    Background,
    #[default]
    Next,
}

#[derive(Debug, Default)]
struct SimpleCommand {
    words: Vec<String>,
    outputs: Vec<OutputFile>,
    here_document: Option<String>,
    then: Then,
}

/// A file that a command's output is redirected to.
#[derive(Debug)]
struct OutputFile {
    path: String,
    appends: bool,
}

/// A command line, taken apart at its operators. Quoted text and here-documents are no commands.
#[derive(Debug)]
pub(crate) struct CommandLine(Vec<SimpleCommand>);

impl CommandLine {
    pub fn parse(line: &str) -> Self {
        Self(splitter::split(line))
    }

    /// The last folder that it names with `cd` or `git -C`.
    pub fn folder(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|command| match command.unwrapped() {
            [cd, folder] if cd == "cd" => Some(folder.as_str()),
            [git, flag, folder, ..] if git == "git" && flag == "-C" => Some(folder.as_str()),
            _ => None,
        })
    }
}

impl SimpleCommand {
    /// The program and its arguments, without variables and wrappers before them.
    fn unwrapped(&self) -> &[String] {
        let mut words = &self.words[..];
        loop {
            words = match words {
                [first, second, rest @ ..] if TWO_WORD_WRAPPERS.contains(&(first, second)) => rest,
                [first, rest @ ..] if WRAPPERS.contains(&first.as_str()) || !may_name_program(first) => rest,
                _ => return words,
            };
        }
    }

    fn program(&self) -> &str {
        self.unwrapped().first().map_or("", |path| file_name(path))
    }

    /// The arguments that are neither flags nor their values.
    fn operands(&self) -> impl Iterator<Item = &str> {
        let pairs = self.unwrapped().windows(2);
        let operands = pairs.filter(|pair| !FLAGS_WITH_VALUE.contains(&pair[0].as_str()));
        operands.map(|pair| pair[1].as_str()).filter(|word| !word.starts_with(['-', '+']))
    }

    fn git_subcommand(&self) -> Option<&str> {
        self.operands().next().filter(|_| self.program() == "git")
    }
}

/// Not a variable's assignment, nor a wrapper's flag or number.
fn may_name_program(word: &str) -> bool {
    !word.contains('=') && !word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
