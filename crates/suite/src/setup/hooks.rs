//! Our entries in a harness's `hooks` object.
//!
//! A harness may remember trust by a hook's position. So a hook of ours is updated where it stands, a new one goes
//! last, and for such a harness taking one out moves no other.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wb_core::Result;
use wb_harness::hook::Release;
use wb_harness::installation::{HooksFile, RegisteredHook};

use super::json_text::JsonText;
use super::json_text::Step::{self, Index, Key};
use super::program;

/// A call of `wb TOOL hook` that we want on one event, in the harness's own names and units.
#[derive(Clone, Debug)]
pub struct WantedHook {
    pub tool: &'static str,
    pub event: &'static str,
    /// Releases before this one must not be given it.
    pub since: Option<Release>,
    pub matcher: Option<String>,
    pub command: String,
    pub timeout: u32,
}

/// A hook that set-up wrote.
#[derive(Clone, Debug)]
pub struct OurHook {
    pub tool: String,
    pub entry: RegisteredHook,
}

impl OurHook {
    pub fn is_for(&self, tool: &str, event: &str) -> bool {
        self.tool == tool && self.entry.event == event
    }

    /// The way to its group, and then along `rest`.
    fn in_group<'a>(&'a self, rest: &[Step<'a>]) -> Vec<Step<'a>> {
        [&group_path(&self.entry.event, self.entry.group), rest].concat()
    }
}

/// A harness's file of hooks.
#[derive(Debug)]
pub struct Hooks {
    document: JsonText,
    keeps_positions: bool,
}

impl Hooks {
    pub fn parse(layout: &HooksFile, text: &str) -> Result<Self> {
        Ok(Self { document: JsonText::parse(layout.file.syntax, text)?, keeps_positions: layout.trust.is_some() })
    }

    /// These containers stay when our hooks leave them empty.
    pub fn keep(&mut self, containers: &BTreeSet<String>) {
        self.document.keep(containers);
    }

    pub fn into_text(self) -> String {
        self.document.into_text()
    }

    /// Everything in the file.
    pub fn settings(&self) -> Value {
        self.document.get(&[]).unwrap_or_default()
    }

    /// Our hooks, in the file's order.
    pub fn ours(&self) -> Vec<OurHook> {
        let mut found = Vec::new();
        for event in self.document.keys(&[Key("hooks")]) {
            for group in 0..self.document.count(&[Key("hooks"), Key(&event)]) {
                let handlers = self.document.count(&[&group_path(&event, group)[..], &[Key("hooks")]].concat());
                found.extend((0..handlers).filter_map(|index| self.our_hook_at(&event, group, index)));
            }
        }
        found
    }

    fn our_hook_at(&self, event: &str, group: usize, index: usize) -> Option<OurHook> {
        let in_group = |rest: &[Step<'static>]| [&group_path(event, group)[..], rest].concat();
        let command: String = self.document.get(&in_group(&[Key("hooks"), Index(index), Key("command")]))?;
        let tool = tool_of(&command)?;
        let handler = self.document.get(&in_group(&[Key("hooks"), Index(index)])).unwrap_or_default();
        let matcher = self.document.get(&in_group(&[Key("matcher")]));
        Some(OurHook { tool, entry: RegisteredHook { event: event.to_owned(), group, index, matcher, handler } })
    }

    /// Makes our hooks exactly `wanted`.
    pub fn merge(&mut self, wanted: &[WantedHook]) -> Result<()> {
        let present = self.ours();
        // From the end, so that the positions still to be visited hold.
        for (at, hook) in present.iter().enumerate().rev() {
            let is_repeat = present[..at].iter().any(|earlier| earlier.is_for(&hook.tool, &hook.entry.event));
            let is_wanted = wanted.iter().any(|wanted| hook.is_for(wanted.tool, wanted.event));
            if is_repeat || !is_wanted {
                self.take_out(hook);
            }
        }
        let present = self.ours();
        for wanted in wanted {
            match present.iter().find(|hook| hook.is_for(wanted.tool, wanted.event)) {
                Some(hook) => self.update(hook, wanted)?,
                None => self.add(wanted)?,
            }
        }
        Ok(())
    }

    /// A timeout or anything else that the user gave our hook stays.
    fn update(&mut self, hook: &OurHook, wanted: &WantedHook) -> Result<()> {
        let command = hook.in_group(&[Key("hooks"), Index(hook.entry.index), Key("command")]);
        self.document.set(&command, &wanted.command.as_str().into())?;
        match &wanted.matcher {
            Some(matcher) if self.is_alone_in_group(hook) => {
                self.document.set(&hook.in_group(&[Key("matcher")]), &matcher.as_str().into())
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, wanted: &WantedHook) -> Result<()> {
        let handlers = json!([{ "type": "command", "command": wanted.command, "timeout": wanted.timeout }]);
        let group = match &wanted.matcher {
            Some(matcher) => json!({ "matcher": matcher, "hooks": handlers }),
            None => json!({ "hooks": handlers }),
        };
        let groups = self.document.count(&[Key("hooks"), Key(wanted.event)]);
        let gap = (0..groups).find(|group| self.keeps_positions && self.is_gap(wanted.event, *group));
        self.document.set(&group_path(wanted.event, gap.unwrap_or(groups)), &group)
    }

    fn take_out(&mut self, hook: &OurHook) {
        let handler = hook.in_group(&[Key("hooks"), Index(hook.entry.index)]);
        if !self.is_alone_in_group(hook) {
            self.document.remove_only(&handler);
        } else if self.keeps_positions {
            // The emptied group holds the place for those after it.
            self.document.remove_only(&handler);
            self.document.remove_only(&hook.in_group(&[Key("matcher")]));
            self.remove_last_gaps(&hook.entry.event);
        } else {
            self.document.remove(&hook.in_group(&[]));
        }
    }

    fn remove_last_gaps(&mut self, event: &str) {
        while let Some(last) = self.document.count(&[Key("hooks"), Key(event)]).checked_sub(1)
            && self.is_gap(event, last)
        {
            self.document.remove(&group_path(event, last));
        }
    }

    fn is_alone_in_group(&self, hook: &OurHook) -> bool {
        self.document.count(&hook.in_group(&[Key("hooks")])) == 1
    }

    fn is_gap(&self, event: &str, group: usize) -> bool {
        self.document.get::<Value>(&group_path(event, group)) == Some(json!({ "hooks": [] }))
    }
}

fn group_path(event: &str, group: usize) -> [Step<'_>; 3] {
    [Key("hooks"), Key(event), Index(group)]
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
