use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use wb_core::{Fingerprint, LineRange};

/// Of a longer file, only this many lines on either side of a range are looked at, which bounds the memory needed.
const REACH: usize = 500_000;

/// The multiplier of the rolling hash by which two runs of lines are compared.
const RUN_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// A cheap checksum of some lines, kept beside their fingerprint. It finds them in one pass over a file, where the
/// fingerprint alone needs a hash of every run of lines. It is only a hint: the fingerprint decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe(pub u32);

impl Probe {
    pub fn of(lines: &str) -> Self {
        Self(lines.split('\n').map(line_hash).fold(0, u32::wrapping_add))
    }
}

/// FNV-1a. Probes and landmarks are stored, so this must never change.
pub(super) fn line_hash(line: &str) -> u32 {
    line.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The lines of a text, ready to be searched. A position counts lines from 0, from the first that is indexed.
#[derive(Debug)]
pub(crate) struct LineIndex {
    text: Arc<String>,
    /// How many lines of the text come before the indexed ones.
    skipped: usize,
    /// The byte at which each line starts, and then where a further line would.
    starts: Vec<usize>,
    /// For each position, the probe of all the lines before it.
    probes: Vec<u32>,
    /// For each position, the rolling hash of all the lines before it.
    runs: Vec<u64>,
    /// For each line, the hash of its text without the white space round it.
    trimmed: Vec<u32>,
    /// By trimmed hash: the position of the only line that has it, or `None` if several do.
    sole_positions: HashMap<u32, Option<usize>>,
}

impl LineIndex {
    pub fn around(text: Arc<String>, range: LineRange) -> Self {
        let body = text.strip_suffix('\n').unwrap_or(&text);
        let skipped = (range.first() - 1).saturating_sub(REACH);
        let start = match skipped {
            0 => 0,
            _ => memchr::memchr_iter(b'\n', body.as_bytes()).nth(skipped - 1).map_or(body.len(), |end| end + 1),
        };
        let mut index = Self {
            text: text.clone(),
            skipped,
            starts: vec![start],
            probes: vec![0],
            runs: vec![0],
            trimmed: Vec::new(),
            sole_positions: HashMap::new(),
        };
        body[start..].split('\n').take(range.last().saturating_add(REACH) - skipped).for_each(|line| index.push(line));
        index
    }

    fn push(&mut self, line: &str) {
        let position = self.len();
        let hash = line_hash(line);
        self.starts.push(self.starts[position] + line.len() + 1);
        self.probes.push(self.probes[position].wrapping_add(hash));
        self.runs.push(self.runs[position].wrapping_mul(RUN_BASE).wrapping_add(hash.into()));
        let trimmed = line_hash(line.trim());
        self.trimmed.push(trimmed);
        self.sole_positions.entry(trimmed).and_modify(|sole| *sole = None).or_insert(Some(position));
    }

    /// Whether it would be the same round any other range.
    pub fn serves(&self, range: LineRange) -> bool {
        self.skipped == 0 && self.len() <= REACH && range.first() <= REACH
    }

    pub fn len(&self) -> usize {
        self.trimmed.len()
    }

    /// The positions that a range names, cut short at the end of the text.
    pub fn positions(&self, range: LineRange) -> Range<usize> {
        let position = |line: usize| line.saturating_sub(self.skipped).min(self.len());
        position(range.first() - 1)..position(range.last())
    }

    /// `None` if there are no positions.
    pub fn range(&self, positions: Range<usize>) -> Option<LineRange> {
        LineRange::new(self.skipped + positions.start + 1, self.skipped + positions.end)
    }

    /// Without the last newline, so that adding a line after the file's last changes nothing.
    pub fn text(&self, positions: Range<usize>) -> &str {
        if positions.is_empty() { "" } else { &self.text[self.starts[positions.start]..self.starts[positions.end] - 1] }
    }

    pub(super) fn line(&self, position: usize) -> &str {
        self.text(position..position + 1)
    }

    pub(super) fn trimmed_hash(&self, position: usize) -> Option<u32> {
        self.trimmed.get(position).copied()
    }

    pub(super) fn has_line(&self, trimmed_hash: u32) -> bool {
        self.sole_positions.contains_key(&trimmed_hash)
    }

    pub(super) fn sole_position(&self, trimmed_hash: u32) -> Option<usize> {
        *self.sole_positions.get(&trimmed_hash)?
    }

    pub(super) fn is_unique(&self, position: usize) -> bool {
        self.sole_position(self.trimmed[position]).is_some() && !self.line(position).trim().is_empty()
    }

    pub(super) fn probe(&self, positions: Range<usize>) -> Probe {
        Probe(self.probes[positions.end].wrapping_sub(self.probes[positions.start]))
    }

    /// Where each run of lines starts that equals the run at `positions`, in order. That run is among them.
    pub(super) fn copies_of(&self, positions: Range<usize>) -> Vec<usize> {
        let count = positions.len();
        let shift = (0..count).fold(1_u64, |power, _| power.wrapping_mul(RUN_BASE));
        let hash_at = |start: usize| self.runs[start + count].wrapping_sub(self.runs[start].wrapping_mul(shift));
        let wanted = hash_at(positions.start);
        (0..=self.len() - count).filter(|start| hash_at(*start) == wanted).collect()
    }

    /// Where some run of `count` lines with this fingerprint starts. It is most likely to be at `likely`.
    pub(super) fn find_run(
        &self,
        count: usize,
        fingerprint: Fingerprint,
        probe: Option<Probe>,
        likely: usize,
    ) -> Option<usize> {
        let last_start = self.len().checked_sub(count)?;
        let fits = |start: &usize| {
            let run = *start..*start + count;
            probe.is_none_or(|probe| probe == self.probe(run.clone()))
                && Fingerprint::of_text(self.text(run)) == fingerprint
        };
        let mut starts = 0..last_start + 1;
        match probe {
            _ if starts.contains(&likely) && fits(&likely) => Some(likely),
            Some(_) => starts.find(fits),
            None => starts.into_par_iter().find_any(fits),
        }
    }
}
