use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::{Child, Command, Stdio};

use wb_core::{Error, Record, Result};
use wb_secrets::purged;
use wb_store::unix;

use crate::style::is_obeyed;
use crate::{Line, Tone, neutralise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jsonl,
    Text,
}

/// Stdout, as records or as readable text. Purged secrets are masked in all of it.
///
/// Writing never fails. Once the pipe has closed the rest is dropped, so a command still reaches its true exit status;
/// one that could run for long asks [`Self::is_closed`]. Any other write error is reported when the command ends.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    forced: Option<Format>,
    on_terminal: bool,
    colour: bool,
    failure: Option<io::Error>,
    pager: Option<Child>,
}

impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output").field("format", &self.format()).finish_non_exhaustive()
    }
}

/// Whether a terminal may be sent colours.
pub fn colour_allowed() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

impl Output {
    pub fn stdout(forced: Option<Format>) -> Self {
        let on_terminal = io::stdout().is_terminal();
        let mut output = Self::to(io::stdout(), forced);
        (output.on_terminal, output.colour) = (on_terminal, on_terminal && colour_allowed());
        output
    }

    /// Output that goes somewhere other than stdout.
    pub fn to(writer: impl Write + Send + 'static, forced: Option<Format>) -> Self {
        let writer: Box<dyn Write + Send> = Box::new(writer);
        let writer = BufWriter::with_capacity(1 << 16, writer);
        Self { writer, forced, on_terminal: false, colour: false, failure: None, pager: None }
    }

    pub fn format(&self) -> Format {
        self.forced.unwrap_or(if self.on_terminal { Format::Text } else { Format::Jsonl })
    }

    pub fn is_text(&self) -> bool {
        self.format() == Format::Text
    }

    /// Whether `--format jsonl` was given. What is text by nature prints records only then.
    pub fn jsonl_was_asked_for(&self) -> bool {
        self.forced == Some(Format::Jsonl)
    }

    pub fn on_terminal(&self) -> bool {
        self.on_terminal
    }

    /// The terminal's columns, or a width that reads well in a file.
    pub fn width(&self) -> usize {
        let columns = unix::terminal_columns(io::stdout()).filter(|_| self.on_terminal);
        columns.map_or(120, |columns| columns.max(20))
    }

    /// Prints the record, or on a terminal what `describe` writes.
    pub fn emit<R: Record>(&mut self, record: &R, describe: impl FnOnce(&mut Self)) {
        if self.is_text() { describe(self) } else { self.record(record) }
    }

    /// Prints the record, whatever the format.
    pub fn record<R: Record>(&mut self, record: &R) {
        self.json(&record.tagged());
    }

    /// Prints any value as one line of JSON: a hook's reply, or another program's record passed along.
    pub fn json(&mut self, value: &impl serde::Serialize) {
        match serde_json::to_string(value) {
            Ok(json) => self.write(escape_for_terminal(purged::last_known().masked_json(json)).as_bytes()),
            Err(error) => self.failure = self.failure.take().or(Some(error.into())),
        }
        self.write(b"\n");
    }

    pub fn line(&mut self, line: impl Into<Line>) {
        self.write_text(&line.into().render(self.colour));
        self.write(b"\n");
    }

    pub fn blank(&mut self) {
        self.write(b"\n");
    }

    /// Prints text of several lines for people to read. Its control characters are made harmless even in a pipe, which
    /// may well end in a pager.
    pub fn prose(&mut self, text: &str) {
        self.write_text(&neutralise(text));
    }

    /// Prints text byte for byte into a pipe or file. On a terminal its control characters are made harmless.
    pub fn exact(&mut self, text: &str) {
        if self.on_terminal { self.prose(text) } else { self.write_text(text) }
    }

    /// Prints a unified diff: in colour on a terminal, and elsewhere byte for byte, so that it still applies.
    pub fn diff(&mut self, diff: &str) {
        if !self.on_terminal {
            return self.exact(diff);
        }
        crate::style::diff_lines(diff).into_iter().for_each(|line| self.line(line));
    }

    /// Call this before waiting, and after each record of a stream.
    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.writer.flush().err();
        }
    }

    /// Whether nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// Whether stdout's reader has left, found without a write. Otherwise `watch | head -1` would stay for a second record.
    pub fn reader_has_gone(&self) -> bool {
        self.is_closed() || unix::has_no_reader(io::stdout())
    }

    /// Sends the rest through `WB_PAGER`, `PAGER` or `less`, on a terminal only. An empty variable turns paging off.
    pub fn page(&mut self) {
        let chosen = ["WB_PAGER", "PAGER"].into_iter().find_map(|name| std::env::var(name).ok());
        let words = shlex::split(chosen.as_deref().unwrap_or("less")).unwrap_or_default();
        let (true, None, Some((program, arguments))) = (self.on_terminal, &self.pager, words.split_first()) else {
            return;
        };
        self.flush();
        let options = std::env::var_os("LESS").unwrap_or_else(|| "FRX".into());
        // With no pager installed, the text simply goes to the terminal.
        if let Ok(mut pager) = Command::new(program).args(arguments).env("LESS", options).stdin(Stdio::piped()).spawn()
            && let Some(stdin) = pager.stdin.take()
        {
            self.writer = BufWriter::new(Box::new(stdin));
            self.pager = Some(pager);
        }
    }

    /// Flushes, waits for the pager, and reports any write error other than a closed pipe.
    pub fn finish(&mut self) -> Result<()> {
        self.flush();
        if let Some(mut pager) = self.pager.take() {
            self.writer = BufWriter::new(Box::new(io::stdout()));
            pager.wait()?;
        }
        match self.failure.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::from(error).within("stdout")),
            _ => Ok(()),
        }
    }

    fn write_text(&mut self, text: &str) {
        self.write(purged::last_known().masked(text).as_bytes());
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.writer.write_all(bytes).err();
        }
    }
}

/// JSON escapes only the C0 controls, but terminals obey more, and piped records reach one through `head` or `grep`.
fn escape_for_terminal(json: String) -> String {
    // Every such character starts with one of these bytes. A fold has no early exit, so it is vectorised.
    let is_suspect = |byte: u8| matches!(byte, 0x7f | 0xc2 | 0xe2);
    if !json.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    let mut copied = 0;
    for (at, _) in json.bytes().enumerate().filter(|(_, byte)| is_suspect(*byte)) {
        if let Some(character) = json[at..].chars().next().filter(|character| is_obeyed(*character)) {
            escaped.extend([&json[copied..at], &format!("\\u{:04x}", u32::from(character))]);
            copied = at + character.len_utf8();
        }
    }
    escaped + &json[copied..]
}

/// Tells the user something on stderr, without stopping.
pub fn warn(message: impl std::fmt::Display) {
    labelled("warning", Tone::Warning, &message.to_string());
}

pub(crate) fn report(error: &Error, format: Format) {
    match (format, serde_json::to_string(&error.tagged())) {
        (Format::Jsonl, Ok(json)) => to_stderr(&escape_for_terminal(json)),
        _ => {
            labelled("error", Tone::Bad, &error.message);
            if let Some(hint) = &error.hint {
                labelled("hint", Tone::Accent, hint);
            }
        }
    }
}

fn labelled(label: &str, tone: Tone, message: &str) {
    let colour = io::stderr().is_terminal() && colour_allowed();
    let label = Line::new().toned(tone, format!("{label}:")).render(colour);
    to_stderr(&format!("{label} {}", neutralise(message)));
}

fn to_stderr(line: &str) {
    let line = purged::last_known().masked(line);
    // One write, so that the stages of a pipeline don't mix their lines. There is nowhere to report its failure.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_holds_nothing_that_a_terminal_obeys_and_loses_nothing() {
        let text: String = ('\0'..='\u{ffff}').collect();
        let json = escape_for_terminal(serde_json::to_string(&text).unwrap());
        assert!(!json.contains(is_obeyed) && json.contains('…'));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
