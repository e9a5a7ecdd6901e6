use clap::builder::{PossibleValuesParser, TypedValueParser};
use wb_cli::table::Table;
use wb_cli::{Context, Line, Tone, warn};
use wb_core::{Error, ErrorCode, Exit, Harness, Result};
use wb_store::Places;

use crate::setup::{self, Action, Extra, Report, Request, Target, obstacles};

/// Register wb's hooks, MCP server and skill with your harnesses
///
/// It merges into their settings, backs them up first, and changes nothing the second time. Run it again after
/// upgrading wb.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb setup --dry-run
  wb setup
  wb setup --harness claude --with phone,record
  wb setup --remove --with phone
  wb setup --remove")]
pub struct Args {
    /// Only these harnesses [default: those found]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = harness_parser())]
    harness: Vec<Harness>,
    /// Give agents these tools too; with --remove, take out only these
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    with: Vec<Extra>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out what set-up added, and nothing else
    #[arg(long)]
    remove: bool,
    /// Write through symlinks, for settings that are kept in a dotfiles folder
    #[arg(long)]
    follow_symlinks: bool,
}

fn harness_parser() -> impl TypedValueParser<Value = Harness> {
    PossibleValuesParser::new(setup::harnesses().map(|harness| harness.id.as_str()))
        .try_map(|name| name.parse::<Harness>())
}

pub fn run(mut args: Args, context: &mut Context) -> Result<Exit> {
    args.harness.sort();
    args.harness.dedup();
    let targets = match args.harness.as_slice() {
        [] => Target::found(&context.places),
        named => named.iter().flat_map(|harness| Target::named(&context.places, harness)).collect(),
    };
    if targets.is_empty() && !args.remove {
        let titles: Vec<_> = setup::harnesses().map(|harness| harness.title).collect();
        return Err(Error::refused(ErrorCode::NoHarness, format!("none of these was found: {}", titles.join(", ")))
            .with_hint("install one, or name it with --harness"));
    }
    let extras = args.with.into_iter().collect();
    let request = Request { extras, remove: args.remove, dry_run: args.dry_run, follow_symlinks: args.follow_symlinks };
    let report = setup::run(&context.places, &targets, &request)?;

    super::report_recovery(&report.recovery, "set-up");
    if context.out.is_text() {
        describe(&report, &request, context);
    } else {
        report.steps.iter().for_each(|step| context.out.record(step));
    }
    context.out.flush();
    if !request.dry_run && !request.remove {
        targets.iter().for_each(|target| warn_of_obstacles(&context.places, target));
    }

    let mut errors: Vec<_> = report.refused.into_iter().map(left_alone).collect();
    errors.sort_by_key(|error| error.exit);
    let worst = errors.pop();
    for error in errors {
        warn(format!("{error}; {}", error.hint.as_deref().unwrap_or_default()));
    }
    worst.map_or(Ok(Exit::Yes), Err)
}

fn warn_of_obstacles(places: &Places, target: &Target) {
    if let Some(side) = obstacles::side_effect(places, target) {
        warn(format!("{}; {}", side.effect, side.cure));
    }
    if let Ok(Some(trust)) = obstacles::trust(places, target)
        && trust.skipped > 0
    {
        warn(format!("{} skips hooks until you trust them: {}", target.harness.title, trust.how_to_give));
    }
}

fn left_alone((harness, error): (Harness, Error)) -> Error {
    error.within(format_args!("{harness} was left alone"))
}

fn describe(report: &Report, request: &Request, context: &mut Context) {
    let mut table = Table::new();
    for step in report.steps.iter().filter(|step| step.action != Action::Unchanged) {
        let action = match step.action {
            Action::Kept => Line::new().toned(Tone::Warning, "kept yours"),
            _ if request.remove => Line::from(if request.dry_run { "would remove" } else { "removed" }),
            Action::Created if request.dry_run => Line::from("would create"),
            _ if request.dry_run => Line::from("would update"),
            action => Line::new().toned(Tone::Good, action),
        };
        let owner = step.harness.as_ref().map_or("wb", Harness::as_str);
        let path = Line::new().faint(context.places.abbreviate(&step.path));
        table.row([Line::new().strong(owner), Line::from(step.part.as_str()), action, path]);
    }
    table.print(&mut context.out);

    let changed = report.steps.iter().any(|step| step.action.is_change());
    if !changed {
        if report.refused.is_empty() {
            context.out.line(if request.remove { "There is nothing to remove." } else { "Everything is set up." });
        }
        return;
    }
    context.out.blank();
    if let Some(backups) = &report.backups {
        context.out.line(format!("The files as they were are in {}.", context.places.abbreviate(backups)));
    }
    context.out.line(match request {
        Request { dry_run: true, .. } => Line::from("Nothing was changed."),
        Request { remove: true, .. } => Line::from("Sessions that are open keep using wb until they end."),
        _ => Line::from("New sessions will use it. ").accent("wb doctor").plain(" checks the result."),
    });
}
