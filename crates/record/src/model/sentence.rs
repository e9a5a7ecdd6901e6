//! How steps, targets and effects read. A step is one sentence, which says no more than a person needs to find the control.

use std::fmt;

use super::{Action, Effect, Location, Part, Step, Target, Template, collapse_spaces};

/// Of a row, or of the texts near a control, a sentence quotes so many.
const QUOTED_TEXTS: usize = 2;

/// A template for people: `…` for what may be anything, `N` for a count, and every kind of variable alike.
pub struct Readable<'a>(&'a Template);

impl Template {
    pub fn readable(&self) -> Readable<'_> {
        Readable(self)
    }
}

impl fmt::Display for Readable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.parts().into_iter().try_for_each(|part| match part {
            Part::Literal(text) => f.write_str(text),
            Part::Whole(name) | Part::Piece(name) => write!(f, "{{{{{name}}}}}"),
            Part::Containing(name) => write!(f, "…{{{{{name}}}}}…"),
            Part::Count => f.write_str("N"),
            Part::Anything => f.write_str("…"),
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pointed_at.is_empty() {
            return f.write_str(&self.deed());
        }
        let menus: Vec<_> = self.pointed_at.iter().map(|menu| format!("“{}”", menu.called().readable())).collect();
        write!(f, "{}, after pointing at {}", self.deed(), menus.join(" and "))
    }
}

impl Step {
    fn deed(&self) -> String {
        let target = self.target.as_ref().map_or_else(|| "the window".to_owned(), Target::to_string);
        match &self.action {
            Action::Open => format!("Open {}{}", self.location.url.readable(), self.location.query.readable()),
            Action::Visit => format!("Now in {}", self.location),
            Action::Click if self.is_pick() => format!("Pick {target}"),
            Action::Click => format!("Click {target}"),
            Action::DoubleClick => format!("Double-click {target}"),
            Action::RightClick => format!("Right-click {target}"),
            Action::Hover => format!("Point at {target}"),
            Action::Wait => format!("Wait for {target}"),
            Action::Type { variable, kept, separator, .. } => {
                let kept = kept.as_ref().map(|text| format!(" (“{}”)", wb_core::text::summary(text, 200)));
                let place = if separator.is_some() { "at the end of" } else { "into" };
                // A field that offers suggestions has the role of a list.
                let target =
                    target.strip_prefix("the list ").map_or(target.clone(), |rest| format!("the field {rest}"));
                format!("Type {{{{{variable}}}}}{} {place} {target}", kept.unwrap_or_default())
            }
            Action::Select { option, .. } => format!("Choose “{}” in {target}", option.readable()),
            Action::PickDate { variable } => format!("Pick {{{{{variable}}}}} in the calendar"),
            Action::Upload { variable, dropped: true } => format!("Drop the file {{{{{variable}}}}} on {target}"),
            Action::Upload { variable, .. } => format!("Give the file {{{{{variable}}}}} to {target}"),
            Action::Drag { to, side } => format!("Drag {target} {side} {to}"),
            Action::Key { key } => format!("Press {key} in {target}"),
            Action::Answer { accept } => format!("{} {target}", if *accept { "Accept" } else { "Dismiss" }),
            Action::Scroll => "Scroll".to_owned(),
            Action::Gap { reason } => format!("Not captured: {reason}"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = if self.title.is_empty() { String::new() } else { format!("“{}”", self.title.readable()) };
        f.write_str(&collapse_spaces(&format!("{} {title} {}", self.app, self.url.readable())))
    }
}

impl Target {
    /// Its name, or else its label.
    fn called(&self) -> &Template {
        if self.name.is_empty() { &self.label } else { &self.name }
    }

    fn noun(&self) -> &str {
        match self.role.as_str() {
            "" | "generic" => "element",
            "textbox" | "spinbutton" => "field",
            "searchbox" => "search box",
            "combobox" | "listbox" => "list",
            "menuitem" | "menuitemcheckbox" | "menuitemradio" => "menu item",
            "radio" => "radio button",
            "file" => "file input",
            role => role,
        }
    }

    /// `“Ada · Oslo”`, or nothing if no text tells it apart.
    pub(crate) fn quote(&self, texts: &[Template], most: usize) -> Option<String> {
        let shown: Vec<_> = self
            .distinguishing(texts)
            .filter(|text| text.as_str().contains(char::is_alphanumeric))
            .take(most)
            .map(|text| text.readable().to_string())
            .collect();
        (!shown.is_empty()).then(|| format!("“{}”", shown.join(" · ")))
    }

    /// The one thing that says best where it is. A control that had no lookalike needs none.
    fn whereabouts(&self) -> Option<String> {
        if let Some(row) = self.quote(&self.row, QUOTED_TEXTS) {
            return Some(format!("in the row {row}"));
        }
        if !self.has_lookalikes && !self.called().is_empty() {
            return None;
        }
        let group = (!self.group.is_empty()).then(|| format!("under “{}”", self.group.readable()));
        group.or_else(|| Some(format!("near {}", self.quote(self.near.as_deref()?, QUOTED_TEXTS)?)))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.noun();
        match &self.selector {
            // A column that has no heading goes by a selector.
            _ if self.shows_value && self.column.as_str().starts_with('[') => f.write_str("a cell")?,
            _ if self.shows_value && !self.column.is_empty() => write!(f, "the “{}” cell", self.column.readable())?,
            _ if !self.called().is_empty() => write!(f, "the {noun} “{}”", self.called().readable())?,
            Some(selector) => write!(f, "the {noun} at “{}”", selector.readable())?,
            None if self.role == "generic" && !self.key.is_empty() => write!(f, "the {noun} at “{}”", self.key)?,
            None => write!(f, "the unnamed {noun}")?,
        }
        if let Some(whereabouts) = self.whereabouts() {
            write!(f, " {whereabouts}")?;
        }
        if self.frame.is_empty() { Ok(()) } else { write!(f, " in a frame from {}", self.frame) }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Turned { on } => write!(f, "it turns {}", if *on { "on" } else { "off" }),
            Self::Page { url } => write!(f, "the page is {}", url.readable()),
            Self::Download => f.write_str("a file is downloaded"),
            Self::NewTab => f.write_str("a tab opens"),
            Self::Appeared { text, .. } => write!(f, "“{}” appears", text.readable()),
            Self::Gone { text } => write!(f, "“{}” goes", text.readable()),
            Self::Title { title } => write!(f, "the title becomes “{}”", title.readable()),
            Self::Address { query } if query.is_empty() => f.write_str("the address changes"),
            Self::Address { query } => write!(f, "the address ends in {}", query.readable()),
            Self::Offered => f.write_str("options come up"),
            Self::Restyled => f.write_str("it changes its look"),
            Self::Emptied => f.write_str("the field empties"),
            Self::Changed => f.write_str("something changes"),
            Self::Wrote => f.write_str("a writing request succeeds"),
        }
    }
}
