//! One description for each harness, and the lists that are derived from them all.

mod antigravity;
mod claude;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod deepseek;
mod editors;
mod gemini;
mod gemini_trust;
mod hermes;
mod kilo;
mod kimi;
mod kiro;
mod openclaw;
mod opencode;
mod pi;
mod qwen;
mod roo;
mod workbuddy;
mod zed;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use claude::{flags as claude_flags, last_interrupt};
use wb_core::{Harness, SessionId};
use wb_store::Places;

use crate::description::{CommandLine, Description};
use crate::hook::{Dialect, Subscription};
use crate::location::Location;
use crate::transcript::stores::store_of;

/// Every harness that we know, in the order of their ids.
pub static ALL: &[&Description] = &[
    &antigravity::DESCRIPTION,
    &claude::DESCRIPTION,
    &cline::DESCRIPTION,
    &codex::DESCRIPTION,
    &copilot::DESCRIPTION,
    &cursor::DESCRIPTION,
    &deepseek::DESCRIPTION,
    &gemini::DESCRIPTION,
    &hermes::DESCRIPTION,
    &kilo::DESCRIPTION,
    &kimi::DESCRIPTION,
    &kiro::DESCRIPTION,
    &openclaw::DESCRIPTION,
    &opencode::DESCRIPTION,
    &pi::DESCRIPTION,
    &qwen::DESCRIPTION,
    &roo::DESCRIPTION,
    &workbuddy::DESCRIPTION,
    &zed::DESCRIPTION,
];

/// The harness that a hint names when it needs an example.
pub const EXAMPLE: Harness = Harness::CLAUDE;

/// `None` for a name that only the config file knows.
pub fn describe(harness: &Harness) -> Option<&'static Description> {
    ALL.iter().copied().find(|description| description.id == harness)
}

pub fn hook_dialect(harness: &Harness) -> Option<&'static Dialect> {
    describe(harness)?.hooks
}

/// The harness whose shared server this process descends from. Its environment is then another terminal's.
pub fn serving_harness() -> Option<&'static Description> {
    let is_served_here = |harness: &&Description| {
        harness.hooks.and_then(|dialect| dialect.program).is_some_and(|program| program.is_served_here())
    };
    ALL.iter().copied().find(is_served_here)
}

/// Whether the user's own settings for a harness name a tool's hook. A project's settings are not looked at.
pub fn has_hook(places: &Places, harness: &Harness, subscription: &Subscription) -> bool {
    let installations = describe(harness).map(|harness| harness.installations).unwrap_or_default();
    let call = format!("{} hook", subscription.tool);
    let mut files = installations.iter().filter_map(|installation| installation.hooks_location());
    files.any(|file| wb_store::read::text(&file.path(places), 16 << 20).is_ok_and(|text| text.contains(&call)))
}

/// The ids of the harnesses that can make the calls that a tool wants, for a message.
pub fn names_suiting(subscription: &Subscription) -> String {
    names_where(|harness| harness.hooks.is_some_and(|dialect| subscription.suits(dialect)))
}

/// The harnesses that wb can start.
pub fn launchable() -> impl Iterator<Item = &'static Harness> {
    ALL.iter().filter(|harness| harness.launch.is_some()).map(|harness| harness.id)
}

/// The ids of some harnesses, for a message: `claude, codex or gemini`.
pub fn names_where(wanted: impl Fn(&Description) -> bool) -> String {
    let names: Vec<_> = ALL.iter().filter(|harness| wanted(harness)).map(|harness| harness.id.as_str()).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Every harness's own folders, and its files that lie outside them. They need not exist, and one may hold another.
pub fn folders(places: &Places) -> BTreeSet<PathBuf> {
    ALL.iter().flat_map(|harness| harness.folder_paths(places)).collect()
}

/// Every variable that moves something of a harness. A process needs them all to find what its parent would find.
pub fn location_variables() -> BTreeSet<&'static str> {
    ALL.iter().flat_map(|harness| harness.locations()).flat_map(Location::variables).collect()
}

/// Every variable that a harness sets in the shells that it gives its agent.
pub fn shell_variables() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|harness| harness.shell_marks.iter().chain(harness.session_variables)).copied()
}

/// The session whose agent's shell this process runs in, if its harness tells.
pub fn shell_session() -> Option<SessionId> {
    let value_of = |name: &&str| std::env::var(name).ok().filter(|id| !id.is_empty());
    ALL.iter().find_map(|harness| {
        let native = harness.session_variables.iter().find_map(value_of)?;
        Some(SessionId::new(harness.id.clone(), native))
    })
}

/// The command that reopens a session, if its harness has one. It should run in the session's folder.
pub fn resume_command(session: &SessionId) -> Option<CommandLine> {
    describe(&session.harness)?.resume.map(|command| command(&session.native))
}

/// The same, for a session whose transcript has this name, which tells the store that it lies in.
pub fn resume_command_in(session: &SessionId, transcript_name: &Path) -> Option<CommandLine> {
    match store_of(&session.harness, transcript_name) {
        Some(store) => store.resume.map(|command| command(&session.native)),
        None => {
            let mut command = resume_command(session)?;
            let format = describe(&session.harness)?.transcripts?.format;
            command.arguments.splice(..0, format.profile_arguments(transcript_name));
            Some(command)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::Support;

    #[test]
    fn each_description_agrees_with_itself() {
        assert!(ALL.is_sorted_by(|a, b| a.id < b.id));
        for harness in ALL {
            assert!(!harness.folders.is_empty(), "purge would not look at {}", harness.id);
            for (index, (format, _)) in harness.transcripts.into_iter().flat_map(|it| it.stores()).enumerate() {
                assert_eq!(format.harness(), *harness.id);
                assert_eq!(format.store().is_some(), index > 0, "{format:?}");
            }
            let has_hooks_file =
                harness.installations.iter().any(|installation| installation.hooks_location().is_some());
            assert_eq!(has_hooks_file, harness.hooks.is_some(), "{}", harness.id);
            if let Some(launch) = harness.launch {
                assert_eq!(launch.interface.is_some(), launch.abilities.interactive == Support::Yes, "{}", harness.id);
            }
        }
    }

    #[test]
    fn a_subagent_is_resumed_through_its_parent() {
        let command = resume_command(&"claude:parent/agent".parse().unwrap()).unwrap();
        assert_eq!(command.words().collect::<Vec<_>>(), ["claude", "--resume", "parent"]);
    }
}
