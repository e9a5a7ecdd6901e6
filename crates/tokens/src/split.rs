//! Cutting a text where no token can span the cut.

use std::sync::LazyLock;

use regex::Regex;

/// The encoding's own rule for the next piece, less the look-ahead that [`next_piece_length`] makes up for.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"[^\r\n\p{L}\p{N}]?";
    let upper = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]";
    let lower = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]";
    let contraction = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?";
    let word = format!("{lead}{upper}*{lower}+{contraction}|{lead}{upper}+{lower}*{contraction}");
    let number = r"\p{N}{1,3}";
    let punctuation = r" ?[^\s\p{L}\p{N}]+[\r\n/]*";
    let whitespace = r"\s*[\r\n]+|\s+";
    Regex::new(&format!("^(?:{word}|{number}|{punctuation}|{whitespace})")).expect("the pattern is valid")
});

pub fn compile_pattern() {
    LazyLock::force(&PIECE);
}

/// The encoding's own *pieces*: roughly, words with the space before them.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    cut(text, next_piece_length)
}

/// *Parts* of one or more whole pieces. They are much quicker to find than pieces are.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    cut(text, next_part_length)
}

fn cut(mut text: &str, next_length: impl Fn(&str) -> usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (first, rest) = text.split_at(next_length(text));
        text = rest;
        Some(first)
    })
}

fn next_piece_length(text: &str) -> usize {
    let piece = PIECE.find(text).expect("every character can begin a piece").as_str();
    // A run of spaces leaves its last one to lead whatever follows.
    let without_last_space = piece.strip_suffix(|last: char| last.is_whitespace() && !matches!(last, '\r' | '\n'));
    match without_last_space {
        Some(shorter) if !shorter.is_empty() && piece.len() < text.len() => shorter.len(),
        _ => piece.len(),
    }
}

fn next_part_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    (1..bytes.len()).find(|at| is_between_pieces(bytes[at - 1], &bytes[*at..])).unwrap_or(bytes.len())
}

/// Whether a piece is sure to end here: after a word, or before a line that is not blank.
///
/// A word may go on with `'s`, and a run of punctuation may go on past a newline with `/`.
fn is_between_pieces(before: u8, after: &[u8]) -> bool {
    match (before, after[0]) {
        (b'\n', b'/') => false,
        (b'\n', _) => after.iter().find(|byte| !matches!(byte, b' ' | b'\t')).is_some_and(u8::is_ascii_graphic),
        (_, next) => {
            before.is_ascii_alphanumeric() && !next.is_ascii_alphanumeric() && next.is_ascii() && next != b'\''
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(2000))]
        #[test]
        fn a_part_is_made_of_whole_pieces(text in "[asT1 \t\n\r'/;_é潮\u{301}\u{a0}\u{b}]{0,24}") {
            let by_parts: Vec<_> = parts(&text).flat_map(pieces).collect();
            proptest::prop_assert_eq!(by_parts, pieces(&text).collect::<Vec<_>>());
        }
    }
}
