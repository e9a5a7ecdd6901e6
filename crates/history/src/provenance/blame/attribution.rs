//! Decides which edit wrote each line of one file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use wb_core::{Result, Time};
use wb_harness::tool::{Action, Outcome, ShownLines, starts_subagent};
use wb_harness::transcript::{self, CallEnding};
use wb_source::Project;
use wb_source::git::{self, BlamedFile, LineOrigin};

use super::belonging::Belonging;
use super::edits::{Call, CallFinder, Edit};
use super::matching::{Piece, Placement, Target};
use super::squeezed::Squeezed;
use crate::index::Reader;

/// Git's times are in whole seconds.
const ROUNDING: Duration = Duration::from_secs(1);

/// Text that came from another file is looked for in the longest gaps, this many, by this many of each one's lines.
const GAPS_SEARCHED: usize = 12;
const LINES_SEARCHED: usize = 2;
/// In squeezed bytes: how much of an edit of another file must be found, unless it wrote that file and nearly all is.
const MOVED_LENGTH: usize = 160;
const MOVED_FILE_LENGTH: usize = 20;

/// How good an edit's claim to a line is. The greater wins, and the fields count in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Strength {
    /// It was made before the commit was first written, and not only before that was amended or rebased.
    precedes_authoring: bool,
    is_mostly_found: bool,
    /// A whole file, written over text that is not known, may only have repeated the line.
    is_known_to_add: bool,
    /// The latest edit that added a line wrote it. Of those that may have repeated it, the earliest did.
    recency: i64,
}

pub struct Attribution<'a> {
    project: &'a Project,
    file: &'a BlamedFile,
    text: &'a Squeezed,
    target: Target<'a>,
    edits: Vec<Arc<Edit>>,
    /// By line: the best claim, and its edit's place in `edits`.
    claims: Vec<Option<(Strength, usize)>>,
    /// The file before each origin's commit, once it has been needed.
    former_versions: HashMap<usize, Option<Squeezed>>,
}

/// An edit, and where its pieces are in the file.
struct Found {
    edit: Edit,
    placements: Vec<Placement>,
    is_known_to_add: bool,
}

impl<'a> Attribution<'a> {
    pub fn new(project: &'a Project, file: &'a BlamedFile, text: &'a Squeezed) -> Self {
        let claims = vec![None; file.lines.len()];
        Self {
            project,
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
        self.claims.iter().map(|claim| claim.map(|(_, edit)| self.edits[edit].clone())).collect()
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
        found.retain(|found| names.iter().any(|name| belonging.is_of(&found.edit, name)));
        for found in self.confirm(found, calls) {
            self.claim(found, &written);
        }
    }

    /// Looks for the lines that are left in edits of other files, from which they may have been moved.
    pub fn weigh_moved_text(
        &mut self,
        reader: &Reader<'_>,
        belonging: &mut Belonging<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut finder = CallFinder::default();
        let earliest = reader.catalogue.slots().filter_map(|slot| slot.updated).min();
        for gap in self.longest_gaps(earliest) {
            let text_of = |line: &usize| self.file.lines[*line].0.as_str();
            let until = self.origin(gap[0]).committed.map(|time| time.plus(ROUNDING));
            for part in gap.chunks(gap.len().div_ceil(LINES_SEARCHED)) {
                let longest = part.iter().max_by_key(|line| self.text.line(**line).len().min(100));
                finder.look_for_lines(reader, &Vec::from_iter(longest.map(text_of)), until)?;
            }
        }
        let calls = finder.read(warnings);
        let mut found = self.find(calls.iter().flat_map(|call| call.edits(&call.input, &|_| true)).collect());
        found.retain_mut(|found| {
            let is_whole_file = found.edit.is_whole_file;
            for (placement, piece) in found.placements.iter_mut().zip(&found.edit.pieces) {
                let is_renamed = is_whole_file && placement.length * 5 >= piece.new.bytes.len() * 4;
                let is_enough = placement.length >= if is_renamed { MOVED_FILE_LENGTH } else { MOVED_LENGTH };
                placement
                    .lines
                    .retain(|line| is_enough && self.claims[line.index].is_none() && line.formerly.is_empty());
            }
            found.has_lines() && self.has_left_its_file(found, belonging)
        });
        for found in self.confirm(found, &calls) {
            self.claim(found, &[]);
        }
        Ok(())
    }

    /// The unclaimed lines of each commit that is not far older than every session.
    fn longest_gaps(&self, earliest_session: Option<Time>) -> Vec<Vec<usize>> {
        const LONGEST_SESSION: Duration = Duration::from_secs(30 * 86_400);
        let too_old = millis(earliest_session.map(|time| time.minus(LONGEST_SESSION)));
        let mut by_origin: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for line in self.unclaimed().filter(|line| self.deadline(*line) > too_old) {
            by_origin.entry(self.file.lines[line].1).or_default().push(line);
        }
        let length = |gap: &Vec<usize>| gap.iter().map(|line| self.text.line(*line).len()).sum::<usize>();
        let mut gaps: Vec<Vec<usize>> = by_origin.into_values().collect();
        gaps.retain(|gap| length(gap) >= MOVED_LENGTH || self.origin(gap[0]).previous.is_none());
        gaps.sort_by_cached_key(|gap| std::cmp::Reverse(length(gap)));
        gaps.truncate(GAPS_SEARCHED);
        gaps
    }

    /// Text that is still where the session put it was copied here, by somebody who is not known.
    fn has_left_its_file(&self, found: &Found, belonging: &mut Belonging<'_>) -> bool {
        let Some(source) = belonging.path_of(&found.edit) else { return false };
        let lines: Vec<usize> =
            found.placements.iter().flat_map(|placement| &placement.lines).map(|line| line.index).collect();
        let text = match &self.origin(lines[0]).commit {
            Some(commit) => git::text_at(self.project, commit, &source.to_string_lossy()),
            None => wb_store::read::text(&self.project.root().join(&source), wb_source::file::TEXT_LIMIT).ok(),
        };
        let there = Squeezed::of(&text.unwrap_or_default());
        let length = |line: &&usize| self.text.line(**line).len();
        let remains: usize =
            lines.iter().filter(|line| there.contains(self.text.line(**line))).map(|line| length(&line)).sum();
        remains * 2 < lines.iter().map(|line| length(&line)).sum()
    }

    fn find(&self, edits: Vec<Edit>) -> Vec<Found> {
        let found = edits.into_par_iter().map(|edit| Found {
            placements: self.place(&edit),
            is_known_to_add: !edit.is_whole_file,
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
            if found.edit.is_whole_file
                && let Some(before) = ending.file_before.or_else(|| last_read(&found.edit, calls))
            {
                found.edit.pieces.iter_mut().for_each(|piece| piece.set_old(&before));
                let narrowed = self.place(&found.edit);
                for (placement, narrowed) in found.placements.iter_mut().zip(narrowed) {
                    placement
                        .lines
                        .retain(|line| narrowed.lines.binary_search_by_key(&line.index, |kept| kept.index).is_ok());
                }
                found.is_known_to_add = true;
            }
            confirmed.push(found);
        }
        confirmed
    }

    /// `written` is what all edits of the file put in, in which a line may have stood before this edit changed it.
    fn claim(&mut self, found: Found, written: &[(Option<Time>, Squeezed)]) {
        let time = found.edit.time;
        for placement in &found.placements {
            for line in &placement.lines {
                let was_there = |former: &Vec<u8>| written.iter().any(|(at, text)| *at < time && text.contains(former));
                let is_borne_out = line.formerly.is_empty()
                    || line.formerly.iter().any(was_there)
                    || self.was_before(line.index, &line.formerly, placement);
                let precedes_authoring =
                    self.origin(line.index).authored.is_none_or(|authored| time <= Some(authored.plus(ROUNDING)));
                let overwrote_unknown_text = !found.is_known_to_add && self.origin(line.index).previous.is_some();
                if !is_borne_out || (!precedes_authoring && overwrote_unknown_text) {
                    continue;
                }
                let strength = Strength {
                    precedes_authoring,
                    is_mostly_found: placement.is_mostly_found,
                    is_known_to_add: found.is_known_to_add,
                    recency: if found.is_known_to_add { millis(time) } else { -millis(time) },
                };
                let claim = &mut self.claims[line.index];
                if claim.is_none_or(|(best, _)| best < strength) {
                    *claim = Some((strength, self.edits.len()));
                }
            }
        }
        self.edits.push(Arc::new(found.edit));
    }

    /// Whether the file had one of these texts before the line's commit. Where there was no such file, only length tells.
    fn was_before(&mut self, line: usize, texts: &[Vec<u8>], placement: &Placement) -> bool {
        const SURE_LENGTH: usize = 16;
        let (project, origin) = (self.project, self.origin(line));
        let read = || {
            origin
                .previous
                .as_ref()
                .and_then(|(commit, path)| git::text_at(project, commit, path))
                .map(|text| Squeezed::of(&text))
        };
        match self.former_versions.entry(self.file.lines[line].1).or_insert_with(read) {
            Some(former) => texts.iter().any(|text| former.contains(text)),
            None => placement.length >= SURE_LENGTH * placement.lines.len(),
        }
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

/// In the order of the calls. Each transcript is opened once.
fn endings_of(calls: &[Arc<Call>]) -> Vec<CallEnding> {
    let mut by_file: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    calls.iter().enumerate().for_each(|(place, call)| by_file.entry(call.file.id).or_default().push(place));
    let read_file = |places: Vec<usize>| {
        let positions: Vec<_> = places.iter().map(|place| calls[*place].position).collect();
        let endings =
            calls[places[0]].file.transcript().and_then(|source| Ok(transcript::endings(&source, &positions)?));
        // A call that can't be shown not to have failed gets no line.
        let failed = CallEnding { outcome: Outcome::Failed, ..CallEnding::default() };
        let endings = endings.unwrap_or_else(|_| vec![failed; places.len()]);
        places.into_iter().zip(endings)
    };
    let by_place: BTreeMap<usize, CallEnding> =
        by_file.into_par_iter().flat_map_iter(|(_, places)| read_file(places)).collect();
    by_place.into_values().collect()
}

/// What the session had last read of the file that it then wrote whole.
fn last_read(edit: &Edit, calls: &[Arc<Call>]) -> Option<String> {
    let earlier = calls
        .iter()
        .filter(|call| call.file.id == edit.call.file.id && call.position.sequence < edit.call.position.sequence);
    let reads = earlier.filter_map(|call| match &call.input.action {
        Action::Read(read) if call.paths_of(&call.input, &read.path) == edit.paths => Some((call, read)),
        _ => None,
    });
    let (call, read) = reads.max_by_key(|(call, _)| call.position.sequence)?;
    let result = endings_of(std::slice::from_ref(call)).pop()?.result?;
    Some(ShownLines::of(&call.file.harness, read, &result)?.text)
}
