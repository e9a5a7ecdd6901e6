//! What `wb setup --with phone` installs into a harness.

use wb_harness::hook::{Subscription, Trigger};

pub const SKILL_NAME: &str = "wb-phone";
pub const SKILL: &str = include_str!("SKILL.md");

/// What the MCP server needs of the user's environment, for harnesses that filter it.
pub const MCP_VARIABLES: &[&str] = &[
    "ADB",
    "ANDROID_ADB_SERVER_PORT",
    "DISPLAY",
    "SCRCPY_SERVER_PATH",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
];

/// The calls that `wb-phone hook` needs.
pub const HOOKS: Subscription = Subscription {
    tool: "phone",
    triggers: &[
        Trigger::Prompt,
        Trigger::ToolStart,
        Trigger::ToolFailure,
        Trigger::SubagentStop,
        Trigger::Stop,
        Trigger::Stopped,
        Trigger::TurnFailure,
        Trigger::Interrupt,
        Trigger::SessionEnd,
    ],
    follows_sessions: false,
    tool_prefix: Some("phone_"),
};
