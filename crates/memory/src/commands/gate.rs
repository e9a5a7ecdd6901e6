use wb_cli::{Line, Output, Tone, input, value};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::Facts;
use crate::{Memory, Strategy, Verdict};

/// Judge whether a fact may be relied on: SUFFICIENT (exit 0), PARTIAL or WRONG (exit 1)
///
/// It judges the fact's own evidence, or with `-` the records on stdin, and says what to do next.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory gate 3f9a && wb-memory use 3f9a
  wb-history search UTC -n 2 | wb-memory gate 3f9a -")]
pub struct Args {
    /// A fact's id, or a unique prefix of it, or `-` for the one fact on stdin
    id: String,
    /// Judge the records on stdin
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    stdin: Option<String>,
}

pub fn run(args: &Args, memory: &mut Memory, out: &mut Output) -> Result<Exit> {
    if args.id == "-" && args.stdin.is_some() {
        return Err(Error::new(ErrorCode::Usage, "stdin can't hold both the fact and its evidence")
            .with_hint("give the fact's id"));
    }
    let id = value::only_one(Facts { ids: vec![args.id.clone()] }.ids()?, "fact")?;
    let read = |_| input::records("record with text", |record| Ok(record.text().is_some().then_some(record)));
    let supplied = args.stdin.as_ref().map(read).transpose()?;
    let judgement = memory.gate(&id, supplied.as_deref())?;
    out.emit(&judgement, |out| {
        let tone = match judgement.verdict {
            Verdict::Sufficient => Tone::Good,
            Verdict::Partial => Tone::Warning,
            Verdict::Wrong => Tone::Bad,
        };
        out.line(Line::new().toned(tone, judgement.verdict).plain("  ").plain(&judgement.message));
        for source in &judgement.missing {
            out.line(Line::new().faint("  missing ").plain(source));
        }
        let step = match judgement.next_strategy {
            Strategy::None => return,
            Strategy::SearchAgain => "search again",
            Strategy::ExpandSource => "read the evidence",
            Strategy::RefreshSource => "read the source again, and note the fact anew if it holds",
        };
        out.line(Line::new().faint("  next: ").plain(step));
        judgement.command.iter().for_each(|command| out.line(Line::from("  ").accent(command)));
    });
    Ok(Exit::yes_if(judgement.verdict == Verdict::Sufficient))
}
