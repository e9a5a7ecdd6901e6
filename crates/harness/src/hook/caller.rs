//! Which process called a hook, and whether the hook's environment is that of the session's own terminal.

use std::path::Path;

use serde::Deserialize;
use wb_store::unix::{self, Ancestor};
use wb_store::{Places, read};

use crate::location::Location;

/// A shell or two may stand between a harness and its hook, and a wrapper of the user's.
const HARNESS_DEPTH: usize = 4;

/// These run a harness that is a script, whose name then follows.
const RUNTIMES: &[&str] = &["node", "nodejs", "bun"];

/// A harness's program, as the list of processes shows it.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    pub name: &'static str,
    pub shared_server: Option<SharedServer>,
}

/// One process that runs the sessions of many terminals. Hooks get its environment, which is that of whichever
/// terminal started it.
#[derive(Clone, Copy, Debug)]
pub struct SharedServer {
    /// Whether these arguments make the program such a server.
    pub is_started_by: fn(&[String]) -> bool,
    /// The flag with which a session stays out of it, where sessions join it by default.
    pub flag_to_avoid: Option<&'static str>,
    /// A JSON file that has its `pid`.
    pub pid_file: Option<Location>,
    /// How to do without it for good.
    pub how_to_turn_off: &'static str,
}

impl Program {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, shared_server: None }
    }

    /// The process that called this hook. `None` if it goes by a name that we don't know.
    pub fn caller(&self) -> Option<&'static Ancestor> {
        unix::ancestors().iter().take(HARNESS_DEPTH).find(|ancestor| self.is_run_by(&ancestor.arguments))
    }

    /// Whether this process descends from the program's shared server, and so has inherited its environment.
    pub fn is_served_here(&self) -> bool {
        self.shared_server.is_some() && unix::ancestors().iter().any(|ancestor| self.serves(&ancestor.arguments))
    }

    /// Whether its shared server is running now. `None` if it leaves no sign of that.
    pub fn is_serving(&self, places: &Places) -> Option<bool> {
        #[derive(Deserialize)]
        struct PidFile {
            pid: u32,
        }
        let text = read::text(&self.shared_server?.pid_file?.path(places), 1 << 20).unwrap_or_default();
        let arguments = serde_json::from_str::<PidFile>(&text).ok().and_then(|file| unix::arguments_of(file.pid));
        Some(arguments.is_some_and(|arguments| self.serves(&arguments)))
    }

    fn serves(&self, command: &[String]) -> bool {
        let arguments = self.arguments_in(command);
        self.shared_server.zip(arguments).is_some_and(|(server, arguments)| (server.is_started_by)(arguments))
    }

    fn is_run_by(&self, command: &[String]) -> bool {
        self.arguments_in(command).is_some()
    }

    /// What follows the program's name, if this command runs it.
    fn arguments_in<'a>(&self, command: &'a [String]) -> Option<&'a [String]> {
        let mut at = 0;
        if RUNTIMES.contains(&plain_name(command.first()?)) {
            at = 1 + command[1..].iter().position(|argument| !argument.starts_with('-'))?;
        }
        (plain_name(&command[at]) == self.name).then(|| &command[at + 1..])
    }
}

/// Without its folder, and without what packagers add: `.claude-wrapped` and `claude.exe` are both `claude`.
fn plain_name(program: &str) -> &str {
    let name = Path::new(program).file_stem().and_then(|name| name.to_str()).unwrap_or_default();
    name.trim_start_matches('.').trim_end_matches("-wrapped")
}

#[cfg(test)]
mod tests {
    use wb_core::Harness;

    fn words(line: &str) -> Vec<String> {
        line.split_whitespace().map(str::to_owned).collect()
    }

    #[test]
    fn a_harness_is_told_from_the_shells_and_wrappers_that_name_it() {
        let gemini = crate::hook_dialect(&Harness::GEMINI).unwrap().program.unwrap();
        for line in ["gemini", "/nix/.gemini-wrapped -p hi", "/usr/bin/node --max-old-space-size=8 /lib/gemini.js"] {
            assert!(gemini.is_run_by(&words(line)), "{line}");
        }
        for line in ["", "node", "sh -c gemini", "gemini-hooks", "node hooks.js gemini"] {
            assert!(!gemini.is_run_by(&words(line)), "{line}");
        }
    }

    #[test]
    fn only_a_server_that_listens_is_shared() {
        let codex = crate::hook_dialect(&Harness::CODEX).unwrap().program.unwrap();
        for line in ["codex app-server --listen unix:// --managed-daemon", "codex app-server --listen=ws://[::1]:9"] {
            assert!(codex.serves(&words(line)), "{line}");
        }
        for line in ["codex", "codex --no-daemon", "codex app-server", "codex app-server --listen stdio://"] {
            assert!(!codex.serves(&words(line)), "{line}");
        }
    }
}
