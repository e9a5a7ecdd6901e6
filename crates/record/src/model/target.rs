use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::is_false;

use super::Template;

/// How to find a control again: by meaning, never by coordinates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Target {
    /// An ARIA role. Empty if an import did not say.
    pub role: String,
    pub name: Template,
    /// The texts that its list item or table row must have: all of them, in this order, and no others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<Template>,
    /// Outside a row, the texts around it. Without it, any will do.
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
    /// What the page's code knows it by, as a CSS selector. It decides between controls that fit equally well.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
    /// Traits that it must have, because no text told it from another control.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Template>,
    /// What a person would call it, if it has no name. It is never compared.
    #[serde(skip_serializing_if = "Template::is_empty")]
    pub label: Template,
    /// Its column, in a table or a grid.
    #[serde(skip_serializing_if = "Template::is_empty")]
    pub column: Template,
    /// It is an option or a suggestion, and its name is that of the whole item.
    #[serde(skip_serializing_if = "is_false")]
    pub pick: bool,
    /// Its name is a value that the next step changes, as a grid's cell has, so another may stand there by now.
    #[serde(rename = "showsValue", skip_serializing_if = "is_false")]
    pub shows_value: bool,
}

impl Target {
    /// The role of a target that is a whole calendar.
    pub const CALENDAR: &str = "calendar";

    /// The surrounding texts that help to tell it from others: all but its own name and wildcards.
    pub(crate) fn distinguishing<'a>(&'a self, texts: &'a [Template]) -> impl Iterator<Item = &'a Template> {
        texts.iter().filter(|text| **text != self.name && **text != Template::anything())
    }

    /// The texts by which it is found.
    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        let own = [&self.name, &self.group, &self.column].into_iter().chain(&self.selector).chain(&self.marks);
        own.chain(&self.row).chain(self.near.iter().flatten())
    }

    pub(super) fn templates_mut(&mut self) -> impl Iterator<Item = &mut Template> {
        let own = [&mut self.name, &mut self.group, &mut self.column, &mut self.label].into_iter();
        own.chain(&mut self.selector).chain(&mut self.marks).chain(&mut self.row).chain(self.near.iter_mut().flatten())
    }
}
