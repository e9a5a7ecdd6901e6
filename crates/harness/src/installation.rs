//! The files through which a harness is given hooks, MCP servers and skills. Set-up edits them; this only describes them.

use serde_json::{Map, Value};
use wb_core::Result;
use wb_store::Places;

use crate::location::Location;

/// One set of a harness's settings. A harness that comes in several editions has one for each.
#[derive(Clone, Copy, Debug)]
pub struct Installation {
    /// The harness's id, or else the edition's.
    pub name: &'static str,
    pub folder: Location,
    /// It is in use on this machine if one of these exists.
    pub signs: &'static [Location],
    pub hooks: Option<HooksFile>,
    /// Takes the place of `hooks` where the harness runs no commands of the user's.
    pub plugin: Option<Plugin>,
    /// It may be the same file as that of the hooks.
    pub servers: Option<ServersFile>,
    /// Holds a folder with a `SKILL.md` for each skill.
    pub skills: Option<Location>,
}

impl Installation {
    pub fn is_present(&self, places: &Places) -> bool {
        self.signs.iter().any(|sign| sign.path(places).exists())
    }

    /// The file that names our hooks.
    pub(crate) fn hooks_location(&self) -> Option<&Location> {
        let plugin = self.plugin.as_ref().map(|plugin| &plugin.location);
        self.hooks.as_ref().map(|hooks| &hooks.file.location).or(plugin)
    }

    pub(crate) fn locations(&self) -> impl Iterator<Item = &Location> {
        let servers = self.servers.as_ref().map(|servers| &servers.file.location);
        [Some(&self.folder), self.hooks_location(), servers, self.skills.as_ref()].into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SettingsFile {
    pub location: Location,
    pub syntax: Syntax,
}

impl SettingsFile {
    pub(crate) const fn json(location: Location) -> Self {
        Self { location, syntax: Syntax::Json }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    Toml,
}

/// A JSON file whose `hooks` has a list of groups for each event. A group has a `matcher` and its own `hooks`.
#[derive(Clone, Copy, Debug)]
pub struct HooksFile {
    pub file: SettingsFile,
    pub switched_off: Option<FindSwitch>,
    /// The file that `switched_off` is given, if that is not the hooks' own.
    pub switches_in: Option<SettingsFile>,
    pub trust: Option<HookTrust>,
    pub side_effect: Option<fn(&Places) -> Option<SideEffect>>,
}

/// A JavaScript file of ours that the harness loads, and that calls our hooks.
#[derive(Clone, Copy, Debug)]
pub struct Plugin {
    pub location: Location,
    pub(crate) source: &'static str,
}

impl Plugin {
    /// Its text. `hooks` lists each `event` with its `matcher`, `command` and `timeout`.
    pub fn source_with(&self, hooks: &[Value]) -> String {
        let lines: String = hooks.iter().map(|hook| format!("  {hook},\n")).collect();
        self.source.replacen("const HOOKS = [];", &format!("const HOOKS = [\n{lines}];"), 1)
    }
}

/// Something that the user will notice once our hooks are in the file, although they work.
#[derive(Clone, Copy, Debug)]
pub struct SideEffect {
    pub effect: &'static str,
    pub cure: &'static str,
}

impl HooksFile {
    pub(crate) const fn new(file: SettingsFile) -> Self {
        Self { file, switched_off: None, switches_in: None, trust: None, side_effect: None }
    }

    /// The file whose settings can switch the hooks off.
    pub fn switches(&self) -> SettingsFile {
        self.switches_in.unwrap_or(self.file)
    }
}

/// Given a hooks file's content and our hooks in it, this names the setting that switches something of ours off.
pub type FindSwitch = fn(&Value, &[RegisteredHook]) -> Option<SwitchedOff>;

#[derive(Clone, Copy, Debug)]
pub struct SwitchedOff {
    pub setting: &'static str,
    /// Such as "no hook runs".
    pub effect: &'static str,
}

/// The harness skips a hook until the user trusts it, and remembers that by the hook's position in the file.
#[derive(Clone, Copy, Debug)]
pub struct HookTrust {
    /// What the user must do. The trust is theirs to give, so we only ever read it.
    pub how_to_give: &'static str,
    /// How many of these hooks it skips.
    pub count_skipped: fn(&Places, &[RegisteredHook]) -> Result<usize>,
}

/// A hook as it stands in a [`HooksFile`].
#[derive(Clone, Debug)]
pub struct RegisteredHook {
    pub event: String,
    /// Which of the event's groups it is in, and which of that group's hooks it is.
    pub group: usize,
    pub index: usize,
    pub matcher: Option<Value>,
    /// Its `type`, `command`, `timeout` and whatever else it has.
    pub handler: Map<String, Value>,
}

/// A file with a table of MCP servers by name, each with a `command` and its `args`.
#[derive(Clone, Copy, Debug)]
pub struct ServersFile {
    pub file: SettingsFile,
    /// The key of that table.
    pub table: &'static str,
    /// Makes a new entry in a JSON file from the program and its arguments.
    pub new_entry: fn(&str, &[String]) -> Value,
    /// `command` is a list that holds the arguments too, and there is no `args`. Only for a JSON file.
    pub command_is_list: bool,
    /// The harness gives a server only the variables that this list in its entry names.
    pub variables_key: Option<&'static str>,
}

impl ServersFile {
    /// The form that most harnesses share.
    pub(crate) const fn new(file: SettingsFile) -> Self {
        Self { file, table: "mcpServers", new_entry: stdio_entry, command_is_list: false, variables_key: None }
    }
}

pub(crate) fn stdio_entry(program: &str, arguments: &[String]) -> Value {
    serde_json::json!({ "type": "stdio", "command": program, "args": arguments })
}
