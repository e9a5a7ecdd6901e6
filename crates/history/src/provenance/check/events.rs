//! What a session did with files, in order.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;

use wb_core::history::Kind;
use wb_core::{MessageId, Result, SessionId, Time};
use wb_harness::tool::{Action, EditKind, FileEdit, Outcome, Replacement, ShownLines, ToolCall};
use wb_harness::transcript::{self, Position, Transcript};
use wb_source::shell::{self, FileUse};

use crate::index::IndexedFile;
use crate::messages;
use crate::provenance::paths;

#[derive(Clone, Debug)]
pub struct Event {
    /// As the session knew it.
    pub path: PathBuf,
    pub message: MessageId,
    pub time: Option<Time>,
    pub step: Step,
    /// The call has no result though others have, so it may never have run.
    pub is_unconfirmed: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// `None` if the transcript does not hold what it saw as text.
    Read(Option<ShownLines>),
    Write(String),
    Replace(Vec<Replacement>),
    /// The file was deleted or overwritten, or all files in the folder were.
    Forget,
    MoveTo(PathBuf),
    /// A command printed some of the file, in this output.
    ShellRead(Rc<str>),
    /// This command line may have changed the file.
    ShellChange(Rc<str>),
}

impl Step {
    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Read(_) | Self::ShellRead(_))
    }
}

/// One shell command of the session.
#[derive(Clone, Debug)]
pub struct CommandRun {
    pub during: RangeInclusive<Time>,
    pub may_format: bool,
}

#[derive(Debug, Default)]
pub struct FileActivity {
    pub events: Vec<Event>,
    pub commands: Vec<CommandRun>,
}

/// A tool call that concerns files, and its result once that has come.
struct Call {
    message: MessageId,
    source: Rc<Transcript>,
    position: Position,
    dedup_key: u64,
    cwd: String,
    time: Option<Time>,
    call: ToolCall,
    result: Option<String>,
    ended: Option<Time>,
    /// The whole file as an edit found it.
    file_before: Option<String>,
}

impl FileActivity {
    pub fn read(session: &SessionId, files: &[IndexedFile]) -> Result<Self> {
        let mut calls: Vec<Call> = Vec::new();
        let mut by_call_id = HashMap::new();
        let first_cwd = files.iter().find_map(|file| file.facts.cwds.first()).map_or("", String::as_str);
        let outcomes = messages::read_files(files, &mut |source, entry| {
            if let Some(call) = entry.tool_call() {
                let known = calls.last().map(|last| last.source.clone()).filter(|known| known.path == source.path);
                let place = concerns_files(&call).then_some(calls.len());
                by_call_id.insert(entry.call.map(str::to_owned), place);
                calls.extend(place.map(|_| Call {
                    message: MessageId { session: session.clone(), local: entry.local_id.to_owned() },
                    source: known.unwrap_or_else(|| Rc::new(source.clone())),
                    position: entry.position,
                    dedup_key: entry.dedup_key,
                    cwd: entry.cwd.unwrap_or(first_cwd).to_owned(),
                    time: entry.time,
                    call,
                    result: None,
                    ended: None,
                    file_before: None,
                }));
            } else if entry.kind == Kind::ToolResult
                && let Some(Some(place)) = by_call_id.get(&entry.call.map(str::to_owned))
            {
                calls[*place].take_result(entry.text, entry.time);
            }
        })?;

        note_files_before_last_edits(
            calls.iter_mut().filter(|call| outcomes.of(call.dedup_key).succeeded()).collect(),
        )?;
        let keeps_results = calls.iter().any(|call| outcomes.of(call.dedup_key) != Outcome::Unknown);
        let mut activity = Self::default();
        for call in calls {
            let outcome = outcomes.of(call.dedup_key);
            // A command that exits with an error has still run.
            if outcome.failed() && !(call.is_command() && outcome != Outcome::Failed) {
                continue;
            }
            activity.commands.extend(call.as_command_run());
            let is_unconfirmed = keeps_results && outcome == Outcome::Unknown && !call.is_command();
            activity.events.extend(call.steps().into_iter().map(|(path, step)| Event {
                path,
                message: call.message.clone(),
                time: call.time,
                step,
                is_unconfirmed,
            }));
        }
        Ok(activity)
    }

    /// A subagent's changes are the session's own. What it read, the session did not see.
    pub fn add_subagent(&mut self, subagent: Self) {
        self.events.extend(subagent.events.into_iter().filter(|event| !event.step.is_reading()));
        self.events.sort_by_key(|event| event.time);
        self.commands.extend(subagent.commands);
    }
}

/// Some harnesses keep the whole file with each edit, which tells all that the session's last edit left in it.
fn note_files_before_last_edits(calls: Vec<&mut Call>) -> Result<()> {
    let mut last_edits = HashMap::new();
    for call in calls {
        if let Action::Edit(edits) = &call.call.action
            && let [edit] = edits.as_slice()
        {
            last_edits.insert(call.path(&edit.path), call);
        }
    }
    let mut calls: Vec<&mut Call> = last_edits.into_values().collect();
    calls.sort_by_key(|call| Rc::as_ptr(&call.source));
    for calls in calls.chunk_by_mut(|a, b| Rc::ptr_eq(&a.source, &b.source)) {
        let positions: Vec<Position> = calls.iter().map(|call| call.position).collect();
        let endings = transcript::endings(&calls[0].source, &positions)?;
        for (call, ending) in calls.iter_mut().zip(endings) {
            call.file_before = ending.file_before.filter(|text| !text.is_empty());
        }
    }
    Ok(())
}

fn concerns_files(call: &ToolCall) -> bool {
    matches!(call.action, Action::Read(_) | Action::Edit(_) | Action::Command(_))
}

impl Call {
    fn is_command(&self) -> bool {
        matches!(self.call.action, Action::Command(_))
    }

    fn take_result(&mut self, text: &str, time: Option<Time>) {
        self.ended = time;
        let shows_a_file = match &self.call.action {
            Action::Read(_) => true,
            Action::Command(command) => shell::file_uses(command).iter().any(|(_, how)| *how == FileUse::Print),
            _ => false,
        };
        if shows_a_file {
            self.result = Some(text.to_owned());
        }
    }

    fn as_command_run(&self) -> Option<CommandRun> {
        let Action::Command(command) = &self.call.action else { return None };
        let started = self.time?;
        Some(CommandRun { during: started..=self.ended.unwrap_or(started), may_format: shell::may_format(command) })
    }

    fn path(&self, given: &str) -> PathBuf {
        paths::resolve([&self.cwd, self.call.cwd.as_deref().unwrap_or_default(), given])
    }

    fn steps(&self) -> Vec<(PathBuf, Step)> {
        match &self.call.action {
            // A notebook is shown and edited by its cells, which is not how the file has them.
            Action::Read(read) if read.path.ends_with(".ipynb") => vec![(self.path(&read.path), Step::Read(None))],
            Action::Read(read) => {
                let harness = &self.message.session.harness;
                let shown = self.result.as_ref().and_then(|result| ShownLines::of(harness, read, result));
                vec![(self.path(&read.path), Step::Read(shown))]
            }
            Action::Edit(edits) => edits.iter().flat_map(|edit| self.edit_steps(edit)).collect(),
            Action::Command(command) => self.command_steps(command),
            _ => Vec::new(),
        }
    }

    fn edit_steps(&self, edit: &FileEdit) -> Vec<(PathBuf, Step)> {
        let step = match edit.kind {
            EditKind::Delete => Step::Forget,
            EditKind::Write => Step::Write(edit.replacements.iter().map(|whole| whole.new.as_str()).collect()),
            EditKind::Replace if edit.path.ends_with(".ipynb") => Step::Read(None),
            EditKind::Replace => Step::Replace(edit.replacements.clone()),
        };
        let renaming = edit.moved_to.as_ref().map(|name| Step::MoveTo(self.path(name)));
        let before = self.file_before.clone().map(Step::Write);
        before.into_iter().chain([step]).chain(renaming).map(|step| (self.path(&edit.path), step)).collect()
    }

    fn command_steps(&self, command: &str) -> Vec<(PathBuf, Step)> {
        let output: Rc<str> = self.result.as_deref().unwrap_or_default().into();
        let line: Rc<str> = command.into();
        let step_of = |how| match how {
            FileUse::Print => Step::ShellRead(output.clone()),
            // The shell would have expanded what follows a `$`, unless the delimiter was quoted.
            FileUse::Write { text, appends: false } if !text.contains(['$', '`']) => Step::Write(text),
            FileUse::Change | FileUse::Write { appends: true, .. } => Step::ShellChange(line.clone()),
            FileUse::Write { .. } | FileUse::Replace => Step::Forget,
        };
        shell::file_uses(command).into_iter().map(|(path, how)| (self.path(&path), step_of(how))).collect()
    }
}
