use serde::Deserialize;

/// An app, or a tab of the browser, with its address and title as they really are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Empty in our own browser.
    pub app: String,
    /// Counted from 0, in the order of opening.
    pub tab: usize,
    pub url: String,
    pub title: String,
}

/// Everything visible in one place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    pub place: Place,
    pub nodes: Vec<Node>,
    /// How many tabs have been opened so far.
    pub tabs: usize,
    /// How many writing requests have been sent so far, and how many of them succeeded.
    pub writes_sent: usize,
    pub writes_done: usize,
    /// How many files have been downloaded to their end.
    pub downloads: usize,
}

/// A control or a piece of text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Node {
    /// What the back end knows it by, for as long as it lives.
    pub handle: String,
    /// An ARIA role, or `text`.
    pub role: String,
    pub name: String,
    /// The texts of the list item or table row that it is in.
    pub row: Vec<String>,
    /// Outside a row, the texts around it, as of its card. `None` if the back end does not look for them.
    pub near: Option<Vec<String>>,
    /// The name of the dialog, form, menu or section that it is in.
    pub group: String,
    /// The host of the iframe that it is in.
    pub frame: String,
    /// Checked, pressed, expanded or selected, for what can be.
    pub on: Option<bool>,
    pub disabled: bool,
    pub field: Option<Field>,
    /// The label of the button that Enter presses from here.
    pub submits: String,
    /// It submits a form that asks for a password.
    pub login: bool,
    /// The selector that an import gave for it, or that it was just found by.
    pub selector: Option<String>,
}

/// What only something that takes input has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Field {
    pub value: String,
    /// What it says of itself beside its label: its type, `autocomplete`, name and id.
    pub hints: String,
    pub multiline: bool,
    /// It hides what is typed, or once did.
    pub concealed: bool,
    /// Of a select, what a form would send for the option whose label is the value. An import knows only this.
    pub sent: Option<String>,
}

impl Node {
    /// Stands among the texts near a node for one that was seen to change, such as a count of characters.
    pub const CHANGING_TEXT: &str = "\u{fffc}";

    pub fn new(role: &str, name: &str) -> Self {
        Self { role: role.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    pub fn value(&self) -> &str {
        self.field.as_ref().map_or("", |field| &field.value)
    }
}
