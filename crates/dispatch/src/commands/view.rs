//! Receipts, events and results on a terminal.

use wb_cli::{Line, Output, Tone, table, when};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::handoff::{ChangedFile, Outcome, Receipt, ReceiptStatus, RunResult};
use wb_core::{CommandResult, RunId, text};
use wb_store::Places;

use crate::{RequestKind, Sent, Summary};

/// Prints the receipt, as a record or as text, with its warnings.
pub fn sent(out: &mut Output, places: &Places, sent: &Sent) {
    let plan = sent.run.plan();
    out.emit(&sent.receipt, |out| {
        receipt(out, &sent.receipt);
        if plan.origin.is_some() && sent.receipt.status() == ReceiptStatus::Accepted {
            out.line(Line::new().faint(format_args!("  in {}", places.abbreviate(&plan.root))));
        }
    });
    sent.warning.iter().for_each(wb_cli::warn);
    if sent.repeated {
        wb_cli::warn(format_args!("run {} has used this key, so nothing was sent", sent.run.id()));
    }
}

fn receipt(out: &mut Output, receipt: &Receipt) {
    let tone = match receipt.status() {
        ReceiptStatus::Accepted => Tone::Good,
        ReceiptStatus::Cancelled | ReceiptStatus::Unknown => Tone::Warning,
        ReceiptStatus::Rejected | ReceiptStatus::Failed => Tone::Bad,
    };
    let session = receipt.session().map_or_else(|| receipt.harness.to_string(), ToString::to_string);
    out.line(Line::new().toned(tone, receipt.status()).plain("  ").accent(&receipt.id).plain("  ").faint(session));
    if receipt.status() != ReceiptStatus::Accepted {
        indented(out, Line::from(&receipt.message));
    }
}

pub fn result(out: &mut Output, result: &RunResult) {
    if !result.text.is_empty() {
        out.blank();
        out.prose(result.text.trim_end());
        out.prose("\n\n");
    }
    outcome(out, result);
}

/// A result without its reply.
pub fn outcome(out: &mut Output, result: &RunResult) {
    let mut line = Line::new().toned(outcome_tone(result.outcome), result.outcome).plain("  ").accent(&result.run);
    if let Some(usage) = result.usage.filter(|usage| usage.total() > 0) {
        let input = table::compact(usage.total() - usage.output);
        line = line.faint(format_args!("  {input} tokens in, {} out", table::compact(usage.output)));
    }
    out.line(line);
    if let Some(message) =
        result.message.as_ref().filter(|_| result.outcome != Outcome::Cancelled || !result.background.is_empty())
    {
        indented(out, message.into());
    }
    for denial in &result.denials {
        let call = format!(" {}: {}", denial.tool, text::summary(&denial.text, 200));
        out.line(Line::new().toned(Tone::Warning, "  denied").plain(call).fit(out.width()));
    }
    result.verify.iter().for_each(|verify| verification(out, verify));
    let changes = result.changes.as_deref().unwrap_or_default();
    changed_files(out, changes);
    result.changes_note.iter().for_each(|note| indented(out, Line::new().faint(note)));
    if !changes.is_empty() {
        next_step(out, &format!("wb-dispatch diff {}", result.run));
    }
}

fn verification(out: &mut Output, verify: &CommandResult) {
    const LINES_SHOWN: usize = 10;
    if verify.passed() {
        return out.line(Line::new().toned(Tone::Good, "  verified  ").plain(&verify.command).fit(out.width()));
    }
    let lines: Vec<_> = verify.output.lines().collect();
    for line in &lines[lines.len().saturating_sub(LINES_SHOWN)..] {
        out.line(Line::new().faint(format_args!("    {line}")).fit(out.width()));
    }
}

pub fn changed_files(out: &mut Output, files: &[ChangedFile]) {
    const SHOWN: usize = 20;
    for file in files.iter().take(SHOWN) {
        let from = file.from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        out.line(
            Line::new().faint(format_args!("  {:10}", file.status.as_str())).plain(format!("{from}{}", file.path)),
        );
    }
    if files.len() > SHOWN {
        out.line(Line::new().faint(format_args!("  and {} more", files.len() - SHOWN)));
    }
}

/// One word for where a run stands.
pub fn state(run: &Summary) -> Line {
    let (tone, word) = match (run.requests.first(), run.status, run.outcome) {
        (Some(request), ..) => (Tone::Warning, request.kind.as_str()),
        (_, None, None) if !run.interactive => (Tone::Strong, "starting"),
        (_, _, None) => (Tone::Strong, "running"),
        (_, Some(ReceiptStatus::Rejected), _) => (Tone::Bad, "rejected"),
        (_, _, Some(Outcome::Completed)) => (Tone::Plain, "completed"),
        (_, _, Some(outcome)) => (outcome_tone(outcome), outcome.as_str()),
    };
    Line::new().toned(tone, word)
}

pub fn outcome_tone(outcome: Outcome) -> Tone {
    match outcome {
        Outcome::Completed => Tone::Good,
        Outcome::Cancelled => Tone::Warning,
        Outcome::Failed | Outcome::Lost => Tone::Bad,
    }
}

/// `show_origin` adds the day and the run or session, for a list that mixes several.
pub fn event(out: &mut Output, event: &Activity, show_origin: bool) {
    use ActivityKind as Kind;
    let tone = match event.kind {
        Kind::ApprovalRequired(_) | Kind::NeedsUserInput(_) => Tone::Warning,
        Kind::HandoffFailed | Kind::TurnError | Kind::HarnessError | Kind::RunLost => Tone::Bad,
        _ => Tone::Faint,
    };
    let time = when::local(event.time);
    let mut line = Line::new().faint(time.strftime(if show_origin { "%m-%d %H:%M:%S  " } else { "%H:%M:%S  " }));
    if show_origin {
        let owner = event.run.as_ref().map(ToString::to_string).or(event.session.as_ref().map(ToString::to_string));
        line = line.accent(format_args!("{:14}", text::head(&owner.unwrap_or_default(), 12)));
    }
    let is_last_column = event.text.is_empty() && event.agent.is_none() && event.kind.tool().is_none();
    let width = if is_last_column { 0 } else { 20 };
    line = line.toned(tone, format_args!("{:width$}", event.kind));
    if event.agent.is_some() {
        line = line.faint("subagent ");
    }
    if let Some(tool) = event.kind.tool() {
        line = line.faint(format_args!("{tool}: "));
    }
    out.line(line.plain(text::summary(&event.text, 400)).fit(out.width()));
}

/// A diff for people to read. Unlike one that is meant to be applied, it is made harmless even in a pipe.
pub fn diff(out: &mut Output, diff: &str) {
    out.diff(&wb_cli::neutralise(diff));
}

pub fn answer_command(run: &RunId, request: &str, kind: RequestKind) -> String {
    let decision = if kind == RequestKind::Approval { "--allow" } else { "--text ANSWER" };
    format!("wb-dispatch answer {run} --request {request} {decision}")
}

pub fn next_step(out: &mut Output, command: &str) {
    out.line(Line::new().faint("  → ").accent(command));
}

fn indented(out: &mut Output, line: Line) {
    for part in line.wrap(out.width() - 2) {
        out.line(Line::from("  ").join(part));
    }
}
