//! Shortens a text that is too long to hand on, and says in it what is missing.
//!
//! Both ends are kept: a request states its aim first, and a reply or a log ends with its conclusion.

use std::borrow::Cow;

use crate::{git, secrets};

/// A text that is ready to be cut. Its secrets are masked first, because a piece of one is not recognised.
#[derive(Debug)]
pub struct Abridger<'a> {
    masked: Cow<'a, str>,
}

impl<'a> Abridger<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { masked: secrets::mask(text) }
    }

    /// Whether the text had a secret.
    pub fn has_masked(&self) -> bool {
        matches!(self.masked, Cow::Owned(_))
    }

    /// The text, or about `bytes` of it with a note in place of the rest.
    pub fn within(&self, bytes: usize) -> String {
        both_ends(&self.masked, bytes).into_owned()
    }

    /// The longest form that `fits`, of at most about `most_bytes`. If none does, the note alone.
    ///
    /// In a Git diff each file gets an equal share, so that one large file hides no other.
    pub fn longest(&self, most_bytes: usize, fits: impl Fn(&str) -> bool) -> String {
        let text = &*self.masked;
        let most_bytes = most_bytes.min(text.len());
        let files = if text.starts_with("diff --git ") { git::split_by_file(text) } else { Vec::new() };
        let each_file = |bytes| files.iter().map(|(_, part)| start_of_patch(part, bytes)).collect::<String>();
        if !files.is_empty() && fits(&each_file(0)) {
            return each_file(largest(most_bytes, |bytes| fits(&each_file(bytes))));
        }
        self.within(largest(most_bytes, |bytes| fits(&both_ends(text, bytes))))
    }

    /// The same for a text of headings with indented bodies, such as a digest. Each body gets an equal share, so the
    /// short ones in the middle stay whole.
    pub fn longest_by_section(&self, most_bytes: usize, fits: impl Fn(&str) -> bool) -> String {
        let lines: Vec<&str> = self.masked.split_inclusive('\n').collect();
        let sections = lines.chunk_by(|_, next| next.starts_with([' ', '\n']));
        let sections: Vec<(&str, String)> = sections.map(|lines| (lines[0], lines[1..].concat())).collect();
        let shorten = |bytes: usize, (heading, body): &(&str, String)| {
            let short = both_ends(body, bytes);
            format!("{heading}{}", if short.len() < body.len() { &short } else { body.as_str() })
        };
        let each_section = |bytes| sections.iter().map(|section| shorten(bytes, section)).collect::<String>();
        if !fits(&each_section(0)) {
            return self.longest(most_bytes, fits);
        }
        each_section(largest(most_bytes.min(self.masked.len()), |bytes| fits(&each_section(bytes))))
    }
}

/// By bisection, the largest number up to `most` that passes the test. It gives 0 untested.
fn largest(most: usize, passes: impl Fn(usize) -> bool) -> usize {
    let mut known_good = 0;
    let mut known_bad = most + 1;
    while known_bad - known_good > 1 {
        let middle = known_good.midpoint(known_bad);
        if passes(middle) { known_good = middle } else { known_bad = middle }
    }
    known_good
}

fn both_ends(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(bytes / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - bytes / 2)..];
    // A cut falls between lines, or else words, where that loses little.
    let head_end = ['\n', ' '].iter().find_map(|gap| head.rfind(*gap).filter(|at| *at > head.len() * 2 / 3));
    let tail_start = ['\n', ' '].iter().find_map(|gap| tail.find(*gap).filter(|at| *at < tail.len() / 3));
    let head = &head[..head_end.unwrap_or(head.len())];
    let tail = &tail[tail_start.map_or(0, |at| at + 1)..];
    let missing = text[head.len()..text.len() - tail.len()].chars().count();
    format!("{head}\n[… {missing} characters left out …]\n{tail}").trim_start_matches('\n').to_owned().into()
}

/// The first whole lines of one file's part of a diff. The line that names the file always stays.
fn start_of_patch(part: &str, bytes: usize) -> Cow<'_, str> {
    if part.len() <= bytes {
        return part.into();
    }
    let last_line_end = part[..part.floor_char_boundary(bytes)].rfind('\n').or_else(|| part.find('\n'));
    let (kept, missing) = part.split_at(last_line_end.map_or(part.len(), |at| at + 1));
    format!("{kept}[… {} lines left out …]\n", missing.lines().count()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_stay_and_the_gap_is_named() {
        let text = format!("Aim.\n{}Next: ship.", "more words\n".repeat(100));
        let short = Abridger::new(&text).within(60);
        assert_eq!(short, "Aim.\nmore words\nmore words\n[… 1068 characters left out …]\nmore words\nNext: ship.");
        assert_eq!(Abridger::new("Short.").within(60), "Short.");
    }

    #[test]
    fn a_large_file_hides_no_other_in_a_diff() {
        let file =
            |name: &str, lines| format!("diff --git a/{name} b/{name}\n@@\n{}", format!("+{name}\n").repeat(lines));
        let diff = [file("big", 900), file("small", 2), file("huge", 9000)].concat();
        let short = Abridger::new(&diff).longest(10_000, |text| text.len() <= 400);
        assert!(short.contains(&file("small", 2)) && short.contains("+big") && short.contains("+huge"), "{short}");
        assert!(short.len() <= 400 && short.matches("lines left out").count() == 2, "{short}");
    }

    #[test]
    fn no_limit_cuts_a_character_or_shows_a_piece_of_a_secret() {
        let text = format!("潮位 ghp_{} 潮位表", "Zq8x".repeat(9));
        let abridger = Abridger::new(&text);
        assert!((0..text.len()).all(|bytes| !abridger.within(bytes).contains("Zq8")));
    }
}
