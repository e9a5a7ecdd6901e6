use wb_cli::table::Table;
use wb_cli::value::only_one;
use wb_cli::{Context, Line, Output, when};
use wb_core::{Error, ErrorCode, Exit, Result, text};
use wb_store::Places;

use super::{named_runs, view};
use crate::{Request, Summary};

/// Show a run: where it stands, what it waits for, its receipt and its result
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch show 3f2a
  wb-dispatch show 3f2a --reply > answer.md
  diff <(wb-dispatch show 3f2a --sent) <(wb-packet render auth)")]
pub struct Args {
    /// A run id or its prefix; `-` takes a receipt from stdin
    run: Option<String>,
    /// Print just the text that was sent, and after a blank line each that --attempts sent
    #[arg(long, conflicts_with = "reply")]
    sent: bool,
    /// Print just the final reply; exit 4 while the run goes on
    #[arg(long)]
    reply: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let run = only_one(named_runs(&context.places, args.run.into_iter().collect())?, "run")?;
    let id = run.id();
    let out = &mut context.out;
    if args.sent {
        let unsent = || Error::refused(ErrorCode::NotSent, format!("run {id} has sent nothing"));
        print_verbatim(out, &run.sent_text()?.ok_or_else(|| unsent().with_hint(format!("wb-dispatch show {id}")))?);
        run.follow_ups()?.iter().for_each(|text| print_verbatim(out, &format!("\n\n{text}")));
        return Ok(Exit::Yes);
    }
    if args.reply {
        let running =
            || Error::new(ErrorCode::StillRunning, format!("run {id} has not ended")).with_exit(Exit::Unknown);
        let result = run.result()?.ok_or_else(|| running().with_hint(format!("wb-dispatch wait {id}")))?;
        print_verbatim(out, &result.text);
        result.message.iter().for_each(wb_cli::warn);
        return Ok(result.outcome.exit());
    }

    let summary = run.summary()?;
    out.emit(&summary, |out| describe(out, &context.places, &summary));
    if let Some(receipt) = run.receipt()? {
        out.emit(&receipt, |_| {});
    }
    if let Some(result) = run.result()? {
        out.emit(&result, |out| view::result(out, &result));
    }
    Ok(Exit::Yes)
}

/// Prints the text byte for byte. Only a terminal gets a final newline added.
fn print_verbatim(out: &mut Output, text: &str) {
    out.exact(text);
    if out.on_terminal() && !text.is_empty() && !text.ends_with('\n') {
        out.blank();
    }
}

fn describe(out: &mut Output, places: &Places, run: &Summary) {
    let heading = Line::new().accent(&run.id).plain("  ").join(view::state(run)).plain("  ").strong(&run.title);
    out.line(heading.fit(out.width()));
    let binding = &run.binding;
    let head = binding.head.as_deref().map(|head| text::head(head, 8).to_owned());
    let place = [Some(places.abbreviate(&binding.cwd)), binding.branch.clone(), head].into_iter().flatten();
    let facts = [
        ("receipt", run.status.map(|status| format!("{status} ({})", run.harness))),
        ("session", run.session.as_ref().map(ToString::to_string)),
        ("packet", run.packet.clone()),
        ("key", run.key.clone()),
        ("folder", Some(place.collect::<Vec<_>>().join("  "))),
        ("started", Some(when::minute(run.started_at))),
        ("ended", run.ended_at.map(when::minute)),
    ];
    let mut table = Table::new();
    for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        table.row([Line::new().faint(format_args!("  {name}")), value.into()]);
    }
    table.print(out);
    run.requests.iter().for_each(|request| describe_request(out, request));
}

/// Nothing is cut short, because a person will allow or deny the request on what they see here.
fn describe_request(out: &mut Output, request: &Request) {
    let asker = request.agent.as_ref().map(|agent| format!(", from subagent {agent}")).unwrap_or_default();
    let note = format!("  {}{asker}, open until {}", request.tool, when::minute(request.deadline));
    out.blank();
    out.line(Line::new().toned(wb_cli::Tone::Warning, request.kind).faint(note));
    request.text.lines().for_each(|line| out.line(format!("  {line}")));
    request.diff.iter().for_each(|diff| view::diff(out, diff));
    let detail = request.detail.iter().filter(|detail| **detail != request.text && request.diff.is_none());
    for line in detail.flat_map(|detail| detail.lines()) {
        out.line(Line::new().faint(format_args!("  {line}")));
    }
    view::next_step(out, &view::answer_command(&request.run, &request.id, request.kind));
}
