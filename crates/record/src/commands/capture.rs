use wb_cli::Context;
use wb_core::{ErrorCode, Exit, Result};

use crate::Library;
use crate::capture::control::PLAN_VARIABLE;
use crate::capture::recorder::Recorder;
use crate::settings::Settings;

/// The recorder itself, which `start` runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wb-record start --title 'File an expense' --desktop")]
pub struct Args {}

pub fn run(context: &mut Context) -> Result<Exit> {
    wb_cli::grant::require_person(&context.config, "starting a recording")?;
    let plan = std::env::var(PLAN_VARIABLE).ok().and_then(|plan| serde_json::from_str(&plan).ok());
    let plan = plan.ok_or_else(|| wb_core::Error::new(ErrorCode::Usage, "only `wb-record start` runs this"))?;
    let recorder = Settings::load(&context.config)
        .and_then(|settings| Recorder::begin(Library::new(&context.places), &settings, plan));
    context.out.json(&recorder.as_ref().err());
    context.out.flush();
    recorder?.run().map(|()| Exit::Yes)
}
