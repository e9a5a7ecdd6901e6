//! A transcript as Markdown.

use wb_cli::markup::{Escape, escape_markdown, fenced};
use wb_cli::{Output, when};
use wb_core::history::{Kind, Message, Session};
use wb_core::text;

use super::{Page, body, fold, speaker};

const FOLDED_LINES: usize = 20;

pub struct Markdown {
    pub full: bool,
}

impl Page for Markdown {
    fn session(&mut self, session: &Session, out: &mut Output) {
        out.exact(&format!("# {}\n\n", escape(session.title.as_deref().unwrap_or("Untitled session"))));
        let started = session.started_at.map(when::minute);
        let facts = [
            ("Session", &Some(session.id.to_string())),
            ("Folder", &session.cwd),
            ("Branch", &session.branch),
            ("Started", &started),
        ];
        for (name, value) in facts {
            value.iter().for_each(|value| out.exact(&format!("- {name}: {}\n", escape(value))));
        }
        out.exact("\n");
    }

    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output) {
        if message.kind == Kind::Text {
            let time = message.time.map(|time| format!(" · {}", when::minute(time))).unwrap_or_default();
            // Replies are Markdown already. In a quote, their headings and open fences can't reach past their end.
            let quoted: String =
                body(message).split(['\n', '\r']).map(|line| format!("{}\n", format!("> {line}").trim_end())).collect();
            return out.exact(&format!("## {}{time}\n\n{quoted}\n", speaker(message)));
        }
        let (shown, hidden) = fold(body(message), (!self.full && !is_focus).then_some(FOLDED_LINES));
        let note = hidden.map(|note| format!("{note}\n")).unwrap_or_default();
        out.exact(&format!("**{}**\n\n{}\n", escape(&speaker(message)), fenced(&format!("{shown}\n{note}"))));
    }
}

/// One line in which nothing is markup.
fn escape(text: &str) -> String {
    escape_markdown(&text::summary(text, 500), Escape::Everything)
}
