//! What the commands print.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, RecordPath, SessionId, Time, is_false};

use crate::{Code, Execution};

wb_core::string_enum! {
    pub enum Outcome {
        Completed = "completed",
        Blocked = "blocked",
        Unknown = "unknown",
        Cancelled = "cancelled",
    }
}

/// A phone that the adb server knows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Device {
    /// Its serial.
    pub id: String,
    pub model: Option<String>,
    /// In adb's words: `device`, `offline`, `unauthorized` and more.
    pub state: String,
    /// Connected and authorised.
    pub ready: bool,
    /// How to make it ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The task that holds it.
    pub task: Option<String>,
    pub observed: Observed,
}

impl Record for Device {
    const TYPE: &'static str = "phone.device";
}

/// One objective, and the phones that are locked for it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: String,
    pub objective: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub success_criteria: Option<String>,
    /// `null` while it is open.
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The observations that show it to be completed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    pub devices: Vec<TaskDevice>,
    pub session: Option<SessionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    pub opened_at: Time,
    pub lease_ends_at: Option<Time>,
    pub ended_at: Option<Time>,
    /// The folder with its steps and pictures.
    pub path: RecordPath,
    /// From `open`: why a phone is not shown in a window.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub observed: Observed,
}

impl Record for Task {
    const TYPE: &'static str = "phone.task";
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskDevice {
    pub id: String,
    pub model: Option<String>,
    pub operations_left: u32,
    /// An action may or may not have run, and nobody has looked since.
    pub outcome_unknown: bool,
    pub last_action: Option<String>,
}

/// One picture of one phone. It permits one action.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub id: String,
    pub task: String,
    pub device: String,
    /// A JPEG file.
    pub path: RecordPath,
    pub width: u32,
    pub height: u32,
    /// The package of the app in front.
    pub foreground: Option<String>,
    /// After an action, also one whose outcome is unknown: whether the screen came to rest in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
    /// After an action: whether the screen differs from before. A change is not success.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<bool>,
    /// The observation before, if its picture is the same byte for byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged_from: Option<String>,
    /// The picture is black: the app forbids capture, or the screen is off.
    #[serde(skip_serializing_if = "is_false")]
    pub blank: bool,
    /// No picture before this one has shown what came of an action whose outcome is unknown.
    #[serde(skip_serializing_if = "is_false")]
    pub after_unknown: bool,
    pub operations_left: u32,
    /// After `fill`. A field that reads differently is an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_back: Option<ReadBack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<Element>>,
    /// Why the elements that were asked for are missing or incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements_problem: Option<String>,
    pub observed: Observed,
}

impl Record for Observation {
    const TYPE: &'static str = "phone.observation";
}

wb_core::string_enum! {
    /// Whether a field holds what was typed.
    pub enum ReadBack {
        Matches = "matches",
        /// It is a password, or the text is the same as the field's hint.
        Unknown = "unknown",
    }
}

/// A control, or a piece of text. The tappable ones come first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Element {
    /// From 1.
    pub number: usize,
    pub label: String,
    /// Its class without the package, such as `Button`.
    pub kind: String,
    /// Left, top, right and bottom, in pixels of the picture.
    pub bounds: [u32; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// Its resource id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// False for plain text and for a disabled control.
    pub tappable: bool,
    pub enabled: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub focused: bool,
    /// Its text is never given.
    #[serde(skip_serializing_if = "is_false")]
    pub password: bool,
}

/// A package on a phone.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct App {
    /// Its package name.
    pub id: String,
    pub device: String,
    /// It came with the phone.
    pub system: bool,
    pub observed: Observed,
}

impl Record for App {
    const TYPE: &'static str = "phone.app";
}

wb_core::string_enum! {
    pub enum LogKind {
        Log = "log",
        Crash = "crash",
    }
}

/// An app's recent log, or one of its crashes, with secrets masked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AppLog {
    pub id: String,
    pub task: String,
    pub device: String,
    pub package: String,
    pub kind: LogKind,
    pub title: String,
    /// Times in it are the phone's. A crash may be older than the task.
    pub text: String,
    /// Some lines were left out.
    pub truncated: bool,
    pub observed: Observed,
}

impl Record for AppLog {
    const TYPE: &'static str = "phone.log";
}

/// One operation of a task, refused ones included.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub id: String,
    pub task: String,
    pub device: String,
    pub time: Time,
    /// `observe`, or the action. Of typed text it gives only the length.
    pub action: String,
    pub execution: Execution,
    /// Why it was refused or failed.
    pub code: Option<Code>,
    /// The observation that it gave.
    pub observation: Option<String>,
    /// That observation's picture.
    pub path: Option<RecordPath>,
    pub changed: Option<bool>,
    pub observed: Observed,
}

impl Record for Step {
    const TYPE: &'static str = "phone.step";
}
