use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::{Decision, Run};

/// Allow or deny what a run asks to do, or answer its question
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("decision").required(true), after_help = "\
Examples:
  wb-dispatch answer 3f2a --allow
  wb-dispatch answer 3f2a --request 7be0 --deny --reason \"Use the staging database\"
  wb-dispatch answer 3f2a --text Teal")]
pub struct Args {
    /// A run id or its prefix
    run: String,
    /// Allow this one call
    #[arg(long, group = "decision")]
    allow: bool,
    /// Deny the call, or decline the question. The run goes on
    #[arg(long, group = "decision")]
    deny: bool,
    /// Answer the question; repeat it if several were asked together
    #[arg(long, group = "decision", value_name = "ANSWER", allow_hyphen_values = true)]
    text: Vec<String>,
    /// Which request, when several are open
    #[arg(long, value_name = "ID")]
    request: Option<String>,
    /// Why it is denied. It is logged, and Claude Code passes it to the model
    #[arg(long, conflicts_with_all = ["allow", "text"], value_name = "TEXT")]
    reason: Option<String>,
    /// Let secrets in the answer or the reason through as they are
    #[arg(long, conflicts_with = "allow")]
    allow_secrets: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let decision = match (args.allow, args.deny) {
        (true, _) => Decision::Allow,
        (_, true) => Decision::Deny { reason: args.reason.unwrap_or_else(|| "The user said no.".to_owned()) },
        _ => Decision::Text { answers: args.text },
    };
    let run = Run::find(&context.places, &args.run)?;
    let answer = run.answer(&context.config, args.request.as_deref(), decision.clone(), args.allow_secrets)?;
    if answer.decision != decision {
        wb_cli::warn("a secret in the answer was masked; --allow-secrets lets through any that was not purged");
    }
    context.out.emit(&answer, |out| out.line(Line::new().accent(&answer.run).plain("  ").plain(&answer.decision)));
    Ok(Exit::Yes)
}
