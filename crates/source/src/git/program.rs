//! A repository as the `git` program reads it. Only output that Git keeps stable for scripts is parsed.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wb_core::{Error, ErrorCode, Result};

use super::backend::{Backend, IgnoreSettings, IndexEntry, Parents, RawCommit, StagedId};
use super::diff_limits::{FILE_LIMIT, TEXT_LIMIT, bad_revision, too_large};
use super::{Change, GitCommand, ObjectId, Remote, lossy, without_credentials};
use crate::Project;

/// Every setting that Git's plumbing would take from the user is given here, so that a diff reads the same for all.
const DIFF_SETTINGS: [(&str, &str); 4] = [
    ("core.abbrev", "7"),
    ("core.quotePath", "true"),
    ("diff.renameLimit", "1000"),
    ("diff.suppressBlankEmpty", "false"),
];

pub(super) const DIFF_OPTIONS: [&str; 5] =
    ["--patch", "--find-renames", "--indent-heuristic", "--no-ext-diff", "--no-textconv"];

pub(super) struct Program<'a> {
    project: &'a Project,
}

/// The two sides of a diff. Without `to`, that side is the worktree.
struct Sides {
    from: ObjectId,
    to: Option<ObjectId>,
}

impl<'a> Program<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    fn git(&self) -> GitCommand {
        GitCommand::new(self.project.root())
    }

    /// For calls that read the index or the worktree.
    fn git_storing_in(&self, scratch: &TempDir) -> GitCommand {
        self.git().storing_in(scratch.path(), &self.project.common_git_dir().unwrap_or_default())
    }

    /// The object that a revision names, if any.
    pub fn resolve(&self, rev: &str) -> Result<Option<ObjectId>> {
        let Some(call) = self.git().args(&["rev-parse", "--quiet", "--verify"]).operand(rev) else { return Ok(None) };
        Ok(call.answer()?.and_then(|printed| ObjectId::from_output(&printed)))
    }

    /// The tracked paths that Git does not look for in the worktree.
    pub fn skipped_paths(&self) -> Result<Vec<Vec<u8>>> {
        let scratch = scratch_folder()?;
        let printed = self.git_storing_in(&scratch).args(&["ls-files", "-z", "-t"]).output()?;
        Ok(fields(&printed).filter_map(|line| line.strip_prefix(b"S ")).map(<[u8]>::to_vec).collect())
    }

    /// The ref that HEAD points to, unless it is detached.
    pub fn head_ref(&self) -> Option<String> {
        let printed = self.git().args(&["symbolic-ref", "--quiet", "HEAD"]).answer().ok()??;
        Some(lossy(printed.trim_ascii_end()))
    }

    /// The paths that the last `count` commits deleted or renamed away.
    pub fn deleted_in_last(&self, count: usize, head: &ObjectId) -> Result<Vec<String>> {
        let commits = self.git().args(&["rev-list"]).number("--max-count", count).id(head).args(&["--"]).output()?;
        let options = ["diff-tree", "--stdin", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=D"];
        Ok(fields(&self.git().args(&options).input(commits).output()?).map(lossy).collect())
    }

    /// The `commit` or `tree` that a revision stands for.
    fn peel(&self, rev: &str, kind: &str) -> Result<Option<ObjectId>> {
        // In `:/words` a suffix would be searched for too, so the revision is resolved first.
        let Some(id) = self.resolve(rev)? else { return Ok(None) };
        self.resolve(&format!("{id}^{{{kind}}}"))
    }

    /// The id of the empty `tree` or `blob`. It depends on the repository's hash function.
    fn empty(&self, kind: &'static str) -> Result<ObjectId> {
        ObjectId::from_output(&self.git().args(&["hash-object", "--stdin", "-t", kind]).output()?)
            .ok_or_else(unexpected_output)
    }

    fn sides(&self, rev: &str) -> Result<Sides> {
        if rev == "HEAD" {
            return Ok(Sides { from: self.head()?.map_or_else(|| self.empty("tree"), Ok)?, to: None });
        }
        let find = |side: &str, kind: &str| {
            let side = if side.is_empty() && !rev.is_empty() { "HEAD" } else { side };
            let subject = if side == rev { "it".to_owned() } else { format!("`{side}`") };
            self.peel(side, kind)?.ok_or_else(|| bad_revision(rev, format!("{subject} is no branch, tag or commit")))
        };
        if let Some((left, right)) = rev.split_once("...") {
            let to = find(right, "commit")?;
            let base = self.git().args(&["merge-base"]).id(&find(left, "commit")?).id(&to).answer()?;
            let base = base.and_then(|printed| ObjectId::from_output(&printed));
            Ok(Sides { from: base.ok_or_else(|| bad_revision(rev, "they have no commit in common"))?, to: Some(to) })
        } else if let Some((left, right)) = rev.split_once("..") {
            Ok(Sides { from: find(left, "tree")?, to: Some(find(right, "tree")?) })
        } else {
            Ok(Sides { from: find(rev, "tree")?, to: None })
        }
    }

    /// A copy of the index that names the untracked files too, so that a diff takes them in.
    fn index_with_untracked(&self, scratch: &TempDir) -> Result<PathBuf> {
        let copy = scratch.path().join("index");
        if let Some(index) = self.project.git_dir().map(|dir| dir.join("index")).filter(|index| index.exists()) {
            copy_with_time(&index, &copy)?;
        }
        // An entry without a size or a time never matches its file, so Git reads the file, and no object is stored.
        let entry_start = format!("100644 {}\t", self.empty("blob")?);
        let untracked =
            self.git_storing_in(scratch).args(&["ls-files", "-z", "--others", "--exclude-standard"]).output()?;
        let is_nested_repository = |path: &[u8]| path.ends_with(b"/");
        let entries = fields(&untracked)
            .filter(|path| !is_nested_repository(path))
            .flat_map(|path| [entry_start.as_bytes(), path, b"\0"].concat());
        self.git_storing_in(scratch)
            .index_file(&copy)
            .setting("index.sparse", "false")
            .setting("core.splitIndex", "false")
            .setting("core.ignoreStat", "false")
            .args(&["update-index", "--no-split-index", "-z", "--index-info"])
            .input(entries.collect())
            .output()?;
        Ok(copy)
    }

    /// One setting, as the `--type` option reads it.
    fn setting(&self, key: &str, as_type: &'static str) -> Result<Option<Vec<u8>>> {
        let Some(call) = self.git().args(&["config", "-z", as_type, "--get"]).operand(key) else { return Ok(None) };
        Ok(call.answer()?.map(|printed| fields(&printed).flatten().copied().collect()))
    }
}

impl Backend for Program<'_> {
    fn head(&self) -> Result<Option<ObjectId>> {
        let head = self.resolve("HEAD")?;
        // Git finds no commit for a damaged ref either, and that must not pass for a new repository.
        if head.is_none() && self.head_ref().is_none() {
            return Err(Error::new(ErrorCode::Git, "HEAD is damaged").with_hint("see whether `git log` works there"));
        }
        Ok(head)
    }

    fn changes(&self) -> Result<Vec<Change>> {
        let scratch = scratch_folder()?;
        let options = ["status", "--porcelain=v1", "-z", "--untracked-files=all", "--find-renames"];
        parse_status(&self.git_storing_in(&scratch).args(&options).output()?).ok_or_else(unexpected_output)
    }

    // `git diff` itself would rewrite the index, even when it is told to take no optional locks.
    fn patch(&self, rev: &str, untracked: bool) -> Result<String> {
        let Sides { from, to } = self.sides(rev)?;
        let scratch = scratch_folder()?;
        let mut git = with_diff_settings(self.git_storing_in(&scratch));
        if untracked && to.is_none() {
            git = git.index_file(&self.index_with_untracked(&scratch)?);
        }
        git = match &to {
            Some(to) => git.args(&["diff-tree", "-r"]).args(&DIFF_OPTIONS).id(&from).id(to),
            None => git.args(&["diff-index"]).args(&DIFF_OPTIONS).id(&from),
        };
        patch_from(git)
    }

    fn commits(&self, start: &ObjectId, count: usize, parents: Parents) -> Result<Vec<RawCommit>> {
        let printed = self
            .git()
            .args(&["rev-list", "--ignore-missing", "--encoding=UTF-8", "--format=%x00%H%x00%an%x00%at%x00%B%x00"])
            .args(if parents == Parents::First { &["--first-parent"] } else { &[] })
            .number("--max-count", count)
            .id(start)
            .args(&["--"])
            .output()?;
        let fields: Vec<_> = printed.split(|byte| *byte == 0).collect();
        let commit = |[_heading, id, author, seconds, message]: &[&[u8]; 5]| {
            Some(RawCommit {
                id: ObjectId::from_output(id)?,
                author: lossy(author),
                seconds: lossy(seconds).parse().unwrap_or_default(),
                message: lossy(message),
            })
        };
        fields.as_chunks().0.iter().map(commit).collect::<Option<_>>().ok_or_else(unexpected_output)
    }

    fn remotes(&self) -> Result<Vec<Remote>> {
        let printed = lossy(&self.git().args(&["remote", "--verbose"]).output()?);
        let remote = |line: &str| {
            let (name, url) = line.rsplit_once(" (fetch)")?.0.split_once('\t')?;
            Some(Remote { name: name.to_owned(), url: without_credentials(url) })
        };
        Ok(printed.lines().filter_map(remote).collect())
    }

    fn followed_remote(&self, branch: &str) -> Option<String> {
        Some(lossy(&self.setting(&format!("branch.{branch}.remote"), "--no-type").ok()??))
    }

    fn index(&self) -> Result<Vec<IndexEntry>> {
        let scratch = scratch_folder()?;
        let printed = self.git_storing_in(&scratch).args(&["ls-files", "-z", "--stage"]).output()?;
        let entry = |line: &[u8]| {
            let path = line[memchr::memchr(b'\t', line)? + 1..].to_vec();
            let id = StagedId::Printed(lossy(line.split(|byte| *byte == b' ').nth(1)?));
            Some(IndexEntry { path, id, is_submodule: line.starts_with(b"160000") })
        };
        fields(&printed).map(entry).collect::<Option<_>>().ok_or_else(unexpected_output)
    }

    fn ignore_settings(&self) -> Result<IgnoreSettings> {
        // Most repositories set neither, and then one call is enough.
        let keys = ["config", "--name-only", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"];
        let present = lossy(&self.git().args(&keys).answer()?.unwrap_or_default());
        let value = |key, as_type| if present.contains(key) { self.setting(key, as_type) } else { Ok(None) };
        Ok(IgnoreSettings {
            excludes_file: value("core.excludesfile", "--type=path")?.map(|path| super::path_of(&path)),
            ignore_case: value("core.ignorecase", "--type=bool")?.is_some_and(|value| value == b"true"),
        })
    }
}

pub(super) fn with_diff_settings(git: GitCommand) -> GitCommand {
    let git = git.setting("core.bigFileThreshold", FILE_LIMIT.to_string());
    DIFF_SETTINGS.iter().fold(git, |git, (key, value)| git.setting(key, value))
}

pub(super) fn patch_from(git: GitCommand) -> Result<String> {
    match git.args(&["--"]).output_limit(TEXT_LIMIT as u64).output() {
        Ok(printed) => Ok(lossy(&printed)),
        Err(error) if error.code == ErrorCode::TooLarge => Err(too_large()),
        Err(error) => Err(error),
    }
}

pub(super) fn scratch_folder() -> Result<TempDir> {
    let builder = tempfile::Builder::new().prefix("wb-git-").clone();
    // A TMPDIR that is missing must not stop a command that only reads.
    Ok(builder.tempdir().or_else(|_| builder.tempdir_in("/tmp"))?)
}

/// Git distrusts the entries that are as young as their index, so the copy must be no younger than the original.
pub(super) fn copy_with_time(from: &Path, to: &Path) -> Result<()> {
    let mut original = fs_err::File::open(from)?;
    let mut copy = fs_err::File::create(to)?;
    std::io::copy(&mut original, &mut copy)?;
    Ok(copy.file().set_modified(original.metadata()?.modified()?)?)
}

pub(super) fn unexpected_output() -> Error {
    Error::new(ErrorCode::Git, "`git` printed something that wb can't read").with_hint("wb needs Git 2.18 or later")
}

/// The parts of output that `-z` ends with NULs.
pub(super) fn fields(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    printed.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

/// Each entry is two letters, a space and a path. After a rename, the old path follows as a field of its own.
fn parse_status(printed: &[u8]) -> Option<Vec<Change>> {
    let mut fields = fields(printed);
    let mut changes = Vec::new();
    while let Some(entry) = fields.next() {
        let [staged, unstaged, b' ', path @ ..] = entry else { return None };
        let letters = [*staged, *unstaged];
        let from = if letters.contains(&b'R') { Some(lossy(fields.next()?)) } else { None };
        changes.push(Change::new(letters, &super::path_of(path), from));
    }
    Some(changes)
}
