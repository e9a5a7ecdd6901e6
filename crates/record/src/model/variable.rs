use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

wb_core::string_enum! {
    /// What a variable holds, from the least to the most private.
    pub enum FieldKind {
        /// The label of an option or an item that was picked.
        Choice = "choice",
        Search = "search",
        /// A day that was picked in a calendar, as YYYY-MM-DD.
        Date = "date",
        /// The path of a file to upload, or several on a line each.
        File = "file",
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

/// Something that was typed or picked, and must be given again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Variable {
    pub name: String,
    pub field: FieldKind,
    /// A picked label, or text that the user asked to keep. Never a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

impl Variable {
    pub fn new(name: &str, field: FieldKind) -> Self {
        Self { name: name.to_owned(), field, default: None }
    }
}
