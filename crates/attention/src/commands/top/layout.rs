//! The lines of the list, and of the keys below it.

use wb_cli::screen::Input;
use wb_cli::{Line, Tone, when};
use wb_core::Time;
use wb_source::secrets;

use super::actions::Action;
use super::prompt::Prompt;
use super::rows::{Row, Subject};
use crate::commands::render;

/// The most columns that a folder's name takes.
const FOLDER_COLUMNS: usize = 14;
/// In a narrower list, the folder and the age are left out.
const ROOM_FOR_ALL: usize = 64;

/// The list's lines, and which of them is the chosen row's.
pub fn list(rows: &[Row], chosen: Option<usize>, columns: usize, now: Time) -> (Vec<Line>, Option<usize>) {
    let cells: Vec<_> = rows.iter().map(|row| leading_cells(row, columns >= ROOM_FOR_ALL)).collect();
    let widest = |column: usize| cells.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = [widest(0), widest(1), widest(2)];
    let items = rows.iter().filter(|row| row.item().is_some()).count();

    let mut lines = vec![Line::new().faint(if items == 0 { "Nothing needs you." } else { "NEEDS YOU" })];
    let mut chosen_line = None;
    for (index, (row, cells)) in rows.iter().zip(cells).enumerate() {
        if index == items {
            lines.extend([Line::new(), Line::new().faint("RUNNING")]);
        }
        if Some(index) == chosen {
            chosen_line = Some(lines.len());
        }
        let mut line = Line::new();
        for (cell, width) in cells.into_iter().zip(widths).filter(|(_, width)| *width > 0) {
            line = line.join(padded(cell, width + 2));
        }
        let age = if columns >= ROOM_FOR_ALL { format!("  {}", when::ago(row.time(), now)) } else { String::new() };
        let room = columns.saturating_sub(age.len());
        lines.push(padded(line.join(gist(row)).fit(room), room).faint(age));
    }
    (lines, chosen_line)
}

fn padded(line: Line, columns: usize) -> Line {
    let missing = columns.saturating_sub(line.width());
    line.plain(" ".repeat(missing))
}

/// What it is, its harness and its folder.
fn leading_cells(row: &Row, has_room: bool) -> [Line; 3] {
    let state = match &row.subject {
        Subject::Item(item) if item.gone.is_some() => Line::new().faint("gone"),
        Subject::Item(item) => Line::new().toned(render::tone(item.level), item.kind.label()),
        Subject::Agent(session) => render::state(session),
    };
    let place = row.place();
    let folder = place.cwd.as_ref().and_then(|cwd| cwd.file_name()).filter(|_| has_room).unwrap_or_default();
    let harness = place.harness.as_ref().map(ToString::to_string).unwrap_or_default();
    [state, Line::from(harness), Line::new().faint(folder).fit(FOLDER_COLUMNS)]
}

/// What is asked for comes before the title, which the preview shows anyway.
fn gist(row: &Row) -> Line {
    let title = row.place().title.as_deref().unwrap_or_default();
    match &row.subject {
        Subject::Item(item) if item.kind.is_request() => {
            let folder = item.place.cwd.as_ref().map(|cwd| format!("{cwd}/")).unwrap_or_default();
            Line::from(item.text.strip_prefix(&folder).unwrap_or(&item.text)).faint(format!("  {title}"))
        }
        Subject::Item(item) if title.is_empty() => Line::from(&item.text),
        Subject::Item(item) => Line::from(title).faint(format!("  {}", item.text)),
        Subject::Agent(_) => {
            let call = row.tracked.as_ref().and_then(|tracked| tracked.current_call.as_deref()).unwrap_or_default();
            Line::from(title).faint(format!("  {}", secrets::mask(call)))
        }
    }
}

pub fn title(row: &Row) -> Line {
    row.place().title.as_ref().map_or_else(|| Line::new().faint("(untitled)"), Line::from)
}

/// The part of a preview that fits, from `scroll`, which is kept within it. A last line says what is below.
pub fn window(lines: impl Iterator<Item = Line>, scroll: &mut usize, columns: usize, rows: usize) -> Vec<Line> {
    let wrapped: Vec<_> = lines.flat_map(|line| line.wrap(columns)).collect();
    *scroll = (*scroll).min(wrapped.len().saturating_sub(rows));
    let mut shown: Vec<_> = wrapped.into_iter().skip(*scroll).collect();
    if shown.len() > rows {
        let hidden = shown.split_off(rows.saturating_sub(1)).len();
        shown.push(Line::new().toned(Tone::Warning, format!("↓ {hidden} more lines")).faint("  Space scrolls"));
    }
    shown
}

pub fn keys(actions: impl Iterator<Item = Action>) -> Line {
    let name = |action: Action| match action.key() {
        Input::Char(letter) => letter.to_string(),
        _ => "Enter".to_owned(),
    };
    let offered = actions.fold(Line::new(), |line, action| line.join(hint(&name(action), action.label())));
    hint("↑↓", "choose").join(offered).join(hint("q", "quit"))
}

pub fn prompt_keys(prompt: &Prompt) -> Line {
    let line = hint("Enter", "send").join(hint("Esc", "back"));
    match prompt.suggestions().as_slice() {
        [] => line,
        suggestions => line.join(hint("Tab", &secrets::mask(&suggestions.join(" / ")))),
    }
}

fn hint(key: &str, label: &str) -> Line {
    Line::from(" ").accent(key).faint(format!(" {label} "))
}
