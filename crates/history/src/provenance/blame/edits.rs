//! Finds the edits that may have written a file's lines.
//!
//! The index holds nothing for this but its words: a call that edits a file holds the file's name, and the words of
//! each line that it adds. Only those calls are read from the transcripts.

use std::cmp::Reverse;
use std::collections::btree_map::Entry as MapEntry;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use wb_core::history::Kind;
use wb_core::{MessageId, Result, Time};
use wb_harness::tool::{Action, EditKind, FileEdit, ToolCall, starts_subagent};
use wb_harness::transcript::{self, Position};
use wb_source::shell::{self, FileUse};

use super::matching::Piece;
use crate::index::{self, FileId, IndexedFile, IndexedMessage, MessageNumber, Reader, Tier};
use crate::provenance::paths;
use crate::query::{Clause, Phrase};

/// A line is looked for by this many of its words, each in its place.
const WORDS_OF_A_LINE: usize = 4;

/// A call of one of our own tools is an echo.
const TIERS_OF_CALLS: [Tier; 2] = [Tier::Tools, Tier::Echo];

type CallTest<'a> = dyn Fn(&IndexedFile, &IndexedMessage) -> bool + 'a;

/// A tool call, read from its transcript.
#[derive(Debug)]
pub struct Call {
    pub file: Arc<IndexedFile>,
    pub id: MessageId,
    pub position: Position,
    pub tool: String,
    pub text: String,
    pub time: Option<Time>,
    /// Where the session may have been, the likeliest first.
    pub cwds: Vec<String>,
    pub input: ToolCall,
}

/// What one call wrote into one file.
#[derive(Debug)]
pub struct Edit {
    pub call: Arc<Call>,
    /// A subagent's edit is later than the call that started it.
    pub time: Option<Time>,
    /// The file, as the session knew it. There are several if it is not known which folder the session was in.
    pub paths: Vec<PathBuf>,
    pub pieces: Vec<Piece>,
    /// It gave the whole file, and so also the lines that it did not change.
    pub is_whole_file: bool,
    /// A subagent made it, and `call` is what started that.
    pub is_delegated: bool,
    /// `None` for a shell command.
    pub file_edit: Option<FileEdit>,
}

impl Call {
    pub fn paths_of(&self, input: &ToolCall, given: &str) -> Vec<PathBuf> {
        let from = |cwd: &String| paths::resolve([cwd, input.cwd.as_deref().unwrap_or_default(), given]);
        let mut paths: Vec<PathBuf> = self.cwds.iter().map(from).collect();
        paths.dedup();
        paths
    }

    /// The edits of `input`, which is this call's own or one of its subagent's, to the files that are wanted.
    pub fn edits(self: &Arc<Self>, input: &ToolCall, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Edit> {
        let edit_of = |paths, pieces, is_whole_file, file_edit| Edit {
            call: self.clone(),
            time: self.time,
            paths,
            pieces,
            is_whole_file,
            is_delegated: false,
            file_edit,
        };
        let mut edits = Vec::new();
        match &input.action {
            Action::Edit(file_edits) => {
                for edit in file_edits.iter().filter(|edit| edit.paths().any(is_wanted)) {
                    let paths = edit.paths().flat_map(|path| self.paths_of(input, path)).collect();
                    let pieces = edit.replacements.iter().map(Piece::of_replacement).collect();
                    edits.push(edit_of(paths, pieces, edit.kind == EditKind::Write, Some(edit.clone())));
                }
            }
            Action::Command(command) => {
                for (path, how) in shell::file_uses(command).into_iter().filter(|(path, _)| is_wanted(path)) {
                    if let FileUse::Write { text, appends } = how {
                        edits.push(edit_of(
                            self.paths_of(input, &path),
                            vec![Piece::of_lines(&text, "")],
                            !appends,
                            None,
                        ));
                    }
                }
            }
            _ => {}
        }
        edits
    }
}

/// Tool calls that the index has found, by their transcripts. Each is found only once.
#[derive(Default)]
pub struct CallFinder {
    files: BTreeMap<FileId, Arc<IndexedFile>>,
    seen: HashSet<(FileId, u32)>,
    unread: BTreeMap<FileId, Vec<IndexedMessage>>,
}

impl CallFinder {
    /// Looks for the calls that may name the file at this path from the root.
    pub fn look_for_path(&mut self, reader: &Reader<'_>, path: &Path) -> Result<()> {
        let clause_of = |path: &Path| Clause::parse(&path.file_name()?.to_string_lossy().replace('*', " "));
        let Some(name) = clause_of(path) else { return Ok(()) };
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        let with_name = index::matching(reader, &TIERS_OF_CALLS, name)?;
        let Some(in_folder) = path.parent().and_then(clause_of) else {
            return self.add_calls(reader, &with_name, &|_, _| true);
        };
        // Every project has a `mod.rs`. A call names its folder too, unless the session was in that.
        let with_folder: HashSet<_> = index::matching(reader, &TIERS_OF_CALLS, in_folder)?.into_iter().collect();
        let (with_both, others): (Vec<_>, Vec<_>) = with_name.iter().partition(|number| with_folder.contains(number));
        self.add_calls(reader, &with_both, &|_, _| true)?;
        self.add_calls(reader, &others, &|file, _| file.facts.cwds.iter().any(|cwd| Path::new(cwd).ends_with(folder)))
    }

    /// Looks for the calls that hold a line's words, and were made by the time that goes with it.
    pub fn look_for_lines(&mut self, reader: &Reader<'_>, lines: &[(&str, Option<Time>)]) -> Result<()> {
        let holders_of = |(line, _): &(&str, Option<Time>)| {
            let Some(mut as_typed) = Clause::parse(&line.replace('*', " ")) else { return Ok(Vec::new()) };
            as_typed.spellings.truncate(1);
            as_typed.spellings.iter_mut().for_each(keep_longest_words);
            index::matching(reader, &TIERS_OF_CALLS, as_typed)
        };
        let holders = lines.par_iter().map(holders_of).collect::<Result<Vec<_>>>()?;
        for (numbers, (_, until)) in holders.iter().zip(lines) {
            self.add_calls(reader, numbers, &|_, message| until.is_none_or(|until| message.time <= Some(until)))?;
        }
        Ok(())
    }

    fn add_calls(&mut self, reader: &Reader<'_>, numbers: &[MessageNumber], is_wanted: &CallTest<'_>) -> Result<()> {
        for &number in numbers {
            if !reader.catalogue.contains(reader.file_of(number)?) {
                continue;
            }
            for message in calls_behind(reader, number)? {
                let file = match self.files.entry(message.file) {
                    MapEntry::Occupied(known) => known.into_mut(),
                    MapEntry::Vacant(new) => new.insert(Arc::new(reader.catalogue.file(message.file)?)),
                };
                if is_wanted(file, &message) && self.seen.insert((message.file, message.position.sequence)) {
                    self.unread.entry(message.file).or_default().push(message);
                }
            }
        }
        Ok(())
    }

    /// Reads the calls that were found since the last time, and says which transcripts could not be read.
    ///
    /// A fork repeats its parent's calls. They count for the oldest session that has them.
    pub fn read(&mut self, warnings: &mut Vec<String>) -> Vec<Arc<Call>> {
        let unread = std::mem::take(&mut self.unread).into_iter();
        let mut by_file: Vec<_> = unread.map(|(id, messages)| (self.files[&id].clone(), messages)).collect();
        by_file.sort_by_cached_key(|(file, _)| file.seniority());
        let mut in_older_files = HashSet::new();
        for (_, messages) in &mut by_file {
            messages.retain(|message| in_older_files.insert(message.dedup_key) && !message.inherited);
        }
        let read: Vec<_> = by_file.par_iter().map(|(file, messages)| read_calls(file, messages)).collect();
        let mut calls = Vec::new();
        for (outcome, (file, _)) in read.into_iter().zip(&by_file) {
            match outcome {
                Ok(found) => calls.extend(found),
                Err(error) => warnings.push(format!("{} is left out: {error}", file.path.display())),
            }
        }
        calls
    }
}

/// Short words, such as `if` and `err`, narrow a search little, and their many positions are dear to unpack.
fn keep_longest_words(phrase: &mut Phrase) {
    phrase.words.sort_by_key(|(_, word)| Reverse(word.len()));
    phrase.words.truncate(WORDS_OF_A_LINE);
    phrase.words.sort();
}

/// The message if it is a call. If it is a subagent's report, the calls that may have started that subagent.
fn calls_behind(reader: &Reader<'_>, number: MessageNumber) -> Result<Vec<IndexedMessage>> {
    let message = match reader.speaker(number)?.1 {
        Kind::ToolCall => return Ok(vec![reader.message(number)?]),
        Kind::ToolResult => reader.message(number)?,
        _ => return Ok(Vec::new()),
    };
    let mut calls = Vec::new();
    if message.tool.as_deref().is_some_and(starts_subagent) {
        // Several may have been started at once, and then their reports follow all the calls.
        for earlier in (0..number).rev() {
            let earlier = reader.message(earlier)?;
            let is_call = earlier.kind == Kind::ToolCall;
            if earlier.file != message.file || earlier.tool != message.tool || (!is_call && !calls.is_empty()) {
                break;
            }
            calls.extend(is_call.then_some(earlier));
        }
    }
    Ok(calls)
}

fn read_calls(file: &Arc<IndexedFile>, messages: &[IndexedMessage]) -> Result<Vec<Arc<Call>>> {
    let Some(session) = file.session() else { return Ok(Vec::new()) };
    let positions: Vec<Position> = messages.iter().map(|message| message.position).collect();
    // Some stores give no message a time. None was made before its session began.
    let began = file.facts.started.or_else(|| Time::from_millis(file.created?.try_into().ok()?));
    let mut calls = Vec::new();
    transcript::reread(&file.transcript()?, &positions, &mut |index, entry| {
        let Some(input) = entry.tool_call() else { return };
        let mut cwds = entry.cwd.map_or_else(|| file.facts.cwds.clone(), |cwd| vec![cwd.to_owned()]);
        cwds.extend(cwds.is_empty().then(String::new));
        calls.push(Arc::new(Call {
            file: file.clone(),
            id: MessageId { session: session.clone(), local: entry.local_id.to_owned() },
            position: positions[index],
            tool: entry.tool.unwrap_or_default().to_owned(),
            text: entry.text.to_owned(),
            time: messages[index].time.or(began),
            cwds,
            input,
        }));
    })?;
    Ok(calls)
}
