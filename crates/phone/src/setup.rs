//! What `wb setup --with phone` installs into a harness.

use wb_core::Harness;
use wb_harness::hook::Event;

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

/// An event on which the harness runs `wb-phone hook --harness NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hook {
    pub event: Event,
    /// A regular expression for the tool's name.
    pub matcher: Option<&'static str>,
}

/// None for a harness that we don't know.
pub fn hooks(harness: &Harness) -> Vec<Hook> {
    const OUR_TOOLS: &str = "mcp__wb__phone_.*";
    let (matcher, own): (_, &[Event]) = match harness.as_str() {
        "claude" => (OUR_TOOLS, &[Event::PostToolUseFailure, Event::StopFailure]),
        "codex" => (OUR_TOOLS, &[Event::Interrupt]),
        "workbuddy" => ("^(mcp__wb__)?phone_.*|^DeferExecuteTool$", &[Event::FinalStop, Event::StopFailure]),
        _ => return Vec::new(),
    };
    let common = [Event::UserPromptSubmit, Event::PreToolUse, Event::Stop, Event::SubagentStop, Event::SessionEnd];
    let hook = |&event| Hook { event, matcher: (event == Event::PreToolUse).then_some(matcher) };
    common.iter().chain(own).map(hook).collect()
}
