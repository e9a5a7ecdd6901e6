//! The rules that say what became of a range. Where they can't tell one copy from another, they say so.

use std::ops::Range;

use wb_core::Fingerprint;

use super::surroundings::{Landmark, LandmarkKind, Margin};
use super::{LineIndex, Probe, Surroundings, blocks};

/// What a citation knows of its lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cited<'a> {
    /// The position at which they started.
    pub start: usize,
    pub count: usize,
    pub fingerprint: Fingerprint,
    pub probe: Option<Probe>,
    pub surroundings: Option<&'a Surroundings>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Whereabouts {
    /// They start here, as they were.
    Intact(usize),
    /// Other lines stand in their place.
    Replaced(Range<usize>),
    /// Nothing is known to be them. These are the starts of the copies of their text, if there are any.
    Lost(Vec<usize>),
}

pub(crate) fn find(index: &LineIndex, cited: &Cited) -> Whereabouts {
    let probe = cited.surroundings.map(Surroundings::probe).or(cited.probe);
    let some_copy = index.find_run(cited.count, cited.fingerprint, probe, cited.start);
    let copies = some_copy.map(|start| index.copies_of(start..start + cited.count)).unwrap_or_default();
    let found = match cited.surroundings {
        Some(surroundings) => by_landmarks(index, cited.count, surroundings, &copies),
        None => by_text_alone(index, cited, &copies),
    };
    found.unwrap_or(Whereabouts::Lost(copies))
}

/// Goes by the nearest landmark on each side. That may be a pasted line whose original was edited, so if the pair of
/// landmarks that has best kept its distance has other lines in the range's place, that pair decides.
fn by_landmarks(index: &LineIndex, count: usize, surroundings: &Surroundings, copies: &[usize]) -> Option<Whereabouts> {
    let above = Bound::all(index, &surroundings.above, 0, |line| line + 1);
    let below = Bound::all(index, &surroundings.below, index.len(), |line| line);
    let between =
        |above: &Bound, below: &Bound| Search { index, count, surroundings, copies, above: *above, below: *below };
    let nearest = between(above.first()?, below.first()?);
    let pairs = above.iter().flat_map(|above| below.iter().map(move |below| between(above, below)));
    let steadiest = pairs.min_by_key(|pair| (pair.stretch(), pair.above.passed + pair.below.passed))?;
    match nearest.conclude() {
        Some(Whereabouts::Intact(start)) if steadiest.rules_out(start) => steadiest.conclude(),
        found @ Some(Whereabouts::Intact(_)) => found,
        // The nearest landmark may have been edited, and its old text pasted elsewhere.
        found => nearest.unmoved_in_its_block().map(Whereabouts::Intact).or(found),
    }
}

/// For a citation with no surroundings: a copy at its line numbers, or the only copy, unless an edited one is there.
fn by_text_alone(index: &LineIndex, cited: &Cited, copies: &[usize]) -> Option<Whereabouts> {
    let old_place = cited.start..cited.start.saturating_add(cited.count).min(index.len());
    match *copies {
        _ if copies.contains(&cited.start) => Some(Whereabouts::Intact(cited.start)),
        [] if !old_place.is_empty() => Some(Whereabouts::Replaced(old_place)),
        // One line that was deleted leaves no remains, and nothing else tells that from a shift.
        [only] if cited.count > 1 && !holds_remains(index, old_place, only..only + cited.count) => {
            Some(Whereabouts::Intact(only))
        }
        _ => None,
    }
}

/// Whether half of the lines of `copy` that have words can be seen in `place`, even commented out.
fn holds_remains(index: &LineIndex, place: Range<usize>, copy: Range<usize>) -> bool {
    /// Enough to judge by, however long the range is.
    const SAMPLE: usize = 64;
    let outside_copy = place.filter(|position| !copy.contains(position)).take(SAMPLE);
    let there: Vec<_> = outside_copy.map(|position| index.line(position)).collect();
    let lines = copy.map(|position| index.line(position).trim());
    let worded: Vec<_> = lines.filter(|line| line.contains(char::is_alphanumeric)).take(SAMPLE).collect();
    let seen = worded.iter().filter(|line| there.iter().any(|other| other.contains(**line))).count();
    seen > 0 && seen * 2 >= worded.len()
}

/// A landmark that still occurs exactly once.
#[derive(Clone, Copy, Debug)]
struct Bound {
    landmark: Landmark,
    /// How many nearer landmarks there were.
    passed: usize,
    /// Where the lines between the two bounds start, or end.
    position: usize,
}

impl Bound {
    /// Nearest first. `position_by` gives a bound's position from that of its line.
    fn all(index: &LineIndex, side: &[Landmark], edge: usize, position_by: impl Fn(usize) -> usize) -> Vec<Self> {
        let bound = |(passed, landmark): (usize, &Landmark)| {
            let position = landmark.hash().map_or(Some(edge), |hash| index.sole_position(hash).map(&position_by))?;
            Some(Self { landmark: *landmark, passed, position })
        };
        side.iter().enumerate().filter_map(bound).collect()
    }
}

/// The search for a range between two bounds.
struct Search<'a> {
    index: &'a LineIndex,
    count: usize,
    surroundings: &'a Surroundings,
    /// The start of every copy in the file.
    copies: &'a [usize],
    above: Bound,
    below: Bound,
}

impl Search<'_> {
    /// By how many lines the distance between the bounds has changed.
    fn stretch(&self) -> usize {
        let place = self.old_place();
        place.end.abs_diff(place.start + self.count)
    }

    fn rules_out(&self, start: usize) -> bool {
        !self.old_place().is_empty() && !self.copies_between_bounds().contains(&start)
    }

    fn conclude(&self) -> Option<Whereabouts> {
        let intact = self.between_bounds().filter(|start| !self.may_be_pasted_twin(*start)).or_else(|| self.moved());
        intact.map(Whereabouts::Intact).or_else(|| self.replacement().map(Whereabouts::Replaced))
    }

    /// The copy that stands where the range stood.
    fn between_bounds(&self) -> Option<usize> {
        let inside = self.copies_between_bounds();
        let copies_before = self.above.landmark.copies as usize + 1 + self.below.landmark.copies as usize;
        let from_above = Some(self.old_place().start).filter(|start| inside.contains(start));
        let from_below = self.placed_from_below().filter(|start| inside.contains(start));
        if from_above.is_some() && from_above == from_below {
            return from_above.filter(|start| !self.left_its_block(*start));
        }
        if inside.len() == copies_before {
            let start = inside[self.above.landmark.copies as usize];
            let is_plausible =
                !self.gaps_changed_oppositely(start) || (copies_before == 1 && !self.left_remains(start));
            return (is_plausible && !self.left_its_block(start)).then_some(start);
        }
        // Copies came or went, so counting them proves nothing: a landmark must place the copy, and more must agree.
        let by_line = |start: Option<usize>, bound: Bound| start.filter(|_| bound.landmark.kind != LandmarkKind::Edge);
        let mut placed: Vec<usize> =
            [by_line(from_above, self.above), by_line(from_below, self.below)].into_iter().flatten().collect();
        placed.retain(|start| !self.left_its_block(*start));
        let copies_were_added = inside.len() > copies_before;
        if placed.len() > 1 || !copies_were_added {
            placed.retain(|start| self.has_its_margin(*start));
        }
        match placed[..] {
            [only] => Some(only),
            [] if copies_were_added => self.only_one_in_its_block(&inside).filter(|_| copies_before == 1),
            _ => None,
        }
    }

    /// The only copy of lines that never had another, if it is as far into its innermost block as they were.
    fn unmoved_in_its_block(&self) -> Option<usize> {
        let [only] = *self.copies else { return None };
        let (opener, position) = self.openers().next()?;
        let is_in_place = position? + 1 + opener.gap as usize == only;
        (is_in_place && !self.surroundings.had_copies() && !self.left_its_block(only)).then_some(only)
    }

    /// Of several copies, the only one that is still in the block that held the range.
    fn only_one_in_its_block(&self, copies: &[usize]) -> Option<usize> {
        let mut in_block = copies.iter().copied().filter(|start| !self.left_its_block(*start));
        in_block.next().filter(|_| in_block.next().is_none())
    }

    /// The lines were cut and pasted elsewhere, or their neighbours were.
    fn moved(&self) -> Option<usize> {
        let is_copy = |start: &usize| self.copies.binary_search(start).is_ok() && !self.is_in_another_block(*start);
        let is_line = |bound: Bound| bound.landmark.kind != LandmarkKind::Edge;
        let with_above = Some(self.old_place().start).filter(|_| is_line(self.above));
        let with_below = self.placed_from_below().filter(|_| is_line(self.below));
        let mut with_a_neighbour = [with_above, with_below].into_iter().flatten().filter(is_copy);
        let bounds_are_crossed = self.above.position > self.below.position;
        match *self.copies {
            [only] if !self.surroundings.had_copies() => {
                // Lines that were deleted nearby can make it seem that nothing is in the range's place.
                let is_clean_cut = self.stretch() <= self.count + 1 || !self.left_remains(only);
                let left_a_hole =
                    self.copies_between_bounds().is_empty() && self.old_place().is_empty() && is_clean_cut;
                let kept_its_blocks = self.openers().all(|(_, position)| position.is_some());
                Some(only).filter(|only| is_copy(only) && (bounds_are_crossed || (left_a_hole && kept_its_blocks)))
            }
            _ if bounds_are_crossed => {
                let first = with_a_neighbour.find(|start| self.has_its_margin(*start))?;
                (!with_a_neighbour.any(|other| self.has_its_margin(other))).then_some(first)
            }
            _ => None,
        }
    }

    /// What stands in the range's place, where that can't be or hold another copy.
    fn replacement(&self) -> Option<Range<usize>> {
        let place = self.old_place();
        let overlaps = |start: &usize| *start < place.end && place.start < start + self.count;
        let had_copies_near = self.above.landmark.copies > 0 || self.below.landmark.copies > 0;
        let is_certain = place.len() == self.count || !had_copies_near;
        (!place.is_empty() && is_certain && !self.copies.iter().any(overlaps)).then_some(place)
    }

    /// The lines that are as far from each bound as the range was.
    fn old_place(&self) -> Range<usize> {
        let start = self.above.position + self.above.landmark.gap as usize;
        start..self.below.position.saturating_sub(self.below.landmark.gap as usize)
    }

    fn placed_from_below(&self) -> Option<usize> {
        self.old_place().end.checked_sub(self.count)
    }

    fn copies_between_bounds(&self) -> Vec<usize> {
        let is_between = |start: &usize| self.above.position <= *start && start + self.count <= self.below.position;
        self.copies.iter().copied().filter(is_between).collect()
    }

    /// Insertions only widen the gaps, and deletions only narrow them. One of each suggests that this is another copy.
    fn gaps_changed_oppositely(&self, start: usize) -> bool {
        let place = self.old_place();
        let end = start + self.count;
        (start > place.start && end > place.end) || (start < place.start && end < place.end)
    }

    /// Whether an edited form of this copy stands where either bound places the range.
    fn left_remains(&self, start: usize) -> bool {
        let mut places = [Some(self.old_place().start), self.placed_from_below()].into_iter().flatten();
        places.any(|place| {
            holds_remains(self.index, place..(place + self.count).min(self.index.len()), start..start + self.count)
        })
    }

    fn has_its_margin(&self, start: usize) -> bool {
        let lines = start..start + self.count;
        self.surroundings.margin.is_some_and(|margin| Margin::of(self.index, lines, margin.width) == margin)
    }

    /// Each block's first line that was a landmark, with its position if it still has one.
    fn openers(&self) -> impl Iterator<Item = (&Landmark, Option<usize>)> {
        self.surroundings.above.iter().filter_map(|landmark| match landmark.kind {
            LandmarkKind::Opener(hash) => Some((landmark, self.index.sole_position(hash))),
            _ => None,
        })
    }

    /// Whether a block that held the range is still there, and this line is in another.
    fn is_in_another_block(&self, line: usize) -> bool {
        self.openers()
            .filter_map(|(_, position)| position)
            .any(|opener| blocks::is_in_sibling(self.index, opener, line))
    }

    /// The same, except that one line inserted above the range is taken for a shift, whatever that line looks like.
    fn left_its_block(&self, line: usize) -> bool {
        self.openers().any(|(landmark, position)| {
            position.is_some_and(|opener| {
                let is_further = line > opener + landmark.gap as usize + 2;
                line <= opener || (is_further && blocks::is_in_sibling(self.index, opener, line))
            })
        })
    }

    /// Whether the range's neighbours now also stand on its other side. Then they were pasted along with it, one of
    /// the two was edited, and this copy may be either.
    fn may_be_pasted_twin(&self, start: usize) -> bool {
        let repeated = |side: &[Landmark], bound: Bound| -> Vec<u32> {
            let passed = side[..bound.passed].iter().filter_map(|landmark| landmark.hash());
            passed.filter(|hash| self.index.has_line(*hash)).collect()
        };
        let from_above = repeated(&self.surroundings.above, self.above);
        let from_below = repeated(&self.surroundings.below, self.below);
        let holds_any = |mut positions: Range<usize>, hashes: &[u32]| {
            let is_neighbour = |position| self.index.trimmed_hash(position).is_some_and(|hash| hashes.contains(&hash));
            !hashes.is_empty() && positions.any(|position| is_neighbour(position) && !self.left_its_block(position))
        };
        holds_any(start + self.count..self.below.position, &from_above)
            || holds_any(self.above.position..start, &from_below)
    }
}
