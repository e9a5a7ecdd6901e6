//! Records as they read on a terminal.

use wb_cli::table::{Table, count};
use wb_cli::{Context, Line, Output, Tone};
use wb_core::text::summary;

use crate::{Element, Mirror, MirrorState, Observation, Outcome, ReadBack, Task};

pub fn task(out: &mut Output, task: &Task) {
    let (tone, state) = match task.outcome {
        None => (Tone::Good, "open"),
        Some(outcome @ (Outcome::Blocked | Outcome::Unknown)) => (Tone::Warning, outcome.as_str()),
        Some(outcome) => (Tone::Plain, outcome.as_str()),
    };
    let head = Line::new().accent(&task.id).plain("  ").toned(tone, state).plain("  ");
    out.line(head.strong(summary(&task.objective, 200)).fit(out.width()));
    if let Some(why) = &task.summary {
        out.line(format!("  {}", summary(why, 2000)));
    }
    if let Some(session) = &task.session {
        out.line(Line::new().faint(format!("  Opened by {session}")));
    }
    for device in &task.devices {
        let mut line = Line::new().plain(format!("  {}", device.id));
        if task.outcome.is_none() {
            line = line.faint(format!("  {} left", count(device.operations_left, "operation")));
        }
        if let Some(action) = &device.last_action {
            line = line.faint(format!("  last: {action}"));
        }
        out.line(if device.outcome_unknown { line.toned(Tone::Bad, "  outcome unknown") } else { line });
    }
    for note in &task.notes {
        out.line(Line::new().faint(format!("  Note: {note}")));
    }
}

pub fn emit_observation(Context { out, places, .. }: &mut Context, seen: &Observation) {
    out.emit(seen, |out| {
        let app = seen.foreground.as_deref().unwrap_or("unknown app");
        let effect = match seen.changed {
            Some(true) => "  screen changed",
            Some(false) => "  no change",
            None => "",
        };
        let about = format!("  {}  {}×{}  {app}", seen.device, seen.width, seen.height);
        out.line(Line::new().accent(&seen.id).plain(about).strong(effect));
        out.line(Line::new().faint(format!("  {}", places.abbreviate(&seen.path))));
        let warnings = [
            (seen.settled == Some(false)).then_some("The screen was still moving."),
            seen.blank.then_some("The picture is black: the app forbids capture, or the screen is off."),
            seen.after_unknown.then_some("An earlier action may or may not have run. Look before you repeat it."),
            (seen.read_back == Some(ReadBack::Unknown)).then_some("The field's text can't be read back."),
            seen.elements_problem.as_deref(),
        ];
        for warning in warnings.into_iter().flatten() {
            out.line(Line::new().toned(Tone::Warning, format!("  {warning}")));
        }
        print_elements(out, seen.elements.as_deref().unwrap_or_default());
    });
}

fn print_elements(out: &mut Output, elements: &[Element]) {
    let mut table = Table::new().right([0]).elastic(1);
    for element in elements {
        let states = [
            element.checked.map(|checked| if checked { "on" } else { "off" }),
            (!element.enabled).then_some("disabled"),
            element.focused.then_some("focused"),
        ];
        let number = format!("  {}", element.number);
        let id = element.id.as_deref().and_then(|id| id.rsplit(":id/").next());
        table.row([
            if element.tappable { Line::new().accent(number) } else { Line::new().faint(number) },
            Line::new().plain(&element.label),
            Line::new().plain(states.into_iter().flatten().collect::<Vec<_>>().join(", ")),
            Line::new().faint(id.map_or_else(|| element.kind.clone(), |id| format!("{} #{id}", element.kind))),
        ]);
    }
    table.print(out);
}

pub fn emit_mirror(out: &mut Output, mirror: &Mirror) {
    let tone = if mirror.state == MirrorState::Ended { Tone::Warning } else { Tone::Plain };
    let why = mirror.message.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
    let line = Line::new().plain("Window of ").accent(&mirror.id).toned(tone, format!("  {}{why}", mirror.state));
    out.emit(mirror, |out| out.line(line));
}
