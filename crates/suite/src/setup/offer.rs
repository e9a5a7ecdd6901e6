//! The hooks, skills and variables that the tools ask set-up to register.

use std::collections::BTreeSet;

use wb_cli::shell_line;
use wb_harness::Description;

use super::Extra;
use super::hooks::WantedHook;

/// Where our own stores are, and which run and thread the agent works in.
const VARIABLES: &[&str] = &[
    "WB_STATE_DIR",
    "WB_CACHE_DIR",
    "WB_CONFIG",
    "WB_RUN",
    "WB_THREAD",
    "WB_THREAD_ROOT",
    "WB_OVERLAY_SEARCH_ROOT",
    "GOV_OVERLAY",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
];

const RECORDER_VARIABLES: &[&str] =
    &["DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"];

pub struct Skill {
    pub name: &'static str,
    pub text: &'static str,
    /// It is installed only with this.
    pub extra: Option<Extra>,
}

pub const SKILLS: &[Skill] = &[
    Skill { name: "wb", text: include_str!("../../assets/SKILL.md"), extra: None },
    Skill { name: wb_phone::setup::SKILL_NAME, text: wb_phone::setup::SKILL, extra: Some(Extra::Phone) },
    Skill { name: "wb-record", text: wb_record::mcp::SKILL, extra: Some(Extra::Record) },
];

/// The hooks for one harness. A harness may tie its trust to a command's text, so that must never change.
pub fn hooks(harness: &Description, program: &str, extras: &BTreeSet<Extra>) -> Vec<WantedHook> {
    let Some(dialect) = harness.hooks else { return Vec::new() };
    let mut subscriptions = vec![wb_attention::HOOKS, wb_thread::HOOKS];
    if extras.contains(&Extra::Phone) {
        subscriptions.push(wb_phone::setup::HOOKS);
    }
    let mut hooks = Vec::new();
    for subscription in subscriptions {
        for (point, matcher) in subscription.points(dialect) {
            hooks.push(WantedHook {
                tool: subscription.tool,
                event: point.name,
                since: point.since,
                matcher,
                command: shell_line([program, subscription.tool, "hook", "--harness", harness.id.as_str()]),
                timeout: point.timeout_seconds * dialect.timeout_units_per_second,
            });
        }
    }
    hooks
}

/// What the MCP server needs of the user's environment.
pub fn variables(extras: &BTreeSet<Extra>) -> Vec<&'static str> {
    let of_extra = |extra: &Extra| match extra {
        Extra::Phone => wb_phone::setup::MCP_VARIABLES,
        Extra::Record => RECORDER_VARIABLES,
    };
    let mut variables = wb_harness::location_variables();
    variables.extend(VARIABLES);
    variables.extend(extras.iter().flat_map(of_extra));
    variables.into_iter().collect()
}
