//! How records read on a terminal.

use wb_cli::table::count;
use wb_cli::{Line, Output, Tone, when};

use crate::library::Obstacle;
use crate::model::Values;
use crate::replay::each::{RowResult, RowStatus};
use crate::replay::{Gate, GateStatus};
use crate::{Recording, Status, Workflow};

/// Only a state that needs the user's attention is coloured.
pub fn state(recording: &Recording) -> Line {
    let gaps = if recording.gaps > 0 { format!(", {}", count(recording.gaps, "gap")) } else { String::new() };
    match recording.status {
        _ if recording.surface.is_none() => Line::new().faint(recording.origin),
        Status::Completed => Line::new().faint(count(recording.steps, "step")).toned(Tone::Warning, gaps),
        Status::Incomplete => Line::new().toned(Tone::Bad, "recording"),
        Status::Interrupted => Line::new().toned(Tone::Warning, "interrupted"),
    }
}

pub fn recording(recording: Recording, out: &mut Output) {
    let recording = recording.brief();
    out.emit(&recording, |out| {
        out.line(
            Line::new().accent(&recording.id).plain("  ").strong(&recording.title).plain("  ").join(state(&recording)),
        );
        out.line(Line::new().faint(match (recording.status, recording.limit_at) {
            (Status::Incomplete, Some(limit)) => {
                format!("It ends with `wb-record stop`, or by itself at {}.", when::minute(limit))
            }
            (Status::Completed, _) => format!(
                "Read it with `wb-record show {0}`; make it replayable with `wb-record workflow {0}`.",
                recording.id
            ),
            _ => recording.reason.clone().unwrap_or_default(),
        }));
    });
}

pub fn obstacles(obstacles: &[Obstacle]) {
    for Obstacle { step, reason } in obstacles {
        wb_cli::warn(format!("step {step} can't be replayed: {reason}"));
    }
}

pub fn workflow(workflow: &Workflow, out: &mut Output) {
    out.emit(workflow, |out| {
        out.exact(&workflow.text);
        out.blank();
        out.line(Line::new().faint("Run it with ").accent(format!("wb-record replay {}", workflow.id)));
    });
}

fn counted(number: usize, of: usize) -> String {
    format!("{number:>width$}/{of} ", width = of.to_string().len())
}

fn values_read(read: &Values) -> String {
    read.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
}

pub fn row(row: &RowResult, out: &mut Output) {
    out.emit(row, |out| {
        let tone = match row.status {
            RowStatus::Passed => Tone::Good,
            RowStatus::Skipped => Tone::Accent,
            RowStatus::Failed => Tone::Bad,
            RowStatus::Unknown => Tone::Warning,
        };
        let text = if row.read.is_empty() || row.status != RowStatus::Passed {
            row.text.clone()
        } else {
            values_read(&row.read)
        };
        let start = Line::new().faint(counted(row.row, row.of)).toned(tone, format!("{:9}", row.status));
        out.line(start.faint(format!("line {}  ", row.line)).plain(text));
    });
    out.flush();
}

pub fn gate(gate: &Gate, out: &mut Output) {
    out.emit(gate, |out| {
        let tone = match gate.status {
            GateStatus::Passed => Tone::Good,
            GateStatus::Skipped | GateStatus::Planned | GateStatus::Open => Tone::Accent,
            GateStatus::NeedsAllow | GateStatus::Unknown => Tone::Warning,
            _ => Tone::Bad,
        };
        let number = counted(gate.gate, gate.of);
        let note = |text: String| Line::new().plain(" ".repeat(number.len() + 13)).faint(text);
        out.line(Line::new().faint(&number).toned(tone, format!("{:13}", gate.status)).plain(&gate.text));
        if !matches!(gate.status, GateStatus::Passed | GateStatus::Skipped) && !gate.expect.is_empty() {
            out.line(note(format!("expected: {}", gate.expect)));
        }
        if let Some(found) = &gate.found {
            out.line(note(found.clone()));
        }
        let is_last = gate.gate == gate.of || gate.status.exit() != wb_core::Exit::Yes;
        if is_last && !gate.read.is_empty() {
            out.line(Line::new().plain(values_read(&gate.read)));
        }
        if let Some(trace) = gate.trace.as_ref().filter(|_| is_last) {
            out.line(note(format!("the page's outline is in {trace}")));
        }
        if gate.status == GateStatus::Open {
            out.line(note(format!(
                "in {}; then: wb-record replay {} --step --gate {} --evidence -",
                gate.place, gate.replay, gate.gate
            )));
        }
    });
    out.flush();
}
