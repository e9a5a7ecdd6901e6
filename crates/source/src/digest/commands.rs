//! What a session's shell commands show: commits, the last failure, and tests.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use wb_core::MessageId;
use wb_harness::tool::Outcome;

use super::{Call, CommandRun, Commit, Deed, Event, Failure, RunResult, Timeline, What, calls};
use crate::shell::CommandLine;
use crate::{Abridger, secrets};

const COMMAND_CHARACTERS: usize = 200;
const LAST_LINE_CHARACTERS: usize = 120;
const OUTPUT_BYTES: usize = 700;

/// What Git prints for a new commit: `[main 1a2b3c4] Subject`.
static NEW_COMMIT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.*)$").expect("the pattern is valid"));

/// A line by which a test runner says that a test failed.
static REPORTED_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(--- FAIL|FAIL\b|FAILED\b|test result: FAILED)|^(=+|\s*Tests:?) .*\b[1-9]\d* failed")
        .expect("the pattern is valid")
});

/// A line by which a runner says that it found no test, and one by which it says that it found some.
static NO_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)no tests? (to run|ran|found|files)|\b(running|ran) 0 tests").expect("the pattern is valid")
});
static SOME_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^ok\s[^\[\n]*$|--- PASS|\b[1-9]\d* (passed|passing|tests?)\b").expect("the pattern is valid")
});

impl Call {
    /// Its command line, unless the user refused it.
    fn command(&self) -> Option<&str> {
        match &self.deed {
            Deed::Command(line) if !self.is_refused => Some(line),
            _ => None,
        }
    }

    fn run(&self, message: MessageId, result: RunResult) -> CommandRun {
        let exit_status = match self.outcome {
            Outcome::Exited(status) if result != RunResult::Unknown => Some(status),
            _ => None,
        };
        let command = secrets::summary(self.command().unwrap_or_default(), COMMAND_CHARACTERS);
        let output = if result == RunResult::Unknown { secrets::mask(self.output.trim()) } else { "".into() };
        let last_line = output.lines().last().map(|line| secrets::summary(line, LAST_LINE_CHARACTERS));
        CommandRun { command, result, exit_status, last_line, message }
    }

    fn output_reports_tests(&self) -> bool {
        SOME_TESTS.is_match(&self.output) || REPORTED_FAILURE.is_match(&self.output)
    }

    /// A script may swallow a failure, and a filter may match no test. Both exit 0.
    fn output_belies_success(&self) -> bool {
        let ran_nothing = NO_TESTS.is_match(&self.output) && !SOME_TESTS.is_match(&self.output);
        ran_nothing || REPORTED_FAILURE.is_match(&self.output)
    }
}

/// Whether a path is absolute, or starts with a variable, and is not known to lie in the session's folder.
fn may_be_outside(timeline: &Timeline, path: &str) -> bool {
    path.starts_with(['/', '~', '$']) && timeline.cwd.as_ref().is_none_or(|cwd| !Path::new(path).starts_with(cwd))
}

/// A harness's plan, or something in `/tmp`. No test is needed for a change there.
pub(super) fn is_scratch(timeline: &Timeline, path: &str) -> bool {
    let is_temporary = |path: &str| ["/tmp", "/private/tmp"].iter().any(|tmp| Path::new(path).starts_with(tmp));
    let works_in_temporary = timeline.cwd.as_deref().is_none_or(is_temporary);
    let is_plan = path.contains("/plans/") && path.ends_with(".md");
    may_be_outside(timeline, path) && (is_plan || (is_temporary(path) && !works_in_temporary))
}

pub(super) fn commits(timeline: &Timeline) -> Vec<Commit> {
    let mut commits: Vec<Commit> = Vec::new();
    for (message, call) in calls(timeline) {
        let Some(line) = call.command().filter(|line| line.contains("commit")).map(CommandLine::parse) else {
            continue;
        };
        let Some(asked) = line.commit() else { continue };
        let folder = line.folder().filter(|folder| may_be_outside(timeline, folder));
        let folder = folder.map(|folder| secrets::summary(folder, COMMAND_CHARACTERS));
        let commit = |hash: Option<&str>, subject: &str| Commit {
            hash: hash.map(str::to_owned),
            subject: secrets::summary(subject, COMMAND_CHARACTERS),
            folder: folder.clone(),
            message: message.clone(),
        };
        let mut made: Vec<_> =
            NEW_COMMIT.captures_iter(&call.output).map(|printed| commit(Some(&printed[1]), &printed[2])).collect();
        if made.is_empty() && asked.decides_status && call.outcome.succeeded() {
            let amended = commits.last().filter(|_| asked.amends).map(|last| last.subject.as_str());
            made.push(commit(None, asked.subject.as_deref().or(amended).unwrap_or_default()));
        }
        if asked.amends && !made.is_empty() {
            commits.pop_if(|last| last.folder == folder);
        }
        commits.append(&mut made);
    }
    commits
}

pub(super) fn last_failure(timeline: &Timeline) -> Option<Failure> {
    let mut later_successes = Vec::new();
    for (message, call) in calls(timeline).rev() {
        let Some(line) = call.command() else { continue };
        if call.outcome.succeeded() {
            later_successes.push((line, message));
        } else if call.outcome.failed() {
            return Some(Failure {
                run: call.run(message, RunResult::Failed),
                output: Abridger::new(call.output.trim()).within(OUTPUT_BYTES),
                succeeded_later: later_successes.into_iter().find(|(later, _)| *later == line).map(|(_, later)| later),
            });
        }
    }
    None
}

/// The place of the last call that may have changed a file.
pub(super) fn last_edit(timeline: &Timeline) -> Option<usize> {
    let writes_in_project =
        |line: CommandLine| line.writes_files() && !line.folder().is_some_and(|folder| is_scratch(timeline, folder));
    timeline.events.iter().rposition(|event| {
        let What::Call(call) = &event.what else { return false };
        match &call.deed {
            Deed::Edit(changes) => {
                !call.outcome.failed() && changes.iter().any(|(path, _)| !is_scratch(timeline, path))
            }
            _ => call.command().map(CommandLine::parse).is_some_and(writes_in_project),
        }
    })
}

/// The last run of each test command, from this place on, in order.
pub(super) fn tests_from(timeline: &Timeline, place: usize) -> Vec<CommandRun> {
    let mut seen = HashSet::new();
    let test_run = |event: &Event| {
        let What::Call(call) = &event.what else { return None };
        let line = CommandLine::parse(call.command()?);
        let reports_tests = call.output_reports_tests();
        let status_shows =
            line.test_status_shows(reports_tests).filter(|_| !line.ends_with_untested_write(reports_tests))?;
        let result = match call.outcome {
            outcome if status_shows && outcome.succeeded() && !call.output_belies_success() => RunResult::Passed,
            outcome if status_shows && outcome.failed() => RunResult::Failed,
            _ => RunResult::Unknown,
        };
        Some(call.run(timeline.message_id(&event.local_id), result))
    };
    let last_first = timeline.events[place..].iter().rev().filter_map(test_run);
    let mut runs: Vec<_> = last_first.filter(|run| seen.insert(run.command.clone())).collect();
    runs.reverse();
    runs
}
