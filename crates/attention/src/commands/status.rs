use wb_cli::Context;
use wb_core::Result;

/// Print one short line for a prompt, tmux or a status line; nothing when all is calm
///
/// It is text even when piped, and has no colour. It goes by the packet checks that were last recorded.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention status                  1 error, 2 approvals, 1 waiting
  tmux set -g status-right '#(wb-attention status --short)'
  wb-attention status --format jsonl | jq .counts")]
pub struct Args {
    /// Only the agents that are blocked on you, in at most 20 columns
    #[arg(long)]
    short: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let status = crate::status(&context.places, &context.config)?;
    let status = if args.short { status.shortened() } else { status };
    if context.out.jsonl_was_asked_for() {
        context.out.record(&status);
    } else if !status.text.is_empty() {
        context.out.line(&status.text);
    }
    Ok(())
}
