//! Which function, class or section a line lies in, as far as its indentation shows.

use super::LineIndex;

/// A block's first line is not looked for further up than this.
const LONGEST_BLOCK: usize = 5000;

/// The positions of the lines that open the blocks round the line at `position`, innermost first.
pub(super) fn openers(index: &LineIndex, position: usize) -> Vec<usize> {
    let mut openers = Vec::new();
    let mut depth = indentation(index.line(position));
    let mut shallowest = depth;
    if is_section(index.line(position)) {
        return openers;
    }
    for above in (position.saturating_sub(LONGEST_BLOCK)..position).rev() {
        let line = index.line(above);
        if depth == 0 && is_section(line) {
            openers.push(above);
            break;
        }
        // Without a bracket, a block ends at the next line that is no deeper. So a heading in a long string holds nothing.
        let has_ended = is_heading(line) && shallowest <= indentation(line);
        if indentation(line) < depth && opens_block(index, above) && !has_ended {
            openers.push(above);
            depth = indentation(line);
        }
        if line.trim_start().starts_with(char::is_alphabetic) {
            shallowest = shallowest.min(indentation(line));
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
    // Inside braces a heading is a label or part of a string, and starts no other block.
    let has_braces = index.line(opener).trim_end().ends_with('{');
    let is_boundary = |above: &usize| {
        let line = index.line(*above);
        indentation(line) == depth
            && !(has_braces && is_heading(line))
            && (opens_block(index, *above) || line.trim_start().starts_with('}'))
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

/// A line that ends in a colon, and is no definition.
fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.ends_with(':') && !["def ", "async def ", "class "].iter().any(|start| line.starts_with(start))
}

/// `[name]`, as in TOML and INI files.
fn is_section(line: &str) -> bool {
    line.starts_with('[') && line.trim_end().ends_with(']') && !line.contains(['(', ','])
}
