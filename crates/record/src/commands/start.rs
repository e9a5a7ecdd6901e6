use std::io::IsTerminal;

use wb_cli::Context;
use wb_core::{ErrorCode, Exit, Result};

use crate::capture::control::{self, Plan};
use crate::desktop;
use crate::library::{Library, Manifest, Provenance};
use crate::model::Surface;
use crate::rules::{address, scope::Scope};
use crate::settings::Settings;

const LONGEST_RECORDING: std::time::Duration = std::time::Duration::from_secs(12 * 3600);

/// Start recording your own actions: events only, with no pictures or sound
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wb-record start --title 'File an expense' --browser https://expenses.example.com
  wb-record start --title 'Tidy the notes' --desktop --block-app keepassxc")]
pub struct Args {
    /// What the task is
    #[arg(long, value_name = "TEXT")]
    title: String,
    /// Open this page in a browser of our own, and record there
    #[arg(long, value_name = "URL", required_unless_present = "desktop", conflicts_with = "desktop")]
    browser: Option<String>,
    /// Record the desktop: X11 with AT-SPI on Linux. The macOS back end has never been run
    #[arg(long)]
    desktop: bool,
    /// Keep what is typed into search and address boxes
    #[arg(long)]
    keep_search: bool,
    /// Start logged out, so that the login is recorded too
    #[arg(long, conflicts_with = "desktop")]
    fresh: bool,
    /// End by itself after this long, at most 12h [default: 30m]
    #[arg(long, value_name = "DURATION")]
    time_limit: Option<String>,
    #[command(flatten)]
    scope: Scope,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    wb_cli::grant::require_person(&context.config, "starting a recording")?;
    let settings = Settings::load(&context.config)?;
    let limit = wb_cli::when::duration(args.time_limit.as_deref().or(settings.time_limit.as_deref()).unwrap_or("30m"))?;
    if limit > LONGEST_RECORDING {
        return Err(wb_core::Error::new(ErrorCode::Usage, "a recording lasts at most 12 hours")
            .with_hint("give a shorter --time-limit"));
    }
    let url = args.browser.as_deref().map(address::parse).transpose()?.map(String::from);
    let surface = if args.desktop { desktop::check_available().map(|_| desktop::SURFACE)? } else { Surface::Browser };
    let manifest = Manifest::new(&args.title, surface, Provenance::Captured, wb_store::now());
    let scope = settings.scope(args.scope);
    let from_terminal = std::io::stderr().is_terminal();
    let plan = Plan { manifest, url, from_terminal, scope, keep_search: args.keep_search, fresh: args.fresh, limit };
    let recording = control::start(Library::new(&context.places), &plan)?;
    if !context.out.is_text() || !context.out.on_terminal() {
        // A pipe must not make it silent.
        let end = recording.limit_at.map(wb_cli::when::minute).unwrap_or_default();
        wb_cli::warn(format!("recording has started, until `wb-record stop` or {end}"));
    }
    super::print::recording(recording, &mut context.out);
    Ok(Exit::Yes)
}
