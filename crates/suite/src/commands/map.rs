//! What bare `wb` prints.

use wb_cli::table::Table;
use wb_cli::{Context, Line, Output};
use wb_core::{Exit, Result};

use crate::tools::TOOLS;

/// What a user would say, and what they type. A long command is broken so that it fits 80 columns.
const JOBS: [(&str, &str); 6] = [
    ("Why did we choose that?", "wb history ask why did we choose vite"),
    ("Why is this line like this?", "wb history blame src/parse.rs:393"),
    ("Is what that agent knows still so?", "wb history check last"),
    ("I hit my limit; carry on in Codex", "wb handoff --to codex"),
    (
        "Let three try, and keep what passes",
        "wb dispatch send fix --worktree \\\n  --to claude,codex,gemini \\\n  --verify 'cargo test'",
    ),
    ("Who is waiting for me?", "wb attention top"),
];

pub fn run(context: &mut Context) -> Result<Exit> {
    let wb = super::command();
    let out = &mut context.out;
    let about = |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    out.line(Line::new().strong("wb").plain(": ").plain(about(&wb)));
    out.blank();
    print_jobs(out);
    out.blank();

    let (tools, own): (Vec<_>, Vec<_>) =
        wb.get_subcommands().partition(|command| TOOLS.iter().any(|tool| tool.name == command.get_name()));
    let mut table = Table::new().elastic(1);
    for tool in tools {
        table.row([Line::from("  ").accent(tool.get_name()), Line::from(about(tool))]);
    }
    table.print(out);
    out.line(Line::from("  ").accent(own.iter().map(|command| command.get_name()).collect::<Vec<_>>().join(" ")));
    out.blank();
    out.line(Line::from("Start with ").accent("wb demo").plain(". Every command has ").accent("--help").plain("."));
    Ok(Exit::Yes)
}

fn print_jobs(out: &mut Output) {
    let width = JOBS.iter().map(|(question, _)| question.len()).max().unwrap_or_default();
    for (question, command) in JOBS {
        let left_column = std::iter::once(question).chain(std::iter::repeat(""));
        for (left, right) in left_column.zip(command.lines()) {
            out.line(Line::from(format!("  {left:width$}  ")).accent(right));
        }
    }
}
