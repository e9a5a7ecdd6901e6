use std::path::{Path, PathBuf};

use wb_cli::table::Table;
use wb_cli::{Context, Line, Output, Tone, input, shell_line};
use wb_core::{Exit, Result};
use wb_store::read;

use super::section;
use crate::commands::report_recovery;
use crate::profile::{self, Binding, Preview};

pub const LIMIT: u64 = 64 << 20;

/// Preview a bundle's import, or carry out that preview
///
/// Without --apply nothing changes. An import only adds: one conflict stops all of it, with exit 1. It reads Yunmin
/// Workbench's bundles too.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb profile import laptop.json
  wb profile import laptop.json --apply 3fa81c07b02e")]
pub struct Args {
    /// The bundle, or - for stdin
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// Import it, if the preview still has this digest
    #[arg(long, value_name = "DIGEST")]
    apply: Option<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let text = if args.file == Path::new("-") { input::text()? } else { read::text(&context.path(&args.file), LIMIT)? };
    let outcome = match &args.apply {
        None => profile::preview(&context.places, &context.config, &text),
        Some(digest) => profile::apply(&context.places, &text, digest, |recovery| report_recovery(recovery, "import")),
    };
    let preview = outcome.map_err(|error| error.within(args.file.display()))?;
    context.out.emit(&preview, |out| describe(&preview, &args.file.to_string_lossy(), out));
    Ok(Exit::yes_if(preview.can_import))
}

fn describe(preview: &Preview, file: &str, out: &mut Output) {
    section(out, Line::new().strong(if preview.applied { "Added" } else { "To add" }), &preview.additions);
    section(out, Line::new().strong("Left out"), &preview.left_out);
    if !preview.projects.is_empty() {
        out.line(Line::new().strong("Projects"));
        let mut table = Table::new();
        for project in &preview.projects {
            let (tone, place) = match (project.status, &project.root, &project.locator) {
                (Binding::Conflict, Some(root), _) => (Tone::Bad, root.display().to_string()),
                (_, Some(root), _) => (Tone::Good, root.display().to_string()),
                (_, None, locator) => (Tone::Warning, locator.iter().map(|was| format!("was at {was}")).collect()),
            };
            table.row([
                Line::from(format!("  {}", project.id)),
                Line::new().toned(tone, project.status),
                Line::new().faint(place),
            ]);
        }
        table.print(out);
        out.blank();
    }
    section(out, Line::new().toned(Tone::Bad, "Conflicts"), &preview.conflicts);

    if !preview.can_import {
        out.line("Nothing can be imported until each conflict is settled.");
    } else if preview.additions.is_empty() {
        out.line("All of it is here already.");
    } else if !preview.applied {
        let command = shell_line(["wb", "profile", "import", file, "--apply", &preview.digest.short()]);
        out.line(Line::from("Nothing was changed. To import it: ").accent(command));
    } else {
        out.line("Imported.");
        for project in preview.projects.iter().filter(|project| project.root.is_none()) {
            out.line(Line::from("Next: ").accent(shell_line(["wb", "profile", "rebind", &project.id, "DIR"])));
        }
    }
}
