//! Which sessions edited a file.

mod calls;

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use wb_core::history::{Kind, Role};
use wb_core::{MessageId, Observed, Record, RecordPath, Result, SessionId, Time, text};
use wb_harness::transcript::Entry;
use wb_source::Project;

use crate::index::{self, File};
use crate::query::{Clause, Query};
use crate::rank::{Best, Order};
use crate::{Filter, History, messages, sessions};

const PROMPT_CHARACTERS: usize = 1000;

wb_core::words! {
    pub enum Access {
        Edit = "edit",
        Read = "read",
        /// A shell command named the path. Whether it changed the file is not known.
        Command = "command",
    }
}

/// A tool call that concerned a file. Its source is that call, so it can go into a packet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Touch {
    /// The tool call.
    pub id: MessageId,
    pub session: SessionId,
    pub access: Access,
    /// The file, in the worktree where the session ran.
    pub path: RecordPath,
    pub tool: String,
    pub time: Option<Time>,
    /// The patch of an edit, or else the call.
    pub text: String,
    /// The start of the last thing that the user typed before it.
    pub prompt: Option<String>,
    pub prompt_id: Option<MessageId>,
    pub observed: Observed,
}

impl Record for Touch {
    const TYPE: &'static str = "history.touch";
}

impl History<'_> {
    /// The calls that edited `path`, or the same file in another worktree, newest first. Failed calls are left out.
    pub fn touched(&mut self, path: &Path, with_reads: bool, filter: &Filter) -> Result<Vec<Touch>> {
        let targets = same_file_everywhere(path);
        // Any call that concerns the file holds its name, so the index says which sessions are worth reading.
        let name = path.file_name().and_then(|name| Clause::parse(&name.to_string_lossy()));
        let calls = Filter { kinds: vec![Kind::ToolCall], ..filter.clone() };
        let mut sessions = self.mending(|history| {
            let mut sessions: Vec<_> = sessions::group(history.catalogue.files()?).into_iter().collect();
            sessions.retain(|(_, files)| files.iter().any(|file| filter.admits_file(file)));
            if let Some(name) = name.clone() {
                let mut best = Best::new(None, Order::Time);
                index::lookup(&history.catalogue, &Query { clauses: vec![name], in_a_row: None }, &calls, &mut best)?;
                let holders: HashSet<_> = best.files().collect();
                sessions.retain(|(_, files)| files.iter().any(|file| holders.contains(&file.id)));
            }
            Ok(sessions)
        })?;
        sessions.sort_by_cached_key(|(_, files)| files[0].seniority());

        let (mut touches, mut inherited) = (Vec::new(), HashSet::new());
        for (session, files) in &sessions {
            match touches_in(session, files, &targets) {
                Ok(found) => {
                    let own: Vec<_> = found.into_iter().filter(|(twin, _)| !inherited.contains(twin)).collect();
                    inherited.extend(own.iter().map(|(twin, _)| *twin));
                    touches.extend(own.into_iter().map(|(_, touch)| touch));
                }
                Err(error) => self.warnings.push(format!("{session} is left out: {error}")),
            }
        }
        touches.retain(|touch| (with_reads || touch.access != Access::Read) && filter.admits_time(touch.time));
        touches.sort_by_key(|touch| touch.time);
        touches.reverse();
        Ok(touches)
    }
}

/// The touches of one session, each with what tells its copies in forks.
fn touches_in(session: &SessionId, files: &[File], targets: &BTreeSet<PathBuf>) -> Result<Vec<(u64, Touch)>> {
    let now = wb_store::now();
    let id_of = |entry: &Entry<'_>| MessageId { session: session.clone(), local: entry.local_id.to_owned() };
    let mut prompt: Option<(MessageId, String)> = None;
    let mut found: Vec<(Option<String>, u64, Touch)> = Vec::new();
    messages::read_files(files, &mut |_, entry| match (entry.role, entry.kind) {
        (Role::User, kind) if kind == Kind::Text || (prompt.is_none() && files[0].facts.parent.is_some()) => {
            prompt = Some((id_of(entry), text::head(entry.text, PROMPT_CHARACTERS).to_owned()));
        }
        // A command that fails may still have changed the file.
        (_, Kind::ToolResult) if entry.failed && entry.call.is_some() => {
            found.retain(|(call, _, touch)| call.as_deref() != entry.call || touch.access == Access::Command);
        }
        (_, Kind::ToolCall) => {
            let tool = entry.tool.unwrap_or_default();
            let located =
                calls::mentions(tool, entry.text, entry.arguments.unwrap_or_default()).into_iter().map(|mention| {
                    let start =
                        Path::new(entry.cwd.unwrap_or_default()).join(mention.cwd.as_deref().unwrap_or_default());
                    (without_dots(&start.join(&mention.path)), mention)
                });
            let Some((path, mention)) = located.into_iter().find(|(path, _)| targets.contains(path)) else { return };
            let (id, text) = (id_of(entry), mention.patch.unwrap_or_else(|| entry.text.to_owned()));
            let observe = if mention.access == Access::Command { Observed::heuristic } else { Observed::file };
            let touch = Touch {
                session: session.clone(),
                access: mention.access,
                path: RecordPath::lossy(&path),
                tool: tool.to_owned(),
                time: entry.time,
                prompt: prompt.as_ref().map(|(_, text)| text.clone()),
                prompt_id: prompt.as_ref().map(|(id, _)| id.clone()),
                observed: observe(id.source_ref(), now).of_text(entry.text).showing(&text),
                text,
                id,
            };
            found.push((entry.call.map(str::to_owned), entry.dedup_key, touch));
        }
        _ => {}
    })?;
    Ok(found.into_iter().map(|(_, twin, touch)| (twin, touch)).collect())
}

/// The path as given, and in every worktree of its project. The file need not exist any more.
fn same_file_everywhere(path: &Path) -> BTreeSet<PathBuf> {
    let path = without_dots(path);
    let in_worktrees = || {
        let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
        let real = folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?);
        let project = Project::around(folder).ok()?;
        let relative = real.strip_prefix(project.root()).ok()?;
        Some(project.worktrees().iter().map(|root| root.join(relative)).collect::<Vec<_>>())
    };
    in_worktrees().into_iter().flatten().chain([path.clone()]).collect()
}

/// Resolves `.` and `..` by name alone, since the folders of an old session may be gone.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}
