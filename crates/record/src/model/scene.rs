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
    /// How many were stopped before they left, because nothing allowed them.
    pub writes_held: usize,
    /// The status of each page and writing request that the server has refused so far.
    pub refusals: Vec<u16>,
    /// The page is loading, or waits for an answer to something that the last action asked for.
    pub is_busy: bool,
    /// How many files have been downloaded to their end.
    pub downloads: usize,
}

/// What a look is for. A page has thousands of nodes, and only those that may be a target are described in full.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// Nodes that fit this selector are marked with it.
    pub selector: Option<String>,
    /// Elements that fit this one are nodes, although they are no controls.
    pub extra: Option<String>,
    pub roles: Vec<String>,
    /// A plain text has one of these words in lower case if it is a target. With none, any may be.
    pub words: Vec<String>,
}

/// A control or a piece of text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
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
    /// It is no longer where the pointer was brought to it, as when it slides into place.
    pub has_moved: bool,
    pub field: Option<Field>,
    /// The label of the button that Enter presses from here.
    pub submits: String,
    /// It submits a form that asks for a password.
    pub login: bool,
    /// The selector that an import gave for it, or that it was just found by.
    pub selector: Option<String>,
    /// What else it answers to: its title, its placeholder, and its text with the parts that are hidden now.
    pub aliases: Vec<String>,
    /// What a person would call it if it has no name.
    pub label: String,
    /// What its picture is called in the page's code, such as `filter`.
    pub icon: String,
    /// What the page's code knows it by, as a CSS selector.
    pub key: String,
    /// All else that could tell it from another, the most lasting first.
    pub traits: Vec<String>,
    /// Controls with the same value here do the same, as two links to one address do.
    pub does: String,
    /// The heading of its column.
    pub column: String,
    /// More texts than `near` has, the nearest first.
    pub around: Vec<Neighbour>,
    /// It is in a menu, a tool bar or a tab bar, and so does not belong to the data beside it.
    pub in_navigation: bool,
    /// The whole label of the option or suggestion that it is in.
    pub choice: String,
    pub calendar: Option<CalendarPart>,
    pub notice: Option<Notice>,
    /// The names of the files in a file input.
    pub files: Option<Vec<String>>,
}

/// A text around a control.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Neighbour {
    pub text: String,
    /// Its element's tag and classes. Empty in a list or a table, whose items are alike by nature.
    pub shape: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CalendarPart {
    Day(jiff::civil::Date),
    PreviousMonth,
    NextMonth,
    /// Any other control that only changes which month is shown.
    Heading,
}

/// How a page marks a text that reports on an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notice {
    Message,
    Error,
}

/// What only something that takes input has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    pub value: String,
    /// What it says of itself beside its label: its type, `autocomplete`, name and id.
    pub hints: String,
    pub multiline: bool,
    /// It hides what is typed, or once did.
    pub concealed: bool,
    /// It is a rich-text or code editor, which may draw only some of its lines.
    pub editor: bool,
    /// Of a select, what a form would send for the option whose label is the value. An import knows only this.
    pub sent: Option<String>,
    /// Of a select: for every option, that is its label.
    pub sends_labels: bool,
    /// Of a field with many lines that has the focus: how much of its text is selected, if any is.
    pub selection: Option<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    Part,
    All,
}

impl Node {
    /// Stands among the texts near a node for one that was seen to change, such as a count of characters.
    pub const CHANGING_TEXT: &str = "\u{fffc}";

    pub fn new(role: &str, name: &str) -> Self {
        Self { role: role.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    pub fn is_multiline(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.multiline)
    }

    pub fn selection(&self) -> Option<Selection> {
        self.field.as_ref()?.selection
    }

    pub fn value(&self) -> &str {
        self.field.as_ref().map_or("", |field| &field.value)
    }
}
