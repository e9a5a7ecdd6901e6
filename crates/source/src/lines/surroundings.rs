use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::index::line_hash;
use super::{LineIndex, Probe, blocks};

/// Which of the unique lines on each side become landmarks, counted outwards. The far ones outlast a local rewrite.
const LANDMARK_RANKS: [usize; 5] = [0, 1, 2, 7, 23];

/// How many of the enclosing blocks' first lines become landmarks.
const OPENERS_KEPT: usize = 3;

/// The most lines on each side that are used to tell a range from its copies.
const WIDEST_MARGIN: usize = 8;

/// Where a range of lines stood in its file. It holds short hashes and counts, and no text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surroundings {
    pub(super) probe: Probe,
    /// `None` if a copy had the same lines round it.
    pub(super) margin: Option<Margin>,
    /// Nearest first. The last is the start of the file.
    pub(super) above: Vec<Landmark>,
    /// Nearest first. The last is the end of the file.
    pub(super) below: Vec<Landmark>,
}

/// A line that occurred only once in the file, or the file's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Landmark {
    pub kind: LandmarkKind,
    /// How many lines lay between it and the range.
    pub gap: u32,
    /// How many copies of the range lay between.
    pub copies: u32,
}

/// Each line is known by its trimmed hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LandmarkKind {
    Line(u32),
    /// The first line of a block that held the range.
    Opener(u32),
    Edge,
}

impl Landmark {
    pub fn hash(self) -> Option<u32> {
        match self.kind {
            LandmarkKind::Line(hash) | LandmarkKind::Opener(hash) => Some(hash),
            LandmarkKind::Edge => None,
        }
    }
}

/// The lines right next to a range, unique or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Margin {
    /// How many on each side.
    pub width: usize,
    hash: u32,
}

impl Margin {
    pub fn of(index: &LineIndex, lines: Range<usize>, width: usize) -> Self {
        let above = (1..=width).map(|step| lines.start.checked_sub(step).and_then(|at| index.trimmed_hash(at)));
        let below = (0..width).map(|step| index.trimmed_hash(lines.end + step));
        let mix = |hash: u32, line: Option<u32>| hash.wrapping_mul(0x0100_0193) ^ line.unwrap_or(0);
        Self { width, hash: above.chain(below).fold(line_hash(""), mix) }
    }

    /// The narrowest margin that no other copy has.
    fn distinctive(index: &LineIndex, lines: &Range<usize>, copies: &[usize]) -> Option<Self> {
        let is_shared = |own: &Self| {
            let mut others = copies.iter().filter(|start| **start != lines.start);
            others.any(|start| Self::of(index, *start..start + lines.len(), own.width) == *own)
        };
        (1..=WIDEST_MARGIN).map(|width| Self::of(index, lines.clone(), width)).find(|own| !is_shared(own))
    }
}

impl Surroundings {
    /// `lines` must not be empty.
    pub(crate) fn of(index: &LineIndex, lines: Range<usize>) -> Self {
        let copies = index.copies_of(lines.clone());
        let copies_in = |starts: Range<usize>| {
            let before = |limit: usize| copies.partition_point(|start| *start < limit);
            before(starts.end).saturating_sub(before(starts.start)) as u32
        };
        let line_at = |position: usize| index.trimmed_hash(position).unwrap_or_default();
        let above = |kind, first_between: usize| Landmark {
            kind,
            gap: (lines.start - first_between) as u32,
            copies: copies_in(first_between..lines.start),
        };
        let below = |kind, position: usize| Landmark {
            kind,
            gap: (position - lines.end) as u32,
            copies: copies_in(lines.start + 1..position + 1 - lines.len()),
        };

        let openers = unique_openers(index, &lines);
        let mut positions = ranked(index, (0..lines.start).rev());
        positions.extend(&openers);
        positions.sort_unstable_by(|a, b| b.cmp(a));
        positions.dedup();
        let lines_above = positions.into_iter().map(|position| {
            let kind = if openers.contains(&position) { LandmarkKind::Opener } else { LandmarkKind::Line };
            above(kind(line_at(position)), position + 1)
        });
        let positions = ranked(index, lines.end..index.len());
        let lines_below = positions.into_iter().map(|position| below(LandmarkKind::Line(line_at(position)), position));
        Self {
            probe: index.probe(lines.clone()),
            margin: Margin::distinctive(index, &lines, &copies),
            above: lines_above.chain([above(LandmarkKind::Edge, 0)]).collect(),
            below: lines_below.chain([below(LandmarkKind::Edge, index.len())]).collect(),
        }
    }

    pub fn probe(&self) -> Probe {
        self.probe
    }

    /// Whether the file held the same lines anywhere else.
    pub fn had_copies(&self) -> bool {
        self.above.iter().chain(&self.below).any(|landmark| landmark.copies > 0)
    }
}

/// The unique lines among `positions` that have one of the [`LANDMARK_RANKS`].
fn ranked(index: &LineIndex, positions: impl Iterator<Item = usize>) -> Vec<usize> {
    let unique = positions.filter(|position| index.is_unique(*position)).enumerate();
    unique.filter(|(rank, _)| LANDMARK_RANKS.contains(rank)).take(LANDMARK_RANKS.len()).map(|(_, at)| at).collect()
}

fn unique_openers(index: &LineIndex, lines: &Range<usize>) -> Vec<usize> {
    // A blank line has no indentation of its own.
    let first = lines.clone().find(|position| !index.line(*position).trim().is_empty());
    let openers = first.map(|first| blocks::openers(index, first)).unwrap_or_default().into_iter();
    let holds_range = |opener: &usize| index.is_unique(*opener) && !blocks::is_in_sibling(index, *opener, lines.start);
    openers.filter(holds_range).take(OPENERS_KEPT).collect()
}

/// Four fields parted by `/`: the probe, the margin as `hash.width`, and the landmarks above and below. A landmark is
/// `hash.gap.copies`, where an opener's hash follows a `^` and an edge has none.
impl fmt::Display for Surroundings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let margin = self.margin.map(|margin| format!("{:x}.{}", margin.hash, margin.width)).unwrap_or_default();
        let side = |side: &[Landmark]| side.iter().map(Landmark::to_string).collect::<Vec<_>>().join(",");
        write!(f, "{:x}/{margin}/{}/{}", self.probe.0, side(&self.above), side(&self.below))
    }
}

impl fmt::Display for Landmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            LandmarkKind::Line(hash) => write!(f, "{hash:x}")?,
            LandmarkKind::Opener(hash) => write!(f, "^{hash:x}")?,
            LandmarkKind::Edge => {}
        }
        write!(f, ".{}.{}", self.gap, self.copies)
    }
}

impl FromStr for Surroundings {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        parse(text).ok_or(())
    }
}

fn parse(text: &str) -> Option<Surroundings> {
    let [probe, margin, above, below] = text.split('/').collect::<Vec<_>>()[..] else { return None };
    let margin = match margin.split_once('.') {
        Some((hash, width)) => {
            Some(Margin { hash: hex(hash)?, width: width.parse().ok().filter(|width| *width <= WIDEST_MARGIN)? })
        }
        None => None,
    };
    Some(Surroundings { probe: Probe(hex(probe)?), margin, above: parse_side(above)?, below: parse_side(below)? })
}

fn parse_side(text: &str) -> Option<Vec<Landmark>> {
    let side = text.split(',').map(parse_landmark).collect::<Option<Vec<_>>>()?;
    let is_whole = side.last()?.kind == LandmarkKind::Edge && side.len() <= LANDMARK_RANKS.len() + OPENERS_KEPT + 1;
    is_whole.then_some(side)
}

fn parse_landmark(text: &str) -> Option<Landmark> {
    let [hash, gap, copies] = text.split('.').collect::<Vec<_>>()[..] else { return None };
    let kind = match hash.strip_prefix('^') {
        _ if hash.is_empty() => LandmarkKind::Edge,
        Some(hash) => LandmarkKind::Opener(hex(hash)?),
        None => LandmarkKind::Line(hex(hash)?),
    };
    Some(Landmark { kind, gap: gap.parse().ok()?, copies: copies.parse().ok()? })
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}
