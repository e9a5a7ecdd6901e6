use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Harness, Result};

use crate::HOOKS;

/// Take in one hook call of a session that you started yourself
///
/// `wb setup` makes the harnesses run this. It prints nothing, decides nothing, stores no tool output and always
/// exits 0; `wb doctor` shows its failures.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention hook --harness claude < payload.json")]
pub struct Args {
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("The harness whose payload is on stdin: {}", wb_harness::names_suiting(&HOOKS)))]
    harness: Harness,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    if !input::is_piped() {
        return Err(Error::new(ErrorCode::Usage, "the hook reads a harness's payload, but stdin is a terminal"));
    }
    // Read before anything can fail, so that the harness never writes to a closed pipe.
    let payload = input::bytes()?;
    let Some(dialect) = wb_harness::hook_dialect(&args.harness).filter(|dialect| HOOKS.suits(dialect)) else {
        let message = format!("--harness takes {}, not {}", wb_harness::names_suiting(&HOOKS), args.harness);
        return Err(Error::new(ErrorCode::Usage, message));
    };
    let run = std::env::var("WB_RUN").ok().and_then(|run| run.parse().ok());
    crate::hook(&context.places, dialect, &dialect.read(&args.harness, &payload)?, run)
}
