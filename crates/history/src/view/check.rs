//! A session's check on a terminal.

use wb_cli::table::{Table, count};
use wb_cli::{Line, Output, Tone};
use wb_core::{Grade, Result, SessionId};

use super::{ShortIds, fold};
use crate::{FileState, History, SessionCheck};

const FOLDED_LINES: usize = 20;

/// Each changed file with its diff, then those that can't be compared, then the verdict.
pub fn print(check: &SessionCheck, short_id: &str, full: bool, out: &mut Output) {
    for file in &check.files {
        let Some(reason) = file.reason() else { continue };
        let verdict = Line::new().toned(reason.validity.into(), reason.validity);
        out.line(verdict.plain("  ").strong(file.path.display()).plain("  ").faint(reason.message));
        if let FileState::Changed { diff, .. } = &file.state {
            let (shown, hidden) = fold(diff, (!full).then_some(FOLDED_LINES));
            shown.lines().for_each(|line| out.line(diff_line(line)));
            hidden.into_iter().for_each(|note| out.line(Line::from("  ").faint(note)));
        }
        out.blank();
    }

    let record = check.to_record();
    if check.is_tree_missing {
        record.reasons.iter().for_each(|reason| out.line(Line::from(&reason.message)));
    } else if !record.unchecked.is_empty() {
        let mut table = Table::new();
        for file in &record.unchecked {
            table.row([
                Line::new().faint("UNCHECKED"),
                file.source_ref.path_text().into(),
                Line::new().faint(&file.message),
            ]);
        }
        table.print(out);
        out.blank();
    }
    let verdict = match record.observed.grade() {
        Grade::Unknown => Line::new().faint("UNCHECKED"),
        _ => Line::new().toned(record.validity.into(), record.validity),
    };
    out.line(verdict.plain("  ").accent(short_id).plain("  ").plain(tally(check)));
}

fn diff_line(line: &str) -> Line {
    let tone = match line.chars().next() {
        Some('+') => Tone::Good,
        Some('-') => Tone::Bad,
        Some('@') => Tone::Faint,
        _ => Tone::Plain,
    };
    Line::from("  ").toned(tone, line.replace('\t', "    "))
}

fn tally(check: &SessionCheck) -> String {
    if check.files.is_empty() {
        return "its transcript shows no file being read or written".to_owned();
    }
    let word_for = |state: &FileState| match state {
        FileState::Changed { .. } => "changed",
        FileState::Gone => "gone",
        FileState::Unchanged => "unchanged",
        FileState::Unchecked(_) => "unchecked",
    };
    let counts = ["changed", "gone", "unchanged", "unchecked"].into_iter().filter_map(|word| {
        let number = check.files.iter().filter(|file| word_for(&file.state) == word).count();
        (number > 0).then(|| format!("{number} {word}"))
    });
    format!("{}: {}", count(check.files.len(), "file"), counts.collect::<Vec<_>>().join(", "))
}

/// One line, if files have changed since the session saw them. A session that can't be checked gets none.
pub fn mention(session: &SessionId, history: &mut History<'_>, out: &mut Output) -> Result<()> {
    out.flush();
    let Some(check) = history.check(session, None).ok().filter(|check| check.changed().next().is_some()) else {
        return Ok(());
    };
    if let Some(notice) = check.notice_naming(&ShortIds::of_all(history)?.of(session)) {
        out.blank();
        out.line(Line::new().toned(Tone::Warning, format!("Best hit: {notice}")));
    }
    Ok(())
}
