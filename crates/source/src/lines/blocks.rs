//! Which function, class or section a line lies in, as far as its indentation shows.

use super::LineIndex;

/// A block's first line is not looked for further up than this.
const LONGEST_BLOCK: usize = 5000;

/// The positions of the lines that open the blocks round the line at `position`, innermost first.
pub(super) fn openers(index: &LineIndex, position: usize) -> Vec<usize> {
    let mut openers = Vec::new();
    let mut depth = indentation(index.line(position));
    if is_section(index.line(position)) {
        return openers;
    }
    for above in (position.saturating_sub(LONGEST_BLOCK)..position).rev() {
        let line = index.line(above);
        if depth == 0 && is_section(line) {
            openers.push(above);
            break;
        }
        if indentation(line) < depth && opens_block(line) {
            openers.push(above);
            depth = indentation(line);
        }
    }
    openers
}

/// Whether the line at `position` lies in another block of the same depth as the one that starts at `opener`.
pub(super) fn is_in_sibling(index: &LineIndex, opener: usize, position: usize) -> bool {
    if position <= opener {
        return true;
    }
    let mut between = (opener + 1..position).rev().map(|above| index.line(above));
    if is_section(index.line(opener)) {
        return between.any(is_section);
    }
    let depth = indentation(index.line(opener));
    let is_boundary = |line: &&str| opens_block(line) || line.trim_start().starts_with('}');
    between.filter(|line| indentation(line) == depth).find(is_boundary).is_some_and(opens_block)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn opens_block(line: &str) -> bool {
    let line = line.trim();
    let is_statement = line.starts_with(char::is_alphabetic) && line.ends_with(['{', ':', '(']);
    is_statement || ["def ", "class ", "function ", "- "].iter().any(|start| line.starts_with(start))
}

/// `[name]`, as in TOML and INI files.
fn is_section(line: &str) -> bool {
    line.starts_with('[') && line.trim_end().ends_with(']') && !line.contains(['(', ','])
}
