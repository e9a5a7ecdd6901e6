use wb_cli::Context;
use wb_core::{Exit, Result};

use super::query::{self, QueryFlags};
use crate::query::Query;
use crate::view;

/// Find the messages that answer a question
///
/// Ask in plain words. Any of them may match, in any form, in a message or near it, and a word that occurs nowhere is
/// corrected. A time such as "last week" favours messages from then. Each hit says which words it is missing. Exits 1 if
/// none of the words occurs.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb-history ask why did we choose vite
  wb-history ask --here what broke the deploy last week
  wb-history ask why did we drop the cache -n 3 | wb-packet freeze why - --task "Should we go back?""#)]
pub struct Args {
    /// What you want to know; read from stdin if it is - or missing
    #[arg(value_name = "QUESTION")]
    question: Vec<String>,

    #[command(flatten)]
    flags: QueryFlags,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let question = query::text_of(&args.question, "wb-history ask why did we choose vite")?;
    args.flags.run(question, context, |search, history, out| {
        let answer = history.ask(search)?;
        if answer.hits.is_empty() {
            if !search.regex && Query::parse(&search.query).is_empty() {
                query::warn_of_no_words();
            }
            let place = if search.filter.is_narrowing() { "what the filters leave" } else { "any session" };
            return query::no_hits(history, out, &format!("None of these words occurs in {place}."));
        }
        view::hits::emit_answer(&answer, history, out)?;
        Ok(Exit::Yes)
    })
}
