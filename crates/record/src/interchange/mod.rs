//! Other programs' recordings in, and ours out. An import passes through the same redaction as a capture.

mod exportable;
mod locator;
mod memmy;
mod playwright;
mod recorder_export;
mod recorder_json;

pub use playwright::export as export_test;
pub use recorder_export::export;
use wb_core::{Error, ErrorCode, Result, Time};

use crate::backend::Signal;
use crate::capture::{KeptText, Session};
use crate::library::{Library, Manifest, Provenance, Recording, Status, Writer};
use crate::model::Surface;
use crate::rules::scope::Scope;

struct Import {
    title: String,
    surface: Surface,
    status: Status,
    signals: Vec<(Time, Signal)>,
}

/// Reads Chrome DevTools Recorder JSON or Memmy's events.jsonl into a recording.
pub fn import(library: Library, text: &str, title: Option<&str>, keep_values: bool) -> Result<Recording> {
    let now = wb_store::now();
    let is_memmy =
        text.lines().find(|line| !line.trim().is_empty()).is_some_and(|line| line.contains("human_history_metadata"));
    let import = if is_memmy { memmy::read(text, now) } else { recorder_json::read(text, now) }?;
    let started_at = import.signals.first().map_or(now, |(time, _)| *time);
    let mut session = Session::new(Scope::default(), if keep_values { KeptText::Values } else { KeptText::Nothing });
    import.signals.into_iter().for_each(|(time, signal)| session.take(signal, time));

    let title = title.map_or_else(|| session.redactor().text(&import.title).to_string(), str::to_owned);
    let manifest = Manifest::new(&title, import.surface, Provenance::Imported, started_at);
    let _lock = library.recorder(&manifest.id).claim()?;
    let mut writer = Writer::new(library, manifest);
    writer.append(session.finish())?;
    writer.end(
        import.status,
        if import.status == Status::Completed { "imported" } else { "the imported file has no clean end" },
        now,
    )?;
    library.load_recording(writer.manifest)
}

/// Bounds memory. It is checked while a file is read, because a small file can hold very many events.
fn require_room(events: usize) -> Result<()> {
    if events > 3 * crate::capture::recorder::EVENT_LIMIT {
        return Err(
            Error::new(ErrorCode::TooLarge, "it has more events than a recording may").with_hint("import a part of it")
        );
    }
    Ok(())
}

/// The parser's own words may quote a value, so only the place is given.
fn malformed(line: usize) -> Error {
    Error::new(
        ErrorCode::MalformedImport,
        format!("line {line} is neither Chrome DevTools Recorder JSON nor Memmy's events.jsonl"),
    )
    .with_hint("in the Recorder panel, export the flow as JSON")
}
