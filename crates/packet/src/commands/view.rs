//! Packets, drafts and checks on a terminal.

use wb_cli::table::{self, Table};
use wb_cli::{Line, Output, Tone, warn};
use wb_core::{Check, Validity, text};

use crate::render::{self, title_of};
use crate::{DraftItem, DraftRecord, Frozen, Item, PacketRecord, Provenance, State};

/// How many items `freeze` shows. `show` has them all.
const ITEMS_SHOWN: usize = 12;

/// Prints a freeze's notices and its record.
pub fn frozen(out: &mut Output, frozen: &Frozen) {
    frozen.notices.iter().for_each(warn);
    let record = frozen.record();
    out.emit(&record, |out| {
        out.line(Line::new().plain(if frozen.is_new { "Froze " } else { "Unchanged: " }).join(headline(&record)));
        let mut shown: Vec<_> = record.items.iter().collect();
        if shown.len() > ITEMS_SHOWN {
            shown.sort_by_key(|item| std::cmp::Reverse(item.tokens));
            shown.truncate(ITEMS_SHOWN - 2);
        }
        items(out, shown.iter().copied());
        if let more @ 1.. = record.items.len() - shown.len() {
            out.line(
                Line::new().faint(format_args!("  and {more} smaller; `wb-packet show {}` lists all", record.title())),
            );
        }
    });
}

pub fn headline(record: &PacketRecord) -> Line {
    let size = format!("  {}, {}  ", table::count(record.items.len(), "item"), table::count(record.tokens, "token"));
    Line::new().strong(record.title()).plain(size).faint(&record.id).plain(if record.kept { "  kept" } else { "" })
}

pub fn items<'a>(out: &mut Output, items: impl Iterator<Item = &'a Item>) {
    let mut rows = Table::new().right([0]).elastic(1);
    for item in items {
        let marks = [(item.governance, "governance"), (item.pinned, "pinned"), (item.reference.is_some(), "reference")];
        let marks = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned());
        let notes: Vec<_> = marks.chain(render::notes(item)).collect();
        let mut title = Line::new().plain(&item.title);
        if item.title != title_of(&item.source_ref) && item.provenance == Provenance::Source {
            title = title.faint(format_args!("  {}", item.source_ref));
        }
        let tokens = Line::new().faint(format_args!("  {}", table::grouped(item.tokens as u64)));
        rows.row([tokens, title, Line::new().faint(notes.join(", "))]);
    }
    rows.print(out);
}

pub fn check(out: &mut Output, check: &Check) {
    out.emit(check, |out| {
        let title = check.title.as_ref().unwrap_or(&check.subject);
        out.line(Line::new().toned(check.validity.into(), check.validity).plain(" ").strong(title));
        for reason in &check.reasons {
            let tone = if reason.validity == Validity::Invalid { Tone::Bad } else { Tone::Faint };
            out.line(
                Line::new().plain(format_args!("  {}  ", title_of(&reason.source_ref))).toned(tone, &reason.message),
            );
        }
    });
}

pub fn draft(out: &mut Output, record: &DraftRecord) {
    out.emit(record, |out| {
        let included = record.items.iter().filter(|item| item.state == State::Included).count();
        let counts = format!("  {included} of {} included", table::count(record.items.len(), "item"));
        out.line(Line::new().plain("Draft ").strong(&record.name).plain(counts));
        if let Some(task) = &record.task {
            out.line(Line::new().faint("  Task: ").plain(text::summary(task, 300)).fit(out.width()));
        }
        let mut rows = Table::new().right([0, 2]).elastic(1);
        for (number, item) in (1..).zip(&record.items) {
            rows.row(draft_row(number, item));
        }
        rows.print(out);
    });
}

fn draft_row(number: usize, item: &DraftItem) -> [Line; 5] {
    let marks = [
        (item.state != State::Included, item.state.as_str()),
        (item.provenance != Provenance::Source, item.provenance.as_str()),
        (item.governance, "governance"),
        (item.pinned, "pinned"),
        (item.reference, "reference"),
    ];
    let marks: Vec<_> = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).collect();
    let size = item.files.map(|files| table::count(files, "file")).or(item.bytes.map(table::bytes));
    [
        Line::new().faint(format_args!("  {number}")),
        Line::new().toned(if item.state == State::Included { Tone::Plain } else { Tone::Faint }, &item.title),
        Line::new().faint(size.unwrap_or_default()),
        Line::new().faint(marks.join(", ")),
        Line::new().toned(Tone::Warning, item.problem.as_deref().unwrap_or_default()),
    ]
}
