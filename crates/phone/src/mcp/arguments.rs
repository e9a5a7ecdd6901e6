//! The tools' arguments. Their doc comments are what the model reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::{DEFAULT_SWIPE_MS, DEFAULT_SWIPES};
use crate::control::DEFAULT_LOG_LINES;
use crate::{Act, Action, Close, Direction, Failure, Key, Logs, Open, Outcome, Selector};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DevicesArgs {}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct OpenArgs {
    /// What the user wants done. It is stored, so leave out passwords and codes.
    pub objective: String,
    /// What the screen shows when it is done.
    pub success_criteria: Option<String>,
    /// Ids from phone_devices. With one phone, leave this out.
    #[serde(default)]
    pub devices: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObserveArgs {
    pub task: String,
    /// One of the task's phones. Without it, each is observed.
    pub device: Option<String>,
    /// Also list the controls and the text. It takes seconds.
    #[serde(default)]
    pub elements: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ActionKind {
    Tap,
    Swipe,
    Text,
    Key,
    Launch,
    Wait,
    Fill,
    ScrollTo,
    StopApp,
}

// Flat, because models' tool schemas may not be a union at the top.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ActArgs {
    pub task: String,
    /// The id of the phone's newest observation.
    pub seen: String,
    /// tap: x and y, or one of element, text and id. swipe: x, y, toX, toY. text: text. fill: text, and one of element,
    /// label and id unless the field has the focus. key: key. launch: package, link or both. stop-app: package.
    /// scroll-to: text. wait: nothing more, or text.
    pub action: ActionKind,
    /// Pixels from the picture's left.
    pub x: Option<i32>,
    /// Pixels from the picture's top.
    pub y: Option<i32>,
    pub to_x: Option<i32>,
    pub to_y: Option<i32>,
    /// An element's number in that observation.
    pub element: Option<usize>,
    /// For text and fill: up to 500 characters to type. For tap: the whole text of exactly one enabled element. For
    /// scroll-to and wait: words to look for.
    pub text: Option<String>,
    /// An element's resource id.
    pub id: Option<String>,
    /// A field's hint, description or present text.
    pub label: Option<String>,
    /// A deep link, such as shop://cart/42.
    pub link: Option<String>,
    /// For scroll-to: down by default.
    pub direction: Option<Direction>,
    /// For scroll-to: the most swipes, 1 to 20, 10 by default.
    pub swipes: Option<u32>,
    pub key: Option<Key>,
    /// Such as com.android.settings.
    pub package: Option<String>,
    /// For swipe 50 to 2000, 300 by default. For wait 100 to 10000, 1000 by default; with text up to 30000, 10000 by default.
    pub milliseconds: Option<u32>,
    /// Also list the next screen's elements.
    #[serde(default)]
    pub elements: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseArgs {
    pub task: String,
    pub outcome: Outcome,
    /// What was done, or what is in the way.
    pub summary: Option<String>,
    /// For completed: the id of every phone's newest observation.
    #[serde(default)]
    pub evidence: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StatusArgs {
    pub task: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorArgs {
    /// Without them, all phones.
    #[serde(default)]
    pub devices: Vec<String>,
    /// Close the windows. Do so only if the user asks.
    #[serde(default)]
    pub close: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppsArgs {
    /// With one phone, leave this out.
    pub device: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogsArgs {
    pub task: String,
    /// One of the task's phones, if it has several.
    pub device: Option<String>,
    /// Only this app, in front or not.
    pub package: Option<String>,
    /// 1 to 1000, 100 by default.
    pub lines: Option<usize>,
}

impl From<LogsArgs> for Logs {
    fn from(LogsArgs { task, device, package, lines }: LogsArgs) -> Self {
        Self { task, device, package, lines: lines.unwrap_or(DEFAULT_LOG_LINES) }
    }
}

impl From<OpenArgs> for Open {
    fn from(OpenArgs { objective, success_criteria, devices }: OpenArgs) -> Self {
        Self { devices, objective, success_criteria, mirror: true }
    }
}

impl From<CloseArgs> for Close {
    fn from(CloseArgs { task, outcome, summary, evidence }: CloseArgs) -> Self {
        Self { task, outcome, summary, evidence }
    }
}

impl TryFrom<ActArgs> for Act {
    type Error = Failure;

    /// Takes each field that the action uses. One left over means that the model had something else in mind.
    fn try_from(mut args: ActArgs) -> Result<Self, Failure> {
        fn need<T>(field: &mut Option<T>, name: &str) -> Result<T, Failure> {
            field.take().ok_or_else(|| Failure::invalid(format!("this action needs `{name}`")))
        }
        let action = match args.action {
            ActionKind::Tap => match Selector::one_of(args.element.take(), args.text.take(), args.id.take())? {
                Some(selector) => Action::TapElement(selector),
                None => Action::Tap { x: need(&mut args.x, "x")?, y: need(&mut args.y, "y")? },
            },
            ActionKind::Swipe => Action::Swipe {
                from: (need(&mut args.x, "x")?, need(&mut args.y, "y")?),
                to: (need(&mut args.to_x, "toX")?, need(&mut args.to_y, "toY")?),
                milliseconds: args.milliseconds.take().unwrap_or(DEFAULT_SWIPE_MS),
            },
            ActionKind::Text => Action::Text(need(&mut args.text, "text")?),
            ActionKind::Key => Action::Key(need(&mut args.key, "key")?),
            ActionKind::Launch => Action::launch(args.package.take(), args.link.take())?,
            ActionKind::Wait => Action::wait(args.milliseconds.take(), args.text.take()),
            ActionKind::Fill => Action::Fill {
                field: Selector::one_of(args.element.take(), args.label.take(), args.id.take())?,
                text: need(&mut args.text, "text")?,
            },
            ActionKind::ScrollTo => Action::ScrollTo {
                text: need(&mut args.text, "text")?,
                direction: args.direction.take().unwrap_or(Direction::Down),
                swipes: args.swipes.take().unwrap_or(DEFAULT_SWIPES),
            },
            ActionKind::StopApp => Action::StopApp(need(&mut args.package, "package")?),
        };
        let left_over = [
            ("x", args.x.is_some()),
            ("y", args.y.is_some()),
            ("toX", args.to_x.is_some()),
            ("toY", args.to_y.is_some()),
            ("element", args.element.is_some()),
            ("text", args.text.is_some()),
            ("id", args.id.is_some()),
            ("label", args.label.is_some()),
            ("link", args.link.is_some()),
            ("direction", args.direction.is_some()),
            ("swipes", args.swipes.is_some()),
            ("key", args.key.is_some()),
            ("package", args.package.is_some()),
            ("milliseconds", args.milliseconds.is_some()),
        ];
        match left_over.iter().find(|(_, is_given)| *is_given) {
            Some((name, _)) => Err(Failure::invalid(format!("this action has no use for `{name}`"))),
            None => Ok(Self { task: args.task, seen: args.seen, action, elements: args.elements }),
        }
    }
}
