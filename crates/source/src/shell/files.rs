//! What a command line seems to do with files.

use std::path::Path;

use super::{CommandLine, SimpleCommand};

const PRINTERS: &[&str] = &["bat", "cat", "get-content", "head", "less", "more", "nl", "tail"];
/// These take a pattern or a script before their files.
const FILTERS: &[&str] = &["awk", "grep", "jq", "rg", "sed"];
const INTERPRETERS: &[&str] = &["node", "perl", "python", "python3", "ruby"];
/// A script that holds one of these writes a file.
const WRITING_CODE: &[&str] = &["write_text(", "writeFileSync(", ",'w'", ", 'w'", ",\"w\"", ", \"w\""];
const FORMATTERS: &[&str] = &["fmt", "format", "prettier", "black", "ruff", "lint", "--fix"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileUse {
    /// It printed some of the file.
    Print,
    /// It may have changed the file, and any new words are in the command line.
    Change,
    /// It wrote this here-document into the file, or after what was there.
    Write { text: String, appends: bool },
    /// It removed the file or folder, or put something there that the command line does not show.
    Replace,
}

/// Each path that the command line may use, from the folder where it starts.
pub fn file_uses(command: &str) -> Vec<(String, FileUse)> {
    CommandLine::parse(command).paths_from_start(SimpleCommand::uses)
}

/// Whether it may run a formatter, which changes files that it does not name.
pub fn may_format(command: &str) -> bool {
    FORMATTERS.iter().any(|name| command.contains(name))
}

impl CommandLine {
    pub fn writes_files(&self) -> bool {
        self.0.iter().any(SimpleCommand::writes_files)
    }

    /// The files that it surely writes if it succeeds, from the folder where it starts.
    pub fn written_files(&self) -> Vec<String> {
        let paths = self.paths_from_start(|command| command.written_files().map(|path| (path, ())).collect());
        paths.into_iter().map(|(path, ())| path).collect()
    }

    /// Follows each `cd`.
    fn paths_from_start<T>(&self, paths_of: fn(&SimpleCommand) -> Vec<(&str, T)>) -> Vec<(String, T)> {
        let mut folder = String::new();
        let mut paths = Vec::new();
        for command in &self.0 {
            let from_start = |path: &str| Path::new(&folder).join(path).display().to_string();
            match command.unwrapped() {
                [cd, target] if cd == "cd" => folder = from_start(target),
                _ => paths.extend(paths_of(command).into_iter().map(|(path, with_it)| (from_start(path), with_it))),
            }
        }
        paths
    }
}

impl SimpleCommand {
    /// Whether it plainly changes a file that is no scratch file.
    pub(super) fn writes_files(&self) -> bool {
        let is_kept = |path: &str| !["/dev/", "/tmp/"].iter().any(|scratch| path.starts_with(scratch));
        match self.program() {
            _ if self.edits_in_place() => true,
            "patch" | "apply_patch" => true,
            "git" => self.git_subcommand() == Some("apply"),
            program if INTERPRETERS.contains(&program) => {
                self.inline_scripts().any(|script| WRITING_CODE.iter().any(|code| script.contains(code)))
            }
            _ => self.files_given_text().any(is_kept),
        }
    }

    fn written_files(&self) -> impl Iterator<Item = &str> {
        // Of the operands of `sed -i`, only the last is sure to be no script.
        let edited = self.unwrapped().last().filter(|_| self.edits_in_place()).map(String::as_str);
        self.files_given_text().chain(edited).filter(|path| is_plain(path))
    }

    /// Where it sends text that the agent wrote, as opposed to a program's report.
    fn files_given_text(&self) -> impl Iterator<Item = &str> {
        let passes_text_on = matches!(self.program(), "cat" | "echo" | "printf" | "sed");
        self.outputs.iter().filter(move |_| passes_text_on).map(|output| output.path.as_str())
    }

    fn edits_in_place(&self) -> bool {
        let is_flag = |word: &String| ["-i", "-pi", "-0pi", "-Ei", "--in-place"].iter().any(|it| word.starts_with(it));
        matches!(self.program(), "sed" | "perl") && self.words.iter().any(is_flag)
    }

    fn inline_scripts(&self) -> impl Iterator<Item = &String> {
        self.words.iter().chain(&self.here_document)
    }

    fn uses(&self) -> Vec<(&str, FileUse)> {
        let program = self.program().to_lowercase();
        let arguments = self.unwrapped().iter().skip(1).map(String::as_str);
        let (flags, operands): (Vec<&str>, Vec<&str>) = arguments.partition(|word| word.starts_with('-'));
        let (paths, how) = match (program.as_str(), operands.as_slice()) {
            ("tee", files) => (files.to_vec(), self.output_use(&program, flags.contains(&"-a"))),
            (_, files) if self.edits_in_place() => (files.to_vec(), FileUse::Change),
            ("rm" | "mv" | "unlink", files) | ("git", ["rm" | "mv" | "checkout" | "restore", files @ ..]) => {
                (files.to_vec(), FileUse::Replace)
            }
            ("cp", [_, .., target]) => (vec![*target], FileUse::Replace),
            (name, files) if PRINTERS.contains(&name) => (files.to_vec(), FileUse::Print),
            (name, [_, files @ ..]) if FILTERS.contains(&name) => (files.to_vec(), FileUse::Print),
            (name, _) if INTERPRETERS.contains(&name) => (self.paths_in_writing_script(), FileUse::Change),
            _ => (Vec::new(), FileUse::Print),
        };
        let outputs = self.outputs.iter().map(|file| (file.path.as_str(), self.output_use(&program, file.appends)));
        paths.into_iter().map(|path| (path, how.clone())).chain(outputs).filter(|(path, _)| is_plain(path)).collect()
    }

    fn output_use(&self, program: &str, appends: bool) -> FileUse {
        match (program, &self.here_document) {
            ("cat" | "tee", Some(text)) => FileUse::Write { text: text.clone(), appends },
            ("echo" | "printf", _) => FileUse::Change,
            _ => FileUse::Replace,
        }
    }

    /// The quoted names in a script that is given inline and writes something.
    fn paths_in_writing_script(&self) -> Vec<&str> {
        let scripts = self.inline_scripts().filter(|script| script.contains("write"));
        scripts
            .flat_map(|script| script.split(['\'', '"']))
            .filter(|word| !word.contains(char::is_whitespace))
            .collect()
    }
}

fn is_plain(path: &str) -> bool {
    !path.is_empty() && !path.starts_with("/dev/") && !path.contains(['$', '*', '`', '\n', '\0'])
}

#[cfg(test)]
mod tests {
    use super::FileUse::*;
    use super::*;

    #[test]
    fn the_usual_commands_are_understood() {
        let written = Write { text: "rm b.rs > c.rs\n".to_owned(), appends: true };
        for (command, expected) in [
            ("cd src && sed -n '1,9p' 'a b.rs' 2>/dev/null | head", vec![("src/a b.rs", Print)]),
            ("cat >> a.rs <<'EOF'\nrm b.rs > c.rs\nEOF\ngit rm -q d.rs", vec![("a.rs", written), ("d.rs", Replace)]),
            ("make 2>&1 >log # cat a.rs", vec![("log", Replace)]),
            ("git commit -m \"rm a.rs; \\\"cat\\\" > b.rs\"", vec![]),
            ("sed -i -e s/$a/b/ a.rs", vec![("a.rs", Change)]),
        ] {
            let expected: Vec<_> = expected.into_iter().map(|(path, how)| (path.to_owned(), how)).collect();
            assert_eq!(file_uses(command), expected, "{command}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_path_is_empty_whatever_the_quoting(command in "(cat |<<|[a2 '\"\\\\<>&|#\n-]){0,24}") {
            proptest::prop_assert!(file_uses(&command).iter().all(|(path, _)| !path.is_empty()));
        }
    }
}
