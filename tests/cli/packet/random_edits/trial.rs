//! Random edits to a file, and an oracle that knows what they did to a range because every line keeps its identity.

use std::ops::Range;

/// SplitMix64, so that a seed means the same on every machine.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }
}

/// A cited range of a file, and the file after some edits.
pub struct Trial<'a> {
    original: &'a [&'a str],
    pub cited: Range<usize>,
    /// Each line, with its index in the original unless it is new or was changed.
    lines: Vec<(String, Option<usize>)>,
    /// Existing lines were pasted somewhere.
    pub pasted: bool,
    /// A cited line was deleted.
    cut: bool,
}

impl<'a> Trial<'a> {
    /// Short ranges are the likeliest to have copies, and edits near a range the likeliest to mislead.
    pub fn new(original: &'a [&'a str], seed: u64) -> Self {
        let random = &mut Random(seed);
        let count = [1, 1, 2, 2, 3, 6, 15][random.below(7)];
        let start = random.below(original.len() - count + 1);
        let lines = original.iter().enumerate().map(|(index, line)| ((*line).to_owned(), Some(index))).collect();
        let mut trial = Self { original, cited: start..start + count, lines, pasted: false, cut: false };
        for number in 0..=random.below(4) {
            trial.edit(random, number);
        }
        trial
    }

    fn edit(&mut self, random: &mut Random, number: usize) {
        let length = self.lines.len();
        let near = (self.cited.start + random.below(self.cited.len() + 8)).saturating_sub(4).min(length - 1);
        let at = if random.below(2) == 0 { near } else { random.below(length) };
        let size = 1 + random.below(4);
        match random.below(7) {
            0 | 1 => self.lines[at] = (format!("{} // changed {number}", self.lines[at].0), None),
            2 | 3 => drop(self.lines.splice(at..at, (0..size).map(|nth| (format!("added({number}, {nth});"), None)))),
            4 | 5 => {
                let deleted: Vec<_> = self.lines.drain(at..(at + size).min(length)).filter_map(|line| line.1).collect();
                self.cut |= deleted.iter().any(|line| self.cited.contains(line));
            }
            _ => {
                let from = self.cited.start.saturating_sub(random.below(4));
                let to = (self.cited.end + random.below(4)).min(self.original.len());
                self.lines.splice(at..at, self.original[from..to].iter().map(|line| ((*line).to_owned(), None)));
                self.pasted = true;
            }
        }
    }

    pub fn edited_text(&self) -> String {
        self.lines.iter().flat_map(|(line, _)| [line, "\n"]).collect()
    }

    /// Where the cited lines start now, or `None` if an edit touched them.
    pub fn new_start(&self) -> Option<usize> {
        let is_intact =
            |run: &[(String, Option<usize>)]| run.iter().map(|line| line.1).eq(self.cited.clone().map(Some));
        self.lines.windows(self.cited.len()).position(is_intact)
    }

    /// Whether cited lines were deleted and pasted, which is a move as much as an edit.
    pub fn may_be_moved(&self) -> bool {
        self.pasted && self.cut
    }

    /// Whether the two files alone show what happened. They don't if a diff that is no longer than the true one tells
    /// another story, as when one of two blank lines in a row is deleted.
    pub fn is_decidable(&self) -> bool {
        let new: Vec<&str> = self.lines.iter().map(|(line, _)| line.as_str()).collect();
        let (before, after) = (&self.original[..self.cited.start], &self.original[self.cited.end..]);
        let cited = &self.original[self.cited.clone()];
        let truly_kept = self.lines.iter().filter(|line| line.1.is_some()).count();
        let copies = (0..new.len()).filter(|start| new[*start..].starts_with(cited));
        let other_copies: Vec<_> = copies.filter(|start| Some(*start) != self.new_start()).collect();
        let kept_if_it_is = |start: usize| {
            common_lines(before, &new[..start]) + cited.len() + common_lines(after, &new[start + cited.len()..])
        };
        let kept_without =
            |line: usize| common_lines(&[&self.original[..line], &self.original[line + 1..]].concat(), &new);
        let may_be_touched = || self.cited.clone().any(|line| kept_without(line) >= truly_kept);
        other_copies.into_iter().all(|start| kept_if_it_is(start) < truly_kept)
            && (self.new_start().is_none() || !may_be_touched())
    }
}

/// The length of the longest common subsequence.
fn common_lines(old: &[&str], new: &[&str]) -> usize {
    let mut row = vec![0; new.len() + 1];
    for old_line in old {
        let mut diagonal = 0;
        for (index, new_line) in new.iter().enumerate() {
            let best = if old_line == new_line { diagonal + 1 } else { row[index].max(row[index + 1]) };
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[new.len()]
}
