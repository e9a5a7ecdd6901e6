use wb_cli::table::count;
use wb_cli::{Context, Line, Output, Tone};
use wb_core::{Exit, Result};

use crate::doctor::{self, Finding, Status};
use crate::setup::Extra;

/// Check the harnesses, the set-up and the stores, and say how to cure what is wrong
///
/// It only reads, and prints no secret. It exits 1 if a check fails.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb doctor
  wb doctor --all --with phone
  wb doctor | jq 'select(.status == "WARN")'"#)]
pub struct Args {
    /// On a terminal, also show the checks that need no cure
    #[arg(long)]
    all: bool,
    /// Check what these tools need too, even if they are not set up
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    with: Vec<Extra>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let findings = doctor::examine(&context.places, &context.config, &args.with);
    if context.out.is_text() {
        describe(&findings, args.all, &mut context.out);
    } else {
        findings.iter().for_each(|finding| context.out.record(finding));
    }
    Ok(Exit::yes_if(findings.iter().all(|finding| finding.status != Status::Fail)))
}

fn describe(findings: &[Finding], all: bool, out: &mut Output) {
    let needs_cure = |finding: &Finding| finding.status >= Status::Warn;
    let shown: Vec<_> = findings.iter().filter(|finding| all || needs_cure(finding)).collect();
    let column = shown.iter().map(|finding| wb_cli::width(&finding.id)).max().unwrap_or(0);
    for finding in &shown {
        let tone = match finding.status {
            Status::Pass => Tone::Good,
            Status::Unknown => Tone::Faint,
            Status::Warn => Tone::Warning,
            Status::Fail => Tone::Bad,
        };
        let mut margin =
            Line::new().toned(tone, format!("{:9}", finding.status)).strong(format!("{:column$}  ", finding.id));
        let indent = " ".repeat(margin.width());
        let room = out.width().saturating_sub(margin.width()).max(30);
        let cure = finding.hint.iter().flat_map(|hint| Line::new().accent(hint).wrap(room));
        for line in Line::from(&finding.message).wrap(room).into_iter().chain(cure) {
            out.line(std::mem::replace(&mut margin, Line::from(&indent)).join(line));
        }
    }
    if !shown.is_empty() {
        out.blank();
    }
    let tally = Status::ALL.iter().filter_map(|status| {
        let number = findings.iter().filter(|finding| finding.status == *status).count();
        (number > 0).then(|| format!("{number} {status}"))
    });
    let summary = Line::from(format!("{}: {}.", count(findings.len(), "check"), tally.collect::<Vec<_>>().join(", ")));
    out.line(if all { summary } else { summary.faint(" --all shows each.") });
}
