//! A transcript as one page that loads nothing and runs nothing.
//!
//! Prompts and replies are articles. Whatever happened between two of them is a list of rows that open. The page is
//! written as the messages come, so the list of prompts comes last, and the style sheet puts it at the side.

mod row;

use wb_cli::markup::{escape_html, to_html};
use wb_cli::{Output, when};
use wb_core::history::{Kind, Message, Role, Session};
use wb_core::{Result, SessionId};

use self::row::RowView;
use super::{Page, body, speaker};
use crate::History;
use crate::tool_calls::ToolCalls;

/// Everything is escaped anyway. This is a second line of defence.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

#[derive(Default)]
pub struct Html {
    full: bool,
    /// How many sessions have begun.
    sessions: usize,
    /// The present session's folder, which paths are shown relative to.
    cwd: Option<String>,
    tool_calls: ToolCalls,
    /// The rows since the last article. They are held back because calls made together get their results later.
    rows: Vec<Row>,
    /// The last article was the model's, so its next needs no heading.
    is_in_reply: bool,
    /// The list of prompts, as HTML.
    contents: String,
}

/// A message that is not prose, with its results if it is a call.
struct Row {
    message: Message,
    results: Vec<Message>,
    is_focus: bool,
}

impl Html {
    pub fn new(full: bool) -> Self {
        Self { full, ..Self::default() }
    }

    /// A message's id in the page. Two sessions may have the same local ids, so later ones add their number.
    fn anchor(&self, message: &Message) -> String {
        let local = escape_html(&message.id.local);
        if self.sessions > 1 { format!("s{}-{local}", self.sessions) } else { local }
    }

    fn article(&mut self, message: &Message, is_focus: bool) -> String {
        let anchor = self.anchor(message);
        let time = message.time.map(when::minute).unwrap_or_default();
        let is_prompt = message.role == Role::User;
        if is_prompt {
            let summary = row::one_line(&message.text);
            self.contents += &format!("<li><a href=\"#{anchor}\" title=\"{time}\">{summary}</a></li>\n");
        }
        let heading = if is_prompt || !self.is_in_reply {
            format!("<h2>{} <a href=\"#{anchor}\"><time>{time}</time></a></h2>\n", escape_html(&speaker(message)))
        } else {
            String::new()
        };
        self.is_in_reply = !is_prompt;
        format!(
            "<article id=\"{anchor}\" class=\"{}{}\">{heading}<div class=\"prose\">{}</div></article>\n",
            message.role,
            focus_class(is_focus),
            to_html(&message.text)
        )
    }

    /// A result joins the row of its call. If that is not among the rows, it gets one of its own.
    fn add_row(&mut self, message: &Message, is_focus: bool) {
        let call = self.tool_calls.call_of_result.get(&message.id.local);
        match call.and_then(|call| self.rows.iter_mut().rev().find(|row| row.message.id.local == *call)) {
            Some(row) => {
                row.results.push(message.clone());
                row.is_focus |= is_focus;
            }
            None => self.rows.push(Row { message: message.clone(), results: Vec::new(), is_focus }),
        }
    }

    fn write_rows(&mut self, out: &mut Output) {
        if self.rows.is_empty() {
            return;
        }
        out.exact("<div class=\"rows\">\n");
        for row in std::mem::take(&mut self.rows) {
            out.exact(&self.row(&row));
        }
        out.exact("</div>\n");
    }

    fn row(&self, row: &Row) -> String {
        let is_unfolded = self.full || row.is_focus;
        let mut results: String = row.results.iter().map(|result| self.result(result)).collect();
        let view = match self.tool_calls.calls.get(&row.message.id.local) {
            Some((call, outcome)) => {
                // That an edit or a plan was taken is all that its result says.
                if row::has_routine_result(call) && outcome.succeeded() && !is_unfolded && !results.is_empty() {
                    results = format!("<details class=\"more\"><summary>result</summary>{results}</details>");
                }
                row::of_call(&row.message, call, *outcome, self.cwd.as_deref())
            }
            None => row::of_text(&row.message),
        };
        let RowView { class, label, subject, badges, content, starts_open } = view;
        format!(
            "<details id=\"{}\" class=\"row {class}{}\"{}><summary title=\"{}\"><b>{label}</b> \
             <span class=\"subject\">{subject}</span>{badges}</summary>\n<div class=\"content\">{content}{results}</div></details>\n",
            self.anchor(&row.message),
            focus_class(row.is_focus),
            if starts_open || is_unfolded { " open" } else { "" },
            row.message.time.map(when::minute).unwrap_or_default(),
        )
    }

    fn result(&self, result: &Message) -> String {
        format!("<pre id=\"{}\" class=\"result\">{}</pre>", self.anchor(result), escape_html(body(result)))
    }
}

impl Page for Html {
    fn prepare(&mut self, session: &SessionId, history: &mut History<'_>, out: &mut Output) -> Result<()> {
        // The last rows of the session before still need its calls.
        self.write_rows(out);
        self.tool_calls = history.tool_calls(session)?;
        Ok(())
    }

    fn session(&mut self, session: &Session, out: &mut Output) {
        let title = escape_html(session.title.as_deref().unwrap_or("Untitled session"));
        if self.sessions == 0 {
            out.exact(&head(&title));
        } else {
            self.contents += "</ol>\n";
        }
        self.sessions += 1;
        self.cwd.clone_from(&session.cwd);
        self.is_in_reply = false;

        let anchor = format!("session-{}", self.sessions);
        self.contents += &format!("<h2><a href=\"#{anchor}\">{title}</a></h2>\n<ol>\n");
        let started = session.started_at.map(when::minute);
        let facts = [started, session.cwd.clone(), session.branch.clone(), Some(session.id.to_string())];
        let facts: String = facts.iter().flatten().map(|fact| format!("<span>{}</span> ", escape_html(fact))).collect();
        out.exact(&format!("<header id=\"{anchor}\"><h1>{title}</h1><p>{facts}</p></header>\n"));
    }

    fn message(&mut self, message: &Message, is_focus: bool, out: &mut Output) {
        if message.kind == Kind::Text {
            self.write_rows(out);
            out.exact(&self.article(message, is_focus));
        } else {
            self.add_row(message, is_focus);
        }
    }

    fn end(&mut self, out: &mut Output) {
        self.write_rows(out);
        if self.sessions > 0 {
            out.exact("</main>\n<a class=\"to-prompts\" href=\"#prompts\">Prompts</a>\n");
            out.exact(&format!("<nav id=\"prompts\" aria-label=\"Prompts\">\n{}</ol>\n</nav>\n", self.contents));
        }
    }
}

fn head(title: &str) -> String {
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n<main>\n",
        include_str!("page.css")
    )
}

fn focus_class(is_focus: bool) -> &'static str {
    if is_focus { " focus" } else { "" }
}
