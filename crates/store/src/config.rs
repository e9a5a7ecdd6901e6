use std::path::PathBuf;

use serde::de::DeserializeOwned;
use wb_core::{Error, ErrorCode, Result};

use crate::{Places, read};

const LIMIT: u64 = 1 << 20;

/// The optional settings file. Each tool reads its own table into its own type.
#[derive(Clone, Debug, Default)]
pub struct Config {
    path: PathBuf,
    tables: toml::Table,
}

impl Config {
    /// No file means no settings. A file that doesn't parse is an error, because guessing could loosen a guard.
    pub fn load(places: &Places) -> Result<Self> {
        let mut config = Self { path: places.config_file.clone(), tables: toml::Table::new() };
        if let Some(text) = read::text_if_exists(&config.path, LIMIT)? {
            config.tables = text.parse().map_err(|error: toml::de::Error| {
                let line = error.span().and_then(|span| text.get(..span.start)).map_or(0, |s| s.matches('\n').count());
                config.error(format!("line {}: {}", line + 1, error.message()))
            })?;
        }
        Ok(config)
    }

    /// The table `[name]`, or the defaults if there is none.
    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        match self.tables.get(name) {
            None => Ok(T::default()),
            Some(table) => table.clone().try_into().map_err(|error: toml::de::Error| {
                self.error(format!("[{name}]: {}", error.to_string().trim().replace('\n', " ")))
            }),
        }
    }

    pub fn tables(&self) -> &toml::Table {
        &self.tables
    }

    fn error(&self, cause: String) -> Error {
        Error::new(ErrorCode::BadConfig, cause)
            .within(self.path.display())
            .with_hint("correct the setting, or remove it")
    }
}
