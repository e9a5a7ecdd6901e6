//! Tells what a person typed from what Claude Code wrote in their name.

use crate::transcript::formats::content::{inside, opening_tag};

/// Context that may come before a real prompt, in the same block.
const PREAMBLES: &[&str] = &["ide_opened_file", "ide_selection", "system-reminder"];

/// More context, from the editor's terminals and the browser. It too comes before the prompt.
const MENTIONS: &[&str] =
    &["<terminal name=\"", "<browser tabGroupId=\"", "<browser_instruction>", "<ide_diagnostics>"];

const MACHINE_TAGS: &[&str] = &[
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "bash-stdout",
    "bash-stderr",
    "bash-notification",
    "task-notification",
    "teammate-message",
    "user-prompt-submit-hook",
    "post-tool-use-hook",
    "session-start-hook",
];

const MACHINE_OPENINGS: &[&str] = &[
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued from a previous conversation",
];

/// What stands where a prompt would, also after a preamble.
const NOTICES: &[&str] = &[
    "<agent-message",
    "<bash-exit-code>",
    "<cross-session-message",
    "<fork-boilerplate>",
    "<mcp-polling-update",
    "<mcp-resource-update",
    "<tick>",
    "[Image source: ",
    "[Image: source: ",
    "[Your previous response ",
    "Another Claude session sent a message",
    "Base directory for this skill: ",
    "Operation stopped by hook",
    "Stop hook feedback:",
];

pub fn is_notice(prompt: &str) -> bool {
    NOTICES.iter().any(|opening| prompt.starts_with(opening))
}

/// A user block, taken apart.
#[derive(Debug, PartialEq, Eq)]
pub enum UserText<'a> {
    Injected,
    /// A slash command or a shell escape, as it was typed.
    Command(String),
    Typed {
        preamble: &'a str,
        prompt: &'a str,
    },
}

pub fn classify(text: &str) -> UserText<'_> {
    let mut rest = text;
    while let Some(tag) = opening_tag(rest).filter(|tag| PREAMBLES.contains(tag)) {
        rest = rest.split_once(&format!("</{tag}>")).map_or("", |(_, after)| after.trim_start());
    }
    let wrapped = |tag| inside(rest, tag).unwrap_or_default().trim();
    match opening_tag(rest) {
        _ if rest.is_empty() || MACHINE_OPENINGS.iter().any(|opening| rest.starts_with(opening)) => UserText::Injected,
        Some(tag) if MACHINE_TAGS.contains(&tag) => UserText::Injected,
        Some("command-name" | "command-message") if !wrapped("command-name").is_empty() => {
            UserText::Command(format!("{} {}", wrapped("command-name"), wrapped("command-args")).trim_end().to_owned())
        }
        Some("command-message") => UserText::Injected,
        Some("bash-input") => UserText::Command(format!("!{}", wrapped("bash-input"))),
        _ => UserText::Typed { preamble: text[..text.len() - rest.len()].trim_end(), prompt: rest },
    }
}

/// Parts a prompt from the mentions before it and the reminders after it: that context, then what was typed.
pub fn without_context(prompt: &str) -> Option<(String, &str)> {
    let mut rest = prompt;
    while let Some(tag) = opening_tag(rest).filter(|_| MENTIONS.iter().any(|opening| rest.starts_with(opening)))
        && let Some((_, after)) = rest.split_once(&format!("</{tag}>"))
    {
        rest = after.trim_start();
    }
    let before = &prompt[..prompt.len() - rest.len()];
    let reminders = rest.find("\n<system-reminder>").filter(|_| rest.trim_end().ends_with("</system-reminder>"));
    let (typed, after) = rest.split_at(reminders.unwrap_or(rest.len()));
    (typed.len() < prompt.len()).then(|| ([before, after].concat().trim().to_owned(), typed.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editor_context_is_parted_from_the_prompt_and_commands_are_unwrapped() {
        let preamble = "<ide_selection>let a</ide_selection>";
        assert_eq!(classify(&format!("{preamble}\nWhy?")), UserText::Typed { preamble, prompt: "Why?" });
        assert_eq!(classify(preamble), UserText::Injected);
        let command =
            "<command-message>x</command-message><command-name>/fix</command-name><command-args>it</command-args>";
        assert_eq!(classify(command), UserText::Command("/fix it".into()));
        assert_eq!(classify("<div> is empty"), UserText::Typed { preamble: "", prompt: "<div> is empty" });
    }
}
