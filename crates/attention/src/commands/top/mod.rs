//! The full-screen board. `rows` says what is on it, `selection` which row a key may act on, `actions` what the keys
//! do, and `preview` and `layout` how it looks. `app` ties them to the terminal.

mod actions;
mod app;
mod layout;
mod pane;
mod preview;
mod prompt;
mod rows;
mod selection;

use wb_cli::Context;
use wb_cli::screen::Screen;
use wb_core::Result;

use super::FilterArgs;

/// Show what needs you and who is running on one live screen, and deal with it by key
///
/// Up and Down choose, and Page Up and Page Down scroll the preview. `a` allows, `d` denies with a reason, `r` replies
/// to a question, `c` cancels a run, `x` dismisses, `h` hands off, Enter jumps to the pane, and `q` quits.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention top
  wb-attention top --here --level review
  tmux bind a display-popup -E -w 90% -h 80% 'wb-attention top'")]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let mut app = app::App::open(&context.places, &context.config, args.filter.filter(context))?;
    let outcome = Screen::open("wb-attention list").and_then(|mut screen| app.run(&mut screen));
    app.finish_actions().into_iter().for_each(wb_cli::warn);
    outcome
}
