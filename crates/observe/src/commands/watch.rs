use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use wb_cli::table::count;
use wb_cli::{Context, Line, Output, when};
use wb_core::{Error, ErrorCode, Exit, Result, Scheme};
use wb_store::unix;

use crate::{Change, Watch};

/// Print a record whenever a file, or a source of a piped record or packet, changes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wb-observe watch src 'docs/**/*.md'
  wb-packet show auth | wb-observe watch - --once && wb-packet refresh auth
  wb-observe overlay --here | wb-observe watch -")]
pub struct Args {
    /// Files, path:40-90, folders and globs, or - for records on stdin
    #[arg(value_name = "PATH", default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<OsString>,
    /// End after the first changes
    #[arg(long)]
    once: bool,
    /// End after this long, with exit 4 if nothing changed
    #[arg(long, value_name = "DURATION", value_parser = when::duration)]
    timeout: Option<Duration>,
    /// Allow paths outside the project
    #[arg(long)]
    outside: bool,
}

/// How often we ask whether anybody still reads.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let chosen = context.chosen_dir().map(Path::to_owned);
    let Context { places, config, dir, out, .. } = context;
    let resolver = super::resolver(places, config, dir, args.outside)?;
    let mut watch = Watch::default();
    if args.paths.iter().any(|path| path == "-") {
        for record in super::check::piped_records()? {
            watch.add_record(&resolver, chosen.as_deref(), &record)?;
        }
    }
    for path in args.paths.iter().filter(|path| *path != "-") {
        watch.add_files(&resolver, &resolver.select(dir, path)?);
    }
    if watch.source_count() == 0 {
        return Err(Error::refused(ErrorCode::NoInput, "these records depend on nothing that can change")
            .with_hint("`wb-observe check -` says why"));
    }
    // Scripts wait for this line, so it is printed without a terminal too. If stderr is closed, nobody waits.
    let _ = writeln!(io::stderr(), "Watching {}.", count(watch.source_count(), "source"));

    let (deadline, mut exit) = (args.timeout.map(|timeout| Instant::now() + timeout), Exit::Unknown);
    loop {
        let left = deadline.map_or(LONGEST_WAIT, |deadline| deadline.saturating_duration_since(Instant::now()));
        for change in watch.changes(left.min(LONGEST_WAIT), is_stdout) {
            out.emit(&change, |out| show(out, &change));
            exit = Exit::Yes;
        }
        out.flush();
        if out.reader_has_gone() || (args.once && exit == Exit::Yes) {
            return Ok(Exit::Yes);
        }
        if left.is_zero() {
            return Ok(exit);
        }
    }
}

/// Reporting a change to the file that we print to would change it again, for ever.
fn is_stdout(path: &Path) -> bool {
    let stdout = unix::duplicate(io::stdout()).and_then(|file| file.metadata());
    stdout.ok().zip(path.metadata().ok()).is_some_and(|(a, b)| unix::FileId::of(&a) == unix::FileId::of(&b))
}

fn show(out: &mut Output, change: &Change) {
    let source = change.source_ref.as_str();
    let source = if change.source_ref.scheme() == Some(Scheme::File) { &source["file:".len()..] } else { source };
    let line = Line::new().faint(when::local(change.observed.observed_at).strftime("%H:%M:%S  "));
    let line = line.toned(change.validity.into(), format!("{:10}  ", change.kind)).plain(source);
    out.line(line.faint(change.message.as_ref().map(|message| format!("  {message}")).unwrap_or_default()));
}
