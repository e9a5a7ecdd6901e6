//! Reads the agent's transcript: bare messages, with no ids. A prompt's time is in its text.

use std::path::PathBuf;

use wb_core::Time;
use wb_core::history::{Kind, Role};

use super::{project, text_form};
use crate::tool::Outcome;
use crate::transcript::Transcript;
use crate::transcript::formats::content::{PREAMBLE, inside, model_block, parts, text_of, tool_result};
use crate::transcript::formats::{Layout, Reader};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};

/// Stands in a reply for thinking that was left out.
const PLACEHOLDER: &str = "[REDACTED]";

pub struct TranscriptReader {
    name: PathBuf,
    turn: Turn,
}

impl TranscriptReader {
    pub fn new(transcript: &Transcript) -> Self {
        let slug = project::slug_in(&transcript.path).map(str::to_owned);
        Self { name: transcript.name.clone(), turn: Turn { time: None, slug } }
    }
}

impl Reader for TranscriptReader {
    fn layout(&self) -> Layout {
        if self.name.extension().is_some_and(|extension| extension == "txt") { Layout::Text } else { Layout::Lines }
    }

    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.facts().native_id = self.name.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        sink.facts().parent = parent_of(&self.name);
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        if line.get("type").word() != "turn_ended" {
            sink.expect_message();
        }
        for (index, block) in parts(line.get("message").get("content")) {
            self.turn.block(None, line.get("role").word(), index, block, sink);
        }
    }

    fn text(&mut self, text: &str, sink: &mut Sink<'_>) {
        for (is_user, said) in text_form::turns(text) {
            if is_user {
                self.turn.prompt(None, 0, said.trim(), sink);
            } else {
                text_form::reply(&said, self.turn.time, sink);
            }
            sink.ordinal += 1;
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.turn.find_folder_on_disk(sink);
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.turn.time).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|time| self.turn.time = time)
    }
}

/// A subagent's transcript is `<parent>/subagents/<id>.jsonl`.
pub fn parent_of(transcript: &std::path::Path) -> Option<String> {
    let folder = transcript.parent().filter(|folder| folder.ends_with("subagents"))?;
    Some(folder.parent()?.file_name()?.to_string_lossy().into_owned())
}

/// What is known of the turn that is being read.
#[derive(Default)]
pub struct Turn {
    /// Its prompt's time, which is the only one there is for what follows.
    pub time: Option<Time>,
    /// Of the project.
    pub slug: Option<String>,
}

impl Turn {
    pub fn block(&mut self, id: Option<&str>, role: &str, index: usize, block: Json<'_>, sink: &mut Sink<'_>) {
        let envelope = &Envelope { id, time: self.time, ..Envelope::default() };
        match (role, block.get("type").word()) {
            (_, "tool_result") => {
                let result = tool_result(index, block.get("tool_use_id").id(), text_of(block.get("content")), false);
                // Few transcripts have results at all, and one that is not marked may be an error all the same.
                let outcome = match block.get("is_error").raw() {
                    b"true" => Outcome::Failed,
                    b"false" => Outcome::Succeeded,
                    _ => Outcome::Unknown,
                };
                sink.block(envelope, Block { outcome, ..result });
            }
            ("user", _) => self.prompt(id, index, &text_of(block), sink),
            (_, "" | "text") => {
                let written = text_of(block);
                let reply = reply_in(&written);
                if reply != written {
                    sink.formerly(envelope, index, &written);
                }
                sink.block(envelope, Block::new(Role::Assistant, Kind::Text, index, reply));
            }
            _ => {
                self.find_folder_in(block.get("input"), sink);
                sink.block(envelope, model_block(index, block));
            }
        }
    }

    pub fn prompt(&mut self, id: Option<&str>, index: usize, text: &str, sink: &mut Sink<'_>) {
        let (context, typed) = split_prompt(text);
        self.time = inside(&context, "timestamp").and_then(parse_timestamp).or(self.time);
        let envelope = &Envelope { id, time: self.time, ..Envelope::default() };
        note_former_split(text, typed, index, envelope, sink);
        let context_index = if typed.is_some() { PREAMBLE + index } else { index };
        sink.block(envelope, Block::new(Role::User, Kind::Injected, context_index, context.trim()));
        sink.block(envelope, Block::new(Role::User, Kind::Text, index, typed.unwrap_or_default().trim()));
    }

    fn find_folder_in(&self, input: Json<'_>, sink: &mut Sink<'_>) {
        let Some(slug) = self.slug.as_deref().filter(|_| sink.facts().cwds.is_empty()) else { return };
        let mut paths = input.members().filter(|(_, value)| value.raw().starts_with(b"\"/"));
        sink.cwd(paths.find_map(|(_, path)| Some(project::folder_above(&path.text()?, slug)?.to_owned().into())));
    }

    /// The last resort, where no record has told the folder.
    pub fn find_folder_on_disk(&self, sink: &mut Sink<'_>) {
        if sink.facts().cwds.is_empty() {
            sink.cwd(self.slug.as_deref().and_then(project::folder_on_disk).map(Into::into));
        }
    }
}

/// The editor's context, and what was typed. Cursor does not escape its markers, so the typed part runs from the first
/// to the last.
pub fn split_prompt(text: &str) -> (String, Option<&str>) {
    if let Some((before, rest)) = text.split_once("<user_query>")
        && let Some((typed, after)) = rest.rsplit_once("</user_query>")
    {
        return ([before, after].concat(), Some(typed));
    }
    let end_of_timestamp = text.split_inclusive("</timestamp>").next().filter(|head| head.starts_with("<timestamp>"));
    let (timestamp, rest) = text.split_at(end_of_timestamp.map_or(0, str::len));
    if rest.trim().is_empty() || rest.trim_start().starts_with('<') {
        (text.to_owned(), None)
    } else {
        (timestamp.to_owned(), Some(rest))
    }
}

/// Release 0.1.0 ended a prompt at the first closing marker, and left one without markers whole.
fn note_former_split(text: &str, typed: Option<&str>, index: usize, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    match inside(text, "user_query") {
        Some(former) if Some(former) != typed => {
            let context = text.replacen(&format!("<user_query>{former}</user_query>"), "", 1);
            sink.formerly(envelope, PREAMBLE + index, context.trim());
            sink.formerly(envelope, index, former.trim());
        }
        None if typed.is_some_and(|typed| typed != text) => sink.formerly(envelope, index, text.trim()),
        _ => {}
    }
}

/// A reply without the placeholders that end it. One inside a sentence is the model's own word.
pub fn reply_in(mut text: &str) -> &str {
    while let Some(before) = text.trim_end().strip_suffix(PLACEHOLDER)
        && (before.is_empty() || before.ends_with('\n'))
    {
        text = before.trim_end();
    }
    text
}

/// From the likes of `Tuesday, Mar 10, 2026, 9:05 AM (UTC+5:30)`.
fn parse_timestamp(text: &str) -> Option<Time> {
    let (_weekday, rest) = text.trim().split_once(", ")?;
    let (local, offset) = rest.strip_suffix(')')?.split_once(" (UTC")?;
    // Some versions of ICU put a narrow space before AM and PM.
    let local = local.replace('\u{202f}', " ");
    let parse = |format| jiff::civil::DateTime::strptime(format, &local).ok();
    let local = ["%b %d, %Y, %I:%M %p", "%B %d, %Y, %I:%M %p"].into_iter().find_map(parse)?;

    let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "0"));
    let hours: i8 = if hours.is_empty() { 0 } else { hours.parse().ok()? };
    let seconds = i32::from(hours).abs() * 3600 + i32::from(minutes.parse::<u8>().ok()?) * 60;
    let offset = jiff::tz::Offset::from_seconds(if offset.starts_with('-') { -seconds } else { seconds }).ok()?;
    Time::from_millis(offset.to_timestamp(local).ok()?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_has_its_own_offset() {
        for (written, meant) in [
            ("Tuesday, Mar 10, 2026, 9:05 AM (UTC-7)", "2026-03-10T16:05:00Z"),
            ("Sunday, Mar 1, 2026, 12:10 AM (UTC+5:30)", "2026-02-28T18:40:00Z"),
            ("Sunday, March 1, 2026, 12:10\u{202f}PM (UTC)", "2026-03-01T12:10:00Z"),
            ("Sunday, Mar 1, 2026, 1:00 PM (UTC-3:30)", "2026-03-01T16:30:00Z"),
        ] {
            assert_eq!(parse_timestamp(written), Some(meant.parse().unwrap()), "{written}");
        }
        assert_eq!(parse_timestamp("Sunday, Mar 1, 2026, 1:00 PM (UTC+99)"), None);
    }
}
