//! Decides which edit wrote each line of one file.

mod moved;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use wb_core::Time;
use wb_harness::tool::{Outcome, starts_subagent};
use wb_source::Project;
use wb_source::git::{self, BlamedFile, LineOrigin};

use super::belonging::Belonging;
use super::edits::{Call, Edit};
use super::endings::{endings_of, last_read};
use super::matching::{Piece, PlacedLine, Placement, Target};
use super::squeezed::Squeezed;

/// Git's times are in whole seconds.
const ROUNDING: Duration = Duration::from_secs(1);

/// Sessions that write the same line this close together, each in its own tree, were given the same task.
const SAME_TASK_SECONDS: u32 = 3600;

/// How good an edit's claim to a line is. The greater wins, and the fields count in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    /// It was made before the commit was first written, and not only before that was amended or rebased.
    precedes_authoring: bool,
    is_mostly_found: bool,
    /// A whole file, written over text that is not known, may only have repeated the line.
    is_known_to_add: bool,
    /// Where several agents tried the same task, the one whose work was kept has all its lines in the file.
    is_wholly_found: bool,
    is_in_this_tree: bool,
}

#[derive(Clone, Copy, Debug)]
struct Claim {
    strength: Strength,
    /// Its place in `edits`.
    edit: usize,
    /// Another session has as good a claim, from another worktree or clone.
    is_contested: bool,
}

pub struct Attribution<'a> {
    project: &'a Project,
    path: &'a str,
    file: &'a BlamedFile,
    text: &'a Squeezed,
    target: Target<'a>,
    edits: Vec<Arc<Edit>>,
    /// The best for each line.
    claims: Vec<Option<Claim>>,
    /// The file before each origin's commit, once it has been needed.
    former_versions: HashMap<usize, Option<Squeezed>>,
}

/// An edit, and where its pieces are in the file.
struct Found {
    edit: Edit,
    placements: Vec<Placement>,
    is_known_to_add: bool,
    /// The file as the edit found it, if the transcript has that.
    file_before: Option<Squeezed>,
}

impl<'a> Attribution<'a> {
    pub fn new(project: &'a Project, path: &'a str, file: &'a BlamedFile, text: &'a Squeezed) -> Self {
        let claims = vec![None; file.lines.len()];
        Self {
            project,
            path,
            file,
            text,
            target: Target::new(text),
            edits: Vec::new(),
            claims,
            former_versions: HashMap::new(),
        }
    }

    /// By line.
    pub fn finish(self) -> Vec<Option<Arc<Edit>>> {
        let undoubted = self.claims.iter().map(|claim| claim.filter(|claim| !claim.is_contested));
        undoubted.map(|claim| Some(self.edits[claim?.edit].clone())).collect()
    }

    /// Weighs the edits that these calls made of the file under one of its names, and then their subagents'.
    pub fn weigh_calls(&mut self, calls: &[Arc<Call>], names: &BTreeSet<&Path>, belonging: &mut Belonging<'_>) {
        let may_be_it = |path: &str| {
            names.iter().any(|name| path.ends_with(&*name.file_name().unwrap_or_default().to_string_lossy()))
        };
        let own = calls.par_iter().flat_map_iter(|call| call.edits(&call.input, &may_be_it)).collect();
        self.weigh_edits(own, calls, names, belonging);

        let gaps: BTreeSet<(i64, i64)> = self.unclaimed().map(|line| self.working_period(line)).collect();
        let may_fill_gap = |call: &&Arc<Call>| {
            starts_subagent(&call.tool) && gaps.iter().any(|(start, end)| (*start..=*end).contains(&millis(call.time)))
        };
        let delegating: Vec<Arc<Call>> = calls.iter().filter(may_fill_gap).cloned().collect();
        let mut delegated = Vec::new();
        for (call, ending) in delegating.iter().zip(endings_of(&delegating)) {
            for (time, input) in &ending.delegated {
                let edits = call.edits(input, &may_be_it).into_iter();
                delegated.extend(edits.map(|edit| Edit { time: time.or(call.time), is_delegated: true, ..edit }));
            }
        }
        self.weigh_edits(delegated, calls, names, belonging);
    }

    fn weigh_edits(
        &mut self,
        mut edits: Vec<Edit>,
        calls: &[Arc<Call>],
        names: &BTreeSet<&Path>,
        belonging: &mut Belonging<'_>,
    ) {
        edits.retain(|edit| edit.paths.iter().any(|path| names.iter().any(|name| path.ends_with(name))));
        let written: Vec<(Option<Time>, Squeezed)> =
            edits.iter().flat_map(|edit| edit.pieces.iter().map(|piece| (edit.time, piece.new.clone()))).collect();
        let mut found = self.find(edits);
        // A partial edit can show that a folder is a copy of the project, which spares asking that of the whole ones.
        found.sort_by_key(|found| found.edit.is_whole_file);
        found.retain(|found| names.iter().any(|name| belonging.is_of(&found.edit, name)));
        for found in self.confirm(found, calls) {
            self.claim(found, &written);
        }
    }

    fn find(&self, edits: Vec<Edit>) -> Vec<Found> {
        let found = edits.into_par_iter().map(|edit| Found {
            placements: self.place(&edit),
            is_known_to_add: !edit.is_whole_file,
            file_before: None,
            edit,
        });
        found.filter(Found::has_lines).collect()
    }

    fn place(&self, edit: &Edit) -> Vec<Placement> {
        let birth = |line| {
            Some(self.deadline(line)).filter(|deadline| millis(edit.time) <= *deadline && !self.origin(line).is_older)
        };
        edit.pieces.iter().map(|piece: &Piece| self.target.place(piece, &birth)).collect()
    }

    /// Drops the edits that failed, and takes from a whole file the lines that it only repeated.
    fn confirm(&self, found: Vec<Found>, calls: &[Arc<Call>]) -> Vec<Found> {
        let (mut confirmed, direct): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| found.edit.is_delegated);
        let endings = endings_of(&direct.iter().map(|found| found.edit.call.clone()).collect::<Vec<_>>());
        for (mut found, ending) in direct.into_iter().zip(endings) {
            // A command that writes a file may go on to fail at something else.
            if ending.outcome == Outcome::Failed || (ending.outcome.failed() && found.edit.file_edit.is_some()) {
                continue;
            }
            if !found.edit.is_whole_file {
                let has_part_of_line =
                    found.placements.iter().flat_map(|placed| &placed.lines).any(|line| !line.formerly.is_empty());
                found.file_before = ending.file_before.filter(|_| has_part_of_line).map(|text| Squeezed::of(&text));
            } else if let Some(before) = ending.file_before.or_else(|| last_read(&found.edit, calls)) {
                self.narrow(&mut found, &Squeezed::of(&before));
                found.is_known_to_add = true;
            }
            confirmed.push(found);
        }

        // Failing all else, a whole file was written over the last whole file at that path.
        confirmed.sort_by_key(|found| found.edit.time);
        let mut last_written = HashMap::new();
        for found in confirmed.iter_mut().filter(|found| found.edit.is_whole_file) {
            let Some(whole) = found.edit.pieces.first() else { continue };
            let before = last_written.insert(found.edit.paths.clone(), whole.new.clone());
            if let Some(before) = before.filter(|_| !found.is_known_to_add) {
                self.narrow(found, &before);
            }
        }
        confirmed
    }

    /// Takes from an edit of a whole file the lines that the file had before.
    fn narrow(&self, found: &mut Found, before: &Squeezed) {
        found.edit.pieces.iter_mut().for_each(|piece| piece.old = before.clone());
        for (placement, narrowed) in found.placements.iter_mut().zip(self.place(&found.edit)) {
            placement.lines = narrowed.lines;
        }
    }

    /// `written` is what all edits of the file put in, in which a line may have stood before this edit changed it.
    fn claim(&mut self, found: Found, written: &[(Option<Time>, Squeezed)]) {
        let time = found.edit.time;
        let is_in_this_tree = found.edit.paths.contains(&self.project.root().join(self.path));
        for (placement, piece) in found.placements.iter().zip(&found.edit.pieces) {
            for line in &placement.lines {
                let origin = self.origin(line.index);
                let precedes_authoring = origin.authored.is_none_or(|authored| time <= Some(authored.plus(ROUNDING)));
                let overwrote_unknown_text = !found.is_known_to_add && origin.previous.is_some();
                if (precedes_authoring || !overwrote_unknown_text) && self.is_borne_out(line, piece, &found, written) {
                    let strength = Strength {
                        precedes_authoring,
                        is_mostly_found: placement.is_mostly_found,
                        is_known_to_add: found.is_known_to_add,
                        is_wholly_found: placement.length >= piece.new.bytes.len(),
                        is_in_this_tree,
                    };
                    self.offer(line.index, strength, &found.edit);
                }
            }
        }
        self.edits.push(Arc::new(found.edit));
    }

    /// Of equal claims the latest wins, since a line that was added twice was removed in between.
    fn offer(&mut self, line: usize, strength: Strength, edit: &Edit) {
        let new = Claim { strength, edit: self.edits.len(), is_contested: false };
        let Some(best) = self.claims[line].filter(|best| best.strength >= strength) else {
            self.claims[line] = Some(new);
            return;
        };
        if let Some(rival) = self.edits.get(best.edit).filter(|_| best.strength == strength) {
            let is_alongside = rival.call.id.session != edit.call.id.session
                && rival.paths != edit.paths
                && millis(rival.time).abs_diff(millis(edit.time)) < u64::from(SAME_TASK_SECONDS) * 1000;
            let is_contested = best.is_contested || is_alongside;
            self.claims[line] = Some(Claim { is_contested, ..if rival.time < edit.time { new } else { best } });
        }
    }

    /// An edit that has only a part of a line wrote it only if undoing the edit gives something that was there before.
    fn is_borne_out(
        &mut self,
        line: &PlacedLine,
        piece: &Piece,
        found: &Found,
        written: &[(Option<Time>, Squeezed)],
    ) -> bool {
        /// Where nothing tells what the file held, this much text speaks for itself.
        const SURE_LENGTH: usize = 16;
        if line.formerly.is_empty() {
            return true;
        }
        let had_it = |text: &Squeezed| line.formerly.iter().any(|former| text.contains(former));
        let earlier: Vec<&Squeezed> =
            written.iter().filter(|(time, _)| *time < found.edit.time).map(|(_, text)| text).collect();
        if found.file_before.iter().chain(earlier.iter().copied()).any(had_it) {
            return true;
        }
        let is_otherwise_known =
            found.file_before.is_some() || earlier.iter().any(|text| text.contains(&piece.old.bytes));
        match self.former_version(line.index) {
            Some(former) => had_it(former),
            None => !is_otherwise_known && !line.splits_word && piece.new.bytes.len() >= SURE_LENGTH,
        }
    }

    /// The file before the line's commit.
    fn former_version(&mut self, line: usize) -> Option<&Squeezed> {
        let (commit, path) = self.origin(line).previous.as_ref()?;
        let read = || git::text_at(self.project, commit, path).map(|text| Squeezed::of(&text));
        self.former_versions.entry(self.file.lines[line].1).or_insert_with(read).as_ref()
    }

    fn origin(&self, line: usize) -> &'a LineOrigin {
        &self.file.origins[self.file.lines[line].1]
    }

    /// The last millisecond at which the line can have been written.
    fn deadline(&self, line: usize) -> i64 {
        let origin = self.origin(line);
        origin.committed.max(origin.authored).map_or(i64::MAX - 1, |time| time.plus(ROUNDING).millis())
    }

    /// When the work on the line's commit was most likely done. It spares reading every subagent that there ever was.
    fn working_period(&self, line: usize) -> (i64, i64) {
        const LONGEST_WAIT: Duration = Duration::from_secs(3 * 86_400);
        (self.origin(line).authored.map_or(0, |time| time.minus(LONGEST_WAIT).millis()), self.deadline(line))
    }

    fn unclaimed(&self) -> impl Iterator<Item = usize> {
        let is_open = |line: &usize| self.claims[*line].is_none() && !self.origin(*line).is_older;
        (0..self.claims.len()).filter(is_open).filter(|line| !self.text.line(*line).is_empty())
    }
}

impl Found {
    fn has_lines(&self) -> bool {
        self.placements.iter().any(|placement| !placement.lines.is_empty())
    }
}

/// An edit of unknown time can have written only what is not yet committed.
fn millis(time: Option<Time>) -> i64 {
    time.map_or(i64::MAX - 1, Time::millis)
}
