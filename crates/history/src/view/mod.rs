//! Sessions and messages, for people to read.

pub mod blame;
pub mod check;
mod headings;
pub mod hits;
pub mod html;
pub mod markdown;
pub mod picker;
mod short_ids;
pub mod terminal;

pub use headings::Headings;
pub use short_ids::ShortIds;
use wb_cli::{Line, Output, Tone, table, when};
use wb_core::history::{Kind, Message, Role, Session};
use wb_core::{Result, SessionId, Time, text};

use crate::History;

/// One way of setting out transcripts.
pub trait Page {
    /// Called before each session, for a page that needs more of it than its messages.
    fn prepare(&mut self, _: &SessionId, _: &mut History<'_>, _: &mut Output) -> Result<()> {
        Ok(())
    }

    fn session(&mut self, session: &Session, out: &mut Output);

    /// `is_focus` marks the message that was asked for by id. It is never folded.
    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output);

    fn end(&mut self, _: &mut Output) {}
}

/// A page that is made to be handed on, and so shows no secret.
pub struct Masked<P>(pub P);

impl<P: Page> Page for Masked<P> {
    fn prepare(&mut self, session: &SessionId, history: &mut History<'_>, out: &mut Output) -> Result<()> {
        self.0.prepare(session, history, out)
    }

    fn session(&mut self, session: &Session, out: &mut Output) {
        // Its title was masked before it was cut.
        self.0.session(session, out);
    }

    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output) {
        let text = wb_source::secrets::mask(&message.text).into_owned();
        self.0.message(&Message { text, ..message.clone() }, is_focus, out);
    }

    fn end(&mut self, out: &mut Output) {
        self.0.end(out);
    }
}

/// Who spoke, in a word or two.
pub fn speaker(message: &Message) -> String {
    let tool = message.tool.as_deref().unwrap_or("tool");
    match (message.kind, message.role) {
        (Kind::Text, Role::User) => "you".to_owned(),
        (Kind::Text, role) => role.to_string(),
        (Kind::ToolCall, _) => format!("→ {tool}"),
        (Kind::ToolResult, _) => format!("← {tool}"),
        (kind, _) => kind.to_string(),
    }
}

pub fn speaker_tone(message: &Message) -> Tone {
    match (message.kind, message.role) {
        (Kind::Text, Role::User) => Tone::Good,
        (Kind::Text, _) => Tone::Accent,
        _ => Tone::Faint,
    }
}

/// The text without the tool's name, which a call's text starts with and its speaker already shows.
pub fn body(message: &Message) -> &str {
    let name = message.tool.as_deref().filter(|_| message.kind == Kind::ToolCall).unwrap_or_default();
    message.text.strip_prefix(name).unwrap_or(&message.text).trim_matches('\n')
}

pub fn title(session: &Session) -> Line {
    let title = session.title.as_ref().map_or_else(|| Line::new().faint("(untitled)"), Line::from);
    let marks = [(session.archived, "archived"), (session.parent.is_some(), "subagent")];
    marks
        .iter()
        .filter(|(applies, _)| *applies)
        .fold(Line::new(), |line, (_, mark)| line.faint(format!("[{mark}] ")))
        .join(title)
}

pub fn age(time: Option<Time>, now: Time) -> String {
    time.map(|time| when::ago(time, now)).unwrap_or_default()
}

/// The first `lines` of a text, and a note on what is left out. `None` keeps all.
pub fn fold(text: &str, lines: Option<usize>) -> (&str, Option<String>) {
    let Some(lines) = lines else { return (text, None) };
    let by_lines = text.match_indices('\n').nth(lines - 1).map_or(text, |(end, _)| &text[..end]);
    let shown = text::head(by_lines, lines * 160);
    match text[shown.len()..].trim().lines().count() {
        0 => (shown, None),
        // A note would take the room of the one line that it hides.
        1 if text.len() < lines * 160 => (text, None),
        hidden => (shown, Some(format!("… {} (--full shows all)", table::count(hidden, "more line")))),
    }
}
