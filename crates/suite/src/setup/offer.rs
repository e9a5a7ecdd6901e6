//! The hooks, skills and variables that the tools ask set-up to register.

use std::collections::BTreeSet;

use wb_core::Harness;
use wb_harness::hook::Event;

use super::Extra;
use super::hooks::Hook;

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

pub fn hooks(harness: &Harness, extras: &BTreeSet<Extra>) -> Vec<Hook> {
    let attention = wb_attention::hook_events(harness).iter().map(|event| hook("attention", *event, None));
    let thread = wb_thread::HOOK_EVENTS.iter().filter(|(known, _)| known == harness).flat_map(|(_, events)| *events);
    let thread = thread.map(|event| hook("thread", *event, None));
    let phone = if extras.contains(&Extra::Phone) { wb_phone::setup::hooks(harness) } else { Vec::new() };
    attention.chain(thread).chain(phone.iter().map(|wanted| hook("phone", wanted.event, wanted.matcher))).collect()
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

fn hook(tool: &'static str, event: Event, matcher: Option<&'static str>) -> Hook {
    // The variants have the harnesses' own names.
    Hook { tool, event: format!("{event:?}"), matcher }
}
