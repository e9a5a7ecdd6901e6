use std::borrow::Cow;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use wb_core::Validity;

/// What a piece of text means. The colours are chosen here and nowhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    /// Ids and commands.
    Accent,
    Good,
    Warning,
    Bad,
    /// The words that a search matched.
    Match,
}

impl Tone {
    pub(crate) fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warning => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Match => AnsiColor::Yellow.on_default().bold(),
        }
    }
}

impl From<Validity> for Tone {
    fn from(validity: Validity) -> Self {
        match validity {
            Validity::Current => Self::Good,
            Validity::Stale => Self::Warning,
            Validity::Invalid => Self::Bad,
        }
    }
}

/// One line of terminal text. Whatever is put into it is made harmless, newlines included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    spans: Vec<(Tone, String)>,
}

impl Line {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn toned(mut self, tone: Tone, text: impl Display) -> Self {
        self.spans.push((tone, neutralise(&text.to_string()).replace('\t', "    ").replace('\n', " ")));
        self
    }

    #[must_use]
    pub fn plain(self, text: impl Display) -> Self {
        self.toned(Tone::Plain, text)
    }

    #[must_use]
    pub fn strong(self, text: impl Display) -> Self {
        self.toned(Tone::Strong, text)
    }

    #[must_use]
    pub fn faint(self, text: impl Display) -> Self {
        self.toned(Tone::Faint, text)
    }

    #[must_use]
    pub fn accent(self, text: impl Display) -> Self {
        self.toned(Tone::Accent, text)
    }

    #[must_use]
    pub fn join(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    /// Makes its plain text strong.
    #[must_use]
    pub fn emphasised(mut self) -> Self {
        self.spans.iter_mut().filter(|(tone, _)| *tone == Tone::Plain).for_each(|(tone, _)| *tone = Tone::Strong);
        self
    }

    pub(crate) fn spans(&self) -> &[(Tone, String)] {
        &self.spans
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| width(text)).sum()
    }

    /// Cuts it to `columns`, ending in an ellipsis if anything was lost.
    #[must_use]
    pub fn fit(mut self, columns: usize) -> Self {
        if self.width() > columns {
            self.split_off(columns.saturating_sub(1), false);
            self.spans.push((Tone::Faint, "…".to_owned()));
        }
        self
    }

    /// Breaks it into lines of at most `columns`, at spaces where it can.
    pub fn wrap(mut self, columns: usize) -> Vec<Self> {
        let mut lines = Vec::new();
        loop {
            // Two columns hold any one character, so every round makes progress.
            let rest = self.split_off(columns.max(2), true);
            lines.push(std::mem::replace(&mut self, rest));
            if self.spans.is_empty() {
                return lines;
            }
        }
    }

    /// Keeps what fits in `columns` and returns the rest.
    fn split_off(&mut self, columns: usize, at_space: bool) -> Self {
        let mut used = 0;
        let mut after_space = None;
        let characters =
            self.spans.iter().enumerate().flat_map(|(span, (_, text))| text.char_indices().map(move |c| (span, c)));
        let overflow = characters.into_iter().find_map(|(span, (offset, character))| {
            used += character.width().unwrap_or(0);
            if used > columns {
                return Some(after_space.unwrap_or((span, offset)));
            }
            if at_space && character == ' ' && used > columns / 2 {
                after_space = Some((span, offset + 1));
            }
            None
        });
        let Some((span, offset)) = overflow else { return Self::new() };
        let mut spans = self.spans.split_off(span + 1);
        let (tone, text) = &mut self.spans[span];
        spans.insert(0, (*tone, text.split_off(offset)));
        Self { spans }
    }

    pub fn render(&self, colour: bool) -> String {
        let mut rendered = String::new();
        for (tone, text) in self.spans.iter().filter(|(_, text)| !text.is_empty()) {
            let style = if colour { tone.style() } else { Style::new() };
            rendered.push_str(&format!("{style}{text}{style:#}"));
        }
        rendered.truncate(rendered.trim_end_matches(' ').len());
        rendered
    }
}

impl<T: AsRef<str>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new().plain(text.as_ref())
    }
}

/// A unified diff, coloured.
pub fn diff_lines(diff: &str) -> Vec<Line> {
    let mut in_header = true;
    let coloured = |line: &str| {
        in_header = line.starts_with("diff ") || (in_header && !line.starts_with("@@"));
        let tone = match line.as_bytes().first() {
            _ if in_header => Tone::Strong,
            Some(b'@') => Tone::Accent,
            Some(b'+') => Tone::Good,
            Some(b'-') => Tone::Bad,
            _ => Tone::Plain,
        };
        Line::new().toned(tone, line)
    };
    diff.lines().map(coloured).collect()
}

/// The columns that a text takes on a terminal.
pub fn width(text: &str) -> usize {
    text.width()
}

/// Whether a terminal would obey it and not show it: a control, a line separator, or what reorders the text after it.
pub(crate) fn is_obeyed(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces what a terminal would obey, other than newlines and tabs, with a visible stand-in.
pub fn neutralise(text: &str) -> Cow<'_, str> {
    let harmful = |c: char| is_obeyed(c) && !matches!(c, '\n' | '\t');
    if !text.contains(harmful) {
        return text.into();
    }
    let stand_in = |c: char| match c {
        c if !harmful(c) => c,
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.replace("\r\n", "\n").chars().map(stand_in).collect::<String>().into()
}

/// A command line that a POSIX shell, or fish, reads back as exactly these words.
///
/// Backslashes go outside the quotes, because fish obeys them inside.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let safe = |c: char| c.is_alphanumeric() || "_-./:@%+,".contains(c);
    let quote = |word: &str| match word {
        word if !word.is_empty() && word.chars().all(safe) => word.to_owned(),
        word => {
            format!("'{}'", word.split('\\').map(|part| part.replace('\'', r"'\''")).collect::<Vec<_>>().join(r"'\\'"))
        }
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// The same, for a command that must run in this folder.
pub fn shell_line_in<S: AsRef<str>>(folder: &str, words: impl IntoIterator<Item = S>) -> String {
    format!("{} && {}", shell_line(["cd", folder]), shell_line(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_reach_a_terminal() {
        let line = Line::from("a\x1b[2J\x07\u{9b}\u{202e}\r\nb");
        assert_eq!(line.render(true), "a␛[2J␇�� b");
    }

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(Line::from("潮位").plain("基准").fit(6).render(false), "潮位…");
        let wrapped = Line::from("one two ").strong("three 潮位基准").wrap(9);
        assert_eq!(wrapped.iter().map(|line| line.render(false)).collect::<Vec<_>>(), ["one two", "three", "潮位基准"]);
    }

    #[test]
    fn a_shell_reads_our_words_back() {
        let words = ["plain", "", "it's $(x) `y` \"z\"", "a b\nc", "*", "#1", "~", r"a\'; b\"];
        assert_eq!(shlex::split(&shell_line(words)).unwrap(), words);
    }
}
