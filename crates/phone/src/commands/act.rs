use clap::builder::{ArgPredicate, PossibleValuesParser, TypedValueParser};
use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::action::{DEFAULT_SWIPE_MS, DEFAULT_SWIPES};
use crate::failure::{Failure, Result};
use crate::{Act, Action, Control, Direction, Key, Selector};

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
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 tap 288 640\n  wb-phone act 3f9a --seen 81c2 tap --element 3\n  wb-phone act 3f9a --seen 81c2 tap --text Pay"
    )]
    Tap {
        /// Pixels from the left
        #[arg(required_unless_present = "target")]
        x: Option<i32>,
        /// Pixels from the top
        #[arg(required_unless_present = "target")]
        y: Option<i32>,
        /// An element's number, from `observe --elements`
        #[arg(long, value_name = "N", group = "target", conflicts_with_all = ["x", "y"])]
        element: Option<usize>,
        /// The whole text of exactly one enabled element
        #[arg(long, group = "target", conflicts_with_all = ["x", "y"], allow_hyphen_values = true)]
        text: Option<String>,
        /// The resource id of exactly one enabled element
        #[arg(long, group = "target", conflicts_with_all = ["x", "y"])]
        id: Option<String>,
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
    /// Replace a field's text, and read it back. Without an option, the field with the focus is meant
    #[command(
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 fill --id email ada@example.org\n  wb-phone act 3f9a --seen 81c2 fill ''"
    )]
    Fill {
        /// Up to 500 characters, or `-` for stdin without its last newline
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// The field's number, from `observe --elements`
        #[arg(long, value_name = "N", group = "target")]
        element: Option<usize>,
        /// Its hint, its description or its present text
        #[arg(long, value_name = "TEXT", group = "target")]
        label: Option<String>,
        /// Its resource id
        #[arg(long, group = "target")]
        id: Option<String>,
    },
    /// Scroll until a text is on the screen
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 scroll-to 'About phone'")]
    ScrollTo {
        /// Words in an element's text
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Where to look
        #[arg(long, default_value = "down", value_parser = wb_cli::one_of(Direction::ALL))]
        direction: Direction,
        /// The most swipes: 1 to 20
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SWIPES)]
        swipes: u32,
    },
    /// Press a key
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 key back")]
    Key {
        /// The key
        #[arg(ignore_case = true, value_parser = key_parser())]
        key: Key,
    },
    /// Start an app, or open a deep link
    #[command(
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 launch com.android.settings\n  wb-phone act 3f9a --seen 81c2 launch org.example.shop --link shop://cart/42"
    )]
    Launch {
        /// Its package name
        #[arg(required_unless_present = "link")]
        package: Option<String>,
        /// A link to open. Without a package, the phone chooses the app
        #[arg(long, value_name = "URL")]
        link: Option<String>,
    },
    /// Force an app to stop. Its data stays
    #[command(after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 stop-app org.example.shop")]
    StopApp {
        /// Its package name
        package: String,
    },
    /// Let time pass, or wait for a text
    #[command(
        after_help = "Examples:\n  wb-phone act 3f9a --seen 81c2 wait 2000\n  wb-phone act 3f9a --seen 81c2 wait --text 'Order placed'"
    )]
    Wait {
        /// 100 to 10000. With --text it is the longest wait: up to 30000, and 10000 by default
        #[arg(default_value = "1000", default_value_if("text", ArgPredicate::IsPresent, None))]
        milliseconds: Option<u32>,
        /// Words in an element's text
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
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
        ActionArgs::Tap { x: Some(x), y: Some(y), .. } => Action::Tap { x, y },
        ActionArgs::Tap { element, text, id, .. } => Action::TapElement(
            Selector::one_of(element, text, id)?
                .ok_or_else(|| Failure::invalid("a tap needs X and Y, or an element"))?,
        ),
        ActionArgs::Swipe { x, y, to_x, to_y, milliseconds } => {
            Action::Swipe { from: (x, y), to: (to_x, to_y), milliseconds }
        }
        ActionArgs::Text { text } => Action::Text(text_or_stdin(text)?),
        ActionArgs::Fill { text, element, label, id } => {
            Action::Fill { field: Selector::one_of(element, label, id)?, text: text_or_stdin(text)? }
        }
        ActionArgs::ScrollTo { text, direction, swipes } => Action::ScrollTo { text, direction, swipes },
        ActionArgs::Key { key } => Action::Key(key),
        ActionArgs::Launch { package, link } => Action::launch(package, link)?,
        ActionArgs::StopApp { package } => Action::StopApp(package),
        ActionArgs::Wait { milliseconds, text } => Action::wait(milliseconds, text),
    };
    text::emit_observation(context, &control.act(&Act { task, seen, action, elements })?.observation);
    Ok(Exit::Yes)
}

fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let text = wb_cli::input::text().map_err(Failure::invalid)?;
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}
