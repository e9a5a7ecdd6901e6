use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, Time, is_false};

use super::{Effect, FieldKind, Target, Template, Variable};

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
    /// Where a dragged item ends, as seen from the destination.
    pub enum Side {
        Before = "before",
        After = "after",
        /// It becomes the last of the destination's items.
        Into = "into",
        /// It is dropped there, as on a folder or a bin, and need not stay.
        Onto = "onto",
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
#[serde(rename_all = "camelCase")]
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
    /// What the user pointed at, in this order, to bring the target out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pointed_at: Vec<Target>,
    /// The variables that begin here, other than a typed one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub introduces: Vec<Variable>,
    /// What looked like an error in the recording too, and so stops no replay. Absent if nobody looked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<Template>>,
    /// Why this event can't be replayed. As a step it is a gap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// From an edit: it is skipped if its target is not there.
    #[serde(default, skip_serializing_if = "is_false")]
    pub optional: bool,
    /// From an edit: texts that the page must show afterwards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expects: Vec<Template>,
    /// From an edit: texts to find afterwards. What stands in the place of a new name goes into the result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<Template>,
    /// Guards of its label that do not apply. They count only in a Workflow that wb has stored.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub waived: BTreeSet<Guard>,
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
        /// The white space between the two. It is set only if the recording found text there.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        separator: Option<String>,
        /// The keys with which the user began new lines after the text. What a later step inserts goes there.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ending: Vec<String>,
        /// The field is a rich-text or code editor.
        #[serde(default, skip_serializing_if = "is_false")]
        editor: bool,
    },
    Select {
        option: Template,
        /// What a form sends for the option that was recorded. Recorder JSON names an option by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sent: Option<Template>,
    },
    /// The target is a calendar, which is turned to the day's month.
    PickDate {
        variable: String,
    },
    /// The target is a file input, or opens a file chooser.
    Upload {
        variable: String,
        /// The files are dropped on the target instead.
        #[serde(default, skip_serializing_if = "is_false")]
        dropped: bool,
    },
    Drag {
        to: Box<Target>,
        side: Side,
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

impl Action {
    /// Typing that replaces what a plain field holds.
    pub fn typing(variable: &str, field: FieldKind) -> Self {
        Self::Type {
            variable: variable.to_owned(),
            field,
            kept: None,
            append: false,
            separator: None,
            ending: Vec::new(),
            editor: false,
        }
    }

    /// The variable whose value it enters as it is.
    pub fn variable(&self) -> Option<&str> {
        match self {
            Self::Type { variable, .. } | Self::PickDate { variable } | Self::Upload { variable, .. } => Some(variable),
            _ => None,
        }
    }

    pub fn is_typing(&self) -> bool {
        matches!(self, Self::Type { .. })
    }
}

/// A redacted [`super::Place`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Location {
    pub app: String,
    pub tab: usize,
    /// Without credentials, query or fragment.
    pub url: Template,
    /// The query and the fragment, with a slot in place of each value.
    #[serde(skip_serializing_if = "Template::is_empty")]
    pub query: Template,
    pub title: Template,
}

impl Step {
    pub fn new(action: Action, location: Location) -> Self {
        Self {
            action,
            location,
            target: None,
            effects: Vec::new(),
            guards: BTreeSet::new(),
            scrolled: false,
            pointed_at: Vec::new(),
            introduces: Vec::new(),
            errors: None,
            problem: None,
            optional: false,
            expects: Vec::new(),
            reads: Vec::new(),
            waived: BTreeSet::new(),
        }
    }

    /// The variables that it enters, or needs in order to find its target and its effects. Its own come first.
    pub fn variables(&self) -> Vec<&str> {
        let mut templates = Vec::new();
        match &self.action {
            Action::Select { option, .. } => templates.push(option),
            Action::Open => templates.extend([&self.location.url, &self.location.query]),
            Action::Drag { to, .. } => templates.extend(to.templates()),
            _ => {}
        }
        templates.extend(self.target.iter().chain(&self.pointed_at).flat_map(Target::templates));
        templates.extend(self.effects.iter().filter_map(Effect::text).chain(&self.expects));
        let introduced = self.introduces.iter().map(|variable| variable.name.as_str());
        let used = templates.into_iter().flat_map(Template::variables);
        let mut seen = BTreeSet::new();
        self.action.variable().into_iter().chain(introduced).chain(used).filter(|name| seen.insert(*name)).collect()
    }

    /// Every text in it that may have slots.
    pub fn templates_mut(&mut self) -> Vec<&mut Template> {
        let mut templates = vec![&mut self.location.url, &mut self.location.query, &mut self.location.title];
        match &mut self.action {
            Action::Select { option, sent } => templates.extend([option].into_iter().chain(sent)),
            Action::Drag { to, .. } => templates.extend(to.templates_mut()),
            _ => {}
        }
        templates.extend(self.target.iter_mut().chain(&mut self.pointed_at).flat_map(Target::templates_mut));
        templates.extend(self.effects.iter_mut().filter_map(Effect::text_mut));
        templates.extend(self.errors.iter_mut().flatten().chain(&mut self.expects).chain(&mut self.reads));
        templates
    }

    /// Whether it may change something outside the page.
    pub fn has_consequences(&self) -> bool {
        let is_change = |guard: &Guard| !matches!(guard, Guard::Unnamed | Guard::Credentials);
        self.guards.iter().any(is_change) || self.effects.contains(&Effect::Wrote)
    }

    /// Whether it picks one of a list of options or suggestions that a page has drawn itself.
    pub fn is_pick(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.pick)
    }

    /// Whether it only fills in a form.
    pub fn is_filling(&self) -> bool {
        let role = self.target.as_ref().map_or("", |target| &target.role);
        match &self.action {
            Action::Type { .. } | Action::Select { .. } | Action::PickDate { .. } | Action::Upload { .. } => true,
            Action::Click => self.is_pick() || matches!(role, "checkbox" | "radio" | "textbox" | "combobox"),
            Action::Key { key } => key.ends_with("Tab"),
            _ => false,
        }
    }

    /// The page that it led to.
    pub fn page_reached(&self) -> Option<&Template> {
        self.effects.iter().find(|effect| matches!(effect, Effect::Page { .. })).and_then(Effect::text)
    }
}
