//! Our entries in a harness's `hooks` object.
//!
//! Codex remembers trust by a hook's position. So a hook of ours is updated where it stands, a new one goes last, and
//! taking one out moves no other.

use serde_json::{Value, json};
use wb_cli::shell_line;
use wb_core::{Harness, Result};

use super::json_text::JsonText;
use super::json_text::Step::{self, Index, Key};
use super::program;

/// A call of `wb TOOL hook` on one event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hook {
    pub tool: &'static str,
    pub event: String,
    pub matcher: Option<&'static str>,
}

/// A hook of ours, where it stands in the file.
#[derive(Clone, Debug)]
pub struct Registered {
    pub tool: String,
    pub event: String,
    pub group: usize,
    pub index: usize,
}

impl Registered {
    pub fn group_path(&self) -> [Step<'_>; 3] {
        [Key("hooks"), Key(&self.event), Index(self.group)]
    }

    pub fn path(&self) -> [Step<'_>; 5] {
        [Key("hooks"), Key(&self.event), Index(self.group), Key("hooks"), Index(self.index)]
    }
}

/// Our hooks, in the file's order.
pub fn registered(document: &JsonText) -> Vec<Registered> {
    let mut found = Vec::new();
    for event in document.keys(&[Key("hooks")]) {
        for group in 0..document.count(&[Key("hooks"), Key(&event)]) {
            let handlers = [Key("hooks"), Key(&event), Index(group), Key("hooks")];
            for index in 0..document.count(&handlers) {
                let command = document.get::<String>(&[&handlers[..], &[Index(index), Key("command")]].concat());
                if let Some(tool) = command.as_deref().and_then(tool_of) {
                    found.push(Registered { tool, event: event.clone(), group, index });
                }
            }
        }
    }
    found
}

/// The tool that a command runs, if set-up wrote that command. One that the user wrote or wrapped is theirs.
fn tool_of(command: &str) -> Option<String> {
    match shlex::split(command)?.as_slice() {
        [path, tool, hook, flag, _] if program::is_ours(path) && hook == "hook" && flag == "--harness" => {
            Some(tool.clone())
        }
        _ => None,
    }
}

/// Makes our hooks exactly `wanted`, each running `program`.
pub fn merge(document: &mut JsonText, harness: &Harness, program: &str, wanted: &[Hook]) -> Result<()> {
    let is = |found: &Registered, hook: &Hook| found.tool == hook.tool && found.event == hook.event;
    let present = registered(document);
    // From the end, so that the positions still to be visited hold.
    for (at, found) in present.iter().enumerate().rev() {
        let repeated =
            present[..at].iter().any(|earlier| (&earlier.tool, &earlier.event) == (&found.tool, &found.event));
        if repeated || !wanted.iter().any(|hook| is(found, hook)) {
            take_out(document, harness, found);
        }
    }
    let present = registered(document);
    for hook in wanted {
        let command = shell_line([program, hook.tool, "hook", "--harness", harness.as_str()]);
        match present.iter().find(|found| is(found, hook)) {
            Some(found) => update(document, found, hook, command)?,
            None => add(document, harness, hook, &command)?,
        }
    }
    Ok(())
}

/// A timeout or anything else that the user gave our hook stays.
fn update(document: &mut JsonText, found: &Registered, hook: &Hook, command: String) -> Result<()> {
    document.set(&[&found.path()[..], &[Key("command")]].concat(), &command.into())?;
    match hook.matcher {
        Some(matcher) if document.count(&found.path()[..4]) == 1 => {
            document.set(&[&found.group_path()[..], &[Key("matcher")]].concat(), &matcher.into())
        }
        _ => Ok(()),
    }
}

fn add(document: &mut JsonText, harness: &Harness, hook: &Hook, command: &str) -> Result<()> {
    // Codex allows these two events no more, and warns at every start if they ask for more.
    let brief = *harness == Harness::CODEX && matches!(hook.event.as_str(), "SessionEnd" | "Interrupt");
    let handlers = json!([{ "type": "command", "command": command, "timeout": if brief { 3 } else { 10 } }]);
    let group = match hook.matcher {
        Some(matcher) => json!({ "matcher": matcher, "hooks": handlers }),
        None => json!({ "hooks": handlers }),
    };
    let event = [Key("hooks"), Key(&hook.event)];
    let count = document.count(&event);
    let place = (0..count).find(|at| *harness == Harness::CODEX && is_gap(document, &hook.event, *at));
    document.set(&[event[0], event[1], Index(place.unwrap_or(count))], &group)
}

fn take_out(document: &mut JsonText, harness: &Harness, found: &Registered) {
    if document.count(&found.path()[..4]) > 1 {
        return document.remove_only(&found.path());
    }
    let event = [Key("hooks"), Key(&found.event)];
    if *harness != Harness::CODEX {
        return document.remove(&found.group_path());
    }
    // The emptied group holds the place for those after it, and goes once none is left.
    document.remove_only(&found.path());
    document.remove_only(&[&found.group_path()[..], &[Key("matcher")]].concat());
    while let Some(last) = document.count(&event).checked_sub(1).filter(|last| is_gap(document, &found.event, *last)) {
        document.remove(&[event[0], event[1], Index(last)]);
    }
}

fn is_gap(document: &JsonText, event: &str, group: usize) -> bool {
    document.get::<Value>(&[Key("hooks"), Key(event), Index(group)]) == Some(json!({ "hooks": [] }))
}
