//! A transcript on a terminal.

use wb_cli::{Line, Output, Tone, when};
use wb_core::history::{Kind, Message, Session};
use wb_store::Places;

use super::{Page, body, fold, speaker, speaker_tone, title};

pub struct Terminal {
    full: bool,
    places: Places,
    /// The kind of the last message, if anything has been printed.
    last: Option<Kind>,
}

impl Terminal {
    pub fn new(full: bool, places: Places) -> Self {
        Self { full, places, last: None }
    }
}

impl Page for Terminal {
    fn session(&mut self, session: &Session, out: &mut Output) {
        if self.last.replace(Kind::Text).is_some() {
            out.blank();
        }
        let place = [session.cwd.as_ref().map(|cwd| self.places.abbreviate(cwd)), session.branch.clone()];
        out.line(title(session).emphasised());
        out.line(
            Line::new()
                .accent(&session.id)
                .faint(format!("  {}", place.into_iter().flatten().collect::<Vec<_>>().join(" · "))),
        );
        session.resume.iter().for_each(|resume| out.line(Line::new().faint(format!("$ {resume}"))));
    }

    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output) {
        let is_said = message.kind == Kind::Text;
        if self.last.replace(message.kind) == Some(Kind::Text) || is_said || is_focus {
            out.blank();
        }
        let mut heading =
            Line::new().toned(if is_focus { Tone::Match } else { speaker_tone(message) }, speaker(message));
        if is_said || is_focus {
            heading = heading.faint(format!("  {}", message.time.map(when::minute).unwrap_or_default()));
        }
        out.line(heading);
        let lines = match message.kind {
            _ if self.full || is_focus || is_said => None,
            Kind::Injected => Some(2),
            _ => Some(5),
        };
        let (shown, hidden) = fold(body(message), lines);
        for line in shown.lines() {
            let line = Line::new().toned(if is_said || is_focus { Tone::Plain } else { Tone::Faint }, line);
            // Only prose is wrapped, and only on a terminal, so that code and logs can be copied as they are.
            let pieces = if is_said && out.on_terminal() { line.wrap(out.width().min(120) - 2) } else { vec![line] };
            pieces.into_iter().for_each(|piece| out.line(Line::from("  ").join(piece)));
        }
        hidden.into_iter().for_each(|note| out.line(Line::from("  ").faint(note)));
    }
}
