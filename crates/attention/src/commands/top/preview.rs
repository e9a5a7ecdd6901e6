//! What is shown of the chosen row: its request, its run's diff, or its agent's last words.

use serde_json::Value;
use wb_cli::{Line, Tone, diff_lines, shell_line};
use wb_core::{Result, RunId, text};
use wb_dispatch::{Request, Run};
use wb_source::secrets;
use wb_store::Places;

use super::actions;
use super::rows::{Row, Subject};
use crate::Kind;
use crate::commands::render;

/// The characters of a request or a diff that are shown.
const LIMIT: usize = 64_000;

#[derive(Debug)]
pub struct Content {
    /// They are not wrapped yet.
    pub lines: Vec<Line>,
    /// It was read from a run's files, which costs time, and will not change.
    pub is_final: bool,
}

/// A run logs an event a moment before its files are there, so a failure to read them is never final.
pub fn of(row: &Row, places: &Places) -> Content {
    let Some(item) = row.item() else { return Content { lines: of_agent(row), is_final: false } };
    let mut content = Content { lines: vec![Line::from(&item.text), Line::new()], is_final: false };
    let from_run = match (item.kind, &item.place.run) {
        _ if row.request().is_some() => match actions::request_of(places, row) {
            Ok(request) => return Content { lines: of_request(&request), is_final: true },
            Err(error) => Some(Err(error)),
        },
        (Kind::ExecutionReview, Some(run)) => {
            content.lines.extend(last_words(row));
            Some(changes(places, run))
        }
        _ => None,
    };
    if let Some(read) = from_run {
        content.is_final = read.is_ok();
        content.lines.extend(read.unwrap_or_else(|error| vec![Line::new().toned(Tone::Warning, error)]));
        content.lines.push(Line::new());
    }
    content.lines.extend(item.command.iter().map(|command| Line::new().accent(command)));
    content
}

/// Where the row comes from. It is apart from the rest because it changes with the time.
pub fn origin(row: &Row, places: &Places) -> Line {
    Line::new().faint(match &row.subject {
        Subject::Item(item) => render::origin(item, places),
        Subject::Agent(session) => format!("{} · {}", session.id, render::whereabouts(&session.place, places)),
    })
}

fn of_request(request: &Request) -> Vec<Line> {
    let prose = |text: &str| bounded(text, &request.run, "show", |text| text.lines().map(Line::from).collect());
    if let Some(diff) = &request.diff {
        return bounded(diff, &request.run, "show", diff_lines);
    }
    let mut lines = Vec::new();
    for question in &request.questions {
        lines.extend(prose(&question.text));
        lines.extend(question.options.iter().map(|option| Line::new().faint("  · ").plain(secrets::mask(option))));
    }
    if lines.is_empty() {
        lines.push(Line::new().strong(&request.tool));
        lines.extend(prose(&request.text));
        lines.push(Line::new());
        lines.extend(prose(&further_detail(request)));
    }
    lines
}

/// A call's input is shown by its members, without the one that the request's text already is.
fn further_detail(request: &Request) -> String {
    let detail = request.detail.as_deref().unwrap_or_default();
    let Ok(Value::Object(input)) = serde_json::from_str(detail) else { return detail.to_owned() };
    let line = |(name, value): (&String, &Value)| match value {
        Value::String(text) => format!("{name}: {text}\n"),
        other => format!("{name}: {other}\n"),
    };
    input.iter().filter(|(_, value)| **value != request.text).map(line).collect()
}

fn changes(places: &Places, run: &RunId) -> Result<Vec<Line>> {
    let diff: String = Run::open(places, run)?.diff()?.into_iter().map(|file| file.text).collect();
    Ok(bounded(&diff, run, "diff", diff_lines))
}

/// A text that is cut ends in the command that prints all of it.
fn bounded(whole: &str, run: &RunId, subcommand: &str, to_lines: fn(&str) -> Vec<Line>) -> Vec<Line> {
    let whole = secrets::mask(whole);
    let shown = text::head(&whole, LIMIT);
    let mut lines = to_lines(shown);
    if shown.len() < whole.len() {
        let command = shell_line(["wb-dispatch", subcommand, run.as_str()]);
        lines.push(Line::new().toned(Tone::Warning, "There is more: ").accent(command));
    }
    lines
}

fn of_agent(row: &Row) -> Vec<Line> {
    let mut lines = last_words(row);
    if let Some(call) = row.tracked.as_ref().and_then(|tracked| tracked.current_call.as_ref()) {
        lines.push(Line::new().faint("→ ").plain(secrets::mask(call)));
    }
    if lines.is_empty() {
        lines.push(Line::new().faint("It has said nothing yet."));
    }
    lines
}

fn last_words(row: &Row) -> Vec<Line> {
    let words = row.tracked.as_ref().map(|tracked| &tracked.last_words).filter(|words| !words.is_empty());
    words.map(|words| vec![Line::from(secrets::mask(words)), Line::new()]).unwrap_or_default()
}
