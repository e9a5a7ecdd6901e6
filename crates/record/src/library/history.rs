//! The Markdown History. The same events always give the same text.

use std::time::Duration;

use wb_cli::markup::{Escape, escape_markdown};
use wb_cli::table::count;
use wb_core::Time;

use super::{Manifest, Status};
use crate::model::{Action, Event, Step};
use crate::rules::{guard, proof};

const WINDOW: Duration = Duration::from_secs(600);

pub fn render(manifest: &Manifest, events: &[Event], steps: &[Step], damaged: usize) -> String {
    // A JSON string is YAML too, but for the control characters that JSON lets through.
    let title = serde_json::Value::from(wb_cli::neutralise(&manifest.title));
    let mut lines = vec![
        format!(
            "---\nid: {}\ntitle: {title}\nstatus: {}\nsurface: {}\nstarted: {}\n---\n",
            manifest.id, manifest.status, manifest.surface, manifest.started_at
        ),
        format!("# {}\n", plain(&manifest.title)),
    ];
    lines.push(overview(manifest, events.len(), steps.len()));
    if damaged > 0 {
        lines.push(format!("{} of the events could not be read.", count(damaged, "line")));
    }
    if !steps.is_empty() {
        lines.push("\n## Steps\n".to_owned());
        lines.extend(steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}", sentence(step))));
    }
    lines.extend(timeline(events));
    lines.join("\n") + "\n"
}

fn overview(manifest: &Manifest, events: usize, steps: usize) -> String {
    let ending = match (manifest.status, &manifest.reason) {
        (Status::Incomplete, _) | (_, None) => "Still recording.".to_owned(),
        (Status::Completed, Some(reason)) => format!("Ended: {}.", plain(reason)),
        (Status::Interrupted, Some(reason)) => {
            format!("Interrupted: {}. Its last moments may be missing.", plain(reason))
        }
    };
    format!("{}, {} and {}. {ending}", count(events, "event"), count(steps, "step"), count(manifest.gaps, "gap"))
}

/// The events but for scrolling, under one heading for each ten minutes.
fn timeline(events: &[Event]) -> Vec<String> {
    let window_millis = WINDOW.as_millis() as i64;
    let window = |time: Time| time.millis() / window_millis;
    let mut lines = Vec::new();
    for part in events.chunk_by(|a, b| window(a.time) == window(b.time)) {
        let start = Time::from_millis(window(part[0].time) * window_millis).unwrap_or(part[0].time);
        let from = start.timestamp().strftime("%Y-%m-%d %H:%M");
        let to = start.plus(WINDOW).timestamp().strftime("%H:%M");
        lines.push(format!("\n## {from} to {to} UTC\n"));
        for event in part.iter().filter(|event| event.step.action != Action::Scroll) {
            lines.push(format!("- {} {}", event.time.timestamp().strftime("%H:%M:%S"), plain(&event.text)));
        }
    }
    lines
}

/// A step with what must follow it, and what it needs to be allowed.
pub fn sentence(step: &Step) -> String {
    let mut sentence = if step.optional { format!("{step}, if it is there") } else { step.to_string() };
    let is_obvious = step.action == Action::Open || step.is_filling() || matches!(step.action, Action::Drag { .. });
    let expected = proof::expectation(step, 1);
    if !expected.is_empty() && (!is_obvious || !step.expects.is_empty()) {
        sentence += &format!(", and {expected}");
    }
    sentence.extend(step.reads.iter().map(|pattern| format!("; read “{}”", pattern.readable())));
    sentence += ".";
    if !step.guards.is_empty() {
        sentence += &format!(" Needs --allow {}.", guard::list(&step.guards, ","));
    }
    plain(&sentence)
}

/// Keeps a page's text from becoming a link, an image, HTML or a line of its own.
pub fn plain(text: &str) -> String {
    let line = crate::model::collapse_spaces(&wb_cli::neutralise(text));
    escape_markdown(&line, Escape::Links)
}
