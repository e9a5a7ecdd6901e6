//! What one harness's files should hold. Planning only reads.
//!
//! It goes by file and not by part, since a harness may keep its hooks and its MCP servers in one file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wb_core::{Error, ErrorCode, Record, Result};
use wb_harness::installation::{Plugin, SettingsFile, Syntax};
use wb_store::Places;

use super::hooks::{Hooks, OurHook, WantedHook};
use super::json_text::JsonText;
use super::server::Servers;
use super::{Action, Extra, Part, Request, Target, offer, program};
use crate::foreign_file::ForeignFile;
use crate::transaction::{Change, Content};

/// How we know a skill or a plugin for ours. It stands in a comment on the last line.
const MARK: &str = "`wb setup` wrote this file and will replace it. Delete this line to keep your edits.";

/// One file of a harness, and what is to become of it.
#[derive(Debug)]
pub struct Edit {
    pub file: ForeignFile,
    pub change: Change,
    /// What of ours the file holds or held, and what happens to each.
    pub parts: Vec<(Part, Action)>,
    /// The objects and lists that the user left empty, and that hold entries of ours after this edit.
    pub filled: BTreeSet<String>,
}

/// What earlier set-ups did that the harnesses' files don't show, so that `--remove` can undo exactly that.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Created {
    /// The settings files that set-up created. Only these are deleted when they are left empty.
    pub(super) files: BTreeSet<PathBuf>,
    /// The same for folders.
    #[serde(default)]
    pub(super) folders: BTreeSet<PathBuf>,
    /// For a settings file, the objects and lists that were there but empty, such as `hooks.Stop`. They stay.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) filled: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Record for Created {
    const TYPE: &'static str = "setup.created";
}

impl Edit {
    pub fn is_skill(&self) -> bool {
        self.parts.iter().any(|(part, _)| *part == Part::Skill)
    }
}

/// The edits that carry out a request.
pub fn plan(places: &Places, target: &Target, request: &Request, created: &Created) -> Result<Vec<Edit>> {
    let program = program::stable_path(places);
    let program = as_text(&program)?;
    as_text(&target.folder)?;
    let mut drafts = Drafts { places, created, files: Vec::new() };

    let had = registered_extras(&mut drafts, target)?;
    // `None` is nothing of ours at all.
    let extras = match request.remove {
        false => Some(&had | &request.extras),
        true if request.extras.is_empty() => None,
        true if had.is_disjoint(&request.extras) => return Ok(Vec::new()),
        true => Some(&had - &request.extras),
    };
    plan_hooks(&mut drafts, target, program, extras.as_ref())?;
    plan_server(&mut drafts, target, program, extras.as_ref())?;

    let mut edits = drafts.into_edits();
    if let Some(plugin) = &target.installation.plugin {
        let text = extras.as_ref().map(|extras| plugin_text(plugin, &offer::hooks(target.harness, program, extras)));
        edits.extend(plan_own_file(Part::Hooks, &plugin.location.path(places), text.as_deref())?);
    }
    if let Some(folder) = target.installation.skills.map(|folder| folder.path(places)) {
        for skill in offer::SKILLS {
            let is_wanted =
                extras.as_ref().is_some_and(|extras| skill.extra.is_none_or(|extra| extras.contains(&extra)));
            let text = is_wanted.then(|| format!("{}\n\n<!-- {MARK} -->\n", skill.text.trim_end()));
            edits.extend(plan_own_file(Part::Skill, &folder.join(skill.name).join("SKILL.md"), text.as_deref())?);
        }
    }
    Ok(edits)
}

/// The extras that a harness's MCP server serves.
pub fn served_extras(places: &Places, target: &Target) -> Result<BTreeSet<Extra>> {
    let Some(layout) = &target.installation.servers else { return Ok(BTreeSet::new()) };
    let file = ForeignFile::read(&layout.file.location.path(places))?;
    Ok(Servers::parse(layout, &file.text)?.extras())
}

/// The extras that an earlier set-up gave the harness, in its server or its hooks.
fn registered_extras(drafts: &mut Drafts<'_>, target: &Target) -> Result<BTreeSet<Extra>> {
    let mut extras = BTreeSet::new();
    if let Some(layout) = &target.installation.hooks {
        let hooks = drafts.open(&layout.file)?.read(|text| Hooks::parse(layout, text))?;
        extras.extend(hooks.ours().iter().filter_map(|hook| hook.tool.parse::<Extra>().ok()));
    }
    if let Some(layout) = &target.installation.servers {
        extras.extend(drafts.open(&layout.file)?.read(|text| Servers::parse(layout, text))?.extras());
    }
    Ok(extras)
}

fn plan_hooks(drafts: &mut Drafts<'_>, target: &Target, program: &str, extras: Option<&BTreeSet<Extra>>) -> Result<()> {
    let Some(layout) = &target.installation.hooks else { return Ok(()) };
    let mut wanted = extras.map(|extras| offer::hooks(target.harness, program, extras)).unwrap_or_default();
    let places = drafts.places;
    drafts.open(&layout.file)?.revise(Part::Hooks, |text, filled| {
        let mut hooks = Hooks::parse(layout, text)?;
        hooks.keep(filled);
        let present = hooks.ours();
        wanted.retain(|hook| suits_release(places, target, hook, &present));
        if wanted.is_empty() && present.is_empty() {
            return Ok(None);
        }
        hooks.merge(&wanted)?;
        Ok(Some(hooks.into_text()))
    })
}

/// Whether the harness knows a hook's event. If it can't be asked, what an earlier set-up found out stands.
fn suits_release(places: &Places, target: &Target, hook: &WantedHook, present: &[OurHook]) -> bool {
    let Some(since) = hook.since else { return true };
    if let Some(release) = target.release(places) {
        return release >= since;
    }
    let assumed = target.harness.hooks.and_then(|dialect| dialect.assumed_release);
    assumed >= Some(since) || present.iter().any(|ours| ours.is_for(hook.tool, hook.event))
}

fn plugin_text(plugin: &Plugin, hooks: &[WantedHook]) -> String {
    let entry = |hook: &WantedHook| json!({ "event": hook.event, "matcher": hook.matcher, "command": hook.command, "timeout": hook.timeout });
    format!("{}\n// {MARK}\n", plugin.source_with(&hooks.iter().map(entry).collect::<Vec<_>>()))
}

fn plan_server(
    drafts: &mut Drafts<'_>,
    target: &Target,
    program: &str,
    extras: Option<&BTreeSet<Extra>>,
) -> Result<()> {
    let Some(layout) = &target.installation.servers else { return Ok(()) };
    drafts.open(&layout.file)?.revise(Part::Server, |text, filled| {
        let mut servers = Servers::parse(layout, text)?;
        servers.keep(filled);
        match extras {
            Some(extras) => servers.register(program, extras)?,
            None if servers.is_ours() => servers.unregister(),
            None => return Ok(None),
        }
        Ok(Some(servers.into_text()))
    })
}

/// A file that is wholly ours for as long as it has the mark.
fn plan_own_file(part: Part, path: &Path, text: Option<&str>) -> Result<Option<Edit>> {
    let file = ForeignFile::read(path)?;
    let is_theirs = file.exists() && !file.text.contains(MARK);
    let change = match text {
        None if is_theirs || !file.exists() => return Ok(None),
        None => file.change(None),
        Some(_) if is_theirs => file.change(Some(&file.text)),
        Some(text) => file.change(Some(text)),
    };
    let action = if is_theirs { Action::Kept } else { action_of(&change) };
    Ok(Some(Edit { file, change, parts: vec![(part, action)], filled: BTreeSet::new() }))
}

pub fn action_of(change: &Change) -> Action {
    match (&change.before, &change.after) {
        _ if !change.is_needed() => Action::Unchanged,
        (Content::Absent, _) => Action::Created,
        (_, Content::Absent) => Action::Removed,
        _ => Action::Updated,
    }
}

/// The settings files that a plan has opened. Each is read once, and each part edits what the one before left.
struct Drafts<'a> {
    places: &'a Places,
    created: &'a Created,
    files: Vec<Draft>,
}

impl Drafts<'_> {
    fn open(&mut self, settings: &SettingsFile) -> Result<&mut Draft> {
        let path = settings.location.path(self.places);
        let index = self.files.iter().position(|draft| draft.file.path == path).unwrap_or(self.files.len());
        if index == self.files.len() {
            let file = ForeignFile::read(&path)?;
            let filled = self.created.filled.get(&path).cloned().unwrap_or_default();
            self.files.push(Draft {
                text: file.text.clone(),
                file,
                syntax: settings.syntax,
                parts: Vec::new(),
                filled,
            });
        }
        Ok(&mut self.files[index])
    }

    fn into_edits(self) -> Vec<Edit> {
        let created = &self.created.files;
        self.files.into_iter().filter(|draft| !draft.parts.is_empty()).map(|draft| draft.into_edit(created)).collect()
    }
}

struct Draft {
    file: ForeignFile,
    text: String,
    /// The parts that concern the file, and whether each changed it.
    parts: Vec<(Part, bool)>,
    syntax: Syntax,
    /// See [`Edit::filled`].
    filled: BTreeSet<String>,
}

impl Draft {
    /// An error names the file.
    fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| error.within(self.file.path.display()))
    }

    /// `revision` gives the new text, or `None` if the file has nothing of this part and is to get nothing. It gets
    /// the text, and the containers that must stay.
    fn revise(
        &mut self,
        part: Part,
        revision: impl FnOnce(&str, &BTreeSet<String>) -> Result<Option<String>>,
    ) -> Result<()> {
        let Some(text) = self.read(|text| revision(text, &self.filled))? else { return Ok(()) };
        let has_changed = text != self.text;
        self.parts.push((part, has_changed));
        if has_changed {
            let ever_empty = &self.filled | &self.empty_containers();
            self.text = text;
            self.filled = &ever_empty - &self.empty_containers();
        }
        Ok(())
    }

    fn empty_containers(&self) -> BTreeSet<String> {
        let json = (self.syntax != Syntax::Toml).then(|| JsonText::parse(self.syntax, &self.text).ok()).flatten();
        json.map(|json| json.empty_containers()).unwrap_or_default()
    }

    fn into_edit(self, created: &BTreeSet<PathBuf>) -> Edit {
        let is_ours_and_empty = matches!(self.text.trim(), "" | "{}") && created.contains(&self.file.path);
        let change = self.file.change(Some(self.text.as_str()).filter(|_| !is_ours_and_empty));
        let action = |changed| if changed { action_of(&change) } else { Action::Unchanged };
        let parts = self.parts.into_iter().map(|(part, changed)| (part, action(changed))).collect();
        Edit { file: self.file, change, parts, filled: self.filled }
    }
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(ErrorCode::BadPath, format!("{} is not UTF-8, so no settings file can name it", path.display()))
            .with_hint("use a folder with another name")
    })
}
