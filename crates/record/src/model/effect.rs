use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::is_false;

use super::Template;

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
        /// It is the app's own word on how the action went.
        #[serde(default, skip_serializing_if = "is_false")]
        message: bool,
    },
    Gone {
        text: Template,
    },
    Title {
        title: Template,
    },
    /// The query or the fragment changed.
    Address {
        /// What they became, with a slot in place of each value.
        #[serde(default, skip_serializing_if = "Template::is_empty")]
        query: Template,
    },
    Emptied,
    /// A list of options or a calendar came up. What is in it is data, and is not kept.
    Offered,
    /// The target changed its look, as a swatch or a cell that is selected does. This verifies nothing.
    Restyled,
    /// An import does not say what followed. This verifies nothing.
    Changed,
    /// A POST, PUT, PATCH or DELETE request was sent.
    Wrote,
}

impl Effect {
    pub fn text(&self) -> Option<&Template> {
        match self {
            Self::Page { url: text }
            | Self::Appeared { text, .. }
            | Self::Gone { text }
            | Self::Title { title: text }
            | Self::Address { query: text } => Some(text),
            _ => None,
        }
    }

    pub(crate) fn text_mut(&mut self) -> Option<&mut Template> {
        match self {
            Self::Page { url: text }
            | Self::Appeared { text, .. }
            | Self::Gone { text }
            | Self::Title { title: text }
            | Self::Address { query: text } => Some(text),
            _ => None,
        }
    }
}
