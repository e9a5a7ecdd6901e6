//! Hooks must always exit 0, so their failures go here, for `wb doctor` to read.

use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Record, Result, Time};

use crate::{Durability, Log, Places};

/// When the log grows past this, its older half is dropped.
const LIMIT: u64 = 256 << 10;

/// A hook call that could not do its work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct HookFailure {
    pub time: Time,
    pub tool: String,
    pub code: ErrorCode,
    pub message: String,
}

impl Record for HookFailure {
    const TYPE: &'static str = "hook-failure";
}

fn log(places: &Places) -> Log {
    Log::new(places.state.join("hook-failures.jsonl"))
}

pub fn add(places: &Places, tool: &str, error: &Error) -> Result<()> {
    let log = log(places);
    let message = wb_secrets::summary(&error.message, 500);
    let failure = HookFailure { time: crate::now(), tool: tool.to_owned(), code: error.code.clone(), message };
    log.append(&failure, Durability::Unsynced)?;
    if fs_err::metadata(log.path())?.len() > LIMIT {
        log.rewrite(|mut bytes| {
            let middle = bytes.len() / 2;
            bytes.split_off(memchr::memchr(b'\n', &bytes[middle..]).map_or(0, |end| middle + end + 1))
        })?;
    }
    Ok(())
}

/// Oldest first.
pub fn read(places: &Places) -> Result<Vec<HookFailure>> {
    Ok(log(places).read_from(0)?.filter_map(Result::ok).collect())
}
