use clap::builder::{PossibleValuesParser, TypedValueParser};
use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::action::{DEFAULT_SWIPE_MS, DEFAULT_WAIT_MS};
use crate::failure::{Failure, Result};
use crate::{Act, Action, Control, Key};

/// Do one action, and print the next observation
///
/// Coordinates are pixels of the observation's picture. Exits 1 if the action is refused or fails, and 4 if nobody can
/// tell whether it ran: then observe, and don't repeat it.
#[derive(Debug, clap::Args)]
#[command(subcommand_value_name = "ACTION", subcommand_help_heading = "Actions", disable_help_subcommand = true)]
#[command(after_help = "Examples:
  wb-phone act 3f9a --seen 81c2 tap 288 640
  wb-phone act 3f9a --seen 81c2 swipe 288 1000 288 300
  wb-phone act 3f9a --seen 81c2 text '你好, world'
  wb-phone act 3f9a --seen 81c2 --elements launch com.android.settings")]
pub struct Args {
    /// The task's id
    task: String,
    /// The newest observation of the phone to act on
    #[arg(long, value_name = "OBSERVATION")]
    seen: String,
    /// Also list the next screen's elements
    #[arg(long, global = true)]
    elements: bool,
    #[command(subcommand)]
    action: ActionArgs,
}

#[derive(Debug, clap::Subcommand)]
enum ActionArgs {
    /// Tap a point or an element
    #[command(allow_negative_numbers = true)]
    #[command(
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 tap 288 640\n  wb-phone act 3f9a --seen 81c2 tap --element 3"
    )]
    Tap {
        /// Pixels from the left
        #[arg(required_unless_present = "element")]
        x: Option<i32>,
        /// Pixels from the top
        #[arg(required_unless_present = "element")]
        y: Option<i32>,
        /// An element's number, from `observe --elements`
        #[arg(long, value_name = "N", conflicts_with_all = ["x", "y"])]
        element: Option<usize>,
    },
    /// Drag from one point to another. Staying in place is a long press
    #[command(allow_negative_numbers = true)]
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 swipe 288 1000 288 300 --milliseconds 600")]
    Swipe {
        /// Where it starts, from the left
        x: i32,
        /// Where it starts, from the top
        y: i32,
        /// Where it ends, from the left
        to_x: i32,
        /// Where it ends, from the top
        to_y: i32,
        /// How long it takes: 50 to 2000
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SWIPE_MS)]
        milliseconds: u32,
    },
    /// Type into the focused field. Text that isn't plain ASCII needs scrcpy, and replaces the phone's clipboard
    #[command(
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 text 'two words'\n  printf %s \"$code\" | wb-phone act 3f9a --seen 81c2 text -"
    )]
    Text {
        /// 1 to 500 characters, or `-` for stdin without its last newline
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Press a key
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 key back")]
    Key {
        /// The key
        #[arg(ignore_case = true, value_parser = key_parser())]
        key: Key,
    },
    /// Start an app
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 launch com.android.settings")]
    Launch {
        /// Its package name
        package: String,
    },
    /// Let time pass
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 wait 2000")]
    Wait {
        /// 100 to 10000
        #[arg(default_value_t = DEFAULT_WAIT_MS)]
        milliseconds: u32,
    },
}

fn key_parser() -> impl TypedValueParser<Value = Key> {
    let value = |key: &Key| {
        clap::builder::PossibleValue::new(key.as_str()).aliases((*key == Key::AppSwitch).then_some("appswitch"))
    };
    PossibleValuesParser::new(Key::ALL.iter().map(value))
        .try_map(|word| word.to_lowercase().replace("appswitch", "app-switch").parse::<Key>())
}

pub fn run(Args { task, seen, elements, action }: Args, control: &Control, context: &mut Context) -> Result<Exit> {
    let action = match action {
        ActionArgs::Tap { element: Some(number), .. } => Action::TapElement(number),
        ActionArgs::Tap { x: Some(x), y: Some(y), .. } => Action::Tap { x, y },
        ActionArgs::Tap { .. } => return Err(Failure::invalid("a tap needs X and Y, or --element")),
        ActionArgs::Swipe { x, y, to_x, to_y, milliseconds } => {
            Action::Swipe { from: (x, y), to: (to_x, to_y), milliseconds }
        }
        ActionArgs::Text { text } if text == "-" => {
            let text = wb_cli::input::text().map_err(Failure::invalid)?;
            Action::Text(text.strip_suffix('\n').unwrap_or(&text).to_owned())
        }
        ActionArgs::Text { text } => Action::Text(text),
        ActionArgs::Key { key } => Action::Key(key),
        ActionArgs::Launch { package } => Action::Launch(package),
        ActionArgs::Wait { milliseconds } => Action::Wait { milliseconds },
    };
    text::emit_observation(context, &control.act(&Act { task, seen, action, elements })?.observation);
    Ok(Exit::Yes)
}
