//! Whether the files that a session relied on still hold what it saw.
//!
//! The session's [`events`] are replayed into a [`belief`] for each file, which [`compare`] holds against the file.

mod belief;
mod compare;
mod events;
mod verdict;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use belief::Belief;
use events::{CommandRun, Event, FileActivity, Step};
pub use verdict::{FileState, ReliedFile, SessionCheck, tells_resumed_agent};
use wb_core::{ErrorCode, MessageId, Result, SessionId, Time, text};
use wb_source::Project;

use super::paths::{self, TheirRoots};
use crate::index::{Catalogue, IndexedFile};
use crate::{History, sessions};

impl History<'_> {
    /// Compares each file that the session read or wrote with what is there now.
    ///
    /// It looks in `tree` if that is given. Otherwise it looks where the session ran, or if that folder is gone, in
    /// the project where the command runs, provided that has most of the session's files.
    pub fn check(&mut self, session: &SessionId, tree: Option<&Path>) -> Result<SessionCheck> {
        let files = self.with_repair(|history| sessions::files_of(&history.catalogue, session))?;
        let mut activity = FileActivity::read(session, &files)?;
        for (subagent, files) in self.with_repair(|history| subagents_of(&history.catalogue, session))? {
            activity.add_subagent(FileActivity::read(&subagent, &files)?);
        }
        let cwds = files.iter().flat_map(|file| &file.facts.cwds);
        let folders: Vec<PathBuf> = cwds.map(|cwd| paths::resolve([cwd.as_str()])).collect();
        let tree = Tree::choose(tree, &self.dir, &folders, &activity.events)?;

        let all = Replay::of(activity.events.iter(), &tree);
        let confirmed = activity
            .events
            .iter()
            .any(|event| event.is_unconfirmed)
            .then(|| Replay::of(activity.events.iter().filter(|event| !event.is_unconfirmed), &tree));
        let mut used: Vec<_> =
            all.files.iter().filter(|(path, file)| file.is_worth_naming(&tree.root.join(path))).collect();
        used.sort_by_key(|(_, file)| Reverse(file.order));
        let judge = |(path, file): (&PathBuf, &UsedFile)| {
            let mut state = tree.state_of(path, file, &activity.commands);
            if let Some(confirmed) = confirmed.as_ref().filter(|_| file.has_unconfirmed_edit && state.has_changed()) {
                let without = confirmed.files.get(path).map(|file| tree.state_of(path, file, &activity.commands));
                state = without.unwrap_or(FileState::Unchecked("its edit has no result, and may never have been made"));
            }
            ReliedFile { path: path.clone(), edited: file.edited, last_seen: file.last_seen.clone(), state }
        };
        let files = used.into_iter().map(judge).collect();
        Ok(SessionCheck {
            session: session.clone(),
            root: tree.root,
            is_tree_missing: tree.is_missing,
            has_run_commands: !activity.commands.is_empty(),
            files,
        })
    }
}

fn subagents_of(catalogue: &Catalogue, session: &SessionId) -> Result<sessions::FilesBySession> {
    let slots = catalogue.slots().filter(|slot| slot.is_subagent);
    let mut files = slots.map(|slot| catalogue.file(slot.id)).collect::<Result<Vec<IndexedFile>>>()?;
    files.retain(|file| file.harness == session.harness && file.facts.parent.as_ref() == Some(&session.native));
    Ok(sessions::group(files))
}

/// Where a session's files are looked for.
struct Tree {
    root: PathBuf,
    theirs: TheirRoots,
    /// The session ran on this machine, so its paths outside the project mean the same here.
    is_local: bool,
    is_missing: bool,
    /// Nothing says that the session worked in `root`, so a file that is not there may never have been.
    is_assumed: bool,
}

impl Tree {
    fn choose(chosen: Option<&Path>, current: &Path, folders: &[PathBuf], events: &[Event]) -> Result<Self> {
        // Some stores name no folder, and then only the paths can tell.
        let Some(start) = folders.first() else {
            let root = Project::around(chosen.unwrap_or(current))?.root().to_owned();
            let is_assumed = chosen.is_none() && !events.iter().any(|event| event.path.starts_with(&root));
            let theirs = TheirRoots::known([root.clone()]);
            return Ok(Self { theirs, root, is_local: true, is_missing: false, is_assumed });
        };
        if let Ok(own) = Project::around(start) {
            // The transcript may reach the project through a symlink.
            let as_written =
                start.ancestors().find(|folder| folder.canonicalize().is_ok_and(|real| real == own.root()));
            let theirs = TheirRoots::known([own.root()].into_iter().chain(as_written).map(Path::to_owned));
            let root = chosen.map_or(Ok(own), Project::around)?.root().to_owned();
            return Ok(Self { root, theirs, is_local: true, is_missing: false, is_assumed: false });
        }

        let root = Project::around(chosen.unwrap_or(current))?.root().to_owned();
        let is_certain = |event: &&Event| matches!(event.step, Step::Read(_) | Step::Write(_) | Step::Replace(_));
        let named: BTreeSet<&Path> = events.iter().map(|event| event.path.as_path()).collect();
        let theirs = TheirRoots::guess(folders, &named, &root);
        let inside: BTreeSet<&Path> =
            events.iter().filter(is_certain).filter_map(|event| theirs.relative(&event.path)).collect();
        let found = inside.iter().filter(|path| root.join(path).is_file()).count();
        let is_missing = chosen.is_none() && (found * 2 < inside.len() || inside.is_empty()) && !named.is_empty();
        Ok(Self {
            root: if is_missing { start.clone() } else { root },
            theirs,
            is_local: false,
            is_missing,
            is_assumed: false,
        })
    }

    /// From the root, or else absolute.
    fn name_of(&self, path: &Path) -> PathBuf {
        self.theirs.relative(path).unwrap_or(path).to_owned()
    }

    fn state_of(&self, path: &Path, file: &UsedFile, commands: &[CommandRun]) -> FileState {
        let belief = &file.belief;
        if self.is_missing {
            return FileState::Unchecked("its folder is not on this machine");
        }
        let real = self.root.join(path);
        if path.is_absolute() && !(self.is_local && real.exists()) {
            return FileState::Unchecked("it lay outside the project, and is not here");
        }
        if self.is_assumed && !real.exists() {
            return FileState::Unchecked("the transcript names no folder, and it is not in this one");
        }
        let present = match wb_store::read::bytes(&real, wb_source::file::TEXT_LIMIT) {
            Err(error) if error.code == ErrorCode::NotFound || !real.exists() => return FileState::Gone,
            Err(_) => return FileState::Unchecked("it can't be read as a file"),
            Ok(bytes) => text::decode(bytes),
        };
        let Ok(present) = present else { return FileState::Unchecked("it is not UTF-8 text") };
        let Some(difference) = compare::compare(belief, &present) else {
            return belief.gap.filter(|_| !belief.is_whole()).map_or(FileState::Unchanged, FileState::Unchecked);
        };

        let later: Vec<_> = commands.iter().filter(|command| Some(*command.during.end()) >= file.first_time).collect();
        if modified(&real).is_some_and(|time| later.iter().any(|command| command.during.contains(&time))) {
            return FileState::Unchecked("it was last written while a command of its own ran");
        }
        match difference.excuse(belief, later.iter().any(|command| command.may_format)) {
            Some(why) => FileState::Unchecked(why),
            None => FileState::Changed { diff: difference.diff, lines: difference.lines },
        }
    }
}

fn modified(path: &Path) -> Option<Time> {
    let since_epoch: Duration = path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(Time::EPOCH.plus(since_epoch))
}

/// A file after all of a session's events.
struct UsedFile {
    belief: Belief,
    edited: bool,
    has_unconfirmed_edit: bool,
    /// No more than a guess at a command line says that there was such a file, or its own command removed it.
    may_not_exist: bool,
    last_seen: MessageId,
    /// The place of its last event among all.
    order: usize,
    first_time: Option<Time>,
}

impl UsedFile {
    fn is_worth_naming(&self, real: &Path) -> bool {
        !real.is_dir() && (!self.may_not_exist || real.is_file())
    }
}

struct Replay {
    files: BTreeMap<PathBuf, UsedFile>,
}

impl Replay {
    fn of<'e>(events: impl Iterator<Item = &'e Event>, tree: &Tree) -> Self {
        let mut replay = Self { files: BTreeMap::new() };
        for (order, event) in events.enumerate() {
            let path = tree.name_of(&event.path);
            match &event.step {
                Step::MoveTo(target) => {
                    let moved = replay.files.remove(&path);
                    replay.files.extend(moved.map(|file| (tree.name_of(target), file)));
                }
                Step::Forget => replay.forget_below(&path, &tree.root),
                _ => replay.apply(path, event, order),
            }
        }
        replay
    }

    fn forget_below(&mut self, path: &Path, root: &Path) {
        // `cp a.rs src` names a folder too, so a folder's files are given up only where they are gone.
        let below = self.files.range_mut(path.to_owned()..).take_while(|(name, _)| name.starts_with(path));
        for (_, file) in below.filter(|(name, _)| *name == path || !root.join(name).exists()) {
            file.belief.apply(&Step::Forget);
            file.may_not_exist = true;
        }
    }

    fn apply(&mut self, path: PathBuf, event: &Event, order: usize) {
        let file = self.files.entry(path).or_insert_with(|| UsedFile {
            belief: Belief::default(),
            edited: false,
            has_unconfirmed_edit: false,
            may_not_exist: true,
            last_seen: event.message.clone(),
            order,
            first_time: event.time,
        });
        file.belief.apply(&event.step);
        file.edited |= matches!(event.step, Step::Write(_) | Step::Replace(_));
        file.has_unconfirmed_edit |= event.is_unconfirmed;
        file.may_not_exist &= matches!(event.step, Step::ShellRead(_) | Step::ShellChange(_));
        file.last_seen = event.message.clone();
        file.order = order;
    }
}
