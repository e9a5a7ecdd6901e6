use wb_cli::table::{Table, compact};
use wb_cli::{Context, Line, Tone};
use wb_core::{Exit, Result, Validity};

use super::{named_runs, view};
use crate::comparison::{Comparer, Comparison, Verification};

/// Set runs side by side: outcome, verification, files, lines, time, tokens and cost
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch compare 3f2a 9c41
  wb-dispatch send fix --to claude,codex --worktree --verify 'cargo test' --wait | wb-dispatch compare")]
pub struct Args {
    /// Run ids or their prefixes; `-` takes records from stdin
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
}

const HEADINGS: [&str; 9] = ["run", "harness", "outcome", "verify", "files", "lines", "time", "tokens", "cost"];

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let Context { places, config, out, .. } = context;
    let runs = named_runs(places, args.runs)?;
    let mut comparer = Comparer::new(places, config);
    let mut table = Table::new().right(4..HEADINGS.len());
    table.row(HEADINGS.map(|heading| Line::new().faint(heading)));
    for run in &runs {
        let figures = comparer.figures_of(run)?;
        out.emit(&figures, |_| table.row(row(&figures)));
    }
    if out.is_text() {
        table.print(out);
    }
    Ok(Exit::Yes)
}

fn row(figures: &Comparison) -> [Line; 9] {
    let known = |text: Option<String>| text.map_or_else(|| Line::new().faint("-"), Line::from);
    let lines = figures.insertions.zip(figures.deletions);
    [
        Line::new().accent(&figures.run),
        figures.harness.as_str().into(),
        figures
            .outcome
            .map_or_else(|| Line::new().strong("running"), |it| Line::new().toned(view::outcome_tone(it), it)),
        figures.verify.as_ref().map_or_else(|| known(None), verification),
        known(figures.files.map(|files| files.to_string())),
        known(lines.map(|(insertions, deletions)| format!("+{insertions} -{deletions}"))),
        duration(figures.seconds as u64).into(),
        known(figures.tokens.map(compact)),
        known(
            figures.cost.map(|dollars| if dollars < 0.005 { "< $0.01".to_owned() } else { format!("${dollars:.2}") }),
        ),
    ]
}

fn verification(verify: &Verification) -> Line {
    match (verify.exit, verify.validity) {
        (0, Validity::Current) => Line::new().toned(Tone::Good, "passed"),
        (0, _) => Line::new().toned(Tone::Warning, "passed, stale"),
        (exit, _) => Line::new().toned(Tone::Bad, format_args!("exit {exit}")),
    }
}

fn duration(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds}s"),
        60..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        _ => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}
