use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, Time, is_false};

use super::Template;

wb_core::string_enum! {
    /// A kind of step that replays only with `--allow`. None implies another.
    pub enum Guard {
        Send = "send",
        Save = "save",
        Delete = "delete",
        Buy = "buy",
        /// A button with no name, which could do anything.
        Unnamed = "unnamed",
        Login = "login",
        Pay = "pay",
        Credentials = "credentials",
    }
}

wb_core::string_enum! {
    /// What a field is for, from the least to the most private.
    pub enum FieldKind {
        Search = "search",
        Text = "text",
        Password = "password",
        Code = "one-time-code",
        Card = "card",
    }
}

impl FieldKind {
    pub fn is_secret(self) -> bool {
        self >= Self::Password
    }
}

/// One line of events.jsonl.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub id: String,
    pub time: Time,
    #[serde(flatten)]
    pub step: Step,
    pub text: String,
    pub observed: Observed,
}

impl Record for Event {
    const TYPE: &'static str = "record.event";
}

/// What was done, to what, and what came of it. Events, Candidates and Workflows are all made of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub action: Action,
    pub location: Location,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub guards: BTreeSet<Guard>,
    /// The user scrolled to get here.
    #[serde(default, skip_serializing_if = "is_false")]
    pub scrolled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Action {
    /// The user went to the location's address.
    Open,
    /// Another app or page came to the front.
    Visit,
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// The target must be there.
    Wait,
    Type {
        variable: String,
        field: FieldKind,
        /// What was typed, if the user asked to keep it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kept: Option<String>,
        /// It goes after the text that is there, and does not replace it.
        #[serde(default, skip_serializing_if = "is_false")]
        append: bool,
    },
    Select {
        option: Template,
    },
    /// A named key or a shortcut, such as `Enter` or `Control+s`. Never a plain character.
    Key {
        key: String,
    },
    /// The answer to an alert, confirm or prompt.
    Answer {
        accept: bool,
    },
    Scroll,
    /// Something happened that was not captured.
    Gap {
        reason: String,
    },
}

/// A redacted [`super::Place`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Location {
    pub app: String,
    pub tab: usize,
    /// Without credentials, query or fragment.
    pub url: Template,
    pub title: Template,
}

/// How to find a control again: by meaning, never by position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Target {
    /// An ARIA role. Empty if an import did not say.
    pub role: String,
    pub name: Template,
    /// The texts that its list item or table row must have: all of them, in this order, and no others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<Template>,
    /// Outside a row, the texts that must be around it, in the same way. Without it, any will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<Vec<Template>>,
    #[serde(skip_serializing_if = "Template::is_empty")]
    pub group: Template,
    /// The host of its iframe.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub frame: String,
    /// Others had the same role and name, so only its surroundings tell it apart.
    #[serde(skip_serializing_if = "is_false")]
    #[serde(rename = "twins")]
    pub has_lookalikes: bool,
    /// From an import: a CSS or `xpath/` selector that it must fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<Template>,
}

/// What an action was seen to bring about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Effect {
    /// The target became checked, pressed, expanded or selected, or stopped being so.
    Turned {
        on: bool,
    },
    Page {
        url: Template,
    },
    NewTab,
    Download,
    Appeared {
        text: Template,
    },
    Gone {
        text: Template,
    },
    Title {
        title: Template,
    },
    /// Only the query or the fragment changed.
    Address,
    Emptied,
    /// An import says no more than that the step did something.
    Changed,
    /// A POST, PUT, PATCH or DELETE request was sent.
    Wrote,
}

impl Step {
    pub fn new(action: Action, location: Location) -> Self {
        Self { action, location, target: None, effects: Vec::new(), guards: BTreeSet::new(), scrolled: false }
    }

    /// The variables that it types, or needs in order to find its target and its effects.
    pub fn variables(&self) -> BTreeSet<&str> {
        let mut templates = Vec::new();
        let mut names = BTreeSet::new();
        match &self.action {
            Action::Type { variable, .. } => names.extend([variable.as_str()]),
            Action::Select { option } => templates.push(option),
            Action::Open => templates.push(&self.location.url),
            _ => {}
        }
        if let Some(target) = &self.target {
            templates.extend([&target.name, &target.group].into_iter().chain(&target.row).chain(&target.selector));
            templates.extend(target.near.iter().flatten());
        }
        templates.extend(self.effects.iter().filter_map(Effect::text));
        names.extend(templates.into_iter().flat_map(Template::variables));
        names
    }
}

impl Target {
    /// The surrounding texts that help to tell it from others: all but its own name and wildcards.
    pub(crate) fn distinguishing<'a>(&'a self, texts: &'a [Template]) -> impl Iterator<Item = &'a Template> {
        texts.iter().filter(|text| **text != self.name && **text != Template::anything())
    }
}

impl Effect {
    pub fn text(&self) -> Option<&Template> {
        match self {
            Self::Page { url: text } | Self::Appeared { text } | Self::Gone { text } | Self::Title { title: text } => {
                Some(text)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target.as_ref().map_or_else(|| "the window".to_owned(), Target::to_string);
        match &self.action {
            Action::Open => write!(f, "Open {}", self.location.url),
            Action::Visit => write!(f, "Now in {}", self.location),
            Action::Click => write!(f, "Click {target}"),
            Action::DoubleClick => write!(f, "Double-click {target}"),
            Action::RightClick => write!(f, "Right-click {target}"),
            Action::Hover => write!(f, "Point at {target}"),
            Action::Wait => write!(f, "Wait for {target}"),
            Action::Type { variable, kept, .. } => {
                let kept = kept.as_ref().map(|text| format!(" (“{}”)", wb_core::text::summary(text, 200)));
                write!(f, "Type {{{{{variable}}}}}{} into {target}", kept.unwrap_or_default())
            }
            Action::Select { option } => write!(f, "Choose “{option}” in {target}"),
            Action::Key { key } => write!(f, "Press {key} in {target}"),
            Action::Answer { accept } => write!(f, "{} {target}", if *accept { "Accept" } else { "Dismiss" }),
            Action::Scroll => f.write_str("Scroll"),
            Action::Gap { reason } => write!(f, "Not captured: {reason}"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = if self.title.is_empty() { String::new() } else { format!("“{}”", self.title) };
        f.write_str(&super::collapse_spaces(&format!("{} {title} {}", self.app, self.url)))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = if self.role.is_empty() { "element" } else { &self.role };
        match &self.selector {
            _ if !self.name.is_empty() => write!(f, "the {role} “{}”", self.name)?,
            Some(selector) => write!(f, "the {role} at “{selector}”")?,
            None => write!(f, "the unnamed {role}")?,
        }
        for (place, texts, most) in
            [("in the row", &self.row[..], 8), ("near", self.near.as_deref().unwrap_or_default(), 3)]
        {
            let shown: Vec<_> = self.distinguishing(texts).take(most).map(Template::as_str).collect();
            if !shown.is_empty() {
                write!(f, " {place} “{}”", shown.join(" · "))?;
            }
        }
        if !self.group.is_empty() {
            write!(f, " under “{}”", self.group)?;
        }
        if self.frame.is_empty() { Ok(()) } else { write!(f, " in a frame from {}", self.frame) }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turned { on } => write!(f, "it turns {}", if *on { "on" } else { "off" }),
            Self::Page { url } => write!(f, "the page is {url}"),
            Self::Download => f.write_str("a file is downloaded"),
            Self::NewTab => f.write_str("a tab opens"),
            Self::Appeared { text } => write!(f, "“{text}” appears"),
            Self::Gone { text } => write!(f, "“{text}” goes"),
            Self::Title { title } => write!(f, "the title becomes “{title}”"),
            Self::Address => f.write_str("the address changes"),
            Self::Emptied => f.write_str("the field empties"),
            Self::Changed => f.write_str("something changes"),
            Self::Wrote => f.write_str("a writing request succeeds"),
        }
    }
}
