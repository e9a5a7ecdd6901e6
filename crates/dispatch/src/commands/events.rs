use schemars::JsonSchema;
use serde::Serialize;
use wb_cli::value::only_one;
use wb_cli::{Context, Output, when};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Exit, Record, Result, Time};
use wb_store::{ActivityLog, Cursor};

use super::{named_runs, view};
use crate::runs::POLL;
use crate::{Events, Request, Run};

/// Print a run's events, or everything in the activity log
///
/// Each record has a `cursor`. Pass the last one to --cursor to read on from there.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch events 3f2a --follow
  wb-dispatch events --since 1h | jq -r 'select(.kind == \"file-change\") | .paths[]'
  wb-dispatch events -n 1000 --cursor 3:4096")]
pub struct Args {
    /// A run id or its prefix; `-` takes a receipt from stdin
    run: Option<String>,
    /// Go on until the run ends. Without a run, print events from now on
    #[arg(short, long)]
    follow: bool,
    /// Start after the event that had this cursor
    #[arg(long)]
    cursor: Option<Cursor>,
    /// Stop after N events; 0 for all
    #[arg(short = 'n', long = "limit", value_name = "N", default_value_t = 0)]
    limit: usize,
    /// Only events since 3d, yesterday or a date
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Time>,
}

/// An event, and the place in the log just after it.
#[derive(Serialize, JsonSchema)]
struct EventWithCursor<'a> {
    #[serde(flatten)]
    event: &'a Activity,
    cursor: String,
}

impl Record for EventWithCursor<'_> {
    const TYPE: &'static str = Activity::TYPE;
    const VERSION: u32 = Activity::VERSION;
}

/// Which events to print, and for how long.
pub struct PrintOptions<'a> {
    run: Option<&'a Run>,
    follow: bool,
    limit: usize,
    since: Option<Time>,
    /// Leaves out the events that only repeat the receipt or the result.
    brief: bool,
}

impl<'a> PrintOptions<'a> {
    pub fn progress(run: &'a Run) -> Self {
        Self { run: Some(run), follow: true, limit: 0, since: None, brief: true }
    }

    /// An event's request. Only while that is open, and a single run is being read.
    fn open_request(&self, event: &Activity) -> Option<Request> {
        let id = event.kind.request()?;
        self.run?.requests().ok()?.into_iter().find(|request| request.id == id)
    }

    fn wants(&self, event: &Activity) -> bool {
        use ActivityKind::{ApprovalRequired, FileChange, HarnessError, NeedsUserInput, RequestResolved, ToolStarted};
        let is_progress = matches!(
            event.kind,
            ToolStarted(_)
                | FileChange { .. }
                | ApprovalRequired(_)
                | NeedsUserInput(_)
                | RequestResolved(_)
                | HarnessError
        );
        (is_progress || !self.brief) && self.since.is_none_or(|since| event.time >= since)
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let places = &context.places;
    let run = args.run.clone().map(|run| only_one(named_runs(places, vec![run])?, "run")).transpose()?;
    let events = match (&run, args.cursor) {
        (Some(run), cursor) => run.events(cursor.unwrap_or_default())?,
        (None, None) if args.follow && args.since.is_none() => Events::all(places, ActivityLog::new(places).end()?)?,
        (None, cursor) => Events::all(places, cursor.unwrap_or_default())?,
    };
    let options =
        PrintOptions { run: run.as_ref(), follow: args.follow, limit: args.limit, since: args.since, brief: false };
    Ok(Exit::yes_if(print(&mut context.out, events, &options)? > 0))
}

/// Returns how many events it printed.
pub fn print(out: &mut Output, mut events: Events, options: &PrintOptions<'_>) -> Result<usize> {
    let mut printed = 0;
    loop {
        // Checked before reading, so that the last events of a run that has ended are not missed.
        let has_ended = options.run.map(Run::result).transpose()?.flatten().is_some();
        while let Some(item) = events.next() {
            let event = match item {
                Ok(event) if options.wants(&event) => event,
                Ok(_) => continue,
                Err(damage) => {
                    wb_cli::warn(damage);
                    continue;
                }
            };
            print_event(out, &event, events.cursor(), options);
            printed += 1;
            if printed == options.limit || out.is_closed() {
                return Ok(printed);
            }
        }
        out.flush();
        if has_ended || !options.follow || out.is_closed() {
            return Ok(printed);
        }
        std::thread::sleep(POLL);
    }
}

fn print_event(out: &mut Output, event: &Activity, cursor: Cursor, options: &PrintOptions<'_>) {
    out.emit(&EventWithCursor { event, cursor: cursor.to_string() }, |out| {
        view::event(out, event, options.run.is_none());
        if let Some(request) = options.open_request(event) {
            request.diff.iter().for_each(|diff| view::diff(out, diff));
            view::next_step(out, &view::answer_command(&request.run, &request.id, request.kind));
        }
    });
}
