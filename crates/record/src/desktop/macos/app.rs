//! Which app a process is. An app has several names, and a user may block it by any of them.

use std::path::Path;

use super::api::{Api, Element};
use crate::desktop::platform::Pid;
use crate::rules::scope::{Scope, UNKNOWN_APP};

/// How the bundle ids of terminal emulators start, in lower case.
const TERMINALS: [&str; 11] = [
    "co.zeit.hyper",
    "com.apple.terminal",
    "com.github.wez.wezterm",
    "com.googlecode.iterm2",
    "com.mitchellh.ghostty",
    "com.raphaelamorim.rio",
    "dev.warp.warp",
    "io.alacritty",
    "net.kovidgoyal.kitty",
    "org.alacritty",
    "org.tabby",
];

pub struct App {
    /// What the screen calls it, if that could be read.
    shown_name: Option<String>,
    /// `None` if its program or one of its bundles could not be read.
    installed_names: Option<Vec<String>>,
}

impl App {
    pub fn identify(api: &impl Api, pid: Pid) -> Self {
        let owner = || api.listed_windows().into_iter().find(|window| window.pid == pid).map(|window| window.owner);
        let title = Some(api.application(pid).string("AXTitle")).filter(|title| !title.is_empty());
        Self {
            shown_name: title.or_else(owner).filter(|name| !name.is_empty()),
            installed_names: api.program(pid).and_then(|program| installed_names(api, &program)),
        }
    }

    /// The one name that its steps carry, and by which the scope judges them.
    ///
    /// That is a blocked name if it has one. A name that could not be read might be a blocked one too.
    pub fn name_in(&self, scope: &Scope) -> String {
        let names: Vec<&String> = self.shown_name.iter().chain(self.installed_names.iter().flatten()).collect();
        let is_fully_known = self.shown_name.is_some() && self.installed_names.is_some();
        if !is_fully_known && !scope.block_apps.is_empty() {
            return UNKNOWN_APP.to_owned();
        }
        let only_blocks = Scope { block_apps: scope.block_apps.clone(), ..Scope::default() };
        let blocked = names.iter().find(|name| !only_blocks.admits_app(name));
        let allowed = names.iter().find(|name| scope.admits_app(name));
        blocked.or(allowed).or(names.first()).map_or(UNKNOWN_APP, |name| name.as_str()).to_owned()
    }

    /// Without its bundle id, it might be one.
    pub fn may_be_terminal(&self) -> bool {
        let is_terminal = |name: &String| TERMINALS.iter().any(|id| name.to_lowercase().starts_with(id));
        self.installed_names.as_ref().is_none_or(|names| names.iter().any(is_terminal))
    }
}

/// The name and id of each bundle that a program lies in, and its own name. A helper thus goes with its app.
fn installed_names(api: &impl Api, program: &Path) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for bundle in program.ancestors().filter(|folder| folder.extension().is_some_and(|ending| ending == "app")) {
        names.push(bundle.file_stem()?.to_string_lossy().into_owned());
        names.push(api.bundle_id(bundle)?);
    }
    names.push(program.file_name()?.to_string_lossy().into_owned());
    Some(names)
}
