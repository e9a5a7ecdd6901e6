//! Tells what a person typed from what Codex wrote in their name.

use crate::transcript::formats::content::opening_tag;

/// What Codex puts into the conversation under the user's role, without an event that repeats it.
const CONTEXT_TAGS: &[&str] = &[
    "environment_context",
    "user_instructions",
    "recommended_plugins",
    "skill",
    "turn_aborted",
    "subagent_notification",
    "hook_prompt",
    "user_shell_command",
    "user_action",
];

/// What Codex and its apps write where a prompt would stand. An event may repeat these.
const MACHINE_TAGS: &[&str] = &[
    "agent_message_board_notification",
    "app-context",
    "apps_instructions",
    "codex_delegation",
    "codex_internal_context",
    "collaboration_mode",
    "current_time_reminder",
    "goal_context",
    "heartbeat",
    "image_resize_notice",
    "in-app-browser-context",
    "model_switch",
    "permissions",
    "plugins_instructions",
    "realtime_conversation",
    "realtime_delegation",
    "side_conversation",
    "skills_instructions",
    "startup_context",
];

const MACHINE_OPENINGS: &[&str] = &[
    "<external_",
    "Another language model started to solve this problem",
    "Continue working toward the active thread goal",
    "The following is the Codex agent history",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
    "Warning: Your account was flagged",
];

/// In a prompt from an editor, the typed part follows this.
const EDITOR_HEADING: &str = "## My request for Codex:";

/// The same in the Codex app.
const APP_HEADING: &str = "\n## My request:";

/// Whether a block is a prompt, so that it may have a copy among the events. Newer versions give each a `label`.
pub fn is_prompt(text: &str, label: Option<&str>) -> bool {
    match label {
        Some(label) if label != "unknown" => label == "user.text",
        _ => {
            !text.starts_with("# AGENTS.md instructions")
                && !opening_tag(text).is_some_and(|tag| CONTEXT_TAGS.contains(&tag))
        }
    }
}

pub fn is_by_machine(prompt: &str) -> bool {
    opening_tag(prompt).is_some_and(|tag| MACHINE_TAGS.contains(&tag))
        || MACHINE_OPENINGS.iter().any(|opening| prompt.trim_start().starts_with(opening))
}

/// An editor's context, and the typed part.
pub fn split_editor_context(text: &str) -> Option<(&str, &str)> {
    text.split_once(EDITOR_HEADING).map(|(context, typed)| (context, typed.trim()))
}

/// The app's list of files, pages or selections, and the typed part.
pub fn split_app_context(text: &str) -> Option<(&str, &str)> {
    let (context, typed) = text.split_once(APP_HEADING)?;
    context.trim_start().starts_with(['#', '<']).then(|| (context.trim(), typed.trim()))
}
