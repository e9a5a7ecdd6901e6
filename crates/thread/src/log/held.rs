//! What the log remembers of the context that each conversation was given.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wb_core::Fingerprint;

use crate::Slug;

/// What a conversation has been given.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Held {
    /// Of all that the working set was compiled from. While that is the same, nothing needs compiling.
    pub sources: Fingerprint,
    pub parts: BTreeMap<String, HeldPart>,
    pub briefs: BTreeMap<Slug, Option<Fingerprint>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct HeldPart {
    /// How to name it when it is withdrawn. An episode that is no longer recent needs no such word.
    pub title: Option<String>,
    pub text: Fingerprint,
}
