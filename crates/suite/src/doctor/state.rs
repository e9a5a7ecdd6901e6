//! The settings file and the state folder.

use std::collections::HashMap;
use std::path::Path;

use wb_cli::shell_line;
use wb_cli::table::count;
use wb_core::Error;
use wb_store::document::Tag;
use wb_store::{Config, Places, read, unix};

use super::{Finding, Status, and_more};
use crate::tools::TOOLS;
use crate::{schemas, stores};

/// The scan stops at either of these, and says so.
const FILE_LIMIT: usize = 20_000;
const BYTE_LIMIT: u64 = 256 << 20;

pub fn check(places: &Places, config: &Config) -> Vec<Finding> {
    vec![settings(places, config), access(places), integrity(places)]
}

fn settings(places: &Places, config: &Config) -> Finding {
    let path = places.abbreviate(&places.config_file);
    if let Err(error) = TOOLS.iter().chain([&crate::TOOL]).try_for_each(|tool| (tool.check_settings)(config)) {
        return Finding::failed("config", &error);
    }
    let is_known = |table: &str| table == "agents" || TOOLS.iter().any(|tool| tool.name == table);
    match config.tables().keys().find(|table| !is_known(table)) {
        Some(table) => Finding::new("config", Status::Warn, format!("{path}: nothing reads `{table}`"))
            .with_hint("a tool's settings go in the table of its name, such as [history]"),
        None if places.config_file.exists() => Finding::new("config", Status::Pass, path),
        None => Finding::new("config", Status::Pass, format!("the defaults; there is no {path}")),
    }
}

fn access(places: &Places) -> Finding {
    let id = "state.access";
    for folder in [&places.state, &places.cache] {
        let nearest = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
        if !nearest.is_dir() || !unix::is_writable(nearest) {
            return Finding::new(id, Status::Fail, format!("{} is no writable folder", places.abbreviate(nearest)))
                .with_hint("check its owner and mode, or set WB_STATE_DIR");
        }
        if folder.metadata().is_ok_and(|metadata| unix::mode(&metadata) & 0o077 != 0) {
            return Finding::new(id, Status::Warn, format!("other users can look into {}", places.abbreviate(folder)))
                .with_hint(shell_line(["chmod", "700", &folder.to_string_lossy()]));
        }
    }
    Finding::new(id, Status::Pass, format!("{} is private and writable", places.abbreviate(&places.state)))
}

fn integrity(places: &Places) -> Finding {
    let id = "state.integrity";
    let versions = schemas::all().iter().map(|schema| (schema.name, schema.version)).collect();
    let mut files = 0;
    let mut bytes = 0;
    let mut damage = Vec::new();
    let mut stopped = false;
    for entry in stores::files(places) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return Finding::failed(id, &error.into()),
        };
        let path = entry.path();
        if !holds_records(path.strip_prefix(&places.state).unwrap_or(path)) {
            continue;
        }
        let length = entry.metadata().map_or(0, |metadata| metadata.len());
        if files >= FILE_LIMIT || bytes + length > BYTE_LIMIT {
            stopped = true;
            continue;
        }
        (files, bytes) = (files + 1, bytes + length);
        match read::if_exists(read::bytes(path, BYTE_LIMIT)) {
            Ok(content) => damage.extend(
                faults(path, &content.unwrap_or_default(), &versions)
                    .map(|fault| format!("{}{fault}", places.abbreviate(path))),
            ),
            Err(error) => return Finding::failed(id, &error),
        }
    }
    match damage.first() {
        Some(first) => Finding::new(id, Status::Warn, format!("{first}{}", and_more(damage.len())))
            .with_hint("wb passes over damage and reads the rest; restore the file, or take the line out"),
        None if stopped => {
            Finding::new(id, Status::Warn, format!("no damage in {}, but there are more", count(files, "file")))
                .with_hint("doc/storage.md says what can be deleted")
        }
        None => Finding::new(id, Status::Pass, format!("{} read, none damaged", count(files, "file"))),
    }
}

/// Backups and the recorder's browser profile hold other programs' JSON.
fn holds_records(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json" || extension == "jsonl")
        && !path.iter().any(|name| name == "backups" || name == "browsers")
}

/// What is wrong in a file, each to follow its name. A log's unfinished last line may still be being written.
fn faults<'a>(path: &Path, bytes: &'a [u8], versions: &'a HashMap<&str, u32>) -> impl Iterator<Item = String> + 'a {
    let is_log = path.extension().is_some_and(|extension| extension == "jsonl");
    let records = bytes.split_inclusive(move |byte| is_log && *byte == b'\n').enumerate();
    let records = records.filter(move |(_, line)| !is_log || (line.ends_with(b"\n") && !line.trim_ascii().is_empty()));
    records.filter_map(move |(index, record)| {
        let cause = match serde_json::from_slice::<Tag>(record) {
            Ok(tag) => {
                let known = versions.get(tag.kind.as_str()).filter(|known| tag.v > u64::from(**known))?;
                Error::too_new("the record", tag.v, *known).message
            }
            Err(_) => {
                serde_json::from_slice::<serde::de::IgnoredAny>(record).err().map(|_| "it is not JSON".to_owned())?
            }
        };
        Some(if is_log { format!(", line {}: {cause}", index + 1) } else { format!(": {cause}") })
    })
}
