use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Harness, Result};
use wb_harness::hook::Payload;

/// Take in one hook call of a session that you started yourself
///
/// `wb setup` makes the harnesses run this. It prints nothing, decides nothing, stores no tool output and always
/// exits 0; `wb doctor` shows its failures.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention hook --harness claude < payload.json")]
pub struct Args {
    /// The harness whose payload is on stdin: claude or codex
    #[arg(long, value_name = "NAME")]
    harness: Harness,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    if !input::is_piped() {
        return Err(Error::new(ErrorCode::Usage, "the hook reads a harness's payload, but stdin is a terminal"));
    }
    // Read before anything can fail, so that the harness never writes to a closed pipe.
    let payload = input::bytes()?;
    if crate::hook_events(&args.harness).is_empty() {
        return Err(Error::new(ErrorCode::Usage, format!("--harness takes claude or codex, not {}", args.harness)));
    }
    let run = std::env::var("WB_RUN").ok().and_then(|run| run.parse().ok());
    crate::hook(&context.places, &args.harness, &Payload::parse(&payload)?, run)
}
