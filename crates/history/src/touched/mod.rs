//! Which sessions edited a file.

mod mentions;
mod target;

use std::collections::HashSet;
use std::path::Path;

use wb_core::history::{Kind, Role};
use wb_core::{MessageId, Observed, RecordPath, Result, SessionId, text};
use wb_harness::tool::Outcome;

use self::target::Target;
use crate::index::IndexedFile;
use crate::query::{Clause, Query};
use crate::rank::{Best, Order};
use crate::{Access, FileLines, Filter, History, Touch, messages, search, sessions};

const PROMPT_CHARACTERS: usize = 1000;

impl History<'_> {
    /// The calls that edited `path`, or the same file in another worktree, newest first. Failed calls are left out,
    /// and one without a result is only inferred.
    pub fn touched(&mut self, path: &Path, with_reads: bool, filter: &Filter) -> Result<Vec<Touch>> {
        self.touches(Some(path), with_reads, filter)
    }

    /// The same, or without a path the calls that edited any file.
    pub(crate) fn touches(&mut self, path: Option<&Path>, with_reads: bool, filter: &Filter) -> Result<Vec<Touch>> {
        let target = path.map(|path| self.target_at(path));
        let mut touches = Vec::new();
        // A fork repeats its parent's calls. They count for the oldest session that has them.
        let mut in_older_sessions = HashSet::new();
        for (session, files) in &self.sessions_that_name(path, filter)? {
            match touches_in(session, files, target.as_ref()) {
                Ok(mut found) => {
                    found.retain(|found| !in_older_sessions.contains(&found.dedup_key));
                    in_older_sessions.extend(found.iter().map(|found| found.dedup_key));
                    touches.extend(found.into_iter().map(|found| found.touch));
                }
                Err(error) => self.warnings.push(format!("{session} is left out: {error}")),
            }
        }
        touches.retain(|touch| (with_reads || touch.access != Access::Read) && filter.admits_time(touch.time));
        touches.sort_by_key(|touch| touch.time);
        touches.reverse();
        Ok(touches)
    }

    /// Sessions from another machine have the file under another root, which only `blame` can tell.
    fn target_at(&mut self, path: &Path) -> Target {
        let mut target = Target::new(path);
        let whole = FileLines { path: path.to_owned(), lines: None };
        // A file that is gone, or is no text, has no lines to go by.
        let edits = self.touched_lines(&whole, &Filter::default()).unwrap_or_default();
        target.add_copies(edits.into_iter().map(|edit| edit.path.as_std_path().to_owned()));
        target
    }

    /// The sessions that are worth reading, oldest first: any call that concerns a file holds its name.
    fn sessions_that_name(
        &mut self,
        path: Option<&Path>,
        filter: &Filter,
    ) -> Result<Vec<(SessionId, Vec<IndexedFile>)>> {
        let name = path.and_then(Path::file_name).and_then(|name| Clause::parse(&name.to_string_lossy()));
        let calls = Filter { kinds: vec![Kind::ToolCall], ..filter.clone() };
        let mut sessions = self.with_repair(|history| {
            let mut sessions: Vec<_> = sessions::group(history.catalogue.files()?).into_iter().collect();
            sessions.retain(|(_, files)| files.iter().any(|file| filter.admits_file(file)));
            if let Some(name) = name.clone() {
                let query = Query { clauses: vec![name], in_a_row: None };
                let best = search::best_matches(&history.catalogue, &query, &calls, Best::new(None, Order::Time))?;
                let holders: HashSet<_> = best.files().collect();
                sessions.retain(|(_, files)| files.iter().any(|file| holders.contains(&file.id)));
            }
            Ok(sessions)
        })?;
        sessions.sort_by_cached_key(|(_, files)| files[0].seniority());
        Ok(sessions)
    }
}

/// A touch, with the key of its call.
struct KeyedTouch {
    dedup_key: u64,
    touch: Touch,
    /// The touch's `observed`, should the call turn out to have no result.
    if_unconfirmed: Observed,
}

/// The touches of one session.
fn touches_in(session: &SessionId, files: &[IndexedFile], target: Option<&Target>) -> Result<Vec<KeyedTouch>> {
    let now = wb_store::now();
    let is_subagent = files[0].facts.parent.is_some();
    let mut prompt: Option<(MessageId, String)> = None;
    let mut found = Vec::new();
    let in_lost_worktree = target.and_then(|target| target.in_lost_worktree(&files[0].facts));
    let is_in_copy = |path: &Path| target.is_some_and(|target| target.is_in_copy(path));
    let lost_at = |path: &Path| in_lost_worktree.as_ref().filter(|lost| lost.path == path);
    let is_target = |path: &Path| target.is_some_and(|it| it.is(path)) || lost_at(path).is_some() || is_in_copy(path);
    let is_guessed = |path: &Path| lost_at(path).map_or_else(|| is_in_copy(path), |lost| !lost.is_certain);
    let outcomes = messages::read_files(files, &mut |_, entry| {
        let id = || MessageId { session: session.clone(), local: entry.local_id.to_owned() };
        // Nobody types to a subagent, so its first message stands for the prompt.
        if entry.role == Role::User && (entry.kind == Kind::Text || (is_subagent && prompt.is_none())) {
            prompt = Some((id(), text::head(entry.text, PROMPT_CHARACTERS).to_owned()));
        }
        for mention in mentions::all_of(entry, target.map(|_| &is_target as &dyn Fn(&Path) -> bool)) {
            let observe = |observed: Observed| observed.of_text(entry.text).showing(&mention.text);
            let inferred = observe(Observed::heuristic(id().source_ref(), now));
            let observed = match mention.access {
                _ if is_guessed(&mention.path) => inferred.clone(),
                Access::Command => inferred.clone(),
                Access::Edit | Access::Read => observe(Observed::file(id().source_ref(), now)),
            };
            let touch = Touch {
                id: id(),
                session: session.clone(),
                access: mention.access,
                path: RecordPath::lossy(&mention.path),
                tool: entry.tool.unwrap_or_default().to_owned(),
                time: entry.time,
                text: mention.text,
                prompt: prompt.as_ref().map(|(_, text)| text.clone()),
                prompt_id: prompt.as_ref().map(|(id, _)| id.clone()),
                observed,
            };
            found.push(KeyedTouch { dedup_key: entry.dedup_key, touch, if_unconfirmed: inferred });
        }
    })?;

    // A command that fails may still have changed the file.
    found.retain(|found| found.touch.access == Access::Command || !outcomes.of(found.dedup_key).failed());
    for found in found.iter_mut().filter(|found| outcomes.of(found.dedup_key) == Outcome::Unknown) {
        found.touch.observed = found.if_unconfirmed.clone();
    }
    Ok(found)
}
