//! How records read on a terminal.

use wb_cli::table::count;
use wb_cli::{Line, Output, Tone, when};

use crate::replay::{Gate, GateStatus};
use crate::{Recording, Status};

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

pub fn gate(gate: &Gate, out: &mut Output) {
    out.emit(gate, |out| {
        let tone = match gate.status {
            GateStatus::Passed => Tone::Good,
            GateStatus::Planned | GateStatus::Open => Tone::Accent,
            GateStatus::NeedsAllow | GateStatus::Unknown => Tone::Warning,
            _ => Tone::Bad,
        };
        let number = format!("{:>width$}/{} ", gate.gate, gate.of, width = gate.of.to_string().len());
        let note = |text: String| Line::new().plain(" ".repeat(number.len() + 13)).faint(text);
        out.line(Line::new().faint(&number).toned(tone, format!("{:13}", gate.status)).plain(&gate.text));
        if gate.status != GateStatus::Passed && !gate.expect.is_empty() {
            out.line(note(format!("expected: {}", gate.expect)));
        }
        if let Some(found) = &gate.found {
            out.line(note(found.clone()));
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
