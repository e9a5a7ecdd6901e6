//! Which session wrote each line of a file, and why.
//!
//! It goes by the text that a session added, the file and the time, and by no mark in any commit. Git says when each line
//! came into the file. The index finds the [`edits`] that name the file, [`matching`] finds their text in it,
//! [`belonging`] rules out other projects, and [`attribution`] gives each line to the best claim that is older than it.

mod agent_trace;
mod attribution;
mod belonging;
mod edits;
mod endings;
mod matching;
mod motive;
mod record;
mod squeezed;
mod subject;
mod touches;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use agent_trace::agent_trace;
use attribution::Attribution;
use belonging::Belonging;
use edits::{Call, CallFinder, Edit};
use motive::Motive;
use rayon::prelude::*;
pub use record::Blame;
use squeezed::Squeezed;
pub use subject::FileLines;
use wb_core::{Error, ErrorCode, LineRange, Observed, RecordPath, Result, Scheme, SourceRef};
use wb_source::git::{self, BlamedFile, Revision};
use wb_source::{Project, Resolver};

use crate::index::Reader;
use crate::{Filter, History, Touch};

#[derive(Debug, Default)]
pub struct Blamed {
    /// In the order of the files, and then of their lines.
    pub runs: Vec<Blame>,
    /// The commit at which the line numbers hold. `None` if the file differs from every commit.
    pub revision: Option<String>,
    /// Each run's edit.
    edits: Vec<Option<Arc<Edit>>>,
    /// How many lines were looked at.
    pub lines: usize,
    warnings: Vec<String>,
}

/// A file whose lines have their commits and their edits.
struct AttributedFile<'a> {
    path: &'a str,
    file: &'a BlamedFile,
    edits: Vec<Option<Arc<Edit>>>,
}

impl History<'_> {
    /// The lines of a file as it is on disk, committed or not.
    pub fn blame(&mut self, subject: &FileLines) -> Result<Blamed> {
        let (project, path) = subject.locate(&self.dir)?;
        if subject.path.is_dir() {
            let message = format!("{} is a folder", subject.path.display());
            return Err(Error::new(ErrorCode::Usage, message).with_hint("name one file, or a commit with --commit"));
        }
        let text = wb_store::read::text(&subject.path, wb_source::file::TEXT_LIMIT)?;
        let wanted = subject.indexes(text.lines().count())?;
        let mut blamed = self.with_repair(|history| {
            let reader = Reader::open(&history.catalogue)?;
            let mut blamer = Blamer::new(&reader, &project);
            // Git takes longest, so the transcripts are read meanwhile.
            let (file, named, revision) = std::thread::scope(|scope| {
                let git = scope.spawn(|| BlamedFile::in_worktree(&project, &path, &text));
                let named = blamer.calls_naming(&path);
                let revision = head_that_has(&project, &path, &text);
                (git.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), named, revision)
            });
            let file = file?;
            let attributed = blamer.attribute(&path, &file, named?)?;
            blamer.add_runs(&attributed, wanted.clone(), |_| true)?;
            Ok(Blamed { revision, ..blamer.blamed })
        })?;
        self.cite_lines(&mut blamed.runs, project)?;
        self.warnings.append(&mut blamed.warnings);
        Ok(blamed)
    }

    /// The lines that a commit added and a session wrote, as that commit has them. A merge adds those of its branch.
    pub fn blame_commit(&mut self, name: &str, only: Option<&FileLines>) -> Result<Blamed> {
        let (project, below) = match only {
            Some(subject) => subject.locate(&self.dir)?,
            None => (Project::around(&self.dir)?, String::new()),
        };
        let revision = Revision::find(&project, name)?;
        let mut paths = revision.files(&project)?;
        paths.retain(|path| Path::new(path).starts_with(&below));
        let files: Vec<_> =
            paths.par_iter().map(|path| BlamedFile::at(&project, path, &revision)).collect::<Result<_>>()?;
        let mut blamed = self.with_repair(|history| {
            let reader = Reader::open(&history.catalogue)?;
            let mut blamer = Blamer::new(&reader, &project);
            for (path, file) in paths.iter().zip(&files) {
                let named = blamer.calls_naming(path)?;
                let attributed = blamer.attribute(path, file, named)?;
                let wanted = only.map_or(Ok(0..file.lines.len()), |subject| subject.indexes(file.lines.len()))?;
                blamer.add_runs(&attributed, wanted, |edit| edit.is_some())?;
            }
            Ok(Blamed { revision: Some(revision.id.to_string()), ..blamer.blamed })
        })?;
        self.warnings.append(&mut blamed.warnings);
        Ok(blamed)
    }

    /// The edits that wrote these lines as they now are, newest first.
    pub fn touched_lines(&mut self, subject: &FileLines, filter: &Filter) -> Result<Vec<Touch>> {
        let blamed = self.blame(subject)?;
        let runs = blamed.runs.iter().zip(&blamed.edits).filter_map(|(run, edit)| Some((run, edit.as_deref()?)));
        Ok(touches::touches(runs, filter))
    }

    /// Makes the lines themselves each record's source, so that it goes stale when they change.
    fn cite_lines(&self, runs: &mut [Blame], project: Project) -> Result<()> {
        let resolver = Resolver::new(self.places, self.config, project).caching();
        for run in runs {
            let source = source_of(run.path.as_str(), run.start_line - 1..run.end_line);
            let content = resolver.read(&source).map_err(|cause| cause.into_error(&source))?;
            run.observed = Observed::heuristic(source, run.observed.observed_at).with_fingerprint(content.fingerprint);
            run.text = content.text().unwrap_or_default().to_owned();
            run.observed.surroundings = content.surroundings;
        }
        Ok(())
    }
}

/// The commit that is checked out, if the file has the same text there.
fn head_that_has(project: &Project, path: &str, text: &str) -> Option<String> {
    let head = git::head(project)?;
    (wb_core::text::normalise(&git::text_at(project, &head, path)?) == text).then(|| head.to_string())
}

fn source_of(path: &str, indexes: Range<usize>) -> SourceRef {
    let file = SourceRef::new(Scheme::File, path);
    LineRange::new(indexes.start + 1, indexes.end).map_or(file.clone(), |lines| file.with_fragment(lines))
}

/// One request, which may concern several files.
struct Blamer<'a> {
    reader: &'a Reader<'a>,
    project: &'a Project,
    belonging: Belonging<'a>,
    blamed: Blamed,
}

/// The calls that name a file, and the finder that has seen them.
struct NamingCalls {
    finder: CallFinder,
    calls: Vec<Arc<Call>>,
}

impl<'a> Blamer<'a> {
    fn new(reader: &'a Reader<'a>, project: &'a Project) -> Self {
        Self { reader, project, belonging: Belonging::new(project), blamed: Blamed::default() }
    }

    fn calls_naming(&mut self, path: &str) -> Result<NamingCalls> {
        let mut finder = CallFinder::default();
        finder.look_for_path(self.reader, Path::new(path))?;
        Ok(NamingCalls { calls: finder.read(&mut self.blamed.warnings), finder })
    }

    fn attribute<'f>(&mut self, path: &'f str, file: &'f BlamedFile, named: NamingCalls) -> Result<AttributedFile<'f>> {
        let NamingCalls { mut finder, mut calls } = named;
        let previous = file.origins.iter().filter_map(|origin| origin.previous.as_ref().map(|(_, path)| path));
        let former_names = file.origins.iter().map(|origin| &origin.path).chain(previous).filter(|name| *name != path);
        let mut names: BTreeSet<&Path> = former_names.map(Path::new).collect();
        for name in &names {
            finder.look_for_path(self.reader, name)?;
        }
        calls.extend(finder.read(&mut self.blamed.warnings));
        names.insert(Path::new(path));

        let text = Squeezed::of_lines(file.lines.iter().map(|(line, _)| line.as_str()));
        let mut attribution = Attribution::new(self.project, path, file, &text);
        attribution.weigh_calls(&calls, &names, &mut self.belonging);
        attribution.weigh_moved_text(self.reader, &mut self.belonging, &mut self.blamed.warnings)?;
        Ok(AttributedFile { path, file, edits: attribution.finish() })
    }

    fn add_runs(
        &mut self,
        attributed: &AttributedFile<'_>,
        wanted: Range<usize>,
        is_kept: fn(Option<&Edit>) -> bool,
    ) -> Result<()> {
        let AttributedFile { file, edits, .. } = attributed;
        let call_of = |line: usize| edits[line].as_ref().map(|edit| &*edit.call);
        let lines: Vec<usize> = wanted.filter(|line| !file.origins[file.lines[*line].1].is_older).collect();
        self.blamed.lines += lines.len();
        let key = |line: usize| (file.lines[line].1, call_of(line).map(|call| &call.id));
        let runs = lines.chunk_by(|a, b| a + 1 == *b && key(*a) == key(*b));
        let runs: Vec<Range<usize>> =
            runs.filter(|run| is_kept(edits[run[0]].as_deref())).map(|run| run[0]..run[0] + run.len()).collect();

        let calls: Vec<&Call> = runs.iter().filter_map(|run| call_of(run.start)).collect();
        let motives = motive::motives(self.reader, &calls)?;
        for run in runs {
            let motive = call_of(run.start).and_then(|call| motives.get(&call.id)).cloned().unwrap_or_default();
            self.blamed.edits.push(edits[run.start].clone());
            self.blamed.runs.push(attributed.record(run, motive, self.project));
        }
        Ok(())
    }
}

impl AttributedFile<'_> {
    fn record(&self, run: Range<usize>, motive: Motive, project: &Project) -> Blame {
        let edit = self.edits[run.start].as_deref();
        let origin = &self.file.origins[self.file.lines[run.start].1];
        let text: String = self.file.lines[run.clone()].iter().flat_map(|(line, _)| [line, "\n"]).collect();
        let lines = source_of(self.path, run.clone());
        let now = wb_store::now();
        let observed = match edit {
            Some(edit) => Observed::heuristic(edit.call.id.source_ref(), now).of_text(&edit.call.text),
            None => Observed::heuristic(lines.clone(), now).of_text(&text),
        };
        let (prompt_id, prompt) = motive.prompt.map(|quote| (quote.id, quote.text)).unzip();
        let (reason_id, reason) = motive.reason.map(|quote| (quote.id, quote.text)).unzip();
        Blame {
            id: format!("blame:{lines}"),
            path: self.path.into(),
            start_line: run.start + 1,
            end_line: run.end,
            session: edit.map(|edit| edit.call.id.session.clone()),
            edit: edit.map(|edit| edit.call.id.clone()),
            prompt,
            prompt_id,
            reason,
            reason_id,
            time: edit.and_then(|edit| edit.time),
            commit: origin.commit.as_ref().map(ToString::to_string),
            commit_time: origin.authored,
            root: RecordPath::lossy(project.root()),
            observed: observed.showing(&text),
            text,
        }
    }
}
