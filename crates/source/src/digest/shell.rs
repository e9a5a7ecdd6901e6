//! What a shell command line does, as far as its words show: whether it tests, commits or writes files.

use std::iter::Peekable;
use std::str::Chars;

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

/// Programs that do nothing but run tests.
const TEST_PROGRAMS: &[&str] = &[
    "ava",
    "bats",
    "ctest",
    "gotestsum",
    "jest",
    "mocha",
    "nextest",
    "nox",
    "pest",
    "phpunit",
    "prove",
    "py.test",
    "pytest",
    "rspec",
    "tox",
    "unittest",
    "vitest",
];

/// Programs whose first operands name a task or a script, which may be `test`.
const TASK_RUNNERS: &[&str] = &[
    "bash",
    "bazel",
    "bun",
    "cabal",
    "cargo",
    "composer",
    "dart",
    "deno",
    "dotnet",
    "flutter",
    "go",
    "gradle",
    "gradlew",
    "hatch",
    "just",
    "lein",
    "make",
    "meson",
    "mise",
    "mix",
    "mvn",
    "mvnw",
    "ng",
    "node",
    "npm",
    "nx",
    "playwright",
    "pnpm",
    "python",
    "python3",
    "rails",
    "rake",
    "sbt",
    "sh",
    "stack",
    "swift",
    "task",
    "turbo",
    "xcodebuild",
    "yarn",
    "zig",
];

/// Flags of those programs, and of Git, that take the next word as their value.
const FLAGS_WITH_VALUE: &[&str] =
    &["-C", "-c", "-f", "-F", "--filter", "--prefix", "--cwd", "--dir", "--manifest-path"];

/// With these, a test runner only builds, lists or explains.
const RUNS_NOTHING: &[&str] = &["--no-run", "--list", "-list", "--collect-only", "--help", "--version", "--dry-run"];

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
    /// The files that its output is redirected to.
    outputs: Vec<String>,
    then: Then,
}

/// A command line, taken apart at its operators. Quoted text and here-documents are no commands.
#[derive(Debug)]
pub(super) struct CommandLine(Vec<SimpleCommand>);

/// A `git commit` in a command line.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct CommitCommand {
    pub subject: Option<String>,
    pub amends: bool,
    /// If the line succeeded, so did this.
    pub decides_status: bool,
}

impl CommandLine {
    pub fn parse(line: &str) -> Self {
        Self(Splitter::split(line))
    }

    /// `None` if it runs no tests. Otherwise whether its success proves that they passed, which `| tail` spoils.
    pub fn test_status_shows(&self) -> Option<bool> {
        let tests = (0..self.0.len()).filter(|at| self.0[*at].runs_tests());
        tests.map(|at| self.decides_status(at)).reduce(|all, one| all && one)
    }

    pub fn commit(&self) -> Option<CommitCommand> {
        let at = self.0.iter().rposition(|command| command.git_subcommand() == Some("commit"))?;
        let words = &self.0[at].words;
        let is_message_flag = |word: &String| {
            word == "--message" || (word.starts_with('-') && !word.starts_with("--") && word.ends_with('m'))
        };
        let message = words.iter().skip_while(|word| !is_message_flag(word)).nth(1);
        // A long message usually comes as `"$(cat <<'EOF'`, with the subject on the next line.
        let subject = message.and_then(|message| message.lines().find(|line| !line.starts_with("$(")));
        let has = |flag: &str| words.iter().any(|word| word == flag);
        (!has("--dry-run")).then(|| CommitCommand {
            subject: subject.map(str::to_owned),
            amends: has("--amend"),
            decides_status: self.decides_status(at),
        })
    }

    /// Whether it plainly writes a file, and runs no test after that.
    pub fn ends_with_untested_write(&self) -> bool {
        self.0.iter().rev().take_while(|command| !command.runs_tests()).any(SimpleCommand::writes_files)
    }

    pub fn writes_files(&self) -> bool {
        self.0.iter().any(SimpleCommand::writes_files)
    }

    /// The last folder that it names with `cd` or `git -C`.
    pub fn folder(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|command| match command.unwrapped() {
            [cd, folder] if cd == "cd" => Some(folder.as_str()),
            [git, flag, folder, ..] if git == "git" && flag == "-C" => Some(folder.as_str()),
            _ => None,
        })
    }

    /// Whether the line can succeed only if this command ran and succeeded.
    fn decides_status(&self, at: usize) -> bool {
        let may_be_skipped = at > 0 && self.0[at - 1].then == Then::Or;
        let Some((last, between)) = self.0[at..].split_last() else { return false };
        !may_be_skipped && last.then != Then::Background && between.iter().all(|command| command.then == Then::And)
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

    fn runs_tests(&self) -> bool {
        if self.words.iter().any(|word| RUNS_NOTHING.contains(&word.as_str())) {
            return false;
        }
        let program = self.program();
        if program == "go" && self.words.iter().any(|word| word == "-c") {
            return false;
        }
        if TASK_RUNNERS.contains(&program) {
            let task = self.operands().find(|word| !["run", "clean", "manage.py"].contains(word));
            return task.is_some_and(names_tests) || self.words.iter().any(|word| word == "--test");
        }
        // Plain `test` is the shell's own comparison.
        let is_script = self.unwrapped().first().is_some_and(|path| path.contains('/'));
        TEST_PROGRAMS.contains(&program) || (is_script && names_tests(program))
    }

    fn writes_files(&self) -> bool {
        let is_kept = |path: &str| !["/dev/", "/tmp/"].iter().any(|scratch| path.starts_with(scratch));
        let edits_in_place = || self.words.iter().any(|word| word.starts_with("-i") || word.starts_with("-pi"));
        match self.program() {
            "sed" | "perl" if edits_in_place() => true,
            "patch" | "apply_patch" => true,
            "git" => self.git_subcommand() == Some("apply"),
            "cat" | "echo" | "printf" | "sed" => self.outputs.iter().any(|path| is_kept(path)),
            _ => false,
        }
    }
}

/// Not a variable's assignment, nor a wrapper's flag or number.
fn may_name_program(word: &str) -> bool {
    !word.contains('=') && !word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Such as `test`, `test:unit`, `run_tests.sh` and `pytest`.
fn names_tests(task: &str) -> bool {
    let name = file_name(task);
    TEST_PROGRAMS.contains(&name) || name.split([':', '-', '_', '.']).any(|part| part == "test" || part == "tests")
}

/// What the word that is being read is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum WordUse {
    #[default]
    Argument,
    OutputFile,
    HereDocumentEnd,
    Ignored,
}

struct Splitter<'a> {
    rest: Peekable<Chars<'a>>,
    commands: Vec<SimpleCommand>,
    command: SimpleCommand,
    word: String,
    word_use: WordUse,
    /// The closing lines of the here-documents that begin after this line.
    here_documents: Vec<String>,
}

impl<'a> Splitter<'a> {
    fn split(line: &'a str) -> Vec<SimpleCommand> {
        let mut splitter = Self {
            rest: line.chars().peekable(),
            commands: Vec::new(),
            command: SimpleCommand::default(),
            word: String::new(),
            word_use: WordUse::Argument,
            here_documents: Vec::new(),
        };
        while let Some(character) = splitter.rest.next() {
            splitter.take(character);
        }
        splitter.end_command(Then::Next);
        splitter.commands
    }

    fn take(&mut self, character: char) {
        match character {
            '\\' => self.word.extend(self.rest.next().filter(|escaped| *escaped != '\n')),
            '\'' => self.word.extend(self.rest.by_ref().take_while(|quoted| *quoted != '\'')),
            '"' => self.read_double_quoted(),
            '#' if self.word.is_empty() => while self.rest.next_if(|next| *next != '\n').is_some() {},
            ' ' | '\t' | '(' | ')' => self.end_word(),
            '&' if self.skip('&') => self.end_command(Then::And),
            '&' if self.skip('>') => self.redirect(WordUse::OutputFile),
            '&' => self.end_command(Then::Background),
            '|' if self.skip('|') => self.end_command(Then::Or),
            '|' => self.end_command(Then::Pipe),
            ';' => self.end_command(Then::Next),
            '>' if self.skip('&') => self.redirect(WordUse::Ignored),
            '>' => self.redirect(WordUse::OutputFile),
            '<' if self.skip('<') && !self.skip('<') => self.redirect(WordUse::HereDocumentEnd),
            '<' => self.redirect(WordUse::Ignored),
            '\n' => {
                self.end_command(Then::Next);
                for closing in std::mem::take(&mut self.here_documents) {
                    self.read_here_document(&closing);
                }
            }
            other => self.word.push(other),
        }
    }

    fn skip(&mut self, expected: char) -> bool {
        self.rest.next_if_eq(&expected).is_some()
    }

    fn read_double_quoted(&mut self) {
        while let Some(character) = self.rest.next().filter(|character| *character != '"') {
            self.word.extend(if character == '\\' { self.rest.next() } else { Some(character) });
            // A here-document inside `"$(…)"` may hold quotes of its own.
            if character == '\n'
                && let Some((_, closing)) = self.word.strip_prefix("$(cat").and_then(|rest| rest.split_once("<<"))
                && closing.lines().count() == 1
            {
                let closing = closing.trim_matches(|c: char| c.is_whitespace() || c == '\'').to_owned();
                let document = self.read_here_document(&closing);
                self.word.push_str(&document);
            }
        }
    }

    fn read_here_document(&mut self, closing: &str) -> String {
        let mut document = String::new();
        while self.rest.peek().is_some() {
            let line: String = self.rest.by_ref().take_while(|character| *character != '\n').collect();
            document.extend([&line, "\n"]);
            if line.trim() == closing.trim_start_matches('-') {
                break;
            }
        }
        document
    }

    fn redirect(&mut self, word_use: WordUse) {
        // The digit in `2>` is no argument.
        if self.word.bytes().all(|byte| byte.is_ascii_digit()) {
            self.word.clear();
        }
        self.end_word();
        self.word_use = word_use;
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = std::mem::take(&mut self.word);
        match std::mem::take(&mut self.word_use) {
            WordUse::Argument => self.command.words.push(word),
            WordUse::OutputFile => self.command.outputs.push(word),
            WordUse::HereDocumentEnd => self.here_documents.push(word),
            WordUse::Ignored => {}
        }
    }

    fn end_command(&mut self, then: Then) {
        self.end_word();
        let command = std::mem::take(&mut self.command);
        if !command.words.is_empty() {
            self.commands.push(SimpleCommand { then, ..command });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shows(line: &str) -> Option<bool> {
        CommandLine::parse(line).test_status_shows()
    }

    #[test]
    fn tests_are_known_by_their_program_or_task() {
        for line in [
            "cargo +nightly test -q 2>&1",
            "cd web && CI=1 timeout 60 npx vitest run",
            "mise run fmt && mise run test:ci && echo done",
            "python3 -m pytest -x",
            "uv run pytest",
            "make -C lib test",
            "./scripts/run_tests.sh",
            "pnpm --filter web test\n",
            "(cd a; go test ./...)",
        ] {
            assert_eq!(shows(line), Some(true), "{line}");
        }
    }

    #[test]
    fn the_word_test_alone_is_no_test() {
        for line in [
            "test -f a && echo test",
            "cargo test --no-run",
            "go build ./test",
            "go test -tags=e2e -c ./...",
            "npm install jest",
            "grep -r 'cargo test' .",
            "git commit -m \"a && go test\"",
            "cat > notes <<'EOF'\ncargo test\nEOF",
            "ls # then; cargo test",
        ] {
            assert_eq!(shows(line), None, "{line}");
        }
    }

    #[test]
    fn a_status_that_another_command_gives_proves_nothing() {
        for line in ["go test ./... 2>&1 | tail", "pytest || true", "pytest; ls", "pytest &", "true || pytest"] {
            assert_eq!(shows(line), Some(false), "{line}");
        }
    }

    #[test]
    fn a_commits_subject_is_found_in_a_here_document() {
        let line = "git add . && git -C a commit -qm \"$(cat <<'EOF'\nSay \"a; b\"\n\nBody\nEOF\n)\" && git push";
        let expected = CommitCommand { subject: Some("Say \"a; b\"".into()), amends: false, decides_status: true };
        assert_eq!(CommandLine::parse(line).commit(), Some(expected));
        assert_eq!(CommandLine::parse("git log --grep commit").commit(), None);
    }

    #[test]
    fn plain_writes_are_seen() {
        let untested = |line| CommandLine::parse(line).ends_with_untested_write();
        assert!(untested("sed -i s/a/b/ f") && untested("pytest && echo a >> f") && untested("cat >f <<E\nx\nE"));
        assert!(!untested("sed -n 1p f") && !untested("echo a 2>/dev/null") && !untested("echo a > f && pytest"));
    }
}
