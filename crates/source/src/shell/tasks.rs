//! Whether a command line runs tests or makes a commit, and whether its exit status says how that went.

use super::{CommandLine, SimpleCommand, Then, file_name};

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

/// Tasks that often include the tests, and often don't. Only the output can tell.
const BROAD_TASKS: &[&str] = &["all", "check", "ci", "validate", "verify"];

/// With these, a test runner only builds, lists or explains.
const RUNS_NOTHING: &[&str] = &[
    "--build-only",
    "--co",
    "--collect-only",
    "--dry",
    "--dry-run",
    "--fixtures",
    "--help",
    "--just-print",
    "--list",
    "--list-tests",
    "--listTests",
    "--no-run",
    "--setup-plan",
    "--show-only",
    "--showConfig",
    "--version",
    "-DskipTests",
    "-h",
    "-list",
];

/// The same for one program. `pytest -n` and `go test -c` have nothing in common with `make -n` and `sh -c`.
const RUNS_NOTHING_IN: &[(&str, &[&str])] = &[
    ("bash", &["-n"]),
    ("ctest", &["-N"]),
    ("go", &["-c", "-n"]),
    ("just", &["-n", "-s", "--show"]),
    ("make", &["-n", "-q", "-t"]),
    ("node", &["-c", "--check"]),
    ("nox", &["-l"]),
    ("sh", &["-n"]),
    ("task", &["-n", "--summary"]),
    ("tox", &["-l", "-a", "--notest", "list"]),
    ("vitest", &["list"]),
];

/// A task or a script with such a word, as `setup-test-db.sh` has, may only serve the tests.
const CHORES: &[&str] = &[
    "build",
    "clean",
    "compile",
    "create",
    "data",
    "db",
    "down",
    "env",
    "fixtures",
    "fmt",
    "format",
    "gen",
    "generate",
    "init",
    "install",
    "lint",
    "list",
    "prepare",
    "reset",
    "seed",
    "server",
    "setup",
    "start",
    "stop",
    "typecheck",
    "types",
    "up",
];

/// A `git commit` in a command line.
#[derive(Debug, PartialEq, Eq)]
pub struct CommitCommand {
    pub subject: Option<String>,
    pub amends: bool,
    /// If the line succeeded, so did this.
    pub decides_status: bool,
}

impl CommandLine {
    /// `None` if it runs no tests. Otherwise whether its success proves that they passed, which `| tail` spoils.
    pub fn test_status_shows(&self, output_reports_tests: bool) -> Option<bool> {
        let tests = (0..self.0.len()).filter(|at| self.0[*at].runs_tests(output_reports_tests));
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
    pub fn ends_with_untested_write(&self, output_reports_tests: bool) -> bool {
        let mut after_tests = self.0.iter().rev().take_while(|command| !command.runs_tests(output_reports_tests));
        after_tests.any(SimpleCommand::writes_files)
    }

    /// Whether the line can succeed only if this command ran and succeeded.
    fn decides_status(&self, at: usize) -> bool {
        let may_be_skipped = at > 0 && self.0[at - 1].then == Then::Or;
        let Some((last, between)) = self.0[at..].split_last() else { return false };
        !may_be_skipped && last.then != Then::Background && between.iter().all(|command| command.then == Then::And)
    }
}

impl SimpleCommand {
    fn runs_tests(&self, output_reports_tests: bool) -> bool {
        let program = self.program();
        let own_flags = RUNS_NOTHING_IN.iter().find(|(name, _)| *name == program).map_or(&[][..], |(_, flags)| flags);
        if self.words.iter().any(|word| RUNS_NOTHING.iter().chain(own_flags).any(|flag| flag == word)) {
            return false;
        }
        let names_tests = |task: &str| names_tests(task) && (output_reports_tests || !names_chore(task));
        if TASK_RUNNERS.contains(&program) {
            let task = self.operands().find(|word| !["run", "clean", "manage.py"].contains(word));
            let is_broad = task.is_some_and(|task| BROAD_TASKS.contains(&task));
            return task.is_some_and(names_tests)
                || (is_broad && output_reports_tests)
                || self.words.iter().any(|word| word == "--test");
        }
        // Plain `test` is the shell's own comparison.
        let is_script = self.unwrapped().first().is_some_and(|path| path.contains('/'));
        TEST_PROGRAMS.contains(&program) || (is_script && names_tests(program))
    }
}

/// Such as `test`, `test:unit`, `run_tests.sh` and `pytest`.
fn names_tests(task: &str) -> bool {
    TEST_PROGRAMS.contains(&file_name(task)) || words_of(task).any(|word| word == "test" || word == "tests")
}

fn names_chore(task: &str) -> bool {
    words_of(task).any(|word| CHORES.contains(&word))
}

fn words_of(task: &str) -> impl Iterator<Item = &str> {
    file_name(task).split([':', '-', '_', '.'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shows(line: &str) -> Option<bool> {
        CommandLine::parse(line).test_status_shows(false)
    }

    #[test]
    fn tests_are_known_by_their_program_or_task() {
        for line in [
            "cargo +nightly test -q 2>&1",
            "cd web && CI=1 timeout 60 npx vitest run",
            "mise run fmt && mise run test:ci && echo done",
            "python3 -m pytest -x",
            "uv run pytest -n 4",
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
            "bash -n test.sh",
            "make -n test",
            "npx jest --listTests",
            "bash setup-test-db.sh",
            "npm run test:types",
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
        let untested = |line| CommandLine::parse(line).ends_with_untested_write(false);
        assert!(untested("sed -i s/a/b/ f") && untested("pytest && echo a >> f") && untested("cat >f <<E\nx\nE"));
        assert!(untested("python3 - <<E\nopen('f', 'w').write(s)\nE") && !untested("python3 -c 'out.write(s)'"));
        assert!(!untested("sed -n 1p f") && !untested("echo a 2>/dev/null") && !untested("echo a > f && pytest"));
    }
}
