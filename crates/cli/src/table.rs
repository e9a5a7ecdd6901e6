//! Aligned columns, and the figures that go into them.

use crate::{Line, Output};

const GAP: usize = 2;
const NARROWEST_ELASTIC: usize = 16;

/// Rows of cells, aligned by their width on a terminal. Columns that are empty throughout take no room.
#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<Vec<Line>>,
    right_aligned: Vec<usize>,
    elastic: Option<usize>,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    /// Aligns these columns, counted from 0, to the right.
    #[must_use]
    pub fn right(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { right_aligned: columns.into_iter().collect(), ..self }
    }

    /// Names the column that is cut short when the terminal is too narrow. Without one, nothing is cut.
    #[must_use]
    pub fn elastic(self, column: usize) -> Self {
        Self { elastic: Some(column), ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Line>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Each column's width, with the elastic one narrowed if they would not fit in `room` together.
    fn widths(&self, room: usize) -> Vec<usize> {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        let total: usize = widths.iter().filter(|width| **width > 0).map(|width| width + GAP).sum();
        let excess = total.saturating_sub(GAP + room);
        if let Some(width) = self.elastic.and_then(|column| widths.get_mut(column)) {
            *width = width.saturating_sub(excess).max((*width).min(NARROWEST_ELASTIC));
        }
        widths
    }

    pub fn print(self, out: &mut Output) {
        let widths = self.widths(out.width());
        for row in self.rows {
            let mut line = Line::new();
            for (column, (cell, width)) in
                row.into_iter().zip(&widths).enumerate().filter(|(_, (_, width))| **width > 0)
            {
                let cell = cell.fit(*width);
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                line = if self.right_aligned.contains(&column) {
                    line.plain(padding).join(cell)
                } else {
                    line.join(cell).plain(padding)
                };
                line = line.plain(" ".repeat(GAP));
            }
            out.line(line);
        }
    }
}

/// `1 file`, `1,204 files`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `1,204,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `950`, `12.4k`, `3.1M`.
pub fn compact(number: u64) -> String {
    scaled(number, ["", "k", "M", "G", "T"])
}

/// `950 B`, `12.4 kB`, `3.1 MB`.
pub fn bytes(number: u64) -> String {
    scaled(number, [" B", " kB", " MB", " GB", " TB"])
}

fn scaled(number: u64, units: [&str; 5]) -> String {
    let power = (number.max(1).ilog10() / 3).min(4);
    let unit = units[power as usize];
    if power == 0 {
        format!("{number}{unit}")
    } else {
        format!("{:.1}{unit}", number as f64 / 1000_u64.pow(power) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        assert_eq!([count(1, "file"), count(1_204_000, "file")], ["1 file", "1,204,000 files"]);
        assert_eq!([compact(0), compact(12_400), bytes(3_100_000)], ["0", "12.4k", "3.1 MB"]);
    }
}
