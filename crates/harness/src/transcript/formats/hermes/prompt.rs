//! Tells what was typed from what Hermes wrote. Its rows have no mark for that, so only the wording can.

const SUMMARIES: &[&str] = &["[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT —"];

/// A message that opens so is Hermes's throughout.
const NOTICES: &[&str] = &[
    "[ASYNC DELEGATION",
    "[Continuing toward ",
    "[IMPORTANT: ",
    "[SYSTEM: ",
    "[System: ",
    "[Your active task list was preserved",
];

/// These notes end at their bracket, and what was typed follows.
const NOTES: &[&str] =
    &["[Note: model was just switched", "[System note: ", "[The user attached an image", "[The user sent an image"];

/// What follows one of these headings is the files that the prompt names with `@`.
const ATTACHMENTS: &[&str] = &["\n\n--- Context Warnings ---\n", "\n\n--- Attached Context ---\n"];

pub fn is_summary(text: &str) -> bool {
    opens_with(text, SUMMARIES)
}

fn opens_with(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| text.starts_with(opening))
}

/// A message with the role `user`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Prompt {
    pub context: String,
    pub typed: String,
}

impl Prompt {
    pub fn of(text: &str) -> Self {
        if let Some(typed) = skill_command(text) {
            return Self { context: text.to_owned(), typed };
        }
        if opens_with(text, NOTICES) {
            return Self { context: text.to_owned(), typed: String::new() };
        }
        let mut rest = text;
        while opens_with(rest, NOTES) {
            rest = after_note(rest);
        }
        let end = ATTACHMENTS.iter().filter_map(|heading| rest.find(heading)).min().unwrap_or(rest.len());
        let notes = &text[..text.len() - rest.len()];
        Self { context: [notes, &rest[end..]].concat().trim().to_owned(), typed: rest[..end].to_owned() }
    }
}

/// What follows the bracketed note that a text opens with.
pub fn after_note(text: &str) -> &str {
    text.split_once("]\n").map_or("", |(_, rest)| rest.trim_start())
}

/// The command that was typed, from the skill that Hermes put in its place.
fn skill_command(text: &str) -> Option<String> {
    let named = ["[IMPORTANT: ", "[SYSTEM: "].iter().find_map(|opening| text.strip_prefix(opening))?;
    let (skill, _) = named.strip_prefix("The user has invoked the \"")?.split_once('"')?;
    let for_one_skill = text.rsplit_once("instruction alongside the skill invocation: ");
    let instruction = for_one_skill.or_else(|| text.split_once("\nUser instruction: ")).map_or("", |(_, rest)| rest);
    let endings = ["\n\n[Runtime note:", "\n\n[Loaded as part of the "];
    let end = endings.iter().filter_map(|ending| instruction.find(ending)).min().unwrap_or(instruction.len());
    Some(format!("/{} {}", skill.trim_start_matches('/'), &instruction[..end]).trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_and_notices_are_not_the_users() {
        let noted = Prompt::of("[System note: The session was reset.]\n\n[Note: model was just switched]\n\nGo on");
        assert_eq!(noted.typed, "Go on");
        assert_eq!(Prompt::of("[IMPORTANT: Background process 7 ended.]\nok").typed, "");
        assert_eq!(Prompt::of("[x] is done"), Prompt { context: String::new(), typed: "[x] is done".into() });
    }
}
