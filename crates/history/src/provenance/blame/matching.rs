//! Finds the text of one edit in a file. Nothing here does any I/O.
//!
//! A line such as `return nil` is in every function, so single lines say little. The unit is a stretch: as many of the
//! edit's lines as stand together in the file. Long stretches are placed first, each line of the edit is placed only
//! once, and a stretch with no distinct line counts only beside one that has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use wb_harness::tool::Replacement;

use super::squeezed::Squeezed;

// All lengths are in squeezed bytes.
/// A shorter line is not looked for by itself.
const SHORTEST_SEED: usize = 4;
/// A line that the file has more often than this is found only from its neighbours.
const MOST_COPIES: usize = 64;
/// A stretch stands by itself if it has a line this long that the file has only once.
const DISTINCT_LINE: usize = 12;
/// Unless half of an edit is found, this much must be. Less may be chance, as with an import.
const ENOUGH: usize = 40;
/// How much may have been inserted between any other stretch and the one that vouches for it.
const NEAR: usize = 300;

const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

/// The file that is blamed.
pub struct Target<'a> {
    text: &'a Squeezed,
    /// Where each line's text starts.
    starts: HashMap<&'a [u8], Vec<usize>>,
}

/// One replacement of an edit.
#[derive(Clone, Debug)]
pub struct Piece {
    pub new: Squeezed,
    pub old: Squeezed,
    /// It may begin and end in the middle of a line of the file.
    is_fragment: bool,
    everywhere: bool,
}

/// Bytes that a piece and the file have in common. They are whole lines of the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stretch {
    in_piece: usize,
    in_file: usize,
    length: usize,
}

/// The lines of the file that a piece added.
#[derive(Debug, Default)]
pub struct Placement {
    pub lines: Vec<PlacedLine>,
    /// How much of the piece was found.
    pub length: usize,
    /// That is at least half of it.
    pub is_mostly_found: bool,
}

#[derive(Debug)]
pub struct PlacedLine {
    pub index: usize,
    /// The piece has only a part of the line. If it really changed this line, one of these was there before.
    pub formerly: Vec<Vec<u8>>,
    /// That part may begin or end inside a word, as `30` does in `300`.
    pub splits_word: bool,
}

impl Piece {
    pub fn of_replacement(replacement: &Replacement) -> Self {
        Self {
            new: Squeezed::of(&replacement.new),
            old: Squeezed::of(&replacement.old),
            is_fragment: !replacement.old.is_empty(),
            everywhere: replacement.everywhere,
        }
    }

    /// Whole lines, written in the place of `old`.
    pub fn of_lines(new: &str, old: &str) -> Self {
        Self { new: Squeezed::of(new), old: Squeezed::of(old), is_fragment: false, everywhere: false }
    }

    /// For each line, whether it was added, as against repeated from the old text.
    fn added(&self) -> Vec<bool> {
        let old: Vec<&[u8]> = self.old.each_line().collect();
        let new: Vec<&[u8]> = self.new.each_line().collect();
        let mut added = vec![true; new.len()];
        let operations =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIMEOUT));
        for operation in operations.iter().filter(|operation| operation.tag() == DiffTag::Equal) {
            added[operation.new_range()].fill(false);
        }
        added
    }

    /// What a line of the file would have been without this piece, given the part of it that the piece has.
    fn undone(&self, line: &[u8], own: Range<usize>, stretch_is_one_line: bool) -> Vec<Vec<u8>> {
        let (before, after) = (&line[..own.start], &line[own.end..]);
        if !stretch_is_one_line {
            let mut old_lines = self.old.each_line().filter(|line| !line.is_empty());
            let old = if after.is_empty() { old_lines.next() } else { old_lines.next_back() };
            return vec![[before, old.unwrap_or_default(), after].concat()];
        }
        let mut all_undone = Vec::new();
        let mut copied = 0;
        for start in memchr::memmem::find_iter(line, &self.new.bytes) {
            all_undone.extend([&line[copied..start], &self.old.bytes].concat());
            copied = start + self.new.bytes.len();
        }
        all_undone.extend(&line[copied..]);
        vec![[before, &self.old.bytes, after].concat(), all_undone]
    }
}

impl Stretch {
    fn piece_range(self) -> Range<usize> {
        self.in_piece..self.in_piece + self.length
    }

    fn file_range(self) -> Range<usize> {
        self.in_file..self.in_file + self.length
    }

    /// Whether it has the same place among `anchors` in both texts, and is near one. They are in the piece's order.
    fn lies_among(self, anchors: &[Self]) -> bool {
        let (before, after) = anchors.split_at(anchors.partition_point(|other| other.in_piece <= self.in_piece));
        let (before, after) = (before.last(), after.first());
        before.is_none_or(|other| other.in_file < self.in_file)
            && after.is_none_or(|other| self.in_file < other.in_file)
            && (before.is_some_and(|other| self.follows(*other)) || after.is_some_and(|other| other.follows(self)))
    }

    /// Whether it follows `earlier` in both texts, with about as much between them.
    fn follows(self, earlier: Self) -> bool {
        let in_piece = self.in_piece.checked_sub(earlier.in_piece);
        let in_file = self.in_file.checked_sub(earlier.in_file);
        in_piece.zip(in_file).is_some_and(|(in_piece, in_file)| in_file.abs_diff(in_piece) <= NEAR)
    }
}

impl<'a> Target<'a> {
    pub fn new(text: &'a Squeezed) -> Self {
        let mut starts: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for (line, range) in text.each_line().zip(&text.lines) {
            starts.entry(line).or_default().push(range.start);
        }
        Self { text, starts }
    }

    /// `birth` ranks a line by when it came into the file, and is `None` if that was before the edit.
    pub fn place(&self, piece: &Piece, birth: &dyn Fn(usize) -> Option<i64>) -> Placement {
        let stretches = self.stretches(piece);
        if stretches.is_empty() {
            return Placement::default();
        }
        let mut placer = Placer {
            target: self,
            piece,
            added: piece.added(),
            is_placed: vec![false; piece.new.lines.len()],
            lines: BTreeMap::new(),
            accepted: Vec::new(),
            length: 0,
        };
        let rank = |stretch: &Stretch| {
            let lines = self.text.lines_touching(stretch.file_range()).filter(|line| !self.text.line(*line).is_empty());
            (Reverse(stretch.length), stretch.in_piece, lines.filter_map(birth).min().unwrap_or(i64::MAX))
        };
        let mut ranked: Vec<_> = stretches.into_iter().map(|stretch| (rank(&stretch), stretch)).collect();
        ranked.sort_by_key(|(rank, stretch)| (*rank, stretch.in_file));
        let mut weak = Vec::new();
        for equals in ranked.chunk_by(|(a, _), (b, _)| a == b) {
            for (_, stretch) in equals {
                let is_whole = stretch.length == piece.new.bytes.len();
                if is_whole && (piece.everywhere || !self.is_whole_lines(*stretch)) {
                    // Such a line must be borne out by what it formerly was, so every place can be offered.
                    placer.accept(*stretch, true);
                } else if equals.len() == 1 && (is_whole || placer.stands_alone(*stretch)) {
                    placer.accept(*stretch, false);
                } else {
                    weak.push(*stretch);
                }
            }
        }
        placer.accept_neighbours(weak);
        placer.finish(birth)
    }

    fn is_whole_lines(&self, stretch: Stretch) -> bool {
        let range = stretch.file_range();
        let lines = &self.text.lines[self.text.lines_touching(range.clone())];
        lines.iter().all(|line| range.start <= line.start && line.end <= range.end)
    }

    fn stretches(&self, piece: &Piece) -> Vec<Stretch> {
        let new = &piece.new;
        if new.bytes.is_empty() {
            return Vec::new();
        }
        let whole = |in_file| Stretch { in_piece: 0, in_file, length: new.bytes.len() };
        let mut stretches: Vec<Stretch> = memchr::memmem::find_iter(&self.text.bytes, &new.bytes).map(whole).collect();
        if !stretches.is_empty() {
            return stretches;
        }
        // How far into the piece each offset between the two texts has been followed.
        let mut followed: HashMap<usize, usize> = HashMap::new();
        let mut found_until = 0;
        for (index, range) in new.lines.iter().enumerate().filter(|(_, range)| range.len() >= SHORTEST_SEED) {
            let line = new.line(index);
            let starts: Vec<usize> = match self.starts.get(line) {
                Some(starts) if starts.len() > MOST_COPIES => continue,
                Some(starts) => starts.clone(),
                None if range.end <= found_until || line.len() < DISTINCT_LINE => continue,
                None => memchr::memmem::find_iter(&self.text.bytes, line).take(MOST_COPIES).collect(),
            };
            for start in starts {
                let end = followed.entry(start.wrapping_sub(range.start)).or_default();
                if *end < range.end {
                    let stretch = self.extend(new, index, start);
                    *end = stretch.piece_range().end;
                    found_until = found_until.max(*end);
                    stretches.push(stretch);
                }
            }
        }
        stretches
    }

    /// The stretch round a line of the piece that the file has at `start`.
    fn extend(&self, new: &Squeezed, seed: usize, start: usize) -> Stretch {
        let file = &self.text.bytes;
        let mut stretch = Stretch { in_piece: new.lines[seed].start, in_file: start, length: 0 };
        for line in (seed..new.lines.len()).map(|index| new.line(index)) {
            if !file[stretch.file_range().end..].starts_with(line) {
                break;
            }
            stretch.length += line.len();
        }
        for line in (0..seed).rev().map(|index| new.line(index)) {
            if !file[..stretch.in_file].ends_with(line) {
                break;
            }
            stretch.in_piece -= line.len();
            stretch.in_file -= line.len();
            stretch.length += line.len();
        }
        stretch
    }
}

/// The placing of one piece.
struct Placer<'a> {
    target: &'a Target<'a>,
    piece: &'a Piece,
    /// By the piece's lines.
    added: Vec<bool>,
    is_placed: Vec<bool>,
    /// The file's lines that are spoken for. Those that the piece only repeated are `None`.
    lines: BTreeMap<usize, Option<PlacedLine>>,
    accepted: Vec<Stretch>,
    length: usize,
}

impl Placer<'_> {
    fn stands_alone(&self, stretch: Stretch) -> bool {
        let new = &self.piece.new;
        let mut free =
            new.lines_touching(stretch.piece_range()).filter(|line| !self.is_placed[*line]).map(|line| new.line(line));
        let is_distinct = |line: &[u8]| {
            line.len() >= DISTINCT_LINE && self.target.starts.get(line).is_none_or(|starts| starts.len() == 1)
        };
        free.any(is_distinct)
    }

    /// Takes each stretch that lies in order beside one that was accepted, and then those beside these.
    fn accept_neighbours(&mut self, mut weak: Vec<Stretch>) {
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let mut anchors = self.accepted.clone();
            anchors.sort_by_key(|stretch| stretch.in_piece);
            weak.retain(|stretch| {
                let is_vouched_for = stretch.lies_among(&anchors);
                if is_vouched_for {
                    self.accept(*stretch, false);
                }
                !is_vouched_for
            });
            if self.accepted.len() == anchors.len() {
                break;
            }
        }
    }

    /// `may_repeat` lets lines of the piece be placed that already are.
    fn accept(&mut self, stretch: Stretch, may_repeat: bool) {
        let (text, new) = (self.target.text, &self.piece.new);
        let range = stretch.file_range();
        let mut newly_placed = Vec::new();
        for index in text.lines_touching(range.clone()) {
            let line = text.lines[index].clone();
            let common = line.start.max(range.start)..line.end.min(range.end);
            let in_piece = common.start - range.start + stretch.in_piece..common.end - range.start + stretch.in_piece;
            let own: Vec<usize> =
                new.lines_touching(in_piece).filter(|own| new.lines[*own].is_empty() == line.is_empty()).collect();
            let is_free = may_repeat || own.iter().all(|own| !self.is_placed[*own]);
            if own.is_empty()
                || !is_free
                || self
                    .lines
                    .get(&index)
                    .is_some_and(|taken| taken.as_ref().is_none_or(|line| line.formerly.is_empty()))
            {
                continue;
            }
            let Some(formerly) = self.formerly(stretch, index) else { continue };
            let is_added = own.iter().any(|own| self.added[*own]);
            let is_inside_word = |at: usize| {
                line.start < at && at < line.end && text.bytes[at - 1..=at].iter().all(u8::is_ascii_alphanumeric)
            };
            let splits_word = is_inside_word(common.start) || is_inside_word(common.end);
            self.lines.insert(index, is_added.then_some(PlacedLine { index, formerly, splits_word }));
            self.length += common.len();
            newly_placed.extend(own);
        }
        self.accepted.extend((!newly_placed.is_empty()).then_some(stretch));
        newly_placed.into_iter().for_each(|own| self.is_placed[own] = true);
    }

    /// Empty if the stretch has the whole line. `None` if it has a part that an edit can't have put there.
    fn formerly(&self, stretch: Stretch, index: usize) -> Option<Vec<Vec<u8>>> {
        let (line, range) = (self.target.text.lines[index].clone(), stretch.file_range());
        let (has_start, has_end) = (range.start <= line.start, line.end <= range.end);
        if has_start && has_end {
            return Some(Vec::new());
        }
        let is_at_edges = (has_start || stretch.in_piece == 0)
            && (has_end || stretch.piece_range().end == self.piece.new.bytes.len());
        let own = range.start.max(line.start) - line.start..range.end.min(line.end) - line.start;
        let is_one_line = own.len() == self.piece.new.bytes.len();
        (self.piece.is_fragment && is_at_edges)
            .then(|| self.piece.undone(self.target.text.line(index), own, is_one_line))
    }

    fn finish(self, birth: &dyn Fn(usize) -> Option<i64>) -> Placement {
        let is_mostly_found = self.length * 2 >= self.piece.new.bytes.len();
        let mut lines: Vec<PlacedLine> = self.lines.into_values().flatten().collect();
        lines.retain(|line| birth(line.index).is_some());
        if !is_mostly_found && self.length < ENOUGH {
            lines.clear();
        }
        Placement { lines, length: self.length, is_mostly_found }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of the lines that the replacement is found to have added, whole.
    fn placed(old: &str, new: &str, file: &str) -> Vec<usize> {
        let piece = Piece::of_replacement(&Replacement { old: old.into(), new: new.into(), everywhere: false });
        let lines = Target::new(&Squeezed::of(file)).place(&piece, &|_| Some(0)).lines;
        lines.iter().filter(|line| line.formerly.is_empty()).map(|line| line.index + 1).collect()
    }

    #[test]
    fn only_what_changed_is_credited_wherever_else_it_occurs() {
        let file = "fn one() {\n    return None;\n}\nfn two() {\n    return None;\n}\n";
        assert_eq!(placed("fn two() {\n}", "fn two() {\n    return None;\n}", file), [5]);
        assert_eq!(placed("todo!()", "return None;", file), [0; 0]);
    }

    #[test]
    fn a_formatter_may_wrap_and_join_lines() {
        let long = "call(first_argument, 'second')";
        let wrapped = "call(\n    first_argument,\n    \"second\",\n);";
        assert_eq!(placed("", long, wrapped), [1, 2, 3, 4]);
        assert_eq!(placed("", wrapped, long), [1]);
    }

    #[test]
    fn a_line_in_common_with_a_discarded_draft_is_chance() {
        let draft = "use std::fmt::Display;\nfn drafted_and_thrown_away() { unimplemented!(\"never committed\") }\n";
        assert_eq!(placed("", draft, "use std::fmt::Display;\nfn typed_by_hand() {}\n"), [0; 0]);
    }

    proptest::proptest! {
        #[test]
        fn a_placed_line_is_in_the_file(old in "[ab \n]{0,9}", new in "(aaaa|bbbbbbbbbbbb|é| |\n){0,12}", file in "(aaaa|bbbbbbbbbbbb|é| |\n){0,24}") {
            let lines = placed(&old, &new, &file);
            proptest::prop_assert!(lines.iter().all(|line| *line <= file.lines().count()));
        }
    }
}
