//! A transcript as one page that needs nothing else and runs nothing.

use wb_cli::{Output, neutralise, when};
use wb_core::history::{Kind, Message, Session};
use wb_core::text;

use super::{Page, body, speaker};

pub struct Html {
    full: bool,
    has_begun: bool,
}

impl Html {
    pub fn new(full: bool) -> Self {
        Self { full, has_begun: false }
    }
}

impl Page for Html {
    fn session(&mut self, session: &Session, out: &mut Output) {
        let title = escape(session.title.as_deref().unwrap_or("Untitled session"));
        if !std::mem::replace(&mut self.has_begun, true) {
            // Everything is escaped anyway. The policy is a second line of defence.
            out.exact(&format!(
                "<!doctype html>\n<meta charset=\"utf-8\">\n\
                 <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
                 <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
                 <title>{title}</title>\n<style>\n{}</style>\n<main>\n",
                include_str!("page.css")
            ));
        }
        let facts = [
            Some(session.id.to_string()),
            session.cwd.clone(),
            session.branch.clone(),
            session.started_at.map(when::minute),
        ];
        let facts = escape(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        out.exact(&format!("<header><h1>{title}</h1><p>{facts}</p></header>\n"));
    }

    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output) {
        let class = format!("{} {}{}", message.role, message.kind, if is_focus { " focus" } else { "" });
        let (id, who, text) = (escape(&message.id.local), escape(&speaker(message)), body(message));
        out.exact(&if message.kind == Kind::Text {
            let time = message.time.map(when::minute).unwrap_or_default();
            format!(
                "<article id=\"{id}\" class=\"{class}\"><h2>{who} <time>{time}</time></h2>{}</article>\n",
                prose(text)
            )
        } else {
            let (open, gist) = (if self.full || is_focus { " open" } else { "" }, escape(&text::summary(text, 160)));
            let summary = format!("<summary><b>{who}</b> <span>{gist}</span></summary>");
            format!("<details id=\"{id}\" class=\"{class}\"{open}>{summary}<pre>{}</pre></details>\n", escape(text))
        });
    }

    fn end(&mut self, out: &mut Output) {
        out.exact("</main>\n");
    }
}

/// Plain text, except that fenced code is set as code.
fn prose(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let runs = lines.split(|line| line.trim_start().starts_with("```")).zip(["p", "pre"].into_iter().cycle());
    runs.map(|(lines, tag)| (escape(lines.join("\n").trim_matches('\n')), tag))
        .filter(|(text, _)| !text.is_empty())
        .map(|(text, tag)| format!("<{tag}>{text}</{tag}>"))
        .collect()
}

fn escape(text: &str) -> String {
    neutralise(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
