//! The tools' arguments. Their doc comments are what the model reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::{DEFAULT_SWIPE_MS, DEFAULT_WAIT_MS};
use crate::{Act, Action, Close, Failure, Key, Open, Outcome};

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
    /// Also list the labelled, tappable elements. It takes seconds.
    #[serde(default)]
    pub elements: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ActionKind {
    Tap,
    Swipe,
    Text,
    Key,
    Launch,
    Wait,
}

// Flat, because models' tool schemas may not be a union at the top.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ActArgs {
    pub task: String,
    /// The id of the phone's newest observation.
    pub seen: String,
    /// tap: x and y, or element. swipe: x, y, toX, toY. text: text. key: key. launch: package. wait: nothing more.
    pub action: ActionKind,
    /// Pixels from the picture's left.
    pub x: Option<i32>,
    /// Pixels from the picture's top.
    pub y: Option<i32>,
    pub to_x: Option<i32>,
    pub to_y: Option<i32>,
    /// An element's number in that observation.
    pub element: Option<usize>,
    /// 1 to 500 characters, typed into the focused field.
    pub text: Option<String>,
    pub key: Option<Key>,
    /// Such as com.android.settings.
    pub package: Option<String>,
    /// For swipe 50 to 2000, 300 by default. For wait 100 to 10000, 1000 by default.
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
            ActionKind::Tap => match args.element.take() {
                Some(number) => Action::TapElement(number),
                None => Action::Tap { x: need(&mut args.x, "x")?, y: need(&mut args.y, "y")? },
            },
            ActionKind::Swipe => Action::Swipe {
                from: (need(&mut args.x, "x")?, need(&mut args.y, "y")?),
                to: (need(&mut args.to_x, "toX")?, need(&mut args.to_y, "toY")?),
                milliseconds: args.milliseconds.take().unwrap_or(DEFAULT_SWIPE_MS),
            },
            ActionKind::Text => Action::Text(need(&mut args.text, "text")?),
            ActionKind::Key => Action::Key(need(&mut args.key, "key")?),
            ActionKind::Launch => Action::Launch(need(&mut args.package, "package")?),
            ActionKind::Wait => Action::Wait { milliseconds: args.milliseconds.take().unwrap_or(DEFAULT_WAIT_MS) },
        };
        let left_over = [
            ("x", args.x.is_some()),
            ("y", args.y.is_some()),
            ("toX", args.to_x.is_some()),
            ("toY", args.to_y.is_some()),
            ("element", args.element.is_some()),
            ("text", args.text.is_some()),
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
