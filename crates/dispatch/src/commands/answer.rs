use wb_cli::{Context, Line, input};
use wb_core::{Error, ErrorCode, Exit, Incoming, Result};

use crate::{Decision, Run};

/// Allow or deny what a run asks to do, or answer its question
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("decision").required(true).multiple(true), after_help = "\
Examples:
  wb-dispatch answer 3f2a --allow
  wb-dispatch answer 3f2a --request 7be0 --deny --text \"Use the staging database\"
  wb-dispatch answer 3f2a --text Teal
  wb-attention list | grep 'cargo test' | wb-dispatch answer - --allow")]
pub struct Args {
    /// A run id or its prefix; `-` takes attention items from stdin, and gives each the same answer
    run: String,
    /// Allow this one call
    #[arg(long, group = "decision", conflicts_with_all = ["deny", "text"])]
    allow: bool,
    /// Deny the call, or decline the question. The run goes on
    #[arg(long, group = "decision")]
    deny: bool,
    /// Answer the question; repeat it if several were asked together. With --deny, tell the agent why
    #[arg(long, group = "decision", value_name = "ANSWER", allow_hyphen_values = true)]
    text: Vec<String>,
    /// Which request, when several are open
    #[arg(long, value_name = "ID")]
    request: Option<String>,
    /// The same as --text with --deny
    #[arg(long, conflicts_with_all = ["allow", "text"], value_name = "TEXT")]
    reason: Option<String>,
    /// Let secrets in the answer or the reason through as they are
    #[arg(long, conflicts_with = "allow")]
    allow_secrets: bool,
}

/// A run, and which of its requests if that is known.
#[derive(Clone, PartialEq)]
struct Target {
    run: String,
    request: Option<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let decision = match (args.allow, args.deny) {
        (true, _) => Decision::Allow,
        (_, true) => Decision::deny(args.reason.or_else(|| Some(args.text.join("\n")))),
        _ => Decision::Text { answers: args.text },
    };
    let targets = match args.run.as_str() {
        "-" => piped_targets(args.request.as_deref())?,
        _ => vec![Target { run: args.run, request: args.request }],
    };
    // One request that was settled meanwhile must not keep the others waiting.
    let mut failures = Vec::new();
    for target in &targets {
        failures.extend(answer(target, &decision, args.allow_secrets, context).err());
    }
    failures.sort_by_key(|failure| failure.exit);
    let worst = failures.pop();
    failures.iter().for_each(wb_cli::warn);
    worst.map_or(Ok(Exit::Yes), Err)
}

fn answer(target: &Target, decision: &Decision, allow_secrets: bool, context: &mut Context) -> Result<()> {
    let run = Run::find(&context.places, &target.run)?;
    let answer = run.answer(&context.config, target.request.as_deref(), decision.clone(), allow_secrets)?;
    if answer.decision != *decision {
        wb_cli::warn("a secret in the answer was masked; --allow-secrets lets through any that was not purged");
    }
    context.out.emit(&answer, |out| out.line(Line::new().accent(&answer.run).plain("  ").plain(&answer.decision)));
    Ok(())
}

/// The requests that the records on stdin name, each once. `wanted` narrows them.
fn piped_targets(wanted: Option<&str>) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for mut target in input::records("approval or question of a run", |record| Ok(target_of(&record)))? {
        target.request = target.request.or(wanted.map(str::to_owned));
        let is_wanted = target.request.as_deref().zip(wanted).is_none_or(|(id, wanted)| id.starts_with(wanted));
        if is_wanted && !targets.contains(&target) {
            targets.push(target);
        }
    }
    if targets.is_empty() {
        return Err(Error::refused(ErrorCode::NoRequest, "no record on stdin names that request")
            .with_hint("leave out --request"));
    }
    Ok(targets)
}

/// An item that asks nothing gives none, or it would answer whatever its run has asked since.
fn target_of(record: &Incoming) -> Option<Target> {
    let field = |key| record.string(key).map(str::to_owned);
    let is_request = matches!(record.string("kind"), Some("approval-required" | "needs-user-input"));
    match record.kind() {
        Some("receipt" | "run") => Some(Target { run: field("id")?, request: None }),
        _ if is_request && record.string("run").is_none() => {
            let text = wb_core::text::summary(record.text().unwrap_or_default(), 60);
            wb_cli::warn(format_args!(
                "passed over `{text}`: that session is no run, so answer it in its own terminal"
            ));
            None
        }
        _ if is_request => Some(Target { run: field("run")?, request: Some(field("request")?) }),
        _ if matches!(record.string("kind"), Some("approval" | "question")) => {
            Some(Target { run: field("run")?, request: Some(field("id")?) })
        }
        _ => None,
    }
}
