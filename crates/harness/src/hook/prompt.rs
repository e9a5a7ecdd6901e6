//! Whether a person typed a prompt. Harnesses submit their own notices and their subagents' tasks through the same hook.

/// The tags that open what a harness submits by itself.
const MACHINE_TAGS: &[&str] =
    &["<task-notification", "<hook_prompt", "<subagent_notification", "<system_notification", "<teammate-message"];

/// What began a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prompt {
    Typed(String),
    /// A subagent's task, the news of a background job, or a hook's demand to go on.
    Machine,
}

impl Prompt {
    /// `agent` is the subagent that the text was given to.
    pub(crate) fn classify(text: &str, agent: Option<&str>) -> Self {
        let is_notice = MACHINE_TAGS.iter().any(|tag| text.trim_start().starts_with(tag));
        if agent.is_some() || is_notice { Self::Machine } else { Self::Typed(text.to_owned()) }
    }

    pub fn typed(&self) -> Option<&str> {
        match self {
            Self::Typed(text) => Some(text),
            Self::Machine => None,
        }
    }
}
