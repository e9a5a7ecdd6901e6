//! Blame on a terminal.

use std::collections::HashSet;

use wb_cli::table::{Table, count};
use wb_cli::{Line, Output, Tone, when};
use wb_core::{SessionId, Time, text};

use super::{Headings, title};
use crate::{Blame, Blamed};

const COMMIT_DIGITS: usize = 8;
const QUOTE_LINES: usize = 3;

/// Each line with its commit, session and day, as `git blame` has them. An edit's first run is headed by its motive.
pub fn print_lines(blamed: &Blamed, headings: &Headings, out: &mut Output) {
    let name_of = |run: &Blame| run.session.as_ref().map_or("-".to_owned(), |id| headings.short_ids.of(id));
    let name_width = blamed.runs.iter().map(|run| wb_cli::width(&name_of(run))).max().unwrap_or(0);
    let number_width = blamed.runs.last().map_or(0, |run| run.end_line.to_string().len());
    let mut explained = HashSet::new();
    for run in &blamed.runs {
        if run.edit.is_some() && explained.insert((&run.prompt_id, &run.reason_id)) {
            let quote_lines = if blamed.runs.len() <= QUOTE_LINES { QUOTE_LINES } else { 1 };
            print_quote("you", Tone::Good, run.prompt.as_deref(), quote_lines, out);
            print_quote("agent", Tone::Accent, run.reason.as_deref(), quote_lines, out);
        }
        let commit = run.commit.as_deref().map_or("00000000", |commit| text::head(commit, COMMIT_DIGITS));
        let name = format!("{:name_width$}", name_of(run));
        let day = day_of(run.time.or(run.commit_time));
        let lines = run.text.lines().chain(std::iter::repeat(""));
        for (number, line) in (run.start_line..=run.end_line).zip(lines) {
            let margin = Line::new()
                .faint(commit)
                .plain(" ")
                .toned(if run.session.is_some() { Tone::Accent } else { Tone::Faint }, &name);
            out.line(margin.faint(format!(" {day:10} {number:number_width$}) ")).plain(line.replace('\t', "    ")));
        }
    }
    if blamed.runs.iter().all(|run| run.session.is_none()) {
        out.line(Line::new().faint("No session is known to have written these lines."));
    }
}

fn print_quote(speaker: &str, tone: Tone, quote: Option<&str>, most_lines: usize, out: &mut Output) {
    let Some(quote) = quote else { return };
    let room = out.width().min(120).saturating_sub(COMMIT_DIGITS + 1);
    let whole = Line::new().faint(text::summary(quote, usize::MAX));
    let lines = if most_lines == 1 {
        vec![whole.fit(room)]
    } else {
        whole.fit(room.saturating_sub(10) * most_lines).wrap(room)
    };
    for (index, line) in lines.into_iter().enumerate() {
        let label = if index == 0 { format!("{speaker}:") } else { String::new() };
        out.line(Line::new().toned(tone, format!("{label:>COMMIT_DIGITS$} ")).join(line));
    }
}

fn day_of(time: Option<Time>) -> String {
    time.map(|time| text::head(&when::minute(time), 10).to_owned()).unwrap_or_default()
}

/// A commit's sessions, the one that wrote most first, each with its files.
pub fn print_sessions(blamed: &Blamed, headings: &Headings, out: &mut Output) {
    let length = |run: &Blame| run.end_line + 1 - run.start_line;
    let runs_of = |session: &SessionId| {
        blamed.runs.iter().filter(|run| run.session.as_ref() == Some(session)).collect::<Vec<_>>()
    };
    let mut sessions: Vec<_> = headings.sessions.values().map(|session| (session, runs_of(&session.id))).collect();
    sessions.sort_by_key(|(session, runs)| {
        (std::cmp::Reverse(runs.iter().copied().map(length).sum::<usize>()), &session.id)
    });
    for (session, runs) in sessions {
        out.line(
            Line::new()
                .accent(headings.short_ids.of(&session.id))
                .plain("  ")
                .join(title(session).emphasised())
                .fit(out.width()),
        );
        let mut table = Table::new().right([1]).elastic(2);
        for runs in runs.chunk_by(|a, b| a.path == b.path) {
            let longest = runs.iter().max_by_key(|run| length(run)).and_then(|run| run.prompt.as_deref());
            table.row([
                Line::from(format!("  {}", runs[0].path)),
                count(runs.iter().copied().map(length).sum::<usize>(), "line").into(),
                Line::new().faint(text::summary(longest.unwrap_or_default(), 200)),
            ]);
        }
        table.print(out);
        out.blank();
    }
    let known: usize = blamed.runs.iter().map(length).sum();
    out.line(
        Line::new()
            .faint(format!("A session is known for {known} of the {} that it added.", count(blamed.lines, "line"))),
    );
}
