//! What a shell command line seems to do with files.
//!
//! It expands no variable or glob and runs nothing, so a file that a command only finds for itself is missed.

use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

const PRINTERS: &[&str] = &["bat", "cat", "get-content", "head", "less", "more", "nl", "tail"];
/// These take a pattern or a script before their files.
const FILTERS: &[&str] = &["awk", "grep", "jq", "rg", "sed"];
const INTERPRETERS: &[&str] = &["node", "perl", "python", "python3", "ruby"];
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

/// One program of a command line.
#[derive(Debug, Default)]
struct Step {
    words: Vec<String>,
    /// Where its output goes, and whether it is appended.
    outputs: Vec<(String, bool)>,
    here_document: Option<String>,
}

/// Each path that the command line may use, from the folder where it starts.
pub fn file_uses(command: &str) -> Vec<(String, FileUse)> {
    let mut folder = String::new();
    let mut uses = Vec::new();
    for step in Splitter::split(command) {
        let from_start = |path: &str| std::path::Path::new(&folder).join(path).display().to_string();
        match step.words.as_slice() {
            [cd, target] if cd == "cd" => folder = from_start(target),
            _ => uses.extend(step.uses().into_iter().map(|(path, how)| (from_start(path), how))),
        }
    }
    uses
}

/// Whether it may run a formatter, which changes files that it does not name.
pub fn may_format(command: &str) -> bool {
    FORMATTERS.iter().any(|name| command.contains(name))
}

impl Step {
    fn uses(&self) -> Vec<(&str, FileUse)> {
        let mut words = self.words.iter().map(String::as_str).skip_while(|word| word.contains('=') || *word == "sudo");
        let program = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default().to_lowercase();
        let (flags, operands): (Vec<&str>, Vec<&str>) = words.partition(|word| word.starts_with('-'));
        let in_place =
            flags.iter().any(|flag| ["-i", "-pi", "-0pi", "-Ei", "--in-place"].iter().any(|i| flag.starts_with(i)));

        let (paths, how) = match (program.as_str(), operands.as_slice()) {
            ("tee", files) => (files.to_vec(), self.output_use(&program, flags.contains(&"-a"))),
            ("sed" | "perl", files) if in_place => (files.to_vec(), FileUse::Change),
            ("rm" | "mv" | "unlink", files) | ("git", ["rm" | "mv" | "checkout" | "restore", files @ ..]) => {
                (files.to_vec(), FileUse::Replace)
            }
            ("cp", [_, .., target]) => (vec![*target], FileUse::Replace),
            (name, files) if PRINTERS.contains(&name) => (files.to_vec(), FileUse::Print),
            (name, [_, files @ ..]) if FILTERS.contains(&name) => (files.to_vec(), FileUse::Print),
            (name, _) if INTERPRETERS.contains(&name) => (self.paths_in_writing_script(), FileUse::Change),
            _ => (Vec::new(), FileUse::Print),
        };
        let outputs = self.outputs.iter().map(|(path, appends)| (path.as_str(), self.output_use(&program, *appends)));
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
        let scripts = self.words.iter().chain(&self.here_document).filter(|script| script.contains("write"));
        scripts
            .flat_map(|script| script.split(['\'', '"']))
            .filter(|word| !word.contains(char::is_whitespace))
            .collect()
    }
}

fn is_plain(path: &str) -> bool {
    !path.is_empty() && !path.starts_with("/dev/") && !path.contains(['$', '*', '`', '\n', '\0'])
}

/// What the next word is for.
#[derive(Clone, Copy, Default)]
enum Expecting {
    #[default]
    Argument,
    Output {
        appends: bool,
    },
    Delimiter,
    Nothing,
}

/// Cuts a command line into its steps.
#[derive(Default)]
struct Splitter {
    steps: Vec<Step>,
    step: Step,
    word: String,
    expecting: Expecting,
    /// The here-documents that begin on the next line: each one's step and delimiter.
    pending: Vec<(usize, String)>,
}

impl Splitter {
    fn split(command: &str) -> Vec<Step> {
        let mut splitter = Self::default();
        let mut rest = command.chars().peekable();
        while let Some(character) = rest.next() {
            splitter.take_in(character, &mut rest);
        }
        splitter.end_step();
        splitter.steps
    }

    fn take_in(&mut self, character: char, rest: &mut Peekable<Chars<'_>>) {
        match character {
            '\'' => self.word.extend(rest.take_while(|next| *next != '\'')),
            '"' => {
                while let Some(next) = rest.next().filter(|next| *next != '"') {
                    let escaped = rest.next_if(|after| next == '\\' && matches!(after, '"' | '\\'));
                    self.word.push(escaped.unwrap_or(next));
                }
            }
            '\\' => self.word.extend(rest.next().filter(|next| *next != '\n')),
            '#' if self.word.is_empty() => while rest.next_if(|next| *next != '\n').is_some() {},
            '>' | '<' => self.redirect(character, rest),
            ';' | '&' | '|' | '(' | ')' => self.end_step(),
            '\n' => {
                self.end_step();
                self.read_here_documents(rest);
            }
            ' ' | '\t' => self.end_word(),
            _ => self.word.push(character),
        }
    }

    fn redirect(&mut self, arrow: char, rest: &mut Peekable<Chars<'_>>) {
        // The number of a stream, as in `2>`, is no argument.
        if matches!(self.word.as_str(), "1" | "2") {
            self.word.clear();
        }
        self.end_word();
        let is_doubled = rest.next_if_eq(&arrow).is_some();
        self.expecting = match arrow {
            _ if rest.next_if(|next| matches!(next, '&' | '<')).is_some() => Expecting::Nothing,
            '>' => Expecting::Output { appends: is_doubled },
            _ if is_doubled => {
                rest.next_if_eq(&'-');
                Expecting::Delimiter
            }
            _ => Expecting::Argument,
        };
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = take(&mut self.word);
        match take(&mut self.expecting) {
            Expecting::Argument => self.step.words.push(word),
            Expecting::Output { appends } => self.step.outputs.push((word, appends)),
            Expecting::Delimiter => self.pending.push((self.steps.len(), word)),
            Expecting::Nothing => {}
        }
    }

    fn end_step(&mut self) {
        self.end_word();
        self.steps.push(take(&mut self.step));
    }

    fn read_here_documents(&mut self, rest: &mut Peekable<Chars<'_>>) {
        for (step, delimiter) in take(&mut self.pending) {
            let mut text = String::new();
            while rest.peek().is_some() {
                let line: String = rest.take_while(|next| *next != '\n').collect();
                if line.trim() == delimiter {
                    break;
                }
                text.extend([&line, "\n"]);
            }
            self.steps[step].here_document = Some(text);
        }
    }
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
