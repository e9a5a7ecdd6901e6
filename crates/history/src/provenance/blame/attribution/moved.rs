//! Lines that a session wrote into another file, from which they were moved.

use std::collections::BTreeMap;
use std::time::Duration;

use wb_core::{Result, Time};
use wb_source::git;

use super::{Attribution, Found, ROUNDING, millis};
use crate::index::Reader;
use crate::provenance::blame::belonging::Belonging;
use crate::provenance::blame::edits::CallFinder;
use crate::provenance::blame::squeezed::Squeezed;

/// Text that came from another file is looked for in the longest gaps, this many, by this many of each one's lines.
const GAPS_SEARCHED: usize = 12;
const LINES_SEARCHED: usize = 2;
/// In squeezed bytes: how much of an edit of another file must be found, unless it wrote that file and nearly all is.
const MOVED_LENGTH: usize = 160;
const MOVED_FILE_LENGTH: usize = 20;

impl Attribution<'_> {
    /// Looks for the lines that are left in edits of other files, from which they may have been moved.
    pub fn weigh_moved_text(
        &mut self,
        reader: &Reader<'_>,
        belonging: &mut Belonging<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut lines = Vec::new();
        let earliest = reader.catalogue.slots().filter_map(|slot| slot.updated).min();
        for gap in self.longest_gaps(earliest) {
            let text_of = |line: &usize| self.file.lines[*line].0.as_str();
            let until = self.origin(gap[0]).committed.map(|time| time.plus(ROUNDING));
            for part in gap.chunks(gap.len().div_ceil(LINES_SEARCHED)) {
                let longest = part.iter().max_by_key(|line| self.text.line(**line).len().min(100));
                lines.extend(longest.map(|line| (text_of(line), until)));
            }
        }
        let mut finder = CallFinder::default();
        finder.look_for_lines(reader, &lines)?;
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
}
