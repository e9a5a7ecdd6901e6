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
        if indentation(line) < depth && opens_block(index, above) {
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
    let mut between = (opener + 1..position).rev();
    if is_section(index.line(opener)) {
        return between.any(|above| is_section(index.line(above)));
    }
    let depth = indentation(index.line(opener));
    let is_boundary = |above: &usize| {
        let line = index.line(*above);
        indentation(line) == depth && (opens_block(index, *above) || line.trim_start().starts_with('}'))
    };
    between.find(is_boundary).is_some_and(|above| opens_block(index, above))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn opens_block(index: &LineIndex, position: usize) -> bool {
    let line = index.line(position).trim();
    let starts_like_code = line.starts_with(|first: char| first.is_alphabetic() || matches!(first, '"' | '_' | '}'));
    let has_brace_below = || position + 1 < index.len() && index.line(position + 1).trim() == "{";
    (starts_like_code && (line.ends_with(['{', ':', '(', '[']) || has_brace_below()))
        || ["def ", "class ", "function ", "- "].iter().any(|start| line.starts_with(start))
}

/// `[name]`, as in TOML and INI files.
fn is_section(line: &str) -> bool {
    line.starts_with('[') && line.trim_end().ends_with(']') && !line.contains(['(', ','])
}
