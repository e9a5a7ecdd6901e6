//! The lines of a file that a read's result showed the model.
//!
//! Most harnesses number the lines, each in its own way, and put notes round them. A few give the bare text.

use wb_core::{Harness, text};

use super::FileRead;

/// These give a file's text without line numbers.
const BARE: [Harness; 4] = [Harness::GEMINI, Harness::OPENCLAW, Harness::PI, Harness::QWEN];

/// What may stand between a line's number and its text. Of two that fit, the earlier counts.
const SEPARATORS: [&str; 7] = ["→", "\t", " | ", "| ", "|", ": ", ". "];

/// A note with one of these says that the file goes on.
const GOES_ON: [&str; 5] = ["offset", "truncated", "more lines", "showing lines", "lines reached"];

/// Gemini CLI puts a folder's instructions after the first file that is read there.
const APPENDED_CONTEXT: &str = "\n\n--- Newly Discovered Project Context ---\n";

/// Claude Code stops after this many lines, and does not say so.
const SILENT_LIMIT: usize = 2000;

/// How many lines of notes may come before the file's first.
const HEADER_LIMIT: usize = 8;

/// Lines that follow one another in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownLines {
    /// The number of the first, from 1.
    pub first: usize,
    /// Each line ends in a newline, and has at most [`Self::LINE_WIDTH`] characters.
    pub text: String,
    /// The file had no more lines after these.
    pub reaches_end: bool,
}

impl ShownLines {
    /// Harnesses cut a longer line, and mark the cut in different ways.
    pub const LINE_WIDTH: usize = 2000;

    /// `None` if the result is not a file's text, as for a picture, a folder or a warning.
    pub fn of(harness: &Harness, read: &FileRead, result: &str) -> Option<Self> {
        let mut shown = if BARE.contains(harness) { Self::bare(read, result) } else { Self::numbered(result) }?;
        let last = shown.first.saturating_add(shown.text.lines().count()) - 1;
        shown.reaches_end &= read.last_line.is_none_or(|asked| (last as u64) < asked);
        Some(shown)
    }

    fn new(first: usize, lines: &[&str], reaches_end: bool) -> Self {
        let text = lines.iter().flat_map(|line| [text::head(line, Self::LINE_WIDTH), "\n"]).collect();
        Self { first: first.max(1), text, reaches_end }
    }

    fn numbered(result: &str) -> Option<Self> {
        if let Ok(wrapper) = serde_json::from_str::<serde_json::Value>(result) {
            let shown = Self::numbered(wrapper["content"].as_str()?)?;
            return Some(Self { reaches_end: shown.reaches_end && wrapper["truncated"] != true, ..shown });
        }
        let all: Vec<&str> = result.lines().map(|line| line.strip_prefix("<content>").unwrap_or(line)).collect();
        let is_numbered = |line: &&str| SEPARATORS.iter().any(|separator| split_number(line, separator).is_some());
        let (header, rest) = all.split_at(all.iter().take(HEADER_LIMIT).position(is_numbered)?);
        let runs = SEPARATORS.iter().rev().filter_map(|separator| numbered_run(rest, separator));
        let (first, lines) = runs.max_by_key(|(_, lines)| lines.len())?;
        // A header names the file, whose path may have any word in it.
        let notes = header.iter().filter(|line| !line.contains('/')).chain(&rest[lines.len()..]);
        let goes_on = notes.map(|note| note.to_lowercase()).any(|note| GOES_ON.iter().any(|word| note.contains(word)));
        Some(Self::new(first, &lines, !goes_on && lines.len() != SILENT_LIMIT))
    }

    fn bare(read: &FileRead, result: &str) -> Option<Self> {
        if result.starts_with("[File ") && result.contains(" unchanged since last read") {
            return None;
        }
        let result = result.split_once(APPENDED_CONTEXT).map_or(result, |(file, _)| file);
        let mut first = usize::try_from(read.first_line.unwrap_or(1)).ok()?;
        let mut body = result;
        let mut reaches_end = true;
        if let Some((header, rest)) = split_header(result) {
            let (_, range) = header.split_once("Showing lines ")?;
            first = range.split('-').next()?.parse().ok()?;
            body = rest;
            reaches_end = false;
        } else if let Some((rest, note)) = result.rsplit_once("\n\n[")
            && note.contains("offset=")
            && !note.trim_end().contains('\n')
        {
            body = rest;
            reaches_end = false;
        }
        Some(Self::new(first, &body.lines().collect::<Vec<_>>(), reaches_end))
    }
}

/// The note that comes before a part of a file, and that part.
fn split_header(result: &str) -> Option<(&str, &str)> {
    if result.trim_start().starts_with("IMPORTANT: The file content has been truncated") {
        result.split_once("--- FILE CONTENT (truncated) ---\n")
    } else {
        result.split_once("\n\n---\n\n").filter(|(header, _)| header.starts_with("Showing lines "))
    }
}

/// The first number, and the text of each line for as long as the numbers count up.
fn numbered_run<'a>(lines: &[&'a str], separator: &str) -> Option<(usize, Vec<&'a str>)> {
    let (first, _) = split_number(lines.first()?, separator)?;
    let texts = lines.iter().enumerate().map_while(|(index, line)| {
        let (number, text) = split_number(line, separator)?;
        (number.checked_sub(first) == Some(index)).then_some(text)
    });
    Some((first, texts.collect()))
}

fn split_number<'a>(line: &'a str, separator: &str) -> Option<(usize, &'a str)> {
    let line = line.trim_start_matches(' ');
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    // An empty line may have lost the white space after its number.
    let text = rest.strip_prefix(separator).or((rest == separator.trim_end()).then_some(""))?;
    Some((digits.parse::<u32>().ok()? as usize, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(harness: &Harness, last_line: Option<u64>, result: &str) -> Option<(usize, String, bool)> {
        let read = FileRead { path: "a.rs".to_owned(), first_line: None, last_line };
        ShownLines::of(harness, &read, result).map(|shown| (shown.first, shown.text, shown.reaches_end))
    }

    #[test]
    fn each_way_to_frame_a_whole_file_gives_its_text() {
        for (harness, result) in [
            (
                Harness::CLAUDE,
                "     1→one\n     2→\n     3→\t3. two\n\n<system-reminder>\nTake care.\n</system-reminder>",
            ),
            (Harness::CLAUDE, "1\tone\n2\t\n3\t\t3. two"),
            (
                Harness::OPENCODE,
                "<file>\n00001| one\n00002| \n00003| \t3. two\n\n(End of file - total 3 lines)\n</file>",
            ),
            (Harness::OPENCODE, "<path>/offset.rs</path>\n<content>1: one\n2: \n3: \t3. two\n</content>"),
            (Harness::COPILOT, "1. one\n2.\n3. \t3. two"),
            (Harness::HERMES, r#"{"content":"1|one\n2|\n3|\t3. two","truncated":false}"#),
            (Harness::GEMINI, "one\n\n\t3. two\n"),
            (Harness::GEMINI, "one\n\n\t3. two\n\n\n--- Newly Discovered Project Context ---\nBe brief."),
        ] {
            assert_eq!(shown(&harness, None, result), Some((1, "one\n\n\t3. two\n".to_owned(), true)), "{result}");
        }
    }

    #[test]
    fn a_part_is_not_taken_for_the_whole() {
        let cut = "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 7-7 of 9 total lines.\n\n\
                   --- FILE CONTENT (truncated) ---\none";
        for (harness, last_line, result, first) in [
            (Harness::CLAUDE, Some(7), "     7→one", 7),
            (Harness::OPENCODE, None, "<content>\n7: one\n\n(Showing lines 7-7 of 9. Use offset=8 to continue.)", 7),
            (Harness::GEMINI, None, cut, 7),
            (Harness::PI, None, "one\n\n[8 more lines in file. Use offset=2 to continue.]", 1),
        ] {
            assert_eq!(shown(&harness, last_line, result), Some((first, "one\n".to_owned(), false)), "{result}");
        }
        assert_eq!(shown(&Harness::CLAUDE, None, "<system-reminder>The file has 9 lines.</system-reminder>"), None);
        assert_eq!(shown(&Harness::QWEN, None, "[File a.rs unchanged since last read in this session]"), None);
    }
}
