//! Which commit each line of a file comes from. It reads no commit's message.

use std::collections::HashMap;

use wb_core::{Error, ErrorCode, Result, Time};

use super::binding::head;
use super::patch::unquote;
use super::{GitCommand, ObjectId, lossy};
use crate::Project;

const BLOB_LIMIT: usize = 16 << 20;

/// A file's lines, each with where it comes from.
#[derive(Clone, Debug, Default)]
pub struct BlamedFile {
    pub origins: Vec<LineOrigin>,
    /// Each line without its ending, and its place in `origins`.
    pub lines: Vec<(String, usize)>,
}

/// A commit that added some of the lines, or the worktree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineOrigin {
    /// `None` for lines that are not committed.
    pub commit: Option<ObjectId>,
    pub authored: Option<Time>,
    /// Later than `authored` if the commit was amended or rebased.
    pub committed: Option<Time>,
    /// The file's name in that commit.
    pub path: String,
    /// The commit and name of the file's version before it, unless it was new.
    pub previous: Option<(ObjectId, String)>,
    /// The lines are older than the [`Revision`] that was asked about.
    pub is_older: bool,
}

/// A commit, taken as what it changed since its first parent.
#[derive(Clone, Debug)]
pub struct Revision {
    pub id: ObjectId,
    parent: Option<ObjectId>,
}

impl Revision {
    pub fn find(project: &Project, name: &str) -> Result<Self> {
        if project.git_dir().is_none() {
            let message = format!("{} is not in a Git repository", project.root().display());
            return Err(
                Error::refused(ErrorCode::NoRepository, message).with_hint("run it in one, or name one with -C")
            );
        }
        let id = resolve(project, &format!("{name}^{{commit}}"))?.ok_or_else(|| {
            Error::new(ErrorCode::BadRevision, format!("`{name}` names no commit"))
                .with_hint("`git log` shows the commits")
        })?;
        Ok(Self { parent: resolve(project, &format!("{id}^"))?, id })
    }

    /// The files to which it adds lines.
    pub fn files(&self, project: &Project) -> Result<Vec<String>> {
        let options =
            ["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--numstat", "--no-renames", "--ignore-submodules"];
        let mut command = GitCommand::new(project.root()).args(&options);
        for id in self.parent.iter().chain([&self.id]) {
            command = command.id(id);
        }
        let adds_lines = |row: &str| {
            let (added, rest) = row.split_once('\t')?;
            added.parse::<u64>().ok().filter(|count| *count > 0)?;
            Some(rest.split_once('\t')?.1.to_owned())
        };
        let rows = command.output()?;
        Ok(rows.split(|byte| *byte == 0).filter_map(|row| adds_lines(str::from_utf8(row).ok()?)).collect())
    }
}

fn resolve(project: &Project, name: &str) -> Result<Option<ObjectId>> {
    let Some(command) = GitCommand::new(project.root()).args(&["rev-parse", "--quiet", "--verify"]).operand(name)
    else {
        return Ok(None);
    };
    Ok(command.answer()?.and_then(|id| ObjectId::from_output(&id)))
}

impl BlamedFile {
    /// The file at `path` from the root, whose present text is `text`. All lines of one that Git does not know are
    /// uncommitted.
    pub fn in_worktree(project: &Project, path: &str, text: &str) -> Result<Self> {
        let uncommitted = || Self {
            origins: vec![LineOrigin { path: path.to_owned(), ..LineOrigin::default() }],
            lines: text.lines().map(|line| (line.to_owned(), 0)).collect(),
        };
        if project.git_dir().is_none() {
            return Ok(uncommitted());
        }
        let mut blamed = match run(command(project), path) {
            Err(error) if error.message.starts_with("no such path") || head(project).is_none() => {
                return Ok(uncommitted());
            }
            blamed => blamed?,
        };
        // Git blames what its filters make of a file, which may be a pointer or a cipher.
        if blamed.lines.len() != text.lines().count() {
            let message = format!("Git does not see the lines of {path} as they are on disk");
            return Err(Error::new(ErrorCode::Git, message).with_hint("a filter or an encoding may lie between them"));
        }
        blamed.lines.iter_mut().zip(text.lines()).for_each(|((line, _), on_disk)| on_disk.clone_into(line));
        Ok(blamed)
    }

    /// The file as the revision left it.
    pub fn at(project: &Project, path: &str, revision: &Revision) -> Result<Self> {
        let range =
            revision.parent.as_ref().map_or(revision.id.to_string(), |parent| format!("{parent}..{}", revision.id));
        run(command(project).operand(&range).ok_or_else(|| bad_path(path))?, path)
    }

    fn parse(porcelain: &[u8]) -> Self {
        let mut file = Self::default();
        let mut places: HashMap<ObjectId, usize> = HashMap::new();
        let mut current = None;
        for line in porcelain.split(|byte| *byte == b'\n').map(lossy) {
            let (key, value) = line.split_once(' ').unwrap_or((&line, ""));
            if let Some(text) = line.strip_prefix('\t') {
                file.lines.extend(current.take().map(|origin| (text.trim_end_matches('\r').to_owned(), origin)));
            } else if let Some(origin) = current {
                LineOrigin::note(&mut file.origins[origin], key, value);
            } else if let Some(id) = ObjectId::parse(key) {
                current = Some(*places.entry(id.clone()).or_insert_with(|| {
                    let commit = key.bytes().any(|digit| digit != b'0').then_some(id);
                    file.origins.push(LineOrigin { commit, ..LineOrigin::default() });
                    file.origins.len() - 1
                }));
            }
        }
        file
    }
}

fn command(project: &Project) -> GitCommand {
    // A list of commits to pass over would put a line's birth before the edit that wrote it.
    GitCommand::new(project.root()).args(&["blame", "--porcelain", "--root", "--no-textconv", "--no-ignore-revs-file"])
}

fn run(command: GitCommand, path: &str) -> Result<BlamedFile> {
    let command = command.args(&["--"]).operand(&format!("./{path}")).ok_or_else(|| bad_path(path))?;
    Ok(BlamedFile::parse(&command.output()?))
}

fn bad_path(path: &str) -> Error {
    Error::new(ErrorCode::BadPath, format!("Git can't be given the name {path}"))
}

impl LineOrigin {
    fn note(&mut self, key: &str, value: &str) {
        let time =
            || Time::from_millis(value.parse::<i64>().ok()?.checked_mul(1000)?).filter(|_| self.commit.is_some());
        let name = |name: &str| match name.starts_with('"').then(|| unquote(name.as_bytes())).flatten() {
            Some(bytes) => lossy(&bytes),
            None => name.to_owned(),
        };
        match key {
            "author-time" => self.authored = time(),
            "committer-time" => self.committed = time(),
            "boundary" => self.is_older = true,
            "filename" => self.path = name(value),
            "previous" => {
                self.previous = value.split_once(' ').and_then(|(id, path)| Some((ObjectId::parse(id)?, name(path))))
            }
            _ => {}
        }
    }
}

/// The text that a file had in a commit. `None` if it had none, or that can't be read.
pub fn text_at(project: &Project, commit: &ObjectId, path: &str) -> Option<String> {
    let name = format!("{commit}:{path}");
    let Ok(repository) = git2::Repository::open(project.root()) else {
        let command = GitCommand::new(project.root()).args(&["cat-file", "blob"]).operand(&name)?;
        return command.output_limit(BLOB_LIMIT as u64).output().ok().map(|bytes| lossy(&bytes));
    };
    let blob = repository.revparse_single(&name).ok()?.into_blob().ok()?;
    (blob.size() <= BLOB_LIMIT).then(|| lossy(blob.content()))
}
