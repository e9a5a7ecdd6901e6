use std::env;
use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Result};

/// Where our own files are. Asking for a path creates nothing.
#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    /// What can't be rebuilt. Its subfolder `state` belongs to another program.
    pub state: PathBuf,
    /// Indexes: deleting this loses nothing.
    pub cache: PathBuf,
    pub config_file: PathBuf,
    /// A thread workspace in HaL's layout.
    pub threads: PathBuf,
    /// Whether the environment may move other programs' folders too. See [`Self::variable`].
    pub heeds_env: bool,
}

/// A path from the environment, made absolute. An empty variable counts as unset.
pub fn env_path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).and_then(|value| std::path::absolute(value).ok())
}

impl Places {
    pub fn from_env() -> Result<Self> {
        let home = env_path("HOME")
            .or_else(env::home_dir)
            .ok_or_else(|| Error::new(ErrorCode::NoHome, "the home folder is unknown").with_hint("set HOME"))?;
        // The XDG specification says to ignore relative paths.
        let xdg = |name, default| {
            let folder = env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
            folder.unwrap_or_else(|| home.join(default)).join("wb")
        };
        let chosen_state = env_path("WB_STATE_DIR");
        let cache = env_path("WB_CACHE_DIR")
            .or_else(|| chosen_state.as_ref().map(|state| state.join("cache")))
            .unwrap_or_else(|| xdg("XDG_CACHE_HOME", ".cache"));
        let state = chosen_state.unwrap_or_else(|| xdg("XDG_STATE_HOME", ".local/state"));
        let config_file =
            env_path("WB_CONFIG").unwrap_or_else(|| xdg("XDG_CONFIG_HOME", ".config").join("config.toml"));
        let threads = env_path("WB_THREAD_ROOT").unwrap_or_else(|| state.join("threads"));
        Ok(Self { home, state, cache, config_file, threads, heeds_env: true })
    }

    /// The defaults for one home, whatever the environment says.
    pub fn in_home(home: &Path) -> Self {
        let state = home.join(".local/state/wb");
        Self {
            home: home.to_owned(),
            cache: home.join(".cache/wb"),
            config_file: home.join(".config/wb/config.toml"),
            threads: state.join("threads"),
            state,
            heeds_env: false,
        }
    }

    /// A path from the environment, unless these places were made to ignore it.
    pub fn variable(&self, name: &str) -> Option<PathBuf> {
        env_path(name).filter(|_| self.heeds_env)
    }

    /// Expands a leading `~` in a path from the config file. A relative path starts at that file's folder.
    pub fn expand(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) => self.config_file.parent().unwrap_or(&self.home).join(path),
        }
    }

    /// A path for people to read, with `~` for the home folder.
    pub fn abbreviate(&self, path: impl AsRef<Path>) -> String {
        match path.as_ref().strip_prefix(&self.home) {
            Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
            Ok(rest) if self.home != Path::new("/") => format!("~/{}", rest.display()),
            _ => path.as_ref().display().to_string(),
        }
    }
}
